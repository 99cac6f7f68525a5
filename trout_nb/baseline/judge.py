"""Holds one observation against a scenario's checks."""

from dataclasses import dataclass

from trout_nb.baseline.checks import RULES, interface, replies
from trout_nb.baseline.checks.content import Display
from trout_nb.baseline.checks.rule import Miss
from trout_nb.baseline.known import Known
from trout_nb.model.observation import Observation
from trout_nb.model.payload import strings_in
from trout_nb.model.scenario import Check, Scenario
from trout_nb.model.verdict import Failure

ROW_DEPENDENT = frozenset(
    {"element", "rows", "shown", "row_link", "format", "figure", "prose", "steps", "changes"}
)
"""Kinds of check that may hold for one row's screen and not for another's."""

_BLAME = list(RULES)
_DESPITE_STUCK = frozenset({"steps", "errors", "requests"})


@dataclass(frozen=True)
class Judgement:
    failures: tuple[Failure, ...]
    """The likeliest cause first."""
    changes: tuple[str, ...]
    waiting: bool
    """A reply that the scenario expects has not come."""

    @property
    def complete(self) -> bool:
        return not self.failures and not self.waiting


def judge(scenario: Scenario, seen: Observation, known: Known) -> Judgement:
    failures, changes, waiting = [], [], False
    for check in sorted(scenario.checks, key=lambda check: _BLAME.index(check.kind)):
        if check.muted or (seen.stuck and check.kind not in _DESPITE_STUCK):
            continue
        if miss := RULES[check.kind].judge(check, seen, known):
            waiting |= miss.seen == replies.NOT_FETCHED
            if miss.harmless or _left_with_the_empty_state(check, scenario, seen, known):
                changes.append(f"Expected {check.expect}, and {miss.seen}.")
            else:
                failures.append(_failure(check, miss))
    return Judgement(tuple(failures), tuple(changes), waiting)


def _failure(check: Check, miss: Miss) -> Failure:
    return Failure(
        kind=check.kind, expected=check.expect, seen=miss.seen, cause=miss.cause, request=miss.request
    )


def _left_with_the_empty_state(check: Check, scenario: Scenario, seen: Observation, known: Known) -> bool:
    """A list was empty when recorded and now shows rows, so what stood in its place may rightly be gone."""
    first = next((other for other in scenario.checks if other.kind == "element" and not other.frame), None)
    if check.kind not in ("element", "prose") or check.frame or check is first:
        return False
    empty = [other for other in scenario.checks if other.kind == "reply" and other.rows is False]
    values = [v for other in empty for e in replies.answers(other, seen, known) for v in strings_in(e.body)]
    return Display(seen).count([value for value in values if len(value) > 3], 0) > 0


def additions(scenario: Scenario, seen: Observation, known: Known) -> list[str]:
    """Fixed interface that the baseline does not have. It never fails a run."""
    if not any(check.kind == "element" for check in scenario.checks):
        return []
    recorded = [check for check in scenario.checks if check.kind == "element"]
    return [
        f"New: {part}."
        for part, elements in interface.fixed_parts(seen, known).items()
        if f"a {part.role} that differs between recordings" not in scenario.ignores
        if not any(elements[0].answers_to(check.role, check.name, check.partial) for check in recorded)
    ]


def sentence(scenario: Scenario, failure: Failure, crash: str = "") -> str:
    """The screen, the role, what was expected, what was seen, and the source file.

    `crash` is one that the page logged. It is named where the failure is only a symptom.
    """
    seen = failure.seen
    if crash and _BLAME.index(failure.kind) > _BLAME.index("errors"):
        seen += f', and the page logged "{crash}"'
    where = f" ({scenario.source})" if scenario.source else ""
    if failure.kind == "steps":
        return f"On {scenario.place.replace(', after ', ', expected to go on by ', 1)}, but {seen}{where}."
    return f"On {scenario.place}, expected {failure.expected}, but {seen}{where}."
