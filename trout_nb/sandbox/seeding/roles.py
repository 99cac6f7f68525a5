"""The roles that an app has, such as an admin, and where an account's role is kept."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from trout_nb.model.blueprint import Blueprint
from trout_nb.model.seed import EXTRAS, Row
from trout_nb.sandbox.catalog import Catalog, Column, Table
from trout_nb.sandbox.ownership import Ownership
from trout_nb.sandbox.seeding.labels import Labels
from trout_nb.sandbox.seeding.words import singular, snake, suggests
from trout_nb.sandbox.statements import compared_with, texts_in

ORDINARY = ("primary", "secondary", *EXTRAS)
MOST_ROLES = 12

_NOT_THE_APPS = frozenset({"anon", "anonymous", "authenticated", "service_role"})
_IN_TOKEN = re.compile(
    r"(?i)(app|user)_meta_?data'?(?:::text)?[\s)]*->>?\s*'(\w+)'(?:::text)?[\s)]*(?:::\w+[\s)]*)?"
    r"(=\s*any\s*\(+array\s*\[[^]]*|in\s*\([^)]*|=\s*'[^']*'|(?:=|is)\s*true)"
)


@dataclass(frozen=True)
class Holder:
    """A column that holds a role. Without a `column`, having a row in the table is what gives it."""

    table: str
    column: Column | None
    values: Mapping[str, Any]
    """What the column holds for each role, by the role's name."""
    ordinary: Any = None
    """What it holds for any other account."""


class Roles:
    def __init__(
        self,
        catalog: Catalog,
        ownership: Ownership,
        blueprint: Blueprint,
        rows: Callable[[str], Sequence[Row]],
    ) -> None:
        self._catalog = catalog
        self._ownership = ownership
        self._blueprint = blueprint
        self._rows = rows
        tables = (table for table in catalog.tables.values() if table.is_the_apps)
        self.holders = [holder for table in tables for holder in self._holders(table)]
        self.in_token: dict[str, tuple[str, str, Any]] = dict(self._in_token())
        """For a role that a token gives: `app` or `user`, and the key and the value in that metadata."""

    @property
    def names(self) -> list[str]:
        """Beside the ordinary accounts. The privileged come first, and no more than `MOST_ROLES`."""
        found = {*(name for holder in self.holders for name in holder.values), *self.in_token}
        return sorted(found, key=lambda name: (not suggests(name, "privileged"), name))[:MOST_ROLES]

    def holds_only_roles(self, table: str) -> bool:
        """Whether an account has a row in it just for its role."""
        held = [holder for holder in self.holders if holder.table == table]
        return bool(held) and (
            held[0].column is None or "role" in table or not self._ownership.account_column(table)
        )

    def row_of(self, table: str, role: str) -> Row | None:
        """What an account's row must hold. None if it must have no row."""
        held = [holder for holder in self.holders if holder.table == table]
        if any(holder.column is None and role not in holder.values for holder in held):
            return None
        row = {one.column.name: one.values.get(role, one.ordinary) for one in held if one.column}
        return None if self.holds_only_roles(table) and None in row.values() else row

    def _holders(self, table: Table) -> Iterator[Holder]:
        link = self._ownership.owner_link(table.name)
        if link is None or not self._ownership.is_person(link):
            return
        if suggests(name := table.bare_name.removesuffix("_users"), "privileged") and name.endswith(
            ("admin", "admins")
        ):
            yield Holder(table.name, None, {_role_name(singular(name)): True})
            return
        single = self._ownership.account_column(table.name) is not None
        of_roles = re.fullmatch(r"(?:\w+_)?roles?(?:_assignments)?", table.bare_name)
        for column in table.columns if single or of_roles else ():
            if column.category == "B" and single and suggests(column.name, "privileged"):
                yield Holder(
                    table.name, column, {_role_name(re.sub("^is_", "", snake(column.name))): True}, False
                )
            elif suggests(column.name.removesuffix("_id"), "role_column") and (
                values := self._values(table, column)
            ):
                ordinary = _ordinary(list(values), column.constant)
                named = {_role_name(label): value for label, value in values.items() if label != ordinary}
                yield Holder(table.name, column, named, values.get(ordinary or ""))

    def _values(self, table: Table, column: Column) -> dict[str, Any]:
        """What the column holds for each label: the label itself, or the id of its row in a table of roles."""
        if link := next((link for link in table.links if link.columns == (column.name,)), None):
            parent = self._catalog.tables.get(link.parent)
            label = next(
                (name for name in ("slug", "name", "role") if parent and name in parent.column), None
            )
            return (
                {str(row[label]): row[link.references[0]] for row in self._rows(link.parent)} if label else {}
            )
        labels = list(Labels(table, self._blueprint).of(column))
        if column.category == "S" and not any(check.columns == (column.name,) for check in table.checks):
            asked = re.findall(r"(?i)has_\w*role\((?:[^()']|\([^()]*\))*'(\w+)'", self._catalog.rules)
            naming = (rule for rule in self._catalog.functions.values() if table.bare_name in rule)
            policies = (other.conditions() for other in self._catalog.tables.values())
            labels += [
                *asked,
                *compared_with(
                    column.name, "\n".join([*naming, *(p for p in policies if table.bare_name in p)])
                ),
            ]
        return {
            label: [label] if column.is_array else label for label in labels if label not in _NOT_THE_APPS
        }

    def _in_token(self) -> Iterator[tuple[str, tuple[str, str, Any]]]:
        deciding = [table.conditions() for table in self._catalog.tables.values()]
        deciding += [
            rule for rule in self._catalog.functions.values() if "auth.jwt" in rule or "auth.uid" in rule
        ]
        for where, key, test in _IN_TOKEN.findall("\n".join(deciding)):
            if suggests(key, "privileged"):
                yield _role_name(re.sub("^is_", "", snake(key))), (where.lower(), key, True)
            elif suggests(key, "role_column"):
                labels = (label for label in texts_in(test) if not suggests(label, "ordinary"))
                yield from ((_role_name(label), (where.lower(), key, label)) for label in labels)


def _ordinary(labels: list[str], default: str | None) -> str | None:
    """The label of an account that has just signed up. An enum's first label is often `admin`."""
    plain = [label for label in labels if not suggests(label, "privileged")]
    return min(plain, key=lambda label: (label != default, not suggests(label, "ordinary")), default=None)


def _role_name(label: str) -> str:
    name = re.sub(r"[^a-z0-9_]", "", snake(label))
    return name if name[:1].isalpha() and name not in (*ORDINARY, "anonymous") else f"role_{name}"
