"""What the code asks of the database, and got, it still gets: its selects, calls and writes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Fault, Miss, Occasion, Takes
from trout_nb.model.observation import Observation
from trout_nb.model.sandbox import Asked, SandboxFindings, who

_LONGEST = 80


def _refused(seen: Observation) -> Observation:
    found = seen.sandbox or SandboxFindings()
    asked = tuple(one.model_copy(update={"problem": "Injected fault"}) for one in found.asked)
    return replace(seen, sandbox=found.model_copy(update={"asked": asked}))


def _asked(seen: Observation) -> tuple[Asked, ...]:
    return seen.sandbox.asked if seen.sandbox else ()


def _statement(one: Asked) -> str:
    what = one.what if len(one.what) <= _LONGEST else f"{one.what[:_LONGEST]}…"
    return f"the code's {what} now fails for {who(one.role)} ({one.problem})"


class Answers(Check):
    kind = "queries"
    occasions = frozenset({Occasion.POLICY})
    blame = Blame.EFFECT
    fault = Fault("the code's requests refused", _refused)

    working: tuple[str, ...] = ()

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        if working := sorted({one.name for one in _asked(takes[0]) if not one.problem}):
            yield cls(expect="the code's requests work", working=tuple(working))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if not (lost := [one for one in _asked(seen) if one.problem and one.name in self.working]):
            return None
        # One query mostly fails for every role, and is told for the first.
        first = {one.what: one for one in reversed(lost)}
        return Miss(
            "; ".join(map(_statement, reversed(first.values()))), lost[0].problem, source=lost[0].source
        )

    def is_looser_than(self, earlier: Self) -> bool:
        return not set(self.working) >= set(earlier.working)
