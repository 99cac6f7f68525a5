"""What a name suggests, from `words.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

WORDS: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def snake(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def suggests(name: str, kind: str) -> bool:
    """`kind` is the key of a pattern in `words.toml`."""
    return _matches(WORDS[kind], name)


def entry_for(name: str, kind: str) -> dict[str, Any]:
    return dict(next(entry for entry in WORDS[kind] if _matches(entry["match"], name)))


def singular(table: str) -> str:
    """One row of a table, in words."""
    return re.sub(r"(?<=ss|ch|sh)es$|(?<![su])s$", "", re.sub(r"ies$", "y", snake(table))).replace("_", " ")


@cache
def _matches(pattern: str, name: str) -> bool:
    return bool(re.search(rf"(?:^|_)(?:{pattern})(?:_|$)", snake(name)))
