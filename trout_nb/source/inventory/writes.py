"""The ways in which the app's users, or anyone who calls its server, can change something."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from trout_nb.model.map import DataOperation, Map, ServerAction, Write
from trout_nb.source.app import App
from trout_nb.source.effects import Effects
from trout_nb.source.frameworks.paths import RouteIndex
from trout_nb.source.frameworks.protocol import ServerCode
from trout_nb.source.inventory.addresses import OwnAddress
from trout_nb.source.inventory.reach import FileLine, Reach
from trout_nb.source.inventory.requests import Fetch
from trout_nb.source.schema.writing import by_name

_METHODS = {"insert": "POST", "upsert": "POST", "update": "PATCH", "delete": "DELETE", "rpc": "POST"}
_READS = ("GET", "HEAD", "OPTIONS")


def writes(
    app: App, found: Map, fetches: Sequence[Fetch], reach: Reach, effects: Effects
) -> tuple[Write, ...]:
    """Left out are a server action that only reads, and an operation that no screen reaches.

    The latter is dead code, or part of an endpoint.
    """
    database = by_name(found.functions)
    operations = (
        _operation(app, one, found.server_actions, reach)
        for one in found.data_operations
        if one.operation != "select"
        and (one.operation != "rpc" or database.get(one.table or "") is not False)
    )
    actions = (
        Write(
            kind="server_action",
            name=one.name,
            file=one.file,
            line=one.line,
            screens=reach.offering([(one.file, one.line)]),
        )
        for one in found.server_actions
        if effects.of([action_code(one)])
    )
    return (*(one for one in operations if one.screens), *_endpoints(found, fetches, reach), *actions)


def action_code(action: ServerAction) -> ServerCode:
    return ServerCode(action.file, (action.name,), "action")


def _operation(app: App, operation: DataOperation, actions: Iterable[ServerAction], reach: Reach) -> Write:
    place = operation.file, operation.line
    users = set() if operation.in_browser else reach.users([place])
    path = f"/rest/v1/{'rpc/' if operation.operation == 'rpc' else ''}{operation.table}"
    callers = (user.file for symbol in app.code.symbols_at(*place) for user in app.usage.direct_users(symbol))
    return Write(
        kind="operation",
        columns=operation.columns,
        callers=tuple(sorted(map(app.from_root, {operation.file, *callers}))),
        name=f"{operation.operation} {operation.table or '(named at run time)'}",
        request=f"{_METHODS[operation.operation]} {path}"
        if operation.in_browser and operation.table
        else None,
        file=operation.file,
        line=operation.line,
        screens=reach.offering([place]),
        actions=tuple(
            one.name
            for one in actions
            if users and users.intersection(app.code.symbols_at(one.file, one.line))
        ),
    )


def _endpoints(found: Map, fetches: Sequence[Fetch], reach: Reach) -> Iterator[Write]:
    index = RouteIndex((one.path, one.path) for one in found.endpoints)
    callers: defaultdict[tuple[str, str], list[FileLine]] = defaultdict(list)
    for fetch in fetches:
        for path in index.matching(fetch.address.path) if isinstance(fetch.address, OwnAddress) else ():
            callers[fetch.method, path].append((fetch.file, fetch.line))
    for endpoint in found.endpoints:
        for method in endpoint.methods:
            if method in _READS and not (
                method == "GET" and any(one.certain for one in endpoint.effects or ())
            ):
                continue
            yield Write(
                kind="edge_function" if endpoint.base == "supabase" else "endpoint",
                name=f"{method} {endpoint.path}",
                request=f"{method} {endpoint.path}",
                file=endpoint.file,
                line=endpoint.line,
                screens=reach.offering(callers[method, endpoint.path]),
            )
