"""Calls to Supabase's storage, auth and realtime services."""

import re
from collections.abc import Iterator

from trout_nb.model.map import ServiceCall
from trout_nb.repository.syntax import text
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.values import Value
from trout_nb.source.reading.chains import (
    Link,
    chain_after,
    chains_from,
    chains_on_holder,
    links,
    method_pattern,
)
from trout_nb.source.reading.queries import is_storage

_FROM = method_pattern("from")
_CHANNEL = method_pattern("channel")
_BUCKETS = re.compile(rb"storage\s*\.\s*(\w+Buckets?)\b")
_AUTH = re.compile(rb"\.auth[\s?!]*(?:\.\s*(?:admin|mfa)\s*)?\.\s*(\w+)")


def read_storage_calls(scope: Scope) -> Iterator[ServiceCall]:
    if b"storage" not in scope.script.data:
        return
    for link in links(scope.script, _BUCKETS):
        yield _call(link, link.method, scope.forced(link.argument(0)), scope)
    for start in links(scope.script, _FROM):
        if is_storage(start, scope):
            for first, *_ in chains_from(start, scope.script):
                yield _call(first, first.method, scope.forced(start.argument(0)), scope)


def read_auth_calls(scope: Scope) -> Iterator[ServiceCall]:
    for link in links(scope.script, _AUTH):
        group = text(link.receiver).rpartition(".")[2].strip()
        method = f"{group}.{link.method}" if group in ("admin", "mfa") else link.method
        yield _call(link, method, _option(link, 0, "provider", scope), scope)


def read_realtime_calls(scope: Scope) -> Iterator[ServiceCall]:
    """One call for each kind of event that a channel listens to, or for the channel if it has none."""
    if b"channel" not in scope.script.data:
        return
    for start in links(scope.script, _CHANNEL):
        direct = chain_after(start)
        chains = [direct, *chains_on_holder([start, *direct][-1], scope.script)]
        listeners = [link for chain in chains for link in chain if link.method == "on"]
        channel = scope.forced(start.argument(0))
        for listener in listeners:
            kind = scope.forced(listener.argument(0))
            target = _option(listener, 1, "table", scope) if kind == "postgres_changes" else channel
            yield _call(listener, kind if isinstance(kind, str) else "on", target, scope)
        if not listeners and start.argument(0):
            yield _call(start, "channel", channel, scope)


def _option(link: Link, index: int, key: str, scope: Scope) -> Value:
    return scope.evaluator.member(scope.evaluate(link.argument(index)), key)


def _call(link: Link, method: str, target: Value, scope: Scope) -> ServiceCall:
    known = target if isinstance(target, str) else None
    return ServiceCall(file=scope.script.path, line=link.line, method=method, target=known)
