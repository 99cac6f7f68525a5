"""Routes to screens: one for each path, with its component and what that reaches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from trout_nb.model.map import DataOperation, Screen
from trout_nb.source.app import App
from trout_nb.source.effects import Effects
from trout_nb.source.frameworks.content import Content, Shown
from trout_nb.source.frameworks.paths import destination
from trout_nb.source.frameworks.protocol import Route
from trout_nb.source.inventory.wrappers import wrapped_tables
from trout_nb.source.javascript.values import Function
from trout_nb.source.linking.codebase import Symbol
from trout_nb.source.linking.usage import Used


def screens(
    app: App, routes: Sequence[Route], operations: Sequence[DataOperation], effects: Effects
) -> tuple[Screen, ...]:
    chosen = _one_per_path(routes, Content(app.code))
    reach = _Reach(app, routes, operations)
    return tuple(_screen(route, shown, reach, effects) for _, (route, shown) in sorted(chosen.items()))


def _one_per_path(routes: Sequence[Route], content: Content) -> dict[str, tuple[Route, Shown]]:
    """The first route of each path. Where one branch redirects and another shows a page, it is the page."""
    chosen: dict[str, tuple[Route, Shown]] = {}
    for route in routes:
        if route.path not in chosen:
            chosen[route.path] = route, content.shown_by(route.content)
        elif (
            _is_other_branch(route, *chosen[route.path])
            and not (shown := content.shown_by(route.content)).redirect
        ):
            chosen[route.path] = route, shown
    return chosen


def _is_other_branch(route: Route, first: Route, shown: Shown) -> bool:
    """An index comes before its layout in the list, but after it in the file, and does not give way to it."""
    return bool(shown.redirect) and route.file == first.file and route.line > first.line


def _screen(route: Route, shown: Shown, reach: "_Reach", effects: Effects) -> Screen:
    home = shown.function or route
    redirect = route.redirect or shown.redirect
    tables, asks_password = reach.of(route, shown)
    return Screen(
        route=route.path,
        component=_component_name(shown, home.file),
        file=home.file,
        line=home.line,
        reaches=tables,
        redirect=destination(redirect, route.path) if redirect else None,
        guard=route.guard or shown.guard,
        asks_password=asks_password,
        effects=effects.of(route.server),
    )


def _component_name(shown: Shown, file: str) -> str | None:
    return file.rpartition("/")[2].partition(".")[0] if shown.name == "default" else shown.name


class _Reach:
    """The tables and password fields behind each definition."""

    def __init__(self, app: App, routes: Sequence[Route], operations: Sequence[DataOperation]) -> None:
        self._app = app
        self._content = Content(app.code)
        declaring = Counter(
            symbol for route in routes for symbol in app.code.symbols_at(route.file, route.line)
        )
        # A menu that imports the table of routes does not reach what every screen in that table does.
        self._route_tables = {symbol for symbol, count in declaring.items() if count > 1}
        places: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for operation in operations:
            own = [operation.table] if operation.table and operation.operation != "rpc" else []
            for table in (*own, *operation.embeds):
                places[table].append((operation.file, operation.line))
        for table, file, line in wrapped_tables(app, operations):
            places[table].append((file, line))
        self._tables = {table: self._users(found) for table, found in sorted(places.items())}
        fields = ((file, line) for file in app.loaded for line in app.code.module(file).password_lines)
        self._passwords = self._users(fields)

    def of(self, route: Route, shown: Shown) -> tuple[tuple[str, ...], bool]:
        places: list[Route | Function] = [route, shown.function] if shown.function else [route]
        own: set[Symbol] = {
            one for place in places for one in self._app.code.symbols_at(place.file, place.line)
        }
        own -= self._route_tables
        around = own | (set(self._around(route)) - self._route_tables)
        tables = tuple(table for table, users in self._tables.items() if not users.isdisjoint(around))
        return tables, not self._passwords.isdisjoint(own)

    def _around(self, route: Route) -> Iterator[Symbol]:
        """The definitions of the route's layouts and of its server code."""
        code = self._app.code
        for layout in route.layouts:
            if function := self._content.shown_by(layout).function:
                yield from code.symbols_at(function.file, function.line)
        for entry in route.server:
            if isinstance(found := code.exported(entry.file, entry.path[0]), Symbol):
                yield found

    def _users(self, places: Iterable[tuple[str, int]]) -> set[Used]:
        symbols = (symbol for file, line in places for symbol in self._app.code.symbols_at(file, line))
        return self._app.usage.users_of(symbols, avoiding=self._route_tables)
