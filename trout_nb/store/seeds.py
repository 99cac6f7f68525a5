"""`.trout/sandbox/`: the seed's settings, and a file of rows for each table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from trout_nb.model.errors import SetupError
from trout_nb.model.record import Record
from trout_nb.model.seed import Row, Seed, SeedSettings
from trout_nb.store import yaml_files
from trout_nb.store.folder import Folder

VERSION = 1
_SETTINGS = "sandbox/seed.yaml"


class _TableFile(Record):
    rows: tuple[Row, ...] | None = None


class SeedFolder:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def exists(self) -> bool:
        return self._folder.file(_SETTINGS).exists()

    def seed(self) -> Seed | None:
        if not self.exists():
            if self._files():
                hint = "Restore it from git. Or delete .trout/sandbox/, and the seed is made anew."
                raise SetupError("bad_file", f".trout/{_SETTINGS} is missing, and the rows need it.", hint)
            return None
        found = self._load(self._folder.file(_SETTINGS))
        settings = replace(found, content={"accounts": [], **found.content}).as_a(SeedSettings)
        return Seed(
            settings,
            {name: self._load(file).as_a(_TableFile).rows or () for name, file in self._files().items()},
        )

    def save(self, seed: Seed, stored: Seed | None) -> None:
        """A file whose rows are those that were `stored` is not touched, and any other keeps its comments."""
        self._folder.prepare()
        files = self._files()
        for name, rows in seed.tables.items():
            if name not in files:
                heading = f"Made-up rows of {name}. Edit them freely: a refresh keeps what you write."
                path = self._folder.file(f"sandbox/tables/{quote(name, safe='')}.yaml")
                yaml_files.save(path, {"rows": list(rows)}, heading, VERSION)
            elif stored is None or rows is not stored.tables.get(name):
                _edit(files[name], "rows", rows)
        for name in files.keys() - seed.tables.keys():
            files[name].unlink()
        content = seed.settings.model_dump(mode="json")
        if stored is None:
            heading = (
                "The sandbox's clock and accounts. The rows load after the migration that is named here."
            )
            yaml_files.save(self._folder.file(_SETTINGS), content, heading, VERSION)
        elif seed.settings != stored.settings:
            _edit(self._folder.file(_SETTINGS), "accounts", content["accounts"], after=content["after"])

    def _files(self) -> dict[str, Path]:
        found = sorted(self._folder.file("sandbox/tables").glob("[!.]*"))
        named = {unquote(path.stem): path.name for path in found if path.suffix.lower() in (".yaml", ".yml")}
        return {name: self._folder.file(f"sandbox/tables/{named[name]}") for name in sorted(named)}

    def _load(self, path: Path) -> yaml_files.Document:
        found = yaml_files.load(path, yaml_files.rows_as_typed)
        if found.version is not None and float(found.version) > VERSION:
            problem = f"has format version {found.version}, and this trout-nb reads up to version {VERSION}."
            raise found.error_at(("version",), problem, "Upgrade trout-nb.")
        return found


def _edit(path: Path, key: str, rows: Sequence[Row], **others: object) -> None:
    def change(content: Any) -> None:
        written = content[key] = content.get(key) or []
        for old, new in zip(written, rows, strict=False):
            for name in [name for name in old if name not in new]:
                del old[name]
            old.update({name: value for name, value in new.items() if name not in old or old[name] != value})
        del written[len(rows) :]
        written.extend(rows[len(written) :])
        content.update(others)

    yaml_files.edit(path, change, as_saved=True)
