"""Opens a history's SQLite file, and brings it to the newest format."""

import contextlib
import sqlite3
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from trout_nb.model.errors import SetupError

NAME = "history.sqlite"
VERSION = 3
_LACKED = {1: "device TEXT NOT NULL DEFAULT 'desktop'", 2: "place TEXT NOT NULL DEFAULT 'live'"}
"""The column of `attempts` that the version after each one added."""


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
            for earlier in range(version or VERSION, VERSION):
                _add_column(connection, earlier)
            with connection:
                yield connection
    except sqlite3.Error as error:
        hint = "Check the disk's free space. If the file is damaged, move it aside to start a new history."
        raise SetupError("bad_history", f"Cannot use {path}: {error}.", hint) from None


def _add_column(connection: sqlite3.Connection, version: int) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        # Another process may have been first.
        if connection.execute("PRAGMA user_version").fetchone() == (version,):
            connection.execute(f"ALTER TABLE attempts ADD COLUMN {_LACKED[version]}")
            connection.execute(f"PRAGMA user_version = {version + 1}")
