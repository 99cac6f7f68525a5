"""The last statement of the migrations that bears on a table, as the place to look when its access changes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from trout_nb.model.blueprint import Statement
from trout_nb.model.sandbox import Action
from trout_nb.sandbox import statements
from trout_nb.sandbox.access import Target
from trout_nb.sandbox.catalog import Catalog, Table

_LETTERS = {"select": "r", "insert": "a", "update": "rw", "delete": "rd"}
_DECIDES = re.compile(r"(?is)(?:\w+\s+policy|grant|revoke|create\s+table)\b|alter\s+table\b.*\brow\s+level\b")
_POLICY_FOR = re.compile(r"(?is)create\s+policy\b.*?\bfor\s+(select|insert|update|delete)\b")
_COLUMNS = re.compile(r"(?is)(?:create|drop)\s+table\b|alter\s+table\b(?!.*\brow\s+level\b)")
_EVERY_TABLE = re.compile(r"(?is)(?:grant|revoke)\b.*\ball\s+tables\b")


class Blame:
    def __init__(self, applied: Sequence[Statement], catalog: Catalog) -> None:
        self._catalog = catalog
        self._places = {statement: place for place, statement in enumerate(applied)}
        self._about: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in applied:
            text = statement.text
            names = [statements.table_of(text), statements.function_of(text), *statements.created(text)]
            names += ["*"] * bool(_EVERY_TABLE.match(text)) + ["storage.buckets"] * (
                "storage.buckets" in text
            )
            for name in dict.fromkeys(filter(None, names)):
                self._about[name].append(statement)

    def for_access(self, target: Target, command: Action) -> str:
        """Its own policies and grants, and those of the tables and functions that its policies use."""
        table = target.table
        found = [one for one in self._about[table.name] if table.is_view or _bears_on(one, command)]
        if target.bucket:
            name = statements.literal(target.bucket["id"])
            found = [one for one in found if name in one.text or "bucket_id" not in one.text]
            found += (
                one for one in self._about["storage.buckets"] if name in one.text and command == "select"
            )
        used = set(re.findall(r"\w+", table.conditions(_LETTERS[command]))) | set(
            table.triggers if command != "select" else ()
        )
        for name in sorted(used - {table.name}):
            if name in self._catalog.functions:
                found += self._about[name]
            elif name in self._catalog.tables:
                found += (one for one in self._about[name] if _bears_on(one, "select"))
        return self._last([*found, *self._about["*"]])

    def for_write(self, target: Target) -> str:
        """Anything about the table, its triggers, or a table that refers to it."""
        children = (
            name
            for name, one in self._catalog.tables.items()
            if target.name in (link.parent for link in one.links)
        )
        keys = (
            one
            for name in children
            for one in self._about[name]
            if re.search(r"(?i)\breferences\b", one.text)
        )
        return self._last(
            [*keys, *(one for name in (target.name, *target.table.triggers) for one in self._about[name])]
        )

    def for_query(self, target: Target, selection: str) -> str:
        """Anything about the table, or about one that the query embeds."""
        return self._last(
            one for name in (target.name, *re.findall(r"\w+", selection)) for one in self._about.get(name, ())
        )

    def for_name(self, name: str) -> str:
        """For a view or a function."""
        return self._last([*self._about[name], *self._about[name.rpartition(".")[2]]])

    def for_error(self, table: Table, message: str) -> str:
        """Its triggers, and whatever the message names."""
        return self._last(
            one
            for name in (*table.triggers, *re.findall(r'"([^"]+)"', message))
            for one in self._about.get(name, ())
        )

    def for_columns(self, table: str) -> str:
        return self._last(one for one in self._about[table] if _COLUMNS.match(one.text))

    def _last(self, found: Iterable[Statement]) -> str:
        last = max(found, key=self._places.__getitem__, default=None)
        return f"{last.file}:{last.line}" if last else ""


def _bears_on(statement: Statement, command: Action) -> bool:
    if policy := _POLICY_FOR.match(statement.text):
        return policy[1].lower() == command
    return bool(_DECIDES.match(statement.text)) or (
        command != "select" and not re.match(r"(?i)\w+\s+(unique\s+)?index", statement.text)
    )
