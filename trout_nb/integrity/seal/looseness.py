"""Whether a check of the baseline now accepts something that it used to refuse."""

from collections.abc import Callable
from typing import Any

from trout_nb.model.scenario import Check, Scenario

Loosens = Callable[[Any, Any], bool]
"""Takes a field's earlier value, and its later one, which differs."""


def _never(old: object, new: object) -> bool:
    return False


def _always(old: object, new: object) -> bool:
    return True


def _unless_it_was_unset(old: object, new: object) -> bool:
    return bool(old)


def _gains(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    return not set(new) <= set(old)


def _loses(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    return not set(old) <= set(new)


def _loses_a_field_or_type(old: dict[str, str], new: dict[str, str]) -> bool:
    return any(name not in new or kind not in ("any", new[name]) for name, kind in old.items())


_OF_ANY_KIND: dict[str, Loosens] = {
    "expect": _never,
    "evidence": _never,
    "provenance": _never,
    "muted": _never,  # It has a rule of its own.
}
_BY_KIND: dict[tuple[str, str], Loosens] = {
    # What is tolerated.
    ("errors", "known"): _gains,
    ("requests", "known"): _gains,
    ("junk", "known"): _gains,
    ("content_policy", "known"): _gains,
    ("value", "known"): _gains,
    # What is required.
    ("finds", "known"): _loses,
    ("element", "known"): _loses,
    ("mark", "known"): _never,
    ("sends", "rows"): _unless_it_was_unset,
    ("element", "count"): lambda old, new: bool(new < old),
    ("sends", "known"): _loses,
    ("reply", "fields"): _loses_a_field_or_type,
    ("reply", "rows"): _unless_it_was_unset,
    ("finds", "rows"): _unless_it_was_unset,
    ("format", "rows"): _unless_it_was_unset,
    ("element", "usable"): _unless_it_was_unset,
    ("element", "route"): _unless_it_was_unset,
    ("element", "partial"): lambda old, new: bool(new),
    ("prose", "count"): lambda old, new: bool(new < old),
    # A list of fewer rows than this is excused from having a next page.
    ("steps", "count"): lambda old, new: bool(new > old),
    # A reply's fields are judged only while the app asks for this very selection.
    ("reply", "select"): _always,
    # Recorded, and not judged.
    ("reply", "status"): _never,
    # Digests of the data, which every build renews.
    ("total", "known"): _never,
    ("total", "query"): _never,
    ("title", "partial"): _never,
}


def is_looser(old: Check, new: Check) -> bool:
    """A field whose direction is not listed here counts as loosened by any change."""
    return any(
        (_OF_ANY_KIND.get(name) or _BY_KIND.get((old.kind, name), _always))(value, getattr(new, name))
        for name, value in old
        if value != getattr(new, name)
    )


def visits_less(old: Scenario, new: Scenario) -> bool:
    """Whether its checks are now made on a row that does not exist, on another server, or of other rows."""
    return new.placeholder > old.placeholder or new.base != old.base or new.hidden != old.hidden
