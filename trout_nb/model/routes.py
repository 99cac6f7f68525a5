"""Route patterns such as `/orders/:id`, and the paths that they stand for."""

import re
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from urllib.parse import quote, unquote

NOWHERE = "/trout-no-such-screen"
"""A path that no app has. It shows what "not found" looks like."""

NO_SUCH_ID = "00000000-0000-4000-8000-000000000000"

_ID = re.compile(r"\d+|.*@.*|(?=(?:.*\d){3}).{6,}|(?=.*\d)[A-Za-z0-9]{16,}")


def segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def parameters(route: str) -> list[str]:
    """The names of the parameters that a visit to `route` cannot do without."""
    return [part[1:] for part in segments(route) if part.startswith(":") and not part.endswith("?")]


def match(route: str, path: str) -> dict[str, str] | None:
    """The parameters that `path` gives to `route`, or None if it is another route's."""
    return _match(segments(route), [unquote(part) for part in segments(path)])


def _match(pattern: list[str], parts: list[str]) -> dict[str, str] | None:
    if not pattern:
        return None if parts else {}
    head = pattern[0].removesuffix("?")
    if head == "*":
        return {}
    fits = parts and (head.startswith(":") or unquote(head).casefold() == parts[0].casefold())
    if fits and (rest := _match(pattern[1:], parts[1:])) is not None:
        return {head[1:]: parts[0], **rest} if head.startswith(":") else rest
    return _match(pattern[1:], parts) if pattern[0].endswith("?") else None


def fill(route: str, values: Mapping[str, str]) -> str:
    """A path of `route`. Optional parts are left out."""
    if route == "/*":
        return NOWHERE
    parts = [part for part in segments(route) if part != "*" and not part.endswith("?")]
    return "/" + "/".join(quote(values[part[1:]], safe="@") if part[0] == ":" else part for part in parts)


def placeholder(route: str) -> str:
    """A path of `route` that names no row."""
    return fill(route, dict.fromkeys(parameters(route), NO_SUCH_ID))


def best_route(path: str, routes: Iterable[str]) -> str | None:
    """The most specific of `routes` that `path` matches. The site-wide catch-all does not count."""

    def looseness(route: str) -> tuple[object, ...]:
        return "*" in route, [part.startswith(":") for part in segments(route)], route

    index = _by_first_part(tuple(routes))
    first = unquote(path.lstrip("/").partition("/")[0]).casefold()
    likely = (*index.get(first, ()), *index.get("", ()))
    matching = (route for route in likely if route != "/*" and match(route, path) is not None)
    return min(matching, key=looseness, default=None)


@lru_cache(maxsize=4)
def _by_first_part(routes: tuple[str, ...]) -> dict[str, list[str]]:
    """Those whose first part is not fixed are under the empty string."""
    index: dict[str, list[str]] = {}
    for route in routes:
        first = route.lstrip("/").partition("/")[0]
        fixed = not first.startswith((":", "*")) and not first.endswith("?")
        index.setdefault(unquote(first).casefold() if fixed else "", []).append(route)
    return index


def generalise(path: str, routes: Iterable[str] = (), data: frozenset[str] = frozenset()) -> str:
    """The route of `path`: a known one, or else the path with ids and anything in `data` taken out."""
    if known := best_route(path, routes):
        return known
    parts, seen = [], 0
    for part in segments(path):
        if _ID.fullmatch(unquote(part)) or unquote(part) in data:
            seen += 1
            part = ":id" if seen == 1 else f":id{seen}"
        parts.append(part)
    return "/" + "/".join(parts)


def names_row(route: str) -> bool:
    return any(part.startswith(":") for part in segments(route))


def goes_past_row(route: str) -> bool:
    """A word follows an id, as in `/users/:id/ban`. In any language, that is how an act on a row is addressed."""
    return names_row(route) and not segments(route)[-1].startswith((":", "*"))


def shape(route: str) -> str:
    """`route` without its parameters' names, which no visitor sees."""
    return re.sub(r":[^/?]+", ":", route)


def is_mount(route: str, routes: Container[str]) -> bool:
    """`/account/*` beside `/account` is only where that screen's own routes are mounted."""
    return route.endswith("/*") and route.removesuffix("/*") in routes
