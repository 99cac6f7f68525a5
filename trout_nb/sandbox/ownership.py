"""Whose a row is: which columns name an account, and which lead to rows that do."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from trout_nb.model.backend import FILES, USERS
from trout_nb.model.seed import Row
from trout_nb.sandbox.catalog import Catalog, Column, Link, Table

_FURTHEST = 5
_CALLER = (
    r"\(*(?: SELECT )?\(*(?:auth\.uid\(\)|auth\.jwt\(\)(?: AS jwt\))? ->> 'sub'::text)[^ ]*(?: AS \w+\)+\S*)?"
)
_NAMES_ACCOUNT = re.compile(
    r"(?i)(?:^|_)(?:user|owner|author)_?id$|^(?:created|updated)_?by$|^(?:auth|clerk)_id$"
)
_OWNS = re.compile(r"(?i)^(?:id|user_?id|owner(?:_?id)?)$")
_ACCOUNTS = re.compile(r"(?:user_?)?profiles?|(?:app_)?users?")


class Ownership:
    def __init__(self, catalog: Catalog) -> None:
        self._tables = catalog.tables | catalog.views
        self.links = cache(self._links)
        """A table's foreign keys, and those that its names and policies imply. The one to its owner is first."""
        self.owner_link = cache(self._owner_link)
        """The link that leads to the owner of a table's rows. None if they are nobody's."""

    def linking(self, name: str) -> set[str]:
        """The columns of a table's links."""
        return {column for link in self.links(name) for column in link.columns}

    def is_account(self, link: Link) -> bool:
        """Whether the link's value is an account's id."""
        return link.parent == USERS or any(
            other.columns == link.references and other.parent == USERS for other in self.links(link.parent)
        )

    def account_column(self, name: str) -> str | None:
        """The column by which a table has at most one row for each account, as a profile does."""
        table = self._tables[name]
        found = (link for link in self.links(name) if link.columns in table.unique and self.is_account(link))
        return next((link.columns[0] for link in found), None)

    def is_profile(self, name: str) -> bool:
        """Whether every account has a row in it."""
        return bool(self.account_column(name) and _ACCOUNTS.fullmatch(self._tables[name].bare_name))

    def is_person(self, link: Link) -> bool:
        return link.parent == USERS or self.account_column(link.parent) is not None

    def _owner_link(self, name: str, seen: tuple[str, ...] = ()) -> Link | None:
        table = self._tables[name]
        links = [link for link in self.links(name) if link.parent not in (name, *seen)]
        direct = [link for link in links if self.is_person(link) and _may_own(table, link)]
        needed = sorted(
            links if len(seen) < _FURTHEST else (),
            key=lambda link: not table.column[link.columns[0]].required,
        )
        through = (
            link
            for link in needed
            if not self.is_person(link) and self._owner_link(link.parent, (*seen, name))
        )
        return next(iter(direct), None) or next(through, None)

    def _links(self, name: str) -> tuple[Link, ...]:
        table = self._tables[name]
        declared = [link for link in table.links if link.parent in self._tables]
        taken = {column for link in declared for column in link.columns}
        implied = (self._implied(table, column) for column in table.columns if column.name not in taken)
        inserting = table.conditions("a")
        return tuple(
            sorted(
                [*declared, *filter(None, implied)],
                key=lambda link: (
                    not _is_the_caller(link.columns[0], inserting),
                    not _OWNS.match(link.columns[0]),
                    not table.column[link.columns[0]].required,
                    list(table.column).index(link.columns[0]),
                ),
            )
        )

    def _implied(self, table: Table, column: Column) -> Link | None:
        if table.name == USERS or column.computed or column.is_array:
            return None
        if table.name == FILES:
            return Link(("owner",), USERS, ("id",)) if column.name == "owner" else None
        if (column.type == "uuid" or column.category == "S") and _names_account(table, column):
            return Link((column.name,), USERS, ("id",))
        if (stem := column.name.removesuffix("_id")) == column.name:
            return None
        plurals = (f"{stem}s", f"{stem}es", f"{stem[:-1]}ies", stem)
        # `listing_id` beside `listing_type` refers to one of several tables, such as `sale_listings`.
        kinds = tuple(f"_{plural}" for plural in plurals) if f"{stem}_type" in table.column else ()
        parents = [
            parent
            for parent in self._tables.values()
            if parent.is_the_apps
            and parent is not table
            and (parent.bare_name in plurals or parent.name.endswith(kinds))
            if parent.key == ("id",) and parent.column["id"].type == column.type
        ]
        # One that has such a column itself is a sibling, and no parent.
        parent = min(
            parents, key=lambda one: (one.bare_name not in plurals, column.name in one.column), default=None
        )
        return Link((column.name,), parent.name, ("id",)) if parent else None


def _names_account(table: Table, column: Column) -> bool:
    if _is_the_caller(column.name, table.conditions()) or "auth.uid()" in (column.default or ""):
        return True
    if table.key == (column.name,) and column.type == "uuid" and _ACCOUNTS.fullmatch(table.bare_name):
        return not any(_NAMES_ACCOUNT.search(name) and (name,) in table.unique for name in table.column) and (
            "user_id" not in table.column
        )
    return bool(_NAMES_ACCOUNT.search(column.name)) and (
        column.type == "uuid" or column.name.count("_") < 2 or "clerk" in column.name
    )


def _is_the_caller(column: str, conditions: str) -> bool:
    name = rf'\(?"?{re.escape(column)}"?(?![\w.])(?:\)::\w+)?'
    return bool(re.search(rf"(?<![\w.\"]){name} = {_CALLER}|{_CALLER} = {name}", conditions))


def _may_own(table: Table, link: Link) -> bool:
    """Whoever last edited or approved a row does not own it."""
    column = table.column[link.columns[0]]
    marks_a_step = column.name.endswith("_by") and not column.name.startswith(
        ("created", "uploaded", "submitted")
    )
    return column.required or not marks_a_step or _is_the_caller(column.name, table.conditions())


class Owners:
    """Follows rows to their accounts. `rows` gives a table's present rows by its name."""

    def __init__(self, ownership: Ownership, rows: Callable[[str], Sequence[Row]]) -> None:
        self._ownership = ownership
        self._rows = rows

    def owner(self, table: str, row: Row, depth: int = _FURTHEST + 1) -> str | None:
        """The id of the account whose row it is."""
        if table == USERS:
            return str(row["id"])
        link = self._ownership.owner_link(table)
        parent = self._parent(link, row) if link and depth else None
        return self.owner(link.parent, parent, depth - 1) if link and parent else None

    def involved(self, table: str, row: Row, depth: int = 3) -> Iterator[str]:
        """The id of every account that it names, or that a row which it links to does."""
        if table == USERS:
            yield str(row["id"])
        for link in self._ownership.links(table) if depth else ():
            if parent := self._parent(link, row):
                yield from self.involved(link.parent, parent, depth - 1)
        yield from filter(None, [self.owner(table, row)])

    def _parent(self, link: Link, row: Row) -> Row | None:
        wanted = [row.get(name) for name in link.columns]
        if None in wanted:
            return None
        return next(
            (one for one in self._rows(link.parent) if [one[n] for n in link.references] == wanted), None
        )
