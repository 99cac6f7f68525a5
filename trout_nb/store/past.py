"""A project's stored runs and evidence, as a sign of whose they are and as something to hand on."""

import contextlib
import re
import shutil
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from trout_nb.store import history_file

_TABLES = ("runs", "attempts", "coverage")
_TELLING_SCENARIOS = 3


@dataclass(frozen=True)
class Past:
    scenarios: frozenset[str]
    urls: frozenset[str]
    starts: tuple[str, ...]
    """Of its runs, in order."""

    def fits(self, root: Path) -> bool:
        """Whether the project in `root` has mostly these scenarios, and a deployment that they were run on."""
        try:
            own = {file.stem for file in (root / ".trout" / "scenarios").glob("*.yaml")}
            config = (root / ".trout" / "config.yaml").read_text(encoding="utf-8", errors="replace")
        except OSError:
            return False
        if not self.urls:
            return own == self.scenarios and len(own) >= _TELLING_SCENARIOS
        named = {url.rstrip("/") for url in re.findall(r"https?://[^\s\"',}\]]+", config)}
        is_alike = 2 * len(own & self.scenarios) > min(len(own), len(self.scenarios))
        return is_alike and any(url.rstrip("/") in named for url in self.urls)

    def precedes(self, other: "Past") -> bool:
        return not self.starts or not other.starts or self.starts[-1] < other.starts[0]


def past_in(store: Path) -> Past:
    pictured = {file.name.partition(".")[0] for file in (store / "evidence" / "baseline").glob("*.jpg")}
    return Past(
        frozenset(pictured.union(_column(store, "SELECT DISTINCT scenario_id FROM attempts"))),
        frozenset(_column(store, "SELECT DISTINCT url FROM runs")),
        tuple(_column(store, "SELECT started FROM runs ORDER BY started")),
    )


def copy_past(source: Path, target: Path) -> None:
    """Adds the runs and the evidence of `source` to those of `target`, and replaces nothing."""
    for file in (source / "evidence").rglob("*"):
        if file.is_file() and not (copy := target / file.relative_to(source)).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
    if not past_in(source).starts:
        return
    # Opening brings both to the same format.
    with (
        history_file.opened(source / history_file.NAME),
        history_file.opened(target / history_file.NAME) as connection,
    ):
        connection.execute("ATTACH ? AS earlier", (str(source / history_file.NAME),))
        for table in _TABLES:
            connection.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM earlier.{table}")


def _column(store: Path, query: str) -> list[str]:
    """Empty for a history that is missing or damaged."""
    address = f"{(store / history_file.NAME).as_uri()}?mode=ro"
    with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(address, uri=True)) as opened:
        return [value for (value,) in opened.execute(query)]
    return []
