"""Routers that are mounted by rendering: React Router from version 5 on, and wouter."""

import re
from collections.abc import Iterator

from trout_nb.model.map import Notice
from trout_nb.repository.syntax import arguments, line
from trout_nb.source.app import App, Entry
from trout_nb.source.frameworks.protocol import Finding, Route
from trout_nb.source.frameworks.route_tree import RouteTree, TreePosition
from trout_nb.source.javascript.values import Name, Value
from trout_nb.source.linking.codebase import Codebase, Symbol
from trout_nb.source.linking.usage import Used
from trout_nb.source.reading.chains import call_of

_ROUTING = re.compile(r"Routes?|Switch|useRoutes|\w*Router|RouterProvider|createRoutesFromElements")
_ROUTE_TAG = re.compile(rb"<(Route)\s[^;]*?\bpath=[\"']")
_MOUNT = re.compile(rb"\b(render|hydrate|hydrateRoot)\s*\(")


class ReactRouter:
    packages: tuple[str, ...] = ("react-router", "react-router-dom", "react-router/dom")

    def entries(self, code: Codebase, folder: str) -> Iterator[Entry]:
        yield from ()

    def survey(self, app: App) -> Iterator[Finding]:
        routing = [name for name in app.usage.package_names if self._is_routing(name)]
        routers = [file for file in app.loaded if any(map(self._is_routing, _imports(app.code, file)))]
        if not routers:
            return
        leading = app.usage.users_of(routing)
        tree = RouteTree(app.code, leading)
        findings = list(tree.walk(list(_rendered(app)), TreePosition()))
        if not any(isinstance(found, Route) for found in findings):
            findings = list(tree.walk(_outermost(app, leading), TreePosition()))
        yield from findings
        if tree.was_cut_short:
            message = "The routes nest too deeply, or in a circle, to be followed to the end."
            yield Notice(code="route_depth", subject="routes", message=message, file=routers[0], line=1)
        yield from _never_mounted(app, sorted(set(routers) - tree.visited_files))

    def _is_routing(self, name: Name) -> bool:
        return name.module in self.packages and all(map(_ROUTING.fullmatch, name.path))


class Wouter(ReactRouter):
    packages = ("wouter",)


def _imports(code: Codebase, file: str) -> list[Name]:
    return list(code.module(file).outline.imports.values())


def _rendered(app: App) -> Iterator[Value]:
    """What the app hands to React DOM."""
    for file in app.loaded:
        if app.code.module(file).outline.loads.keys() & {"react-dom", "react-dom/client"}:
            scope = app.code.evaluator.scope(file)
            for name in scope.script.find(_MOUNT, "identifier", "property_identifier"):
                callee = name.parent if name.type == "property_identifier" and name.parent else name
                call = call_of(callee, scope.script)
                yield from (scope.evaluate(one) for one in (arguments(call) if call else ()))


def _outermost(app: App, leading: set[Used]) -> list[Value]:
    """The definitions that lead to a router and that no other uses, for an app whose mount isn't found."""
    symbols = sorted(one for one in leading if isinstance(one, Symbol))
    return [app.code.value(symbol) for symbol in symbols if app.usage.is_outermost(symbol)]


def _never_mounted(app: App, files: list[str]) -> Iterator[Notice]:
    message = "These routes are loaded, but nothing was found that mounts them, so they are not screens."
    for file in files:
        if tag := next(app.code.script(file).find(_ROUTE_TAG, "identifier"), None):
            yield Notice(code="routes_not_mounted", subject=file, message=message, file=file, line=line(tag))
