"""Where a fetched URL leads: the site, its Supabase, its API, or a third party."""

import re
from dataclasses import dataclass

from trout_nb.model.map import Base
from trout_nb.source.inventory.vendors import vendor_at, vendor_named_in
from trout_nb.source.javascript.values import Part, last_word

_ABSOLUTE = re.compile(r"(?:https?:)?//([^/]*)(.*)", re.DOTALL)
_SUPABASE_PATH = re.compile(r"/(?:functions|rest|auth|storage)/v1/.*")
_SITE = re.compile(r"^origin$|^BASE_URL$|(?:SITE|APP|VERCEL|NEXTAUTH)_URL$")
_BASE = re.compile(r"api|base|url|host|server|backend|endpoint|origin", re.IGNORECASE)
_ENCODER = re.compile(r"encodeURI|String|toString")
_HOLE = "\0"


@dataclass(frozen=True)
class OwnAddress:
    base: Base
    path: str


@dataclass(frozen=True)
class ThirdPartyAddress:
    host: str


def address_of(url: tuple[Part, ...]) -> OwnAddress | ThirdPartyAddress | None:
    """None if too little of the URL is known to say."""
    if not url:
        return None
    first, whole = url[0], _spelled(url)
    if own := _SUPABASE_PATH.search(whole):
        return OwnAddress("supabase", _path(own[0]))
    if isinstance(first, str) and (absolute := _ABSOLUTE.match(whole)):
        return _absolute(
            absolute[1], _path(absolute[2]), has_base=len(url) > 1 and _spelled(url[1:2])[:1] == "/"
        )
    if isinstance(first, str):
        return OwnAddress("site", _path(whole)) if whole.startswith("/") else None
    return _relative_to(last_word(first), _spelled(url[1:]))


def _absolute(host: str, path: str, *, has_base: bool) -> OwnAddress | ThirdPartyAddress | None:
    """A host that the URL spells out is a third party's. One that a constant supplies is the app's API."""
    name = host.rpartition(_HOLE)[2].rpartition("@")[2].partition(":")[0].lstrip(".").lower()
    if name.endswith(".functions.supabase.co"):
        return OwnAddress("supabase", f"/functions/v1{path}")
    if name in ("localhost", "127.0.0.1") or (has_base and not vendor_at(name)):
        return OwnAddress("api", path)
    return ThirdPartyAddress(name) if "." in name and not name.endswith("supabase.co") else None


def _relative_to(base: str, rest: str) -> OwnAddress | ThirdPartyAddress | None:
    if vendor := vendor_named_in(base):
        return ThirdPartyAddress(vendor.hosts.split()[0])
    if not _BASE.search(base) or not rest.strip("/") or rest.startswith(_HOLE):
        return None
    if "FUNCTIONS" in base.upper():
        return OwnAddress("supabase", _path(f"/functions/v1/{rest}"))
    return OwnAddress("site" if _SITE.search(base) else "api", _path(rest))


def _spelled(url: tuple[Part, ...]) -> str:
    """The URL with each unknown part as its name between two `_HOLE`s."""
    return "".join(part if isinstance(part, str) else f"{_HOLE}{last_word(part)}{_HOLE}" for part in url)


def _path(spelled: str) -> str:
    """A segment that is wholly unknown is a parameter. What is unknown after the last word is a query."""
    segments = []
    for segment in filter(None, re.split("[?#]", spelled)[0].split("/")):
        word, _, rest = re.sub(r"^\{(\w+)\}$", r":\1", segment).partition(_HOLE)
        name = rest.partition(_HOLE)[0]
        segments.append(word or f":{name if name.isidentifier() and not _ENCODER.match(name) else 'param'}")
    return "/" + "/".join(segments)
