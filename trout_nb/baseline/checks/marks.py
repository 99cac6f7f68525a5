"""A badge or a button that only rows of one kind have, such as "Sold" or "Cancel", stays with that kind."""

import re
from collections.abc import Iterator

from trout_nb.baseline.checks.lists import titled_lists
from trout_nb.baseline.checks.replies import is_field
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.given import data_of, digest
from trout_nb.baseline.known import Known
from trout_nb.baseline.records import Place, Source, sources
from trout_nb.model.observation import Observation, words
from trout_nb.model.scenario import Check

_ME = ":me"
_NO_CHANCE = 3
"""With this many rows of the kind and of other kinds, it is no chance that a mark goes with the kind."""


def _kind(place: Place, field: str, seen: Observation) -> str | None:
    """None if the place may stand for records of several kinds."""
    kinds = {str(next(iter(record.get(field, ())), "")) for record in place.records}
    kind = kinds.pop() if len(kinds) == 1 else None
    return _ME if kind and kind == seen.user_id else kind


def _parted(places: list[Place], field: str, kind: str, seen: Observation) -> tuple[list[Place], list[Place]]:
    kinds = [(place, _kind(place, field, seen)) for place in places]
    return [p for p, its in kinds if its == kind], [p for p, its in kinds if its not in (kind, None)]


def _labels(place: Place) -> set[str]:
    found = {*place.texts, *(element.handle for element in place.elements)}
    return {label for label in found if len(words(label)) > 2 and not re.search(r"\d", label)}


def _marks(having: list[Place], others: list[Place]) -> set[str]:
    """What every row of the kind has, and no other."""
    return set.intersection(*map(_labels, having)).difference(*map(_labels, others)) if having else set()


def _fetched(source: Source) -> set[str]:
    return {words(str(value)) for record in source.records for values in record.values() for value in values}


def _kinds(source: Source, by: str, seen: Observation, known: Known) -> Iterator[tuple[str, str]]:
    """The fields and values that the source could tell rows apart by."""
    for field in source.records[0]:
        if len({str(record.get(field)) for record in source.records}) == len(source.records) > 2:
            continue
        for kind in sorted({_kind(place, field, seen) or "" for place in source.listed(by)} - {""}):
            named = kind in ("True", "False", _ME) or (re.fullmatch(r"[a-z_-]+", kind) and known.spells(kind))
            if named and is_field(field, source.exchanges, seen, known):
                yield field, kind


def _learn(recordings: Recordings, known: Known) -> Iterator[Check]:
    first = recordings[0]
    for name, by, takes in titled_lists(recordings, known):
        taken: set[str] = set()
        fetched = _fetched(takes[0])
        for field, kind in _kinds(takes[0], by, first, known):
            parts = [
                _parted(s.listed(by), field, kind, seen) for s, seen in zip(takes, recordings, strict=True)
            ]
            marks = set.intersection(*(_marks(*pair) if pair[1] else set() for pair in parts))
            own = {mark for mark in marks if mark.startswith("(") or known.spells(mark)}
            data = fetched - {words(kind)}
            own = {mark for mark in own if words(mark) not in data} - first.values
            for mark in sorted(own - taken):
                yield Check(
                    kind="mark",
                    expect=f'"{mark}" on the rows whose {field} is {"its own" if kind == _ME else kind.lower()}',
                    request=name,
                    role=next((e.role for e in parts[0][0][0].elements if mark in (e.name, e.handle)), ""),
                    name=mark,
                    by=by,
                    fields={field: kind},
                    known=tuple(sorted(own - {mark})),
                    query="" if min(map(len, parts[0])) >= _NO_CHANCE else digest(data_of(first)),
                    evidence=in_all(recordings, "they had it, and no other row did"),
                )
            taken |= own


def _judge(check: Check, seen: Observation, known: Known) -> Miss | None:
    source = sources(seen, known).get(check.request)
    if source is None or not check.fields or check.query not in ("", digest(data_of(seen))):
        return None
    having, others = _parted(source.listed(check.by), *next(iter(check.fields.items())), seen)
    if not having or any(words(check.name) in map(words, _labels(place)) for place in having):
        return None
    if any(check.name in _labels(place) for place in others):
        return Miss("it is on other rows instead")
    fetched = _fetched(source)
    new = {mark for mark in _marks(having, others) - set(check.known) if words(mark) not in fetched}
    # Nobody is stopped by a badge that is gone, as they are by a button.
    return Miss(
        "other words are in its place" if new else "none of them has it", harmless=bool(new) or not check.role
    )


MARK = Rule("mark", _learn, _judge)
