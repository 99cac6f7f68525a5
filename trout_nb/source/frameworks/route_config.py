"""React Router as a framework, where `app/routes.ts` lists the route modules."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from trout_nb.repository.files import join
from trout_nb.source.app import App, Entry, is_source
from trout_nb.source.frameworks.guards import Guards
from trout_nb.source.frameworks.paths import route_path
from trout_nb.source.frameworks.protocol import Finding, Route, ServerCode
from trout_nb.source.javascript.values import Call, Record, Value
from trout_nb.source.linking.codebase import Codebase

_FLAT_ROUTE = re.compile(r"routes/([^/]+?)(?:/route)?\.\w+")


class RouteConfig:
    def entries(self, code: Codebase, folder: str) -> Iterator[Entry]:
        if config := _config(code, folder):
            root = code.resolver.resolve(config, "./root")
            yield from (Entry(file) for file in (root, *(one.file for one in _modules(code, config))) if file)

    def survey(self, app: App) -> Iterator[Finding]:
        if config := _config(app.code, app.folder):
            root = app.code.resolver.resolve(config, "./root")
            settings = app.code.resolver.resolve(join(app.folder, "_"), "./react-router.config")
            has_server = not (settings and re.search(r"\bssr:\s*false", app.code.files.read(settings)))
            for route in _modules(app.code, config):
                if route.path and route.content:
                    route = _inside(route, app.code, root) if root else route
                    yield route if has_server else replace(route, server=())


def _module(code: Codebase, path: str, file: str, guard: str | None) -> Route:
    return Route(path, file, 1, code.export(file, "default"), guard=guard, server=_loaders(code, file))


def _loaders(code: Codebase, file: str) -> tuple[ServerCode, ...]:
    return tuple(ServerCode(file, (hook,)) for hook in ("middleware", "loader") if code.exported(file, hook))


def _inside(route: Route, code: Codebase, parent: str) -> Route:
    layouts = (code.export(parent, "default"), *route.layouts)
    return replace(route, layouts=layouts, server=(*_loaders(code, parent), *route.server))


def _config(code: Codebase, folder: str) -> str | None:
    found = (
        code.resolver.resolve(join(folder, "_"), f"./{home}/routes") for home in ("app", "src", "src/app")
    )
    configs = (path for path in found if path)
    return next(
        (one for one in configs if any("@react-router/" in to for to in code.module(one).outline.loads)), None
    )


def _modules(code: Codebase, config: str) -> list[Route]:
    """Every route module, with an index before its parent. A layout has no path."""
    return list(_walk(code, config, code.export(config, "default"), "/", None))


def _walk(code: Codebase, config: str, value: Value, parent: str, guard: str | None) -> Iterator[Route]:
    entry = code.evaluator.force(value)
    if isinstance(entry, list):
        yield from (route for item in entry for route in _walk(code, config, item, parent, guard))
    if not isinstance(entry, Call):
        return
    given = [code.evaluator.force(one) for one in entry.arguments]
    children: Value = next((one for one in given if isinstance(one, list)), [])
    match entry.name, [one for one in given if isinstance(one, str)]:
        case "flatRoutes", _:
            yield from _flat_routes(code, posixpath.dirname(config), parent)
        case "prefix", [path]:
            yield from _walk(code, config, children, route_path(parent, path), guard)
        case "route" | "index" | "layout", [*paths, module] if file := code.resolver.resolve(
            config, f"./{module}"
        ):
            full = route_path(parent, *paths)
            guard = guard or _guard(code, file)
            yield from (_inside(one, code, file) for one in _walk(code, config, children, full, guard))
            yield _module(code, "" if entry.name == "layout" else full, file, guard)


def _flat_routes(code: Codebase, home: str, parent: str) -> Iterator[Route]:
    """Routes named by their files: `orders.$id.tsx` is `/orders/:id`."""
    files = filter(is_source, code.files.under(join(home, "routes")))
    ordered = sorted(files, key=lambda one: "_index" not in one)
    names = {
        file: found[1] for file in ordered if (found := _FLAT_ROUTE.fullmatch(posixpath.relpath(file, home)))
    }
    for file, name in names.items():
        segments = re.split(r"\.(?![^\[]*\])", name)
        is_layout = segments[-1].startswith("_") and segments[-1] != "_index"
        path = route_path(parent, *(_flat_segment(one) for one in segments if not one.startswith("_")))
        route = _module(code, "" if is_layout else path, file, _guard(code, file))
        for outer in (one for one in names if name.startswith(f"{names[one]}.")):
            route = _inside(route, code, outer)
        yield route


def _flat_segment(segment: str) -> str:
    optional = re.sub(r"^\((.*)\)$", r"\1?", segment.removesuffix("_"))
    return re.sub(r"[\[\]]", "", re.sub(r"^\$(?=\w)", ":", optional))


def _guard(code: Codebase, file: str) -> str | None:
    hooks = Record()
    hooks.entries.update({name: code.export(file, name) for name in ("loader", "clientLoader", "middleware")})
    return Guards(code).among(hooks, *hooks)
