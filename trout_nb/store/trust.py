"""Remembers, outside the repository, which loosenings of the guard a person has confirmed."""

import contextlib
import json
from pathlib import Path

from trout_nb.model.settings import Entrypoint
from trout_nb.store import home
from trout_nb.store.moves import TRUST
from trout_nb.store.writing import write

_VERSION = 1


def is_trusted(root: Path, entrypoint: Entrypoint) -> bool:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(_file(root).read_bytes())
        return stored["version"] == _VERSION and _terms(entrypoint) in stored["confirmed"]
    return False


def confirm(root: Path, entrypoints: list[Entrypoint]) -> None:
    """Trusts exactly these settings, and no longer any others of this project."""
    content = {"version": _VERSION, "confirmed": list(map(_terms, entrypoints))}
    write(_file(root), json.dumps(content, indent=2), private=True)


def _terms(entrypoint: Entrypoint) -> dict[str, object]:
    """The settings and every address that they would apply to. A change to any of them needs new trust."""
    return entrypoint.model_dump(mode="json", exclude={"name", "headers"}, exclude_defaults=True)


def _file(root: Path) -> Path:
    return home.of_project(root) / TRUST
