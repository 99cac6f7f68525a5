"""What a route shows: its own component among the guards and layouts around it, or a redirect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from trout_nb.source.frameworks.guards import Guards
from trout_nb.source.javascript.values import (
    Call,
    Element,
    Function,
    Name,
    OneOf,
    Record,
    Value,
    last_word,
    options,
    parts_of,
)
from trout_nb.source.linking.codebase import Codebase

_CONTENT_PROPS = ("element", "Component", "component", "render", "page")
_INLINE_GUARD = "inline condition"
_LAZY_EXPORTS = ("Component", "element", "default")
_REDIRECTS = frozenset({"Navigate", "Redirect", "redirect", "permanentRedirect"})
_CHROME = re.compile(
    r"Header|Footer|Nav|Sidebar|Seo|SEO|Helmet|Load|Spinner|Skeleton|Toast|Scroll|Banner|Fallback"
)
_PAGE_FILE = re.compile(r"(?i)(?:^|/)(?:pages?|screens|views|routes)/|Page\.")
_SHORT = 700  # bytes; a component that only redirects is no longer
_MAX_DEPTH = 30
_MAX_STEPS = 5_000


@dataclass(frozen=True)
class RouteView:
    """`name` is what the component is called where it is used, and `function` is its definition."""

    name: str | None = None
    function: Function | None = None
    guard: str | None = None
    redirect: str | None = None


class Content:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._evaluator = code.evaluator
        self._steps = 0
        self.guards = Guards(code)

    def of_route(self, route: Record) -> list[Value]:
        """What a route's props say it shows. A route with only a loader shows the loader's redirect."""
        content = [route[key] for key in _CONTENT_PROPS if route.get(key)]
        if "lazy" in route:
            module = self._evaluator.apply(route["lazy"])
            loaded = (self._evaluator.force(self._evaluator.member(module, key)) for key in _LAZY_EXPORTS)
            content += [one for one in loaded if isinstance(one, Function | Element | Call)][:1]
        if not content and "children" not in route and "loader" in route:
            return [self._evaluator.apply(route["loader"])]
        return content

    def guard_around(self, layout: Value) -> str | None:
        """The guard that a layout puts around the routes inside it: a wrapper in it, or the layout itself."""
        shown = self.shown_by(layout)
        is_guard = shown.name and self.guards.is_guard(shown.name, shown.function)
        return shown.guard or (shown.name if is_guard else None)

    def shown_by(self, content: Value) -> RouteView:
        self._steps = 0
        leaves = list(self._leaves(content, RouteView(), 0))
        components = [leaf for leaf in leaves if leaf.redirect is None]
        if not components:
            return leaves[-1] if leaves else RouteView()
        best = max(components, key=_likelihood)
        turns_away = any(re.search("(?i)log-?in|sign-?in|auth", leaf.redirect or "") for leaf in leaves)
        return replace(best, guard=best.guard or (_INLINE_GUARD if turns_away else None))

    def _leaves(self, content: Value, within: RouteView, depth: int) -> Iterator[RouteView]:
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return
        match self._evaluator.force(content):
            case list(items) | OneOf(items):
                yield from (leaf for item in items for leaf in self._leaves(item, within, depth + 1))
            case Element() as element:
                yield from self._element(element, within, depth + 1)
            case Function() as function:
                yield from self._function(function, within, depth + 1)
            case Call(name, _, (first, *_)) if name in _REDIRECTS:
                yield replace(within, redirect=self._address(first))
            case Call(name, _, (first, *_)) as call:
                yield from self._leaves(first, self._inside(name, call.callee, within), depth + 1)
            case other if within.name or (isinstance(other, Name) and other.module):
                yield replace(within, name=within.name or last_word(other))

    def _element(self, element: Element, within: RouteView, depth: int) -> Iterator[RouteView]:
        props = element.props
        if element.name in _REDIRECTS and ("to" in props or "href" in props):
            target = self._address(props.get("to", props.get("href")))
            yield replace(within, name=element.name, redirect=target)
            return
        inner: list[RouteView] = []
        if nested := [props[key] for key in ("children", *_CONTENT_PROPS) if key in props]:
            inner += self._leaves(nested, self._inside(element.name, element.tag, within), depth)
        if element.name == "Outlet":
            yield within
        elif isinstance(element.tag, str) or any(map(_is_own, inner)):
            yield from inner
        else:
            yield from self._leaves(element.tag, replace(within, name=element.name), depth)

    def _function(self, function: Function, within: RouteView, depth: int) -> Iterator[RouteView]:
        own = replace(within, name=within.name or function.name, function=function)
        if not within.name and function.name in ("", *_CONTENT_PROPS):
            yield from list(self._leaves(self._evaluator.apply(function), within, depth)) or [
                replace(own, name=None)
            ]
        else:
            yield replace(own, redirect=self._only_redirect(function))

    def _only_redirect(self, function: Function) -> str | None:
        """Where a component sends everyone, if that is all it does."""
        if function.span[1] - function.span[0] > _SHORT:
            return None
        source = self._code.source_of(function)
        if not re.search(r"<Navigate|<Redirect|[rR]edirect\(", source) or re.search(r"\bif\b|\s\?\s", source):
            return None
        result = self._evaluator.apply(function)
        if isinstance(result, Element) and result.name in _REDIRECTS:
            return self._address(result.props.get("to"))
        if isinstance(result, Call) and result.name in _REDIRECTS and result.arguments:
            return self._address(result.arguments[0])
        return None

    def _inside(self, name: str, component: Value, within: RouteView) -> RouteView:
        return RouteView(guard=within.guard or (name if self.guards.is_guard(name, component) else None))

    def _address(self, value: Value) -> str:
        """A redirect's target, with `:name` for a part that is only known at run time."""
        target = options(self._evaluator.force(value))[0]
        if isinstance(target, Record):
            target = self._evaluator.force(target.get("to", target.get("pathname")))
        pieces = [
            part if isinstance(part, str) else f":{last_word(part) or 'param'}" for part in parts_of(target)
        ]
        return re.sub(r":(?:search|hash|query\w*|qs)$", "", "".join(pieces))


def _is_own(leaf: RouteView) -> bool:
    """Whether the leaf says more about the screen than the wrapper around it does."""
    return bool(leaf.function or leaf.redirect or leaf.guard)


def _likelihood(leaf: RouteView) -> tuple[bool, ...]:
    name = leaf.name or ""
    is_entrance = re.search(r"Log[iI]n|Sign[iI]n|^Auth|Landing|NotFound", name)
    is_page = bool(leaf.function and _PAGE_FILE.search(leaf.function.file))
    return leaf.function is not None, not _CHROME.search(name), is_page, not is_entrance
