"""Next.js: the App Router, and the Pages Router beside it."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from trout_nb.model.vocabulary import says
from trout_nb.repository.files import folders_above, is_under, join
from trout_nb.source.app import App, Entry, is_source, is_test
from trout_nb.source.frameworks.guards import Guards
from trout_nb.source.frameworks.handlers import handler_endpoint
from trout_nb.source.frameworks.middleware import Middleware
from trout_nb.source.frameworks.paths import route_path
from trout_nb.source.frameworks.protocol import Finding, Handler, Prefix, Route, ServerCode
from trout_nb.source.javascript.values import last_word
from trout_nb.source.linking.codebase import Codebase

_SPECIAL = frozenset(
    {"page", "route", "layout", "template", "default", "loading", "error", "global-error", "not-found"}
    | {"forbidden", "unauthorized", "global-not-found"}
)
_MIDDLEWARE = ("middleware", "proxy")
_BESIDE = (*_MIDDLEWARE, "instrumentation", "i18n", "i18n/request")
_AROUND = ("layout", "template", "loading")
_PAGE_HOOKS = ("generateMetadata", "generateViewport")
_DATA_HOOKS = ("getServerSideProps", "getStaticProps")
_NOT_ROUTED = re.compile(r"/(?:_|\(\.+\))")
_BASE_PATH = re.compile(r"""^\s*basePath:\s*["'](/[^"']+)""", re.MULTILINE)


class Next:
    def entries(self, code: Codebase, folder: str) -> Iterator[Entry]:
        if not is_next(code, folder):
            return
        yield from (Entry(file, in_browser=False) for file, _ in _app_files(code, folder))
        yield from (Entry(file, not is_under(path, "/api")) for file, path in _pages_files(code, folder))
        yield from (Entry(file, in_browser=False) for file in _beside(code, folder, _BESIDE))

    def survey(self, app: App) -> Iterator[Finding]:
        if is_next(app.code, app.folder):
            middleware = [Middleware(app.code, file) for file in _beside(app.code, app.folder, _MIDDLEWARE)]
            for found in (*_app_router(app.code, app.folder), *_pages_router(app.code, app.folder)):
                yield _guarded(found, middleware) if isinstance(found, Route) else found
            configs = (app.code.files.read(path) for path in _configs(app.code, app.folder))
            yield from (Prefix(path) for config in configs for path in _BASE_PATH.findall(config))


def is_next(code: Codebase, folder: str) -> bool:
    if code.manifests.depends_on(folder, "vite") and join(folder, "index.html") in code.files:
        return False
    if code.manifests.depends_on(folder, "next") or _configs(code, folder):
        return True
    has_pages = any(_stem(file) in ("page", "route") for file, _ in _app_files(code, folder))
    return has_pages and join(folder, "index.html") not in code.files


def _beside(code: Codebase, folder: str, names: tuple[str, ...]) -> Iterator[str]:
    homes = (join(folder, home, "_") for home in ("", "src"))
    return filter(None, (code.resolver.resolve(home, f"./{name}") for home in homes for name in names))


def _guarded(route: Route, middleware: list[Middleware]) -> Route:
    if route.guard or says(route.path, "sign_in") or not any(one.guards(route.path) for one in middleware):
        return route
    return replace(route, guard="middleware")


def _configs(code: Codebase, folder: str) -> list[str]:
    paths = (join(folder, f"next.config.{suffix}") for suffix in ("js", "mjs", "ts", "mts", "cjs"))
    return [path for path in paths if path in code.files]


def _routed_files(code: Codebase, folder: str, name: str) -> Iterator[tuple[str, str]]:
    """Each file in `app` or `pages`, and its path from there. Next.js reads `src` only in their absence."""
    for home in (join(folder, name), join(folder, "src", name)):
        files = [file for file in code.files.under(home) if is_source(file) or file.endswith(".mdx")]
        if files:
            yield from (
                (file, file.removeprefix(home)) for file in files if not is_test(posixpath.basename(file), "")
            )
            return


def _app_files(code: Codebase, folder: str) -> Iterator[tuple[str, str]]:
    return (
        (file, posixpath.dirname(path))
        for file, path in _routed_files(code, folder, "app")
        if _stem(file) in _SPECIAL
    )


def _pages_files(code: Codebase, folder: str) -> Iterator[tuple[str, str]]:
    for file, path in _routed_files(code, folder, "pages"):
        yield file, posixpath.splitext(path)[0].removesuffix("/index")


def _app_router(code: Codebase, folder: str) -> Iterator[Finding]:
    files = sorted(_app_files(code, folder), key=lambda one: "/@" in one[1])
    guards = Guards(code)
    layouts = {posixpath.dirname(file): file for file, _ in files if _stem(file) == "layout"}
    for file, place in files:
        if _NOT_ROUTED.search(place):
            continue
        path = route_path(*(unquote(one) for one in place.split("/") if not one.startswith("@")))
        if _stem(file) == "page":
            around = [code.export(layouts[one], "default") for one in folders_above(file) if one in layouts]
            names = (
                last_word(one) or "layout" for one in reversed(around) if guards.is_guard(last_word(one), one)
            )
            rendered = [*_rendered_with(file, place, files), file]
            yield replace(
                _page(code, file, path, next(names, None)),
                layouts=tuple(code.export(one, "default") for one in rendered[:-1]),
                server=tuple(entry for one in rendered for entry in _server_components(code, one)),
            )
        elif _stem(file) == "route" and (endpoint := handler_endpoint(code, file, path, "route_handler")):
            yield endpoint


def _rendered_with(page: str, place: str, files: list[tuple[str, str]]) -> Iterator[str]:
    """The layouts and the like above a page, and what their slots show beside it."""
    above = set(folders_above(page))
    for file, other in files:
        holder, is_slot, _ = file.partition("/@")
        if posixpath.dirname(file) in above:
            is_shown = _stem(file) in _AROUND
        elif is_slot and holder in above and not _NOT_ROUTED.search(other):
            own, pages = _without_slots(other), _without_slots(place)
            is_around = _stem(file) in (*_AROUND, "default") and f"{pages}/".startswith(f"{own}/")
            is_shown = is_around or (_stem(file) == "page" and own == pages)
        else:
            is_shown = False
        if is_shown:
            yield file


def _without_slots(place: str) -> str:
    return re.sub(r"/(?:@[^/]*|\([^/]*\)(?=/|$))", "", place).rstrip("/")


def _server_components(code: Codebase, file: str) -> Iterator[ServerCode]:
    yield ServerCode(file, ("default",), "component")
    yield from (ServerCode(file, (hook,)) for hook in _PAGE_HOOKS if code.exported(file, hook))


def _data_hooks(code: Codebase, file: str) -> Iterator[ServerCode]:
    yield from (ServerCode(file, (hook,)) for hook in _DATA_HOOKS if code.exported(file, hook))
    if "getInitialProps" in code.files.read(file):
        yield ServerCode(file, ("default", "getInitialProps"))


def _pages_router(code: Codebase, folder: str) -> Iterator[Route | Handler]:
    shells = [file for file, path in _pages_files(code, folder) if path == "/_app"]
    for file, path in _pages_files(code, folder):
        if is_under(path + "/", "/api"):
            yield from filter(None, [handler_endpoint(code, file, route_path(path), "function")])
        elif path not in ("/_app", "/_document", "/_error", "/404", "/500") and code.exported(
            file, "default"
        ):
            yield replace(
                _page(code, file, route_path(path), None),
                layouts=tuple(code.export(one, "default") for one in shells),
                server=tuple(entry for one in (*shells, file) for entry in _data_hooks(code, one)),
            )


def _page(code: Codebase, file: str, path: str, guard: str | None) -> Route:
    return Route(path, file, content=code.export(file, "default"), guard=guard)


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]
