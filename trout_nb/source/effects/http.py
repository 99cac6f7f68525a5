"""What a request that server code sends does."""

import re
from collections.abc import Sequence

from trout_nb.source.effects.values import (
    HOLE,
    CallOutcome,
    Container,
    Foreign,
    Value,
    doubt,
    either,
    setting,
    strings,
)
from trout_nb.source.reading.requests import METHODS

_SAFE = ("GET", "HEAD", "OPTIONS")
_HOST = re.compile(r"https?://(?:[^/@]*@)?([\w.-]+)")


def outcome(callee: Foreign, given: Sequence[Value]) -> CallOutcome:
    """For `fetch`, and for the clients that are called like it or have a function for each method."""
    if callee.name in ("create", "extend", "use", "isAxiosError") or not given:
        return CallOutcome((Foreign(callee.package),))
    described = tuple(one for one in given[0] if isinstance(one, Container))
    urls = strings(setting(described, "url") if described else given[0])
    named = setting(either([described, *given[1:2]]), "method")
    methods = [callee.name] if callee.name.upper() in METHODS else strings(named) if named else []
    host = next((f" to {found[1]}" for url in urls if (found := _HOST.match(url))), "")
    if unsafe := [one.upper() for one in methods if one.upper() in METHODS and one.upper() not in _SAFE]:
        return CallOutcome(effect=f"sends a {unsafe[0]}{host}")
    if any(one.upper() not in _SAFE for one in methods):
        return doubt(f"sends a request{host} whose method is only known at run time")
    if not (known := [url for url in urls if url.strip(HOLE + "/")]):
        return doubt("fetches a URL that is only known at run time")
    return CallOutcome(fetches=tuple(re.split("[?#]", _HOST.sub(r"//\1", url))[0] for url in known))
