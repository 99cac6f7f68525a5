"""Answers many visits from one database, so that each sees the seed and its own writes alone."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from trout_nb.model.backend import FILES, PICTURES, USERS, Answer, Call, RowChange, Written
from trout_nb.model.seed import Row
from trout_nb.sandbox.lite import Lite

_PICTURE = Path(__file__).with_name("node") / "picture.svg"
_NEXT_TRANSACTION = "select pg_snapshot_xmax(pg_current_snapshot())::text"
_OF_SUPABASE = {
    USERS: ("id", "email", "phone", "encrypted_password", "raw_user_meta_data"),
    FILES: ("id", "bucket_id", "name"),
}
"""The columns of Supabase's own tables that are the app's doing."""


class Server:
    """Before it answers another visit, it puts that visit's rows in the place of the last one's.

    Most visits write nothing and share the seed as it is. A second Postgres would cost seconds, and most of a gigabyte.
    """

    def __init__(self, lite: Lite) -> None:
        self._lite = lite
        self._tables: dict[str, str] = {}
        self._sequences: str | None = None

    def answer(self, call: Call, written: Written) -> Answer:
        if call.path.startswith(PICTURES):
            return Answer(200, {"content-type": "image/svg+xml"}, _PICTURE.read_bytes())
        self._load(written)
        if call.method in ("GET", "HEAD"):
            return self._send(call, written)
        before = self._lite.value(_NEXT_TRANSACTION)
        answer = self._send(call, written)
        if self._lite.value(_NEXT_TRANSACTION) != before or answer.status >= 400:
            written.calls[call.path] += 1
            self._note(written)
        return answer

    def _send(self, call: Call, written: Written) -> Answer:
        if call.method != "GET" or "/rpc/" in call.path:
            self._lite.reseed(f"{call.path} {written.calls[call.path]}")
        return self._lite.fetch(call.method, call.path, call.headers, call.body)

    def _load(self, written: Written) -> None:
        differing = {
            name: written.tables.get(name) for name, _ in self._tables.items() ^ written.tables.items()
        }
        if differing:
            self._lite.rows("select trout.empty($1::text::jsonb)", differing)
            # New rows would fill the gaps that old ones left, and a query that asks for no order would show that.
            self._lite.vacuum(list(differing))
        if differing or self._sequences != written.sequences:
            self._lite.rows(
                "select trout.load($1::text::jsonb, $2::text::jsonb)", differing, written.sequences
            )
            self._tables, self._sequences = dict(written.tables), written.sequences

    def _note(self, written: Written) -> None:
        for table in self._lite.rows("select * from trout.keep_written($1::text::jsonb)", written.tables):
            name, written.tables[table["sql"]] = table["name"], table["version"]
            if table["is_the_apps"] or name in _OF_SUPABASE:
                before, after = _told(name, table["before"]), _told(name, table["after"])
                written.changes += _changes(name, table["key"], before, after)
        written.sequences = self._lite.value("select trout.sequences()")
        self._tables, self._sequences = dict(written.tables), written.sequences


def _told(table: str, rows: list[Row]) -> list[Row]:
    return [{name: row.get(name) for name in _OF_SUPABASE.get(table, row)} for row in rows]


def _changes(table: str, key: Sequence[str], before: list[Row], after: list[Row]) -> Iterator[RowChange]:
    def by_key(rows: list[Row]) -> dict[str, Row]:
        return {repr([row[name] for name in key or row]): row for row in rows}

    old, new = by_key(before), by_key(after)
    for identity, row in (old | new).items():
        if old.get(identity) != new.get(identity):
            yield RowChange(
                table, {name: row[name] for name in key or row}, old.get(identity), new.get(identity)
            )
