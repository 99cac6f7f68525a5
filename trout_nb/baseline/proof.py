"""Chooses the faults with which a scenario must show that it can fail, and says whether it catches one."""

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
    if subject.steps:
        return Sabotage.CONTROLS_DEAD
    return Sabotage.CONTENT_REMOVED if subject.kind == "screen" else None


def faults_for(scenario: Scenario, seen: Observation, app: AppIndex) -> list[Fault]:
    """`seen` is a healthy visit. A scenario with steps is about what they do, and the values that they bring out."""
    if scenario.steps:
        exact = (check for check in scenario.checks if isinstance(check, Exact))
        return [CONTROLS_DEAD, *dict.fromkeys(check.fault for check in exact if check.fault)]
    chosen: dict[str, Fault] = {}
    for fault in (fault for check in scenario.checks for fault in check.faults(seen, app)):
        chosen.setdefault(fault.group or fault.name, fault)
    return list(chosen.values())


def catches(scenario: Scenario, healthy: Observation, broken: Observation, app: AppIndex) -> bool:
    """Whether a check fails on `broken` that holds on `healthy`."""
    failing = {failure.check for failure in judge(scenario, broken, app).failures}
    return not broken.trouble and bool(failing - {f.check for f in judge(scenario, healthy, app).failures})
