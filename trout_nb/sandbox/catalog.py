"""The tables of a running sandbox, as Postgres describes them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import TypeAdapter

from trout_nb.model.backend import BUCKETS, FILES, USERS
from trout_nb.model.seed import Row
from trout_nb.sandbox.installation import sql_file
from trout_nb.sandbox.lite import Lite
from trout_nb.sandbox.statements import compared_with, texts_in

_CONSTANT = re.compile(r"'(?:[^']|'')*'(?:::[\w .\"\[\]]+)*")
_FUNCTIONS = "select proname, prosrc from pg_proc where trout.is_the_apps(pronamespace) order by proname, oid"


@dataclass(frozen=True)
class Column:
    """`type` and `category` are Postgres's, and those of the elements for an array. `size` is its type modifier."""

    name: str
    type: str
    category: str
    is_array: bool = False
    size: int = -1
    required: bool = False
    default: str | None = None
    computed: bool = False
    labels: tuple[str, ...] = ()

    @property
    def is_json(self) -> bool:
        return self.type in ("json", "jsonb")

    @property
    def must_be_given(self) -> bool:
        return self.required and self.default is None

    @property
    def constant(self) -> str | None:
        """Its default, if that is a quoted constant."""
        return texts_in(self.default)[0] if self.default and _CONSTANT.fullmatch(self.default) else None


@dataclass(frozen=True)
class Link:
    """A foreign key."""

    columns: tuple[str, ...]
    parent: str
    references: tuple[str, ...]


@dataclass(frozen=True)
class Constraint:
    columns: tuple[str, ...]
    condition: str


@dataclass(frozen=True)
class Policy:
    """`command` is `r` (read), `a` (add), `w` (write), `d` (delete) or `*`."""

    command: str
    condition: str


@dataclass(frozen=True)
class Table:
    name: str
    sql: str
    """Its name as a statement spells it."""
    columns: tuple[Column, ...]
    rls: bool = False
    is_view: bool = False
    key: tuple[str, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()
    links: tuple[Link, ...] = ()
    checks: tuple[Constraint, ...] = ()
    policies: tuple[Policy, ...] = ()
    triggers: Mapping[str, str] = field(default_factory=dict)
    """The source of each trigger's function, by its name."""

    @cached_property
    def column(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def bare_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_the_apps(self) -> bool:
        return self.name not in (USERS, BUCKETS, FILES)

    def conditions(self, commands: str = "rawd") -> str:
        """What its policies for these commands ask."""
        return "\n".join(policy.condition for policy in self.policies if policy.command in f"{commands}*")

    def identity(self, row: Row) -> str:
        return repr([row.get(name) for name in self.key or self.column])


@dataclass(frozen=True)
class Routine:
    """A function that the API can call."""

    name: str
    sql: str
    body: str
    is_definer: bool
    arguments: tuple[tuple[str, str], ...]
    """Names and types."""
    optional: int
    callers: tuple[str, ...]
    """The API's roles that may call it."""

    @property
    def required(self) -> tuple[tuple[str, str], ...]:
        return self.arguments[: len(self.arguments) - self.optional]


def routines_of(lite: Lite) -> list[Routine]:
    return TypeAdapter(list[Routine]).validate_python(lite.rows(sql_file("routines")))


@dataclass(frozen=True)
class Catalog:
    tables: dict[str, Table]
    views: dict[str, Table]
    functions: dict[str, str]
    """The source of the app's own functions. Overloads are joined."""

    @classmethod
    def read(cls, lite: Lite) -> "Catalog":
        tables = TypeAdapter(list[Table]).validate_python(lite.rows(sql_file("catalog")))
        functions: dict[str, str] = {}
        for found in lite.rows(_FUNCTIONS):
            functions[found["proname"]] = f"{functions.get(found['proname'], '')}\n{found['prosrc']}"
        views = {table.name: table for table in tables if table.is_view}
        return cls({table.name: table for table in tables if not table.is_view}, views, functions)

    @cached_property
    def rules(self) -> str:
        """All SQL that can decide who may do what."""
        return "\n".join([*(table.conditions() for table in self.tables.values()), *self.functions.values()])


def allowed_labels(table: Table, name: str) -> list[str]:
    """The values that a column's enum or its checks list."""
    own = (check.condition for check in table.checks if check.columns == (name,))
    return list(table.column[name].labels) or compared_with(name, "\n".join(own))


def rows_of(lite: Lite, table: Table) -> list[Row]:
    return list(lite.value("select trout.rows_of($1::text::regclass)", table.sql))
