"""A badge or a button that only rows of one kind have, such as "Sold" or "Cancel", stays with that kind."""

import re
from collections.abc import Iterator
from typing import Self

from pydantic import Field

from trout_nb.baseline.checks.lists import titled_lists
from trout_nb.baseline.checks.replies import is_field
from trout_nb.baseline.given import data_of, digest
from trout_nb.baseline.records import Place, RecordSet, sources
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation, words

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


def _fetched(source: RecordSet) -> set[str]:
    return {words(str(value)) for record in source.records for values in record.values() for value in values}


def _kinds(source: RecordSet, by: str, seen: Observation, app: AppIndex) -> Iterator[tuple[str, str]]:
    """The fields and values that the source could tell rows apart by."""
    for field in source.records[0]:
        if len({str(record.get(field)) for record in source.records}) == len(source.records) > 2:
            continue
        for kind in sorted({_kind(place, field, seen) or "" for place in source.listed(by)} - {""}):
            named = kind in ("True", "False", _ME) or (re.fullmatch(r"[a-z_-]+", kind) and app.spells(kind))
            if named and is_field(field, source.exchanges, seen, app):
                yield field, kind


def _rows_whose(field: str, kind: str) -> str:
    return f"the rows whose {field} is {'its own' if kind == _ME else kind.lower()}"


class Mark(Check):
    kind = "mark"
    occasions = frozenset({Occasion.SCREEN})
    blame = Blame.DATA + 4
    reads_whole_page = True
    for_live_data = True

    request: str
    label: str
    role: str = ""
    """Empty for a badge."""
    of_rows: dict[str, str] = Field(max_length=1)
    """The field and the value of the rows that have it."""
    by: str
    other_marks: tuple[str, ...] = ()
    same_data: str = ""
    """If the rows were too few to rule chance out, a digest of the data for which alone it holds."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        first = takes[0]
        for name, by, given in titled_lists(takes, app):
            taken: set[str] = set()
            fetched = _fetched(given[0])
            for field, kind in _kinds(given[0], by, first, app):
                parts = [
                    _parted(s.listed(by), field, kind, seen) for s, seen in zip(given, takes, strict=True)
                ]
                marks = set.intersection(*(_marks(*pair) if pair[1] else set() for pair in parts))
                own = {mark for mark in marks if mark.startswith("(") or app.spells(mark)}
                data = fetched - {words(kind)}
                own = {mark for mark in own if words(mark) not in data} - first.values
                for mark in sorted(own - taken):
                    yield cls(
                        expect=f'"{mark}" on {_rows_whose(field, kind)}',
                        request=name,
                        label=mark,
                        role=next(
                            (e.role for e in parts[0][0][0].elements if mark in (e.name, e.handle)), ""
                        ),
                        of_rows={field: kind},
                        by=by,
                        other_marks=tuple(sorted(own - {mark})),
                        same_data="" if min(map(len, parts[0])) >= _NO_CHANCE else digest(data_of(first)),
                        evidence=in_all(takes, "they had it, and no other row did"),
                    )
                taken |= own

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        source = sources(seen, app).get(self.request)
        if source is None or not self.of_rows or (self.same_data and self.same_data != digest(data_of(seen))):
            return None
        [(field, kind)] = self.of_rows.items()
        having, others = _parted(source.listed(self.by), field, kind, seen)
        if not having or any(words(self.label) in map(words, _labels(place)) for place in having):
            return None
        gone = f'"{self.label}" is gone from {_rows_whose(field, kind)}'
        if any(self.label in _labels(place) for place in others):
            return Miss(f"{gone}, and is on other rows instead")
        fetched = _fetched(source)
        if any(words(mark) not in fetched for mark in _marks(having, others) - set(self.other_marks)):
            return Miss(f"{gone}, and other words are in its place", harmless=True)
        # Nobody is stopped by a badge that is gone, as they are by a button.
        return Miss(gone, harmless=not self.role)

    def subject(self) -> tuple[object, ...]:
        return self.request, self.role, self.label

    def is_looser_than(self, earlier: Self) -> bool:
        narrowed = bool(self.same_data) > bool(earlier.same_data)
        return narrowed or self.differs_from(earlier, ignoring=["other_marks", "same_data"])
