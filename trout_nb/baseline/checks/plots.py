"""In the sandbox, a chart plots the very values that it did, in any size, style or kind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, Self

from pydantic import Field

from trout_nb.baseline.checks.exact import Exact
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Fault, Miss, Takes, in_all
from trout_nb.model.observation import Observation, Series

_NAMED = 6
_HAIR = 0.015
"""The share of a chart's height by which drawing it at another size may move a mark."""


def _with_other_marks(seen: Observation) -> Observation:
    return replace(
        seen, series=tuple(replace(one, values=(*one.values[1:], -1e6, 1e6)) for one in seen.series)
    )


def _comparable(series: Series, manners: set[str]) -> list[float]:
    """A line has a point where a bar of nothing is left out."""
    values = [value for value in series.values if value or series.manner == "drawn"]
    values = sorted(values) if "shares" in manners else values
    if "drawn" not in manners or not values:
        return values
    low, high = min(values), max(values)
    return [(value - low) / ((high - low) or 1) for value in values]


def _plot_the_same(was: Series, now: Series) -> bool:
    if "percent" in (manners := {str(was.manner), now.manner}):
        return len(manners) == 1 and not Counter(map(round, was.values)) - Counter(map(round, now.values))
    old, new = _comparable(was, manners), _comparable(now, manners)
    if len(old) != len(new):
        return False
    return all(abs(a - b) <= (_HAIR if "drawn" in manners else 0.011) for a, b in zip(old, new, strict=True))


def _listed(values: Sequence[float]) -> str:
    shown = [f"{value:.10g}" for value in values if value] or ["0"]
    return ", ".join(shown[:_NAMED]) + ", …" * (len(shown) > _NAMED)


class ExactMarks(Exact):
    kind = "exact_marks"
    blame = Blame.VALUES + 2
    fault = Fault("other marks in a chart", _with_other_marks)

    number: int
    manner: Literal["values", "shares", "drawn", "percent"]
    marks: tuple[float, ...] = Field(min_length=1)

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        earlier = takes[0].before.series if takes[0].before else ()
        steady = [one for one in dict.fromkeys(takes[0].series) if all(one in seen.series for seen in takes)]
        new = [one for one in steady if one not in earlier and any(one.values) and cls.can_learn(takes)]
        for number, one in enumerate(new, 1):
            yield cls(
                expect="the same progress bars" if one.manner == "percent" else "the same marks in a chart",
                term=cls.term_of(takes[0]),
                number=number,
                manner=one.manner,
                marks=one.values,
                evidence=in_all(takes, "the seed gave these"),
            )

    def compare(self, seen: Observation, app: AppIndex) -> Miss | None:
        was, are_bars = Series(self.manner, self.marks), self.manner == "percent"
        if any(_plot_the_same(was, now) for now in seen.series):
            return None
        # Whether a chart still has marks at all is for the layout's check to say.
        if not (alike := [now for now in seen.series if (now.manner == "percent") == are_bars]):
            return Miss(
                "a chart or a progress bar is gone, or is drawn in a way that cannot be read", harmless=True
            )
        now = max(
            alike,
            key=lambda one: (len(set(one.values) & set(self.marks)), len(one.values) == len(self.marks)),
        )
        if "drawn" in (self.manner, now.manner):
            return Miss("the marks of a chart have other proportions")
        what = "the progress bars were" if are_bars else "the marks of a chart were"
        return Miss(f"{what} {_listed(self.marks)}, and are now {_listed(now.values)}")

    def subject(self) -> tuple[object, ...]:
        return (self.number,)

    def as_addition(self) -> str:
        return f"plots {_listed(self.marks)}"
