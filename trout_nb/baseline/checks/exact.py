"""In the sandbox, a screen shows the very values that it did. Their wording and their place are free to change."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, StringConstraints

from trout_nb.baseline.exact.listings import sorted_out
from trout_nb.baseline.exact.matching import differences, miss_of
from trout_nb.baseline.exact.rows import MOST_ROWS, RecordedList, name_of, without_labels
from trout_nb.baseline.exact.shown import STORED, Shown, shown_on
from trout_nb.baseline.records import plain
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_ANY_PAGE, Blame, Check, Fault, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation

MOST_VALUES = 200

Stored = Annotated[str, StringConstraints(pattern=STORED)]


def _with_other_values(seen: Observation) -> Observation:
    names = [value for value in seen.values if " " in value.strip()]

    def other(text: str) -> str:
        if text in seen.values or any(name in text for name in names):
            return "?"
        return re.sub(r"\d", lambda digit: str((int(digit[0]) + 3) % 10), text)

    return replace(seen, cells=tuple(replace(cell, text=other(cell.text)) for cell in seen.cells))


_OTHER_VALUES = Fault("other values on the screen", _with_other_values)


def _steady(takes: Sequence[Sequence[Shown]]) -> list[Shown]:
    """Those of the first take's that every take has."""
    left, found = [Counter(take) for take in takes], []
    for value in takes[0]:
        if all(counts[value] > 0 for counts in left):
            found.append(value)
            for counts in left:
                counts[value] -= 1
    return found


class Exact(Check):
    occasions = ON_ANY_PAGE | {Occasion.JOURNEY_STEP}
    reads_whole_page = is_effect = True

    term: str = ""
    """What its last step searched for or chose, which the values follow from."""

    @staticmethod
    def term_of(seen: Observation) -> str:
        return seen.term if seen.visit.steps and seen.visit.steps[-1].do in ("search", "choose") else ""

    @staticmethod
    def can_learn(takes: Takes) -> bool:
        """Without the seed, a figure is a constant of the source's."""
        return all(seen.seed for seen in takes) and len(set(map(Exact.term_of, takes))) == 1

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if plain(self.term_of(seen)) != plain(self.term):
            return Miss(
                f'it took "{seen.term}" for "{self.term}", so its values were not compared', harmless=True
            )
        return self.compare(seen, app)

    @abstractmethod
    def compare(self, seen: Observation, app: AppIndex) -> Miss | None:
        """None if the values are as they were."""


def _own(seen: Observation, app: AppIndex) -> list[Shown]:
    """The values outside lists. After a step, those that it brought out."""
    earlier = Counter(shown_on(seen.before, app) if seen.before else ())
    found = []
    for value in sorted_out(seen, app)[0]:
        earlier[value] -= 1
        found += [value] * (earlier[value] < 0)
    return found


class ExactValues(Exact):
    kind = "exact_values"
    blame = Blame.VALUES
    fault = _OTHER_VALUES

    values: tuple[Stored, ...] = Field(min_length=1)

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        steady = _steady([_own(seen, app) for seen in takes]) if cls.can_learn(takes) else []
        values = [value for value in steady if not value.constant][:MOST_VALUES]
        if any(value.sort != "word" and value.cell and value.cell.region != "frame" for value in values):
            yield cls(
                expect="the same figures, dates and texts",
                term=cls.term_of(takes[0]),
                values=tuple(value.stored for value in values),
                evidence=in_all(takes, "the seed gave these"),
            )

    def compare(self, seen: Observation, app: AppIndex) -> Miss | None:
        return miss_of(differences(list(map(Shown.read, self.values)), _own(seen, app), shown_on(seen, app)))

    def is_looser_than(self, earlier: Self) -> bool:
        return not set(earlier.values) <= set(self.values) or self.term != earlier.term

    def as_addition(self) -> str:
        return f"shows {', '.join(str(Shown.read(value)) for value in self.values)}"


class ExactRows(Exact):
    kind = "exact_rows"
    blame = Blame.VALUES + 1
    fault = _OTHER_VALUES

    count: int
    records: tuple[Annotated[tuple[Stored, ...], Field(min_length=1)], ...] = Field(min_length=1)
    unsorted: bool = False

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        earlier = (
            [without_labels(one.rows) for one in sorted_out(takes[0].before, app)[1]]
            if takes[0].before
            else []
        )
        found = [sorted_out(seen, app)[1] for seen in takes] if cls.can_learn(takes) else []
        for first, *others in zip(*found, strict=False):
            if without_labels(first.rows) in earlier or any(
                len(other.rows) != len(first.rows) for other in others
            ):
                continue
            alike = zip(*(without_labels(listing.rows) for listing in (first, *others)), strict=True)
            if all(rows := list(map(_steady, alike))[:MOST_ROWS]):
                yield cls(
                    expect=f"the same rows in the list that begins with {name_of(rows[0])}",
                    term=cls.term_of(takes[0]),
                    count=len(first.rows),
                    records=tuple(tuple(value.stored for value in row) for row in rows),
                    unsorted=first.unsorted,
                    evidence=in_all(takes, "the seed gave these"),
                )

    def compare(self, seen: Observation, app: AppIndex) -> Miss | None:
        return RecordedList(self._read(), max(self.count, len(self.records)), self.unsorted).compare(
            seen, app
        )

    def subject(self) -> tuple[object, ...]:
        return name_of(self._read()[0]), self.count

    def as_addition(self) -> str:
        return f"lists {'; '.join(', '.join(map(str, row)) for row in self._read())}"

    def _read(self) -> list[list[Shown]]:
        return [list(map(Shown.read, row)) for row in self.records]
