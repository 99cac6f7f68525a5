"""A check as one set of keys for all kinds.

Versions 1 and 2 of the files store checks so. It is also what `Scenario.checks` gives in Python, and what the
export reads. A kind that is not in the table here needs no entry: it has no earlier form.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from trout_nb.model.check import Check, kinds
from trout_nb.model.record import Record


class FlatCheck(Record):
    """One assertion. `expect` says it in plain words, and the fields that its kind uses hold the particulars."""

    expect: str
    kind: str
    step: int | None = None
    role: str = ""
    name: str = ""
    partial: bool = False
    frame: bool = False
    usable: bool = False
    route: str = ""
    request: str = ""
    query: str = ""
    select: str = ""
    status: int | None = None
    rows: bool | None = None
    fields: dict[str, str] = Field(default_factory=dict)
    known: tuple[str, ...] = ()
    count: int = 0
    by: str = ""
    form: str = ""
    provenance: Literal["observed"] = "observed"
    evidence: str = ""
    muted: str | None = None


Keys = dict[str, Any]


@dataclass(frozen=True)
class _Conversion:
    """For the keys that were not only renamed."""

    from_flat: Callable[[Keys], Keys]
    to_flat: Callable[[Keys], Keys]


_RENAMED: dict[str, dict[str, str]] = {
    **{kind: {"known": "tolerated"} for kind in ("content_policy", "errors", "requests", "junk")},
    "element": {"count": "unnamed"},
    "figure": {"name": "label"},
    "finds": {"rows": "keeps_rows", "by": "searched_field"},
    "format": {"name": "format", "rows": "in_rows"},
    "mark": {"name": "label", "known": "other_marks", "query": "same_data", "fields": "of_rows"},
    "only": {"name": "field", "query": "condition"},
    "order": {"name": "field", "form": "direction", "usable": "by_request"},
    "private_table": {"known": "withheld"},
    "prose": {"count": "least_letters"},
    "rows": {"name": "field"},
    "sends": {"known": "required", "rows": "matches_rows"},
    "shown": {"name": "field"},
    "steps": {"name": "filter_value", "count": "page_size"},
    "total": {"name": "label", "query": "same_data", "known": "figures"},
    "value": {"name": "field", "known": "equal_fields", "rows": "in_rows"},
}

_SCALES = {"text": 0, "money": 1, "cents": 100}
_MANNERS = {"any_case": "any case", "only_matches": "only matches", "same_data": "same data"}

_CONVERTED = {
    "changes": _Conversion(
        lambda flat: {"adds": flat.get("name") == "adds"},
        lambda own: {"name": "adds" if own["adds"] else "differs"},
    ),
    "element": _Conversion(
        lambda flat: {"handled": bool(flat.get("known"))},
        lambda own: {"known": ("has a handler",) * own["handled"]},
    ),
    "finds": _Conversion(
        lambda flat: {
            **{key: manner in flat.get("known", ()) for key, manner in _MANNERS.items()},
            "same_data": flat.get("query", "") if "same data" in flat.get("known", ()) else "",
        },
        lambda own: {"query": own["same_data"], "known": tuple(m for key, m in _MANNERS.items() if own[key])},
    ),
    "sends": _Conversion(
        lambda flat: {"goes_through": "it was sent" in flat.get("evidence", "")}, lambda own: {}
    ),
    "shown": _Conversion(
        lambda flat: {
            "shown_as": next((s for s, n in _SCALES.items() if str(n) == str(flat.get("count"))), "text")
        },
        lambda own: {"count": _SCALES[own["shown_as"]]},
    ),
}


def flatten(check: Check) -> FlatCheck:
    own = check.model_dump()
    flat = {key: value for key, value in own.items() if key in FlatCheck.model_fields}
    flat |= {old: own[new] for old, new in _RENAMED.get(check.kind, {}).items()}
    if conversion := _CONVERTED.get(check.kind):
        flat |= conversion.to_flat(own)
    if flat.get("rows") is False and check.kind not in ("reply", "finds"):
        del flat["rows"]
    return FlatCheck.model_construct(**flat)


def unflatten(flat: Any) -> Any:
    """The stored keys of a flat check, as its kind has them now. What is no check is left for validation to name."""
    if not isinstance(flat, dict) or (kind := kinds().get(str(flat.get("kind")))) is None:
        return flat
    given = {key: value for key, value in flat.items() if value is not None}
    names, conversion = _RENAMED.get(kind.kind, {}), _CONVERTED.get(kind.kind)
    # Every key of a flat check could be left out.
    defaults = {names.get(key, key): value for key, value in FlatCheck(expect="", kind="") if key != "expect"}
    required = {
        key: defaults[key] for key, it in kind.model_fields.items() if it.is_required() and key in defaults
    }
    unused = FlatCheck.model_fields.keys() - kind.model_fields.keys() - {"kind"}
    renamed = {names.get(key, key): value for key, value in given.items()}
    kept = {key: value for key, value in renamed.items() if key not in unused}
    return required | (conversion.from_flat(given) if conversion else {}) | kept
