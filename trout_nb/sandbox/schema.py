"""Applies migrations one statement at a time, going on after an error, and fills in what they lack."""

import contextlib
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from trout_nb.model.blueprint import Blueprint, Statement
from trout_nb.model.events import Listener, Meter
from trout_nb.model.redaction import redact
from trout_nb.model.sandbox import FailedStatement, TableOrigin
from trout_nb.sandbox import statements
from trout_nb.sandbox.installation import sql_file
from trout_nb.sandbox.lite import Lite, Refused, Stopped
from trout_nb.sandbox.typed_tables import TypedTables

_NO_DEFAULT_GRANTS = "20261030"
"""From this day on, Supabase grants a new table to no role of the API."""
_API_ROLES = "anon, authenticated, service_role"
_MISSING = re.compile(r'relation "(.+)" does not exist')
_SUPPORTS = re.compile(r"(?i)create\s+(?:schema|extension|type|domain|sequence)\b")
_ROUTINES = re.compile(r"(?i)create\s+(or\s+replace\s+)?(?=function|view|materialized)")
_ADD_BUCKET = (
    "insert into storage.buckets (id, name, public) values ($1, $1, true) on conflict do nothing returning id"
)
_LONG_TEXT = re.compile(r'"[^"]{64,}"')


class Fatal(Exception):
    """A statement ended the sandbox. It has to be started again, and the statement left out."""

    def __init__(self, statement: Statement, stopped: Stopped) -> None:
        self.statement = statement
        self.failure = _failure(statement, "", f"It was left out. {stopped.message}")


class SchemaMaker:
    def __init__(
        self, lite: Lite, blueprint: Blueprint, fatal: dict[Statement, FailedStatement], listener: Listener
    ) -> None:
        self.failures: dict[Statement, FailedStatement] = {}
        self.origins: dict[str, TableOrigin] = {}
        """Of the tables that no migration made."""
        self.typed_columns: list[str] = []
        self.buckets: list[str] = []
        """Those that the code uses and no migration made."""
        self._lite = lite
        self._blueprint = blueprint
        self._fatal = fatal
        self._listener = listener
        self._typed = TypedTables(blueprint)
        self._dumped = {name for one in blueprint.dump for name in statements.created(one.text)}
        self._to_come = {name: one for one in blueprint.migrations for name in statements.created(one.text)}
        self._removed: set[str] = set()
        self._meter = Meter(len({one.file for one in blueprint.migrations}))

    def migrate(self, migrations: Sequence[Statement]) -> None:
        for _, group in groupby(migrations, lambda one: one.file):
            self._listener(self._meter.progress("Applying migrations"))
            file = list(group)
            if (day := file[0].migration[:8]).isdigit() and day >= _NO_DEFAULT_GRANTS:
                self._try(f"alter default privileges in schema public revoke all on tables from {_API_ROLES}")
            self.apply(file)
            self._meter.done += 1

    def apply(self, file: Iterable[Statement]) -> None:
        """The statements of one file, in a session of their own."""
        for statement in file:
            if not statements.controls_transaction(statement.text):
                self._apply(statement)
                made = statements.created(statement.text)
                for name in made:
                    if self._to_come.get(name) == statement:
                        del self._to_come[name]
                self._removed = (self._removed | statements.removed(statement.text)) - made
        self._lite.new_session()

    def fill_in(self, still_to_come: Sequence[Statement] = ()) -> None:
        """Adds the tables, columns and buckets that the dump, the types or the code have, and no migration makes."""
        existing = {table for table, _ in self._columns()}
        for name in sorted((self._dumped | self._typed.tables.keys()) - existing):
            self._stand_in(name)
        self._from_dump(lambda sql: bool(_ROUTINES.match(sql)))
        self._from_dump(lambda sql: self.origins.get(statements.table_of(sql) or "") == "dump")
        made = "\n".join(one.text for one in still_to_come if "storage.buckets" in one.text)
        wanted = (name for name in self._blueprint.buckets if statements.literal(name) not in made)
        self.buckets = [name for name in wanted if self._lite.value(_ADD_BUCKET, name)]
        known = self._columns()
        for name, table in self._typed.tables.items():
            lacking = [column for column in table.columns if (name, column.name) not in known]
            for column in lacking if name in existing else ():
                if not self._takes_away(name, column.name) and self._try(
                    *self._typed.adding(table, column, known)
                ):
                    self.typed_columns.append(f"{name}.{column.name}")
            if self.origins.get(name) == "types":
                self._try(*self._typed.linking(table))
                self._lite.rows(
                    "select trout.open_up($1::text::regclass)", statements.quoted(table.schema, table.name)
                )

    def _apply(self, statement: Statement) -> None:
        self.failures.pop(statement, None)
        if statement in self._fatal:
            self.failures[statement] = self._fatal[statement]
            return
        try:
            self._lite.reseed(f"{statement.migration} {statement.text}")
            self._lite.execute(statement.text)
        except Stopped as error:
            raise Fatal(statement, error) from None
        except Refused as error:
            missing = _MISSING.fullmatch(error.message)
            if missing and self._stand_in(missing[1].removeprefix("public.")):
                self._apply(statement)
            else:
                self.failures[statement] = _failure(statement, error.code, error.message)

    def _stand_in(self, name: str) -> bool:
        """Makes a table that no migration makes, if the dump or the types have it."""
        if name in self.origins or name in self._to_come or name in self._removed:
            return False
        if name in self._dumped:
            self.origins[name] = "dump"
            self._from_dump(lambda sql: bool(_SUPPORTS.match(sql)) or statements.table_of(sql) == name)
            if any(table == name for table, _ in self._columns()):
                return True
            del self.origins[name]
        if name in self._typed.tables and self._try(
            *self._typed.creating(self._typed.tables[name], self._columns())
        ):
            self.origins[name] = "types"
        return name in self.origins

    def _from_dump(self, is_wanted: Callable[[str], bool]) -> None:
        """What exists already stays as the migrations made it, and that a statement fails for it is no news."""
        for statement in self._blueprint.dump:
            if statement not in self._fatal and is_wanted(statement.text):
                try:
                    self._try(_ROUTINES.sub("create ", statement.text, count=1))
                except Stopped as error:
                    raise Fatal(statement, error) from None

    def _takes_away(self, table: str, column: str) -> bool:
        """Stale types must not bring back what a migration drops, nor go before one that adds it."""
        named = re.compile(
            rf'(?i)\b(?:drop|rename|to|add)\s+(?:column\s+)?(?:if\s+(?:not\s+)?exists\s+)?"?{re.escape(column)}\b'
        )
        return any(
            one not in self.failures and named.search(one.text) and table.rpartition(".")[2] in one.text
            for one in self._blueprint.migrations
        )

    def _columns(self) -> dict[tuple[str, str], str]:
        return {(table, column): kind for table, column, kind in self._lite.value(sql_file("columns")) or ()}

    def _try(self, *sql: str) -> bool:
        """Whether the last of these worked."""
        worked = False
        for text in sql:
            worked = False
            with contextlib.suppress(Refused):
                self._lite.execute(text)
                worked = True
        return worked


def _failure(statement: Statement, code: str, message: str) -> FailedStatement:
    # Postgres quotes the text that it stopped at, which could be a whole secret.
    said = redact(_LONG_TEXT.sub('"…"', message))[:300]
    return FailedStatement(
        file=statement.file,
        line=statement.line,
        message=said,
        code=code,
        digest=statement.digest,
        table=statements.table_of(statement.text) or "",
    )
