"""Chooses the faults with which a scenario must show that it can fail, and says whether it catches one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from trout_nb.baseline.checks.exact import Exact
from trout_nb.baseline.faults import CONTROLS_DEAD
from trout_nb.baseline.judge import judge
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Fault
from trout_nb.model.observation import Observation
from trout_nb.model.scenario import Scenario, Subject
from trout_nb.model.visit import Sabotage


def sabotage_for(subject: Subject) -> Sabotage | None:
    """The fault that is made during one of the recordings, before it is known which checks there will be."""
    if subject.kind == "journey":
        return None
    if subject.steps:
        return Sabotage.CONTROLS_DEAD
    return Sabotage.CONTENT_REMOVED if subject.kind == "screen" else None


def faults_for(scenario: Scenario, seen: Observation, app: AppIndex) -> list[Fault]:
    """`seen` is a healthy visit. A scenario with steps is about what they do, and the values that they bring out."""
    if scenario.kind == "journey":
        return list({fault.name: fault for fault in _of_journey(scenario, seen, app)}.values())
    if scenario.steps:
        exact = (check for check in scenario.checks if isinstance(check, Exact))
        return [CONTROLS_DEAD, *dict.fromkeys(check.fault for check in exact if check.fault)]
    chosen: dict[str, Fault] = {}
    for fault in (fault for check in scenario.checks for fault in check.faults(seen, app)):
        chosen.setdefault(fault.group or fault.name, fault)
    return list(chosen.values())


def _of_journey(journey: Scenario, seen: Observation, app: AppIndex) -> Iterator[Fault]:
    """Each is made in the recording of the step that its check follows."""
    for check in journey.checks:
        for fault in check.faults(seen.earlier[check.step - 1] if check.step else seen, app):
            if not isinstance(fault.inject, Sabotage):
                yield replace(fault, inject=partial(_after_step, check.step, fault.inject))


def _after_step(
    step: int | None, inject: Callable[[Observation], Observation], seen: Observation
) -> Observation:
    earlier = tuple(inject(one) if number == step else one for number, one in enumerate(seen.earlier, 1))
    return replace(seen, earlier=earlier) if step else inject(seen)


def _where_they_differ(journey: Scenario, healthy: Observation, broken: Observation) -> Scenario:
    """With only the checks of the step that the fault was made in, which spares judging the others."""
    pairs = enumerate(zip(healthy.earlier, broken.earlier, strict=True), 1)
    step = next((number for number, (one, other) in pairs if one is not other), len(journey.steps))
    return journey.model_copy(update={"checks": tuple(journey.checks_after(step))})


def catches(scenario: Scenario, healthy: Observation, broken: Observation, app: AppIndex) -> bool:
    """Whether a check fails on `broken` that holds on `healthy`."""
    if scenario.kind == "journey":
        scenario = _where_they_differ(scenario, healthy, broken)
    failing = {failure.check for failure in judge(scenario, broken, app).failures}
    return not broken.trouble and bool(failing - {f.check for f in judge(scenario, healthy, app).failures})
