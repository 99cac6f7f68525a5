"""Finds what each role may do with a table, by doing it to the seed's rows and undoing that."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

from trout_nb.model.backend import BUCKETS, FILES
from trout_nb.model.sandbox import ACTIONS, BUCKET, Access, Action, Extent
from trout_nb.model.seed import Row, SeedAccount
from trout_nb.model.visit import ANONYMOUS
from trout_nb.sandbox.catalog import Catalog, Table, allowed_labels, rows_of
from trout_nb.sandbox.lite import Lite
from trout_nb.sandbox.ownership import Owners, Ownership
from trout_nb.sandbox.statements import literal, quoted

VISITOR = {"role": "anon"}
OWNER = {"role": "postgres"}

_ROWS_TRIED = 6
_REFUSALS = ("42501", "P0")
"""By a grant or a policy, and by a trigger that raises."""
_PAST_THE_POLICIES = ("23505", "23503", "23P01")
"""Keys are checked after policies, so a row that fails on one was let in."""
_MAY = """select coalesce(jsonb_agg(attname order by attnum), '[]') from pg_attribute
where attrelid = $1::text::regclass and attnum > 0 and not attisdropped and attgenerated = ''
and has_column_privilege($2::text::name, attrelid, attnum, $3)"""


@dataclass(frozen=True)
class Target:
    """A table, a view, or the files of one bucket."""

    name: str
    table: Table
    bucket: Row | None = None


@dataclass(frozen=True)
class Outcome:
    result: Any = None
    code: str = ""
    message: str = ""

    @property
    def is_error(self) -> bool:
        return bool(self.code) and not self.code.startswith(_REFUSALS)


class Prober:
    def __init__(self, lite: Lite, catalog: Catalog) -> None:
        self.catalog = catalog
        self.ownership = Ownership(catalog)
        self.rows = cache(lambda name: rows_of(lite, catalog.tables[name]))
        self.owners = Owners(self.ownership, self.rows)
        self._lite = lite

    def targets(self) -> Iterator[Target]:
        for table in (*self.catalog.tables.values(), *self.catalog.views.values()):
            if table.is_the_apps:
                yield Target(table.name, table)
        for bucket in self.rows(BUCKETS):
            yield Target(BUCKET + bucket["id"], self.catalog.tables[FILES], bucket)

    def access(self, target: Target, account: SeedAccount | None) -> Iterator[Access]:
        """With no account, for a visitor."""
        claims, groups = account.claims if account else VISITOR, self.groups(target, account)
        for command in ACTIONS[:1] if target.table.is_view else ACTIONS:
            extents, outcomes = self._try(target, command, claims, groups)
            worked = set(extents.values()) - {"none"}
            error = next((one for one in outcomes if one.is_error and not worked), Outcome())
            role = account.role if account else ANONYMOUS
            yield Access.model_validate(
                {"role": role, "command": command, "error": error.message, "code": error.code, **extents}
            )

    def groups(self, target: Target, account: SeedAccount | None) -> dict[str, list[Row]]:
        """The rows that are the account's `own`, those `shared` with it, and the `others`."""
        table, found = target.table, dict[str, list[Row]]()
        if table.is_view:
            claims = (account.claims if account else {}) | OWNER
            rows = self.attempt(claims, statement=f"select jsonb_agg(it.*) from {table.sql} it").result or []
        else:
            rows = [
                row
                for row in self.rows(table.name)
                if not target.bucket or row["bucket_id"] == target.bucket["id"]
            ]
        for row in rows:
            if account and self.owners.owner(table.name, row) == str(account.id):
                group = "own"
            else:
                group = (
                    "shared"
                    if account and str(account.id) in self.owners.involved(table.name, row)
                    else "others"
                )
            found.setdefault(group, []).append(row)
        return found

    def attempt(self, claims: dict[str, Any], **attempt: object) -> Outcome:
        """See `trout.attempt` in trying.sql."""
        return Outcome(
            **self._lite.value("select trout.attempt($1::text::jsonb, $2::text::jsonb)", claims, attempt)
        )

    def columns_for(self, table: Table, claims: dict[str, Any], command: Action) -> list[str]:
        """Those that the role's grants allow the command on."""
        return list(self._lite.value(_MAY, table.sql, claims["role"], command))

    def change(self, table: Table, claims: dict[str, Any], rows: Sequence[Row], name: str) -> str | None:
        """Gives the column another row's value. Empty if that worked for some row, and None if it cannot be tried."""
        linking = self.ownership.linking(table.name)
        if table.is_view or name in linking or name in table.key or table.column[name].computed:
            return None
        known = [*allowed_labels(table, name), *(row[name] for row in self.rows(table.name))]
        values = list({json.dumps(value): value for value in known}.values())[:_ROWS_TRIED]
        new = f"(select {quoted(name)} from jsonb_populate_record(null::{table.sql}, $1 -> 'new'))"
        where = f"where {key_sql(table)} = $1 -> 'key'"
        statement = f"update {table.sql} as it set {quoted(name)} = {new} {where} returning 1"
        problems = []
        for row, value in (
            (row, value) for row in rows[:_ROWS_TRIED] for value in values if value != row[name]
        ):
            outcome = self.attempt(
                claims, statement=statement, given={"key": key_of(table, row), "new": {name: value}}
            )
            if outcome.result or outcome.code in _PAST_THE_POLICIES:
                return ""
            problems.append(outcome.message)
        # The policies' refusal of most values says less than whatever stops the one that they allow.
        return (
            min(problems, key=lambda it: (not it, problems.count(it))) or "no row was changed"
            if problems
            else None
        )

    def delete(self, table: Table, claims: dict[str, Any], rows: Sequence[Row]) -> str:
        """What keeps these rows from being deleted, if anything does."""
        given = [key_of(table, row) for row in rows]
        return self.attempt(claims, statement=self._statement(table, "delete", claims), given=given).message

    def _try(
        self, target: Target, command: Action, claims: dict[str, Any], groups: dict[str, list[Row]]
    ) -> tuple[dict[str, Extent], list[Outcome]]:
        """How much of each group the command reached, and what came of each attempt."""
        table, outcomes = target.table, list[Outcome]()
        if command == "select" and target.bucket and target.bucket["public"]:
            return dict.fromkeys(groups, "all"), outcomes
        if command == "insert":
            return {name: self._add(table, claims, rows, outcomes) for name, rows in groups.items()}, outcomes
        outcomes.append(whole := self._run(table, command, claims, list(chain(*groups.values()))))
        if command == "update" and whole.code and not whole.message.startswith("permission denied"):
            # One row that a check or a trigger refuses fails them all.
            reached = {
                name: [self._can_change(table, claims, row) for row in rows[:_ROWS_TRIED]]
                for name, rows in groups.items()
            }
        else:
            keys = whole.result or []
            reached = {name: [key_of(table, row) in keys for row in rows] for name, rows in groups.items()}
        return {name: _extent(rows) for name, rows in reached.items()}, outcomes

    def _can_change(self, table: Table, claims: dict[str, Any], row: Row) -> bool:
        """A policy may allow only a step from one status to another, such as cancelling."""
        if (outcome := self._run(table, "update", claims, [row])).code != _REFUSALS[0]:
            return bool(outcome.result)
        labelled = (name for name in table.column if allowed_labels(table, name))
        return any(self.change(table, claims, [row], name) == "" for name in labelled)

    def _run(self, table: Table, command: Action, claims: dict[str, Any], rows: Sequence[Row]) -> Outcome:
        """A delete would be stopped by the rows that refer to these, which is no matter of access."""
        quiet = {"without_triggers": True} if command == "delete" else {}
        given = [key_of(table, row) for row in rows]
        return self.attempt(claims, statement=self._statement(table, command, claims), given=given, **quiet)

    def _statement(self, table: Table, command: Action, claims: dict[str, Any]) -> str:
        """Each has a filter, as PostgREST's do, so a row must be visible to be changed."""
        key = key_sql(table)
        where = f"where {key} in (select jsonb_array_elements($1))"
        chosen = f"from {table.sql} as it {where}"
        if command == "select":
            return f"select jsonb_agg({key}) {chosen}"
        if command == "delete":
            return f"with done as (delete {chosen} returning {key} as key) select jsonb_agg(key) from done"
        allowed = self.columns_for(table, claims, "update") or list(table.column)
        column = quoted(min(allowed, key=lambda name: name in table.key))
        changing = f"update {table.sql} as it set {column} = it.{column} {where}"
        return f"with done as ({changing} returning {key} as key) select jsonb_agg(key) from done"

    def _add(self, table: Table, claims: dict[str, Any], rows: list[Row], outcomes: list[Outcome]) -> Extent:
        """Takes a row out, and has the role put it back. If a trigger changes its owner, that is a refusal."""
        link = self.ownership.owner_link(table.name)
        allowed = self.columns_for(table, claims, "insert") or list(table.column)
        owning = link.columns if link else ()
        linking = self.ownership.linking(table.name)
        needed = [
            name for name in allowed if name in (*table.key, *linking) or table.column[name].must_be_given
        ]
        same = " and ".join(
            f"to_jsonb(it.*) -> {literal(name)} = $1 -> {literal(name)}"
            for name in {*table.key, *owning} & {*allowed}
        )
        has_policy = not table.rls or bool(table.conditions("a"))
        for names, row in [
            (needed or allowed, rows[0]),
            *((allowed, row) for row in rows[:_ROWS_TRIED] if has_policy),
        ]:
            columns = ", ".join(map(quoted, names))
            outcomes.append(
                outcome := self.attempt(
                    claims,
                    given=row,
                    first=f"delete from {table.sql} as it where to_jsonb(it.*) = $1",
                    statement=f"insert into {table.sql} ({columns}) overriding system value "
                    f"select {columns} from jsonb_populate_record(null::{table.sql}, $1)",
                    last=f"select to_jsonb(exists (select from {table.sql} as it where {same or 'true'}))",
                )
            )
            if outcome.result or outcome.code in _PAST_THE_POLICIES:
                return "all"
        return "none"


def key_sql(table: Table) -> str:
    """What tells a row from the others, as JSON. A role with grants on some columns only can still read its key."""
    return (
        f"jsonb_build_array({', '.join(f'it.{quoted(name)}' for name in table.key)})"
        if table.key
        else "to_jsonb(it.*)"
    )


def key_of(table: Table, row: Row) -> object:
    return [row[name] for name in table.key] if table.key else row


def _extent(reached: Sequence[bool]) -> Extent:
    return "all" if all(reached) else "some" if any(reached) else "none"
