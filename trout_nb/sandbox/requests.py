"""Tries what the code itself asks of the database: its selects through the API, its calls, and its changes."""

import json
from collections.abc import Iterator, Sequence
from urllib.parse import quote, urlencode

from trout_nb.model.blueprint import Blueprint, qualified
from trout_nb.model.sandbox import Access, Asked
from trout_nb.model.seed import PASSWORD, SeedAccount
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
        uses = [] if target.bucket else self._blueprint.operations_on(target.name)
        able = {(one.role, one.command) for one in access if one.reach not in ("none", "error")}
        selections = sorted(
            {(one.schema_name, one.selection) for one in uses if one.selection and "?" not in one.selection}
        )
        for role in (role for role in self._headers if (role, "select") in able):
            for schema, selection in selections:
                path = (
                    f"/rest/v1/{quote(target.table.bare_name)}?{urlencode({'select': selection, 'limit': 1})}"
                )
                reply = self._lite.fetch("GET", path, {**self._headers[role], "accept-profile": schema})
                problem = json.loads(reply.body).get("message", "an error") if reply.status >= 300 else ""
                yield Asked(
                    role=role,
                    what=f"select={selection}",
                    problem=problem,
                    source=self._blame.for_query(target, selection),
                )
        changed = {name for one in uses if one.operation in ("update", "upsert") for name in one.columns}
        if changed and ("primary", "update") in able:
            groups = self._prober.groups(target, self._primary)
            rows = groups.get("own") or groups.get("shared") or groups.get("others") or []
            for name in sorted(changed.intersection(target.table.column)):
                if (
                    problem := self._prober.change(target.table, self._primary.claims, rows, name)
                ) is not None:
                    source = self._blame.for_access(target, "update")
                    yield Asked(role="primary", what=name, is_change=True, problem=problem, source=source)

    def of_functions(self, routines: Sequence[Routine]) -> Iterator[Asked]:
        """PostgREST finds a function by its name and its arguments' names."""
        calls = (
            one
            for one in self._blueprint.operations
            if one.operation == "rpc" and one.table and one.as_a_user
        )
        for name, given in sorted(
            {(qualified(one.schema_name, one.table or ""), tuple(sorted(one.columns))) for one in calls}
        ):
            fitting = [
                one
                for one in routines
                if one.name == name and dict(one.required).keys() <= {*given} <= dict(one.arguments).keys()
            ]
            problem = "no function has that name and those arguments" if not fitting else ""
            problem = problem or ("it fits more than one function" if fitting[1:] else "")
            problem = problem or ("" if "authenticated" in fitting[0].callers else "permission denied")
            yield Asked(
                role="primary",
                what=f"{name}({', '.join(given)})",
                problem=problem,
                source=self._blame.for_name(name),
            )
