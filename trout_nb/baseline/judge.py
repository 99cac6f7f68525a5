"""Holds one observation against a scenario's checks."""

from dataclasses import dataclass

from trout_nb.baseline.checks import RULES, replies
from trout_nb.baseline.checks.content import Display
from trout_nb.baseline.checks.health import LOGGED, caught_crashes
from trout_nb.baseline.checks.rule import Miss
from trout_nb.baseline.known import Known
from trout_nb.baseline.outline import fixed_parts
from trout_nb.baseline.replacements import describe, replacements
from trout_nb.model.observation import Element, Observation
from trout_nb.model.payload import strings_in
from trout_nb.model.routes import best_route
from trout_nb.model.scenario import Check, Scenario
from trout_nb.model.verdict import Failure

ROW_DEPENDENT = frozenset(
    {
        "element",
        "rows",
        "shown",
        "value",
        "row_link",
        "format",
        "figure",
        "prose",
        "steps",
        "changes",
        "sends",
        "opens",
    }
)
"""Kinds of check that may hold for one row and not for another."""

LIMIT = "Limit: "
"""How a change begins that tells of a limit of ours, and not of the app."""

_OF_ABSENCE = ROW_DEPENDENT | {"finds", "mark", "total"}
_BLAME: list[str] = list(RULES)
_DESPITE_STUCK = frozenset({"steps", "errors", "requests", "content_policy"})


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
    replaced: dict[int, Element] | None = None
    for index, check in sorted(enumerate(scenario.checks), key=lambda pair: _BLAME.index(pair[1].kind)):
        if check.muted or (seen.stuck and check.kind not in _DESPITE_STUCK):
            continue
        if not (miss := RULES[check.kind].judge(check, seen, known)):
            continue
        waiting |= miss.seen == replies.NOT_FETCHED
        if check.kind == "element" and replaced is None:
            replaced = replacements(scenario.checks, seen, known)
        if replaced and index in replaced:
            # What is expected may be yet to come, so the visit waits as it would for a failure.
            waiting = True
            changes.append(
                f"Expected {check.expect}, and {describe(replaced[index], seen, known)} is in its place."
            )
        elif miss.harmless or _left_with_the_empty_state(check, scenario, seen, known):
            changes.append(f"Expected {check.expect}, and {miss.seen}.")
        elif seen.limit and check.kind in _OF_ABSENCE:
            continue
        else:
            failures.append(_failure(check, miss))
    if _has_moved(scenario, failures, seen, known):
        changes.append(f"It has moved: {failures.pop().seen}.")
    if seen.limit:
        changes.append(f"{LIMIT}on {scenario.target}, {seen.limit}, so nothing there is reported as gone.")
    return Judgement(_with_crash(failures, scenario, seen, known), tuple(changes), waiting)


def _has_moved(scenario: Scenario, failures: list[Failure], seen: Observation, known: Known) -> bool:
    """The screen sends visitors on to an address that the baseline lacks, and all of its own parts are there."""
    own = any(check.kind == "element" and not check.frame and not check.muted for check in scenario.checks)
    only_landing = [failure.kind for failure in failures] == ["lands"]
    new = seen.path.startswith("/") and not best_route(seen.path, known.recorded)
    return scenario.kind == "screen" and own and only_landing and new and not seen.limit


def _with_crash(
    failures: list[Failure], scenario: Scenario, seen: Observation, known: Known
) -> tuple[Failure, ...]:
    """A crash that the app caught fails nothing by itself. It comes before the failures that follow from it."""
    causes = [f for f in failures if _BLAME.index(f.kind) <= _BLAME.index("errors")]
    tolerated = {crash for check in scenario.checks if check.kind == "errors" for crash in check.known}
    new = [crash for crash in caught_crashes(seen, known) if crash not in tolerated] if failures else []
    if not new or causes:
        return tuple(failures)
    crash = new[0].removeprefix(LOGGED)
    return Failure(
        kind="errors", expected="no new crash", seen=f'the page logged "{crash}"', cause=crash
    ), *failures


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
        for part, elements in fixed_parts(seen, known).items()
        if f"a {part.role} that differs between recordings" not in scenario.ignores
        if not any(elements[0].answers_to(check.role, check.name, check.partial) for check in recorded)
    ]


def sentence(scenario: Scenario, failure: Failure) -> str:
    """The screen, the role, what was expected, what was seen, and the source file."""
    seen = failure.seen
    where = f" ({scenario.source})" if scenario.source else ""
    if failure.kind == "steps":
        return f"On {scenario.place.replace(', after ', ', expected to go on by ', 1)}, but {seen}{where}."
    return f"On {scenario.place}, expected {failure.expected}, but {seen}{where}."
