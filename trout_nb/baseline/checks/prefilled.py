"""A form that edits a row opens with that row's choices. One that does not would reset them when it is saved."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from pydantic import Field

from trout_nb.baseline.records import plain
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Fault, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation

_CHOICES = ("list", "picker", "toggle", "radio", "slider")


def _choices(seen: Observation) -> dict[str, str]:
    """By label. The form's texts are among the screen's exact values."""
    fields = [one for one in seen.controls if one.role in _CHOICES and one.name]
    names = [one.name for one in fields]
    return {one.name: one.value for one in fields if names.count(one.name) == 1}


def _opened_a_row(seen: Observation) -> bool:
    is_new = not any(step.do != "click" or step.writes for step in seen.taken)
    return is_new and any(
        one.role == "text" and one.value in seen.values for one in seen.controls if one.value
    )


class Prefilled(Check):
    kind = "prefilled"
    occasions = frozenset({Occasion.JOURNEY_STEP})
    blame = Blame.VALUES
    fault = Fault(
        "a form that opens empty",
        lambda seen: replace(seen, controls=tuple(replace(one, value="") for one in seen.controls)),
        suffices=False,
    )

    choices: dict[str, str] = Field(default_factory=dict)

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        first, *others = map(_choices, takes)
        steady = {
            name: value
            for name, value in first.items()
            if value and all(o.get(name) == value for o in others)
        }
        if steady and all(seen.seed and _opened_a_row(seen) for seen in takes):
            yield cls(
                expect="the form to open with the row's choices",
                choices=steady,
                evidence=in_all(takes, "it did"),
            )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        """An option in words that the app did not have is the same one, reworded."""
        now = _choices(seen)
        for name, was in self.choices.items():
            value = now.get(name, was)
            is_another = (
                value in ("", "on", "off") or value.isdecimal() or value in seen.values or app.confirms(value)
            )
            if plain(value) != plain(was) and is_another:
                return Miss(f'the form opens with "{name}" as "{value}", where the row has "{was}"')
        return None

    def is_looser_than(self, earlier: Self) -> bool:
        return not earlier.choices.items() <= self.choices.items()
