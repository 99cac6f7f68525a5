"""`$TROUT_HOME`: what belongs to this person and machine, not to the repository."""

import hashlib
import os
import sqlite3
from pathlib import Path

import platformdirs

from trout_nb.model.errors import SetupError
from trout_nb.store import moves


def path() -> Path:
    chosen = os.environ.get("TROUT_HOME", "").strip()
    return _made(Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("trout-nb"))


def of_project(root: Path) -> Path:
    """The folder for one project's history, evidence, trust and caches. It follows a project that is moved."""
    store = _store_of(root)
    _made(store.parent)
    try:
        moves.settle(root, _store_of)
    except (OSError, sqlite3.Error) as error:
        hint = "Check its permissions and the disk's free space. Nothing was lost."
        raise SetupError("cannot_write", f"Cannot use {store}: {error}.", hint) from None
    return _made(store)


def moved_to(store: Path) -> Path | None:
    """The new place of the project that `store` is of, if it has been moved and not far."""
    return moves.moved_to(store, _store_of)


def _store_of(root: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(root)).hexdigest()[:12]
    return path() / "projects" / f"{root.name[:40]}-{digest}"


def _made(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        hint = "Set TROUT_HOME to a folder that you can write to."
        raise SetupError("cannot_write", f"Cannot use {folder}: {error.strerror}.", hint) from None
    return folder
