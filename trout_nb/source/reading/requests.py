"""The URLs that a file fetches: directly, through an edge function, or through the app's own client."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from trout_nb.repository.syntax import arguments, field, line, text, unwrap
from trout_nb.source.javascript.calls import entered
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.values import Name, Part, Record, Unknown, Value, options, parts_of
from trout_nb.source.reading.chains import call_of, links, method_pattern
from trout_nb.source.reading.module import HttpCall

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")

_FETCHERS = [re.compile(b"(%s)" % name) for name in (b"fetch", b"xios", b"useSWR")]
_FETCHER = re.compile(r"(?:(?:window|globalThis)\.)?fetch|[aA]xios(?:\.\w+)?|useSWR")
_INVOKE = method_pattern("invoke")
_PATH_ARGUMENT = re.compile(rb"""(\()(?<!navigate\()\s*(?:["'][A-Z]+["'],\s*)?["'`]/""")
_QUERY_KEY = re.compile(rb"""queryKey:\s*(\[)\s*["'`]/""")
_NAVIGATION = re.compile(
    r"navigate|redirect|push|replace|revalidate|With$|includes|split|join", re.IGNORECASE
)
_SUPABASE = Name("", ("SUPABASE_URL",))


def read_requests(scope: Scope) -> tuple[tuple[HttpCall, ...], tuple[HttpCall, ...]]:
    """The file's requests, and the prefixes that its own clients put before the paths they are given."""
    requests = [*_invocations(scope), *_client_calls(scope), *_query_keys(scope)]
    prefixes = []
    for call in _fetches(scope):
        given = [scope.evaluate(one) for one in arguments(call)]
        if text(field(call, "function")).endswith(".create"):
            base = scope.evaluator.member(given[0], "baseURL")
            prefixes.append(HttpCall(line(call), _url(base or "", scope)))
        elif _takes_any_path(url := _url(given[0], scope)):
            prefixes.append(HttpCall(line(call), url[:-1]))
        else:
            requests += [HttpCall(line(call), url, method) for method in _methods(call, given)]
    return tuple(requests), tuple(prefixes)


def _fetches(scope: Scope) -> Iterator[Node]:
    for pattern in _FETCHERS:
        for name in scope.script.find(pattern, "identifier", "property_identifier"):
            if not _FETCHER.fullmatch(text(name)):
                continue
            callee = name.parent if name.parent and name.parent.type == "member_expression" else name
            if (
                _FETCHER.fullmatch(text(callee))
                and (call := call_of(callee, scope.script))
                and arguments(call)
            ):
                yield call


def _takes_any_path(url: tuple[Part, ...]) -> bool:
    """Whether the URL is a base followed by a path that a caller gives, as in `${API}${path}`."""
    if not url or not isinstance(url[-1], Unknown):
        return False
    return bool(re.search("path|endpoint|url|route|input", url[-1].hint, re.IGNORECASE))


def _invocations(scope: Scope) -> Iterator[HttpCall]:
    if b"functions" not in scope.script.data:
        return
    for link in links(scope.script, _INVOKE):
        if "functions" in text(link.receiver):
            url = (_SUPABASE, "/functions/v1/", *_url(scope.evaluate(link.argument(0)), scope))
            for method in _methods(link.call, [scope.forced(link.argument(1))], default="POST"):
                yield HttpCall(link.line, url, method)


def _client_calls(scope: Scope) -> Iterator[HttpCall]:
    """Calls such as `api.get("/orders")`. Whether `api` really fetches is decided once files are linked."""
    for listed in scope.script.find(_PATH_ARGUMENT, "arguments"):
        call = listed.parent
        callee = text(unwrap(field(call, "function")))
        if call is None or _NAVIGATION.search(callee) or _FETCHER.fullmatch(callee):
            continue
        given = [scope.evaluate(one) for one in arguments(call)]
        url = _url(given[1] if given[0] in METHODS else given[0], scope)
        client = callee.partition(".")[0]
        if client.isidentifier():
            yield from (HttpCall(line(call), url, method, client) for method in _methods(call, given))


def _query_keys(scope: Scope) -> Iterator[HttpCall]:
    """A TanStack Query with no function of its own fetches its key."""
    for key in scope.script.find(_QUERY_KEY, "array"):
        settings = key.parent.parent if key.parent else None
        call = settings.parent.parent if settings and settings.parent else None
        if text(field(call, "function")) == "useQuery" and "queryFn" not in text(settings):
            yield HttpCall(line(key), _url(scope.evaluate(key.named_children[0]), scope))


def _methods(call: Node, given: list[Value], default: str = "GET") -> list[str]:
    word = text(field(unwrap(field(call, "function")), "property")).upper()
    settings = [one.get("method") for one in given if isinstance(one, Record)]
    named = [word] if word in METHODS else [one for value in (given[0], *settings) for one in options(value)]
    found = [one.upper() for one in named if isinstance(one, str) and one.upper() in METHODS]
    # A method that is set but not known is taken for a write, so that nothing is probed by mistake.
    return found or ["POST" if any(settings) else default]


def _url(value: Value, scope: Scope) -> tuple[Part, ...]:
    """The URL up to its query, which may hold a key."""
    kept: list[Part] = []
    for part in parts_of(options(entered(value, scope.evaluator))[0]):
        if isinstance(part, str) and re.search("[?#]", part):
            return (*kept, re.split("[?#]", part)[0])
        kept.append(part)
    return tuple(kept)
