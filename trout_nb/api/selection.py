"""Picks scenarios or results by id, position or pattern."""

import difflib
from collections.abc import Sequence
from typing import TypeVar

from trout_nb.baseline.selection import matches
from trout_nb.model.scenario import Scenario
from trout_nb.model.verdict import Outcome

Entry = TypeVar("Entry", Scenario, Outcome)


def where(entries: Sequence[Entry], **patterns: str | None) -> tuple[Entry, ...]:
    given = {name: pattern for name, pattern in patterns.items() if pattern is not None}
    return tuple(
        e for e in entries if all(matches([pattern], getattr(e, name)) for name, pattern in given.items())
    )


def pick(entries: Sequence[Entry], key: int | str) -> Entry:
    if not isinstance(key, str):
        return entries[key]
    by_id = {entry.id: entry for entry in entries}
    if key not in by_id:
        nearest = difflib.get_close_matches(key, by_id, n=1)
        raise KeyError(f"There is no {key}." + (f" Did you mean {nearest[0]}?" if nearest else ""))
    return by_id[key]
