"""What a call on a Supabase client does."""

import re
from collections.abc import Mapping, Sequence

from trout_nb.source.effects.values import HOLE, CallOutcome, Foreign, Value, doubt, setting, spelled, truth

Database = Mapping[str, bool | None]
"""Whether each function of the migrations writes, or None where its body does not show."""

_WRITES = {"insert": "inserts into", "update": "updates", "upsert": "upserts into", "delete": "deletes from"}
_AUTH_READS = re.compile(r"(?:get|list)\w*|onAuthStateChange|setSession|setAuth|user|session")
_STORAGE_READS = re.compile(r"(?:get|list)\w*|download|createSignedUrls?|exists|info")


def outcome(callee: Foreign, given: Sequence[Value], database: Database) -> CallOutcome:
    name, within = callee.name, callee.path[:-1]
    first = spelled(given[0]) if given else HOLE
    subject = "" if HOLE in first else first
    if "auth" in within:
        if name == "signOut":
            return CallOutcome(effect="signs out")
        return CallOutcome(effect="" if _AUTH_READS.fullmatch(name) else f"calls Supabase Auth's {name}")
    if name == "from":
        return CallOutcome((Foreign(callee.package, callee.path[-2:], subject),))
    if "storage" in within:
        return CallOutcome(
            effect="" if _STORAGE_READS.fullmatch(name) else f"calls Supabase Storage's {name}"
        )
    if name == "invoke":
        return CallOutcome(
            effect=f"calls the edge function {subject}" if subject else "calls an edge function"
        )
    if name == "rpc":
        return _rpc(Foreign(callee.package, ("rpc",)), subject, given[2] if given[2:] else (), database)
    chain = (Foreign(callee.package, ("from",) if "from" in within else (), callee.subject),)
    if name in _WRITES:
        return CallOutcome(chain, f"{_WRITES[name]} {callee.subject or 'a table'}")
    return CallOutcome(chain, "broadcasts on a channel" if name in ("send", "httpSend", "track") else "")


def _rpc(chain: Foreign, name: str, options: Value, database: Database) -> CallOutcome:
    # PostgREST answers a GET or a HEAD in a read-only transaction.
    if database.get(name) is False or any(truth(setting(options, key)) for key in ("get", "head")):
        return CallOutcome((chain,))
    if database.get(name):
        return CallOutcome((chain,), f"calls the database function {name}, which writes")
    if not name:
        return doubt("calls a database function whose name is only known at run time", (chain,))
    reason = "whose body could not be followed" if name in database else "which no migration defines"
    return doubt(f"calls the database function {name}, {reason}", (chain,))
