"""Opens a history's SQLite file, and brings it to the newest format."""

import contextlib
import sqlite3
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from trout_nb.model.errors import SetupError

NAME = "history.sqlite"
VERSION = 2


@contextlib.contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                problem = f"{path} has format version {version}, and this trout-nb reads version {VERSION}."
                raise SetupError("bad_history", problem, "Upgrade trout-nb.")
            if version == 0:
                schema = (files("trout_nb.store") / "history.sql").read_text(encoding="utf-8")
                connection.executescript(
                    f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {VERSION}; COMMIT;"
                )
            if version == 1:
                _add_devices(connection)
            with connection:
                yield connection
    except sqlite3.Error as error:
        hint = "Check the disk's free space. If the file is damaged, move it aside to start a new history."
        raise SetupError("bad_history", f"Cannot use {path}: {error}.", hint) from None


def _add_devices(connection: sqlite3.Connection) -> None:
    """Version 1 knew only the desktop."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Another process may have been first.
        if connection.execute("PRAGMA user_version").fetchone() == (1,):
            connection.execute("ALTER TABLE attempts ADD COLUMN device TEXT NOT NULL DEFAULT 'desktop'")
            connection.execute("PRAGMA user_version = 2")
