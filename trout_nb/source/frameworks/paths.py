"""Route paths in one spelling: `/orders/:id`, `/:lang?`, `/files/*`."""

import posixpath
import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Generic, TypeVar
from urllib.parse import unquote

from trout_nb.model import routes

T = TypeVar("T")

_PLAIN = re.compile(r":?[\w.-]*")
_SPELLINGS = (
    (r"\(.*\)", ""),  # a Next.js group
    (r"\[\[?\.\.\..*\]|\$|:\w+[*+]|\*[\w?]*", "*"),
    (r"\{-\$(\w+)\}", r":\1?"),
    (r"\[(.+)\]", r":\1"),
    (r"\$(\w+)", r":\1"),
    (r"(.*)\{\$(\w+)\}(.*)", r"\1:\2\3"),
    (r"(:\w+)\(.*\)(\??)", r"\1\2"),
)


class RouteIndex(Generic[T]):
    """Things by their routes, so that a path is compared only with the routes that start as it does."""

    def __init__(self, things: Iterable[tuple[str, T]]) -> None:
        self._by_start: dict[tuple[str, ...], list[tuple[int, str, T]]] = {}
        for order, (route, thing) in enumerate(things):
            fixed = takewhile(_is_fixed, routes.segments(route))
            self._by_start.setdefault(_folded(fixed), []).append((order, route, thing))

    def matching(self, path: str) -> list[T]:
        """In the order in which they were given."""
        parts = _folded(routes.segments(path))
        likely = sorted(one for end in range(len(parts) + 1) for one in self._by_start.get(parts[:end], ()))
        return [thing for _, route, thing in likely if routes.match(route, path) is not None]


def _is_fixed(segment: str) -> bool:
    return not segment.startswith((":", "*")) and not segment.endswith("?")


def _folded(segments: Iterable[str]) -> tuple[str, ...]:
    return tuple(unquote(one).casefold() for one in segments)


def route_path(*pieces: str) -> str:
    """The pieces as one full path. A catch-all counts only at the end: before that it is a mount point."""
    segments = [spelled for piece in pieces for one in piece.split("/") if (spelled := _segment(one))]
    return "/" + "/".join([*(one for one in segments[:-1] if one != "*"), *segments[-1:]])


def without_catch_all(path: str) -> str:
    return path.removesuffix("/*") or "/"


def destination(target: str, route: str) -> str:
    """Where a redirect from `route` to `target`, which may be relative, lands."""
    if target.startswith("/") or "://" in target:
        return target
    return posixpath.normpath(posixpath.join(without_catch_all(route), target))


def _segment(segment: str) -> str:
    if _PLAIN.fullmatch(segment):
        return segment
    for pattern, spelling in _SPELLINGS:
        if match := re.fullmatch(pattern, segment):
            return match.expand(spelling)
    return segment
