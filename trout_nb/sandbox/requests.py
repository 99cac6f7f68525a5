"""Tries what the code itself asks of the database: its selects through the API, its calls, and its writes."""

import json
from collections.abc import Iterator, Sequence
from urllib.parse import quote, urlencode

from trout_nb.model.blueprint import Blueprint, qualified
from trout_nb.model.map import DataOperation
from trout_nb.model.sandbox import Access, Asked
from trout_nb.model.seed import PASSWORD, Row, SeedAccount
from trout_nb.model.visit import ANONYMOUS
from trout_nb.sandbox.access import Prober, Target
from trout_nb.sandbox.blame import Blame
from trout_nb.sandbox.catalog import Routine
from trout_nb.sandbox.lite import Lite


class Requests:
    def __init__(
        self, lite: Lite, prober: Prober, blueprint: Blueprint, blame: Blame, primary: SeedAccount
    ) -> None:
        self._lite = lite
        self._prober = prober
        self._blueprint = blueprint
        self._blame = blame
        self._primary = primary
        signing_in = json.dumps({"email": primary.email, "password": PASSWORD}).encode()
        reply = lite.fetch(
            "POST", "/auth/v1/token?grant_type=password", {"content-type": "application/json"}, signing_in
        )
        self._headers: dict[str, dict[str, str]] = {ANONYMOUS: {}}
        if reply.status == 200:
            self._headers["primary"] = {"authorization": f"Bearer {json.loads(reply.body)['access_token']}"}

    def of_table(self, target: Target, access: Sequence[Access]) -> Iterator[Asked]:
        """Only for a role that has some access. That it has none is the matrix's to tell."""
        if target.bucket or not (uses := self._blueprint.operations_on(target.name)):
            return
        able = {(one.role, one.command) for one in access if one.reach not in ("none", "error")}
        for role in (role for role in self._headers if (role, "select") in able):
            yield from self._selects(target, uses, role)
        source = self._blame.for_write(target)
        for command, tried in (("update", self._changes), ("delete", self._deletes), ("insert", self._fits)):
            if ("primary", command) in able:
                for what, problem in tried(target, uses):
                    yield Asked(role="primary", what=what, problem=problem, source=source)

    def of_functions(self, routines: Sequence[Routine]) -> Iterator[Asked]:
        calls = (one for one in self._blueprint.operations if one.operation == "rpc" and one.as_a_user)
        named = {
            (qualified(one.schema_name, one.table), tuple(sorted(one.columns))) for one in calls if one.table
        }
        for name, given in sorted(named):
            problem = _call_problem([routine for routine in routines if routine.name == name], set(given))
            yield Asked(
                role="primary",
                what=f"{name}({', '.join(given)})",
                problem=problem,
                source=self._blame.for_name(name),
            )

    def _selects(self, target: Target, uses: Sequence[DataOperation], role: str) -> Iterator[Asked]:
        known = {
            (one.schema_name, one.selection) for one in uses if one.selection and "?" not in one.selection
        }
        for schema, selection in sorted(known):
            query = urlencode({"select": selection, "limit": 1})
            headers = {**self._headers[role], "accept-profile": schema}
            reply = self._lite.fetch("GET", f"/rest/v1/{quote(target.table.bare_name)}?{query}", headers)
            problem = json.loads(reply.body).get("message", "an error") if reply.status >= 300 else ""
            source = self._blame.for_query(target, selection)
            yield Asked(role=role, what=f"select={selection}", problem=problem, source=source)

    def _changes(self, target: Target, uses: Sequence[DataOperation]) -> Iterator[tuple[str, str]]:
        changed = {name for one in uses if one.operation in ("update", "upsert") for name in one.columns}
        rows = self._rows(target) if changed else []
        for name in sorted(changed.intersection(target.table.column)):
            problem = self._prober.change(target.table, self._primary.claims, rows, name)
            if problem is not None:
                yield f"change of {name}", problem

    def _deletes(self, target: Target, uses: Sequence[DataOperation]) -> Iterator[tuple[str, str]]:
        """With the triggers and the foreign keys, which the matrix leaves out."""
        if any(one.operation == "delete" for one in uses):
            yield "delete", self._prober.delete(target.table, self._primary.claims, self._rows(target))

    def _fits(self, target: Target, uses: Sequence[DataOperation]) -> Iterator[tuple[str, str]]:
        table = target.table
        for name in sorted({name for one in uses for name in one.nulls}.intersection(table.column)):
            refused = table.column[name].required and not any(
                name in body for body in table.triggers.values()
            )
            yield f"null in {name}", "the column cannot be null" if refused else ""
        for names in sorted({one.conflict for one in uses if one.conflict}):
            unique = set(names) in map(set, table.unique)
            yield f"upsert on {', '.join(names)}", "" if unique else "no unique constraint has those columns"

    def _rows(self, target: Target) -> list[Row]:
        groups = self._prober.groups(target, self._primary)
        return groups.get("own") or groups.get("shared") or groups.get("others") or []


def _call_problem(overloads: Sequence[Routine], given: set[str]) -> str:
    """PostgREST finds a function by its name and its arguments' names."""
    fitting = [one for one in overloads if dict(one.required).keys() <= given <= dict(one.arguments).keys()]
    if len(fitting) != 1:
        return (
            "it fits more than one function" if fitting else "no function has that name and those arguments"
        )
    return "" if "authenticated" in fitting[0].callers else "permission denied"
