"""Which parts of the map a run was observed to exercise. Being imported by a screen does not count."""

from collections.abc import Iterator, Sequence

from trout_nb.model.blueprint import qualified
from trout_nb.model.map import Map, Policy
from trout_nb.model.routes import match
from trout_nb.model.verdict import HARNESS, Covered, Outcome
from trout_nb.model.visit import ANONYMOUS

_OPERATIONS = {
    "GET": ("select",),
    "HEAD": ("select",),
    "POST": ("insert", "upsert"),
    "PATCH": ("update",),
    "DELETE": ("delete",),
}

Use = tuple[str, str, str, bool]
"""An operation, its table, the role that asked, and whether the database answered."""


def exercised(source: Map, results: Sequence[Outcome]) -> list[Covered]:
    """A write that the guard stopped exercises the code that makes it, but no table and no policy."""
    judged = [result for result in results if result.classification not in (*HARNESS, "skipped")]
    shown = {result.target for result in judged if result.access in ("shown", "now shown")}
    calls = {
        (result.role, name) for result in judged for attempt in result.attempts for name in attempt.requests
    }
    paths = {name.split()[1] for _, name in calls if not name.endswith(" stopped")} | shown
    uses = {use for role, name in calls for use in _uses(role, name)}
    answered = {use[:3] for use in uses if use[3]}
    tried = {result.target for result in judged if result.kind == "policy"}
    enforced = {table.name for table in source.tables if table.rls is not False}
    routes = {screen.route for screen in source.screens} | {r.target for r in results if r.kind == "screen"}
    parts = {
        "screen": {
            route: route in shown
            for route in routes
            if route == "/*" or route[:-2] not in routes or route[-1] != "*"
        },
        "endpoint": {
            e.path: any(match(e.path, path) is not None for path in paths) for e in source.endpoints
        },
        "table": {table.name: any(use[1] == table.name for use in answered) for table in source.tables},
        "operation": {
            f"{found.operation} {found.table}": any(use[:2] == (found.operation, found.table) for use in uses)
            for found in source.data_operations
            if found.table
        },
        "policy": {
            f"{policy.table}: {policy.name}": policy.table in enforced
            and (
                qualified(policy.schema_name, policy.table) in tried
                or any(_meets(policy, *use) for use in answered)
            )
            for policy in source.policies
        },
    }
    return [
        Covered.model_validate({"kind": kind, "name": name, "exercised": used})
        for kind, found in parts.items()
        for name, used in sorted(found.items())
    ]


def _uses(role: str, request: str) -> Iterator[Use]:
    method, path, *stopped = request.split()
    if "/rest/v1/" in path:
        for operation in ("rpc",) if "/rpc/" in path else _OPERATIONS.get(method, ()):
            yield operation, path.rpartition("/")[2], role, not stopped


def _meets(policy: Policy, operation: str, table: str, role: str) -> bool:
    database_role = "anon" if role == ANONYMOUS else "authenticated"
    applies = policy.command in ("all", operation) and not {"public", database_role}.isdisjoint(policy.roles)
    return applies and table == policy.table
