"""Renders an app on paper, from its entry down, to find the routes that it really mounts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trout_nb.model.map import Notice
from trout_nb.source.frameworks.content import Content
from trout_nb.source.frameworks.paths import route_path, without_catch_all
from trout_nb.source.frameworks.protocol import Finding, Prefix, Route
from trout_nb.source.javascript.values import (
    UNKNOWN,
    Call,
    Element,
    Function,
    Name,
    OneOf,
    Record,
    Value,
    last_word,
    options,
)
from trout_nb.source.linking.codebase import Codebase
from trout_nb.source.linking.usage import Used

_TAKES_ROUTE_OBJECTS = re.compile(r"(?:[cC]reate\w*Router|[uU]seRoutes)$")
_NEVER_ROUTES = re.compile(r"on[A-Z]|className|style|key$")
_MAX_DEPTH = 150
_MAX_STEPS = 500_000


class TreePosition(NamedTuple):
    """A point in the tree: under the route `parent`, in a router whose absolute paths start at `base`."""

    parent: str = "/"
    base: str = "/"
    guard: str | None = None
    inside: tuple[Function, ...] = ()
    depth: int = 0
    within: tuple[tuple[str, int], ...] = ()


class RouteTree:
    """Only components among `leading`, the definitions that lead to a router, are ever opened."""

    def __init__(self, code: Codebase, leading: set[Used]) -> None:
        self._code = code
        self._evaluator = code.evaluator
        self._content = Content(code)
        self._leading = leading
        self._steps = 0
        self._answers: dict[tuple[Element, str, str, str | None], list[Finding]] = {}
        self._barren: set[tuple[Function, frozenset[str]]] = set()
        self.was_cut_short = False
        self.visited_files: set[str] = set()

    def walk(self, value: Value, place: TreePosition) -> Iterator[Finding]:
        place = place._replace(depth=place.depth + 1)
        match self._open(value, place):
            case list(items) | OneOf(items):
                yield from (found for item in items for found in self.walk(item, place))
            case Element() as element:
                yield from self._element(element, place)
            case Function() as function:
                yield from self._expand(function, Record(is_open=True), place)
            case Call() as call:
                yield from self._call(call, place)

    def _open(self, value: Value, place: TreePosition) -> Value:
        """The forced value, or nothing once the walk has gone too deep or on too long, as a cycle does."""
        self._steps += 1
        if place.depth < _MAX_DEPTH and self._steps < _MAX_STEPS:
            return self._evaluator.force(value)
        self.was_cut_short = True
        return None

    def _element(self, element: Element, place: TreePosition) -> list[Finding]:
        """Children are met twice, as a prop and where their parent renders them, so the answer is kept."""
        if (key := (element, place.parent, place.base, place.guard)) not in self._answers:
            try:
                self._answers[key] = list(self._render(element, place))
            except RecursionError:
                self._answers[key], self.was_cut_short = [], True
        return self._answers[key]

    def _render(self, element: Element, place: TreePosition) -> Iterator[Finding]:
        tag, props = self._evaluator.force(element.tag), element.props
        kind = last_word(tag) if isinstance(tag, Name) else element.name
        if kind == "Route" and isinstance(tag, Name) and tag.module.startswith("lucide"):
            return
        if kind != "Route" and ("children" in props or "path" in props):
            place = self._guarded(element.name, tag, place)
        if kind == "Route" or (kind.endswith("Route") and "path" in props):
            yield from self._route(props, place)
        elif kind == "Redirect" and isinstance(origin := self._evaluator.force(props.get("from")), str):
            yield Route(route_path(place.base, origin), props.file, props.line, element, within=place.within)
        else:
            yield from self._prefix(kind, props)
            yield from self._component(tag, props, self._entering(kind, props, place))

    def _component(self, tag: Value, props: Record, place: TreePosition) -> Iterator[Finding]:
        """What the component renders, and any routes among its props that this did not already show."""
        rendered = [found for one in options(tag) for found in self._expand(one, props, place)]
        seen = {(found.file, found.line) for found in _routes(rendered)}
        given = self.walk([props[key] for key in props if not _NEVER_ROUTES.match(key)], place)
        yield from rendered
        yield from (one for one in given if not isinstance(one, Route) or (one.file, one.line) not in seen)

    def _expand(self, component: Value, props: Record, place: TreePosition) -> Iterator[Finding]:
        if isinstance(component, Call):
            yield from self._call(component, place)
        if not isinstance(component, Function) or component in place.inside or not self._leads(component):
            return
        # A layout is on many routes. Once it has shown no routes of its own, it is not opened again.
        if (use := (component, frozenset(props))) not in self._barren:
            place = place._replace(inside=(*place.inside, component))
            findings = list(self.walk(self._evaluator.apply(component, props), place))
            self._barren.update([] if findings else [use])
            yield from findings

    def _call(self, call: Call, place: TreePosition) -> Iterator[Finding]:
        names = (call.name, last_word(self._evaluator.force(call.callee)))
        if not (call.arguments and any(map(_TAKES_ROUTE_OBJECTS.search, names))):
            yield from self.walk([*call.arguments], self._guarded(call.name, call.callee, place))
            return
        settings = self._evaluator.force(call.arguments[-1])
        yield from self._prefix(call.name, settings if isinstance(settings, Record) else Record())
        routes = list(self._nested(call.arguments[0], self._entering("Routes", Record(), place)))
        yield from routes or [_unknown_route(call)]

    def _nested(self, routes: Value, place: TreePosition) -> Iterator[Finding]:
        """Routes written as objects or as elements."""
        place = place._replace(depth=place.depth + 1)
        match self._open(routes, place):
            case list(items) | OneOf(items):
                yield from (found for item in items for found in self._nested(item, place))
            case Record() as record:
                yield from self._route(record, place)
            case other:
                yield from self.walk(other, place)

    def _route(self, route: Record, place: TreePosition) -> Iterator[Finding]:
        self.visited_files.add(route.file)
        is_spread = route.is_open and not {"path", "index", "children"} & route.keys()
        written = UNKNOWN if is_spread else self._evaluator.force(route.get("path"))
        for path in written if isinstance(written, list) else options(written):
            if isinstance(path := self._evaluator.force(path), str | None):
                yield from self._route_at(path, route, place)
            else:
                yield _unknown_route(route)

    def _route_at(self, path: str | None, route: Record, place: TreePosition) -> Iterator[Finding]:
        full = route_path(place.base if path and path.startswith("/") else place.parent, path or "")
        content = self._content.of_route(route)
        guard = place.guard or self._content.guards.among(route, "loader", "middleware")
        mount = without_catch_all(full)
        chain = (*place.within, (route.file, route.line))
        within = place._replace(parent=mount, base=mount if route.get("nest") else place.base, within=chain)
        around = guard or (self._content.guard_around(content) if "children" in route else None)
        children = list(self._nested(route.get("children"), within._replace(guard=around)))
        mounted = list(self.walk(content, within))
        yield from children + mounted
        if _routes(mounted) or (_routes(children) and (not content or full != mount)):
            return
        shown = content or route.get("children")
        if path is not None or self._evaluator.truth(route.get("index")) is not False:
            yield Route(full, route.file, route.line, shown, guard=guard, within=chain)
        elif shown and not _routes(children) and "element" not in route and "path" not in route:
            yield Route(route_path(place.base, "*"), route.file, route.line, shown, guard=guard, within=chain)

    def _entering(self, kind: str, props: Record, place: TreePosition) -> TreePosition:
        if kind == "Routes":
            return place._replace(base=place.parent)
        if kind == "Router" and isinstance(base := self._evaluator.force(props.get("base")), str):
            return place._replace(base=route_path(place.base, base), parent=route_path(place.base, base))
        return place

    def _prefix(self, router: str, settings: Record) -> Iterator[Prefix]:
        base = self._evaluator.force(settings.get("basename"))
        mark = "/#" if "HashRouter" in router else ""
        if prefix := mark + route_path(base if isinstance(base, str) else "").rstrip("/"):
            yield Prefix(prefix)

    def _guarded(self, name: str, component: Value, place: TreePosition) -> TreePosition:
        # A component that holds routes may guard only some of them, so what it does is no evidence.
        is_guard = self._content.guards.is_guard(name, None if self._leads(component) else component)
        return place._replace(guard=name) if is_guard and not place.guard else place

    def _leads(self, component: Value) -> bool:
        if not isinstance(component, Function):
            return False
        return not self._leading.isdisjoint(self._code.symbols_at(component.file, component.line))


def _unknown_route(where: Record | Call) -> Notice:
    message = "This route's path is only known at run time, so it is not among the screens."
    return Notice(code="route_path", subject="route", message=message, file=where.file, line=where.line)


def _routes(findings: list[Finding]) -> list[Route]:
    return [found for found in findings if isinstance(found, Route)]
