"""Lets a scenario's steps go on through a control that has been replaced in its place."""

from collections.abc import Sequence

from trout_nb.baseline.checks.interface import HasElement
from trout_nb.baseline.replacements import has_name, replacements
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Observation, words
from trout_nb.model.scenario import Scenario
from trout_nb.model.visit import Step


def steps_followed(
    scenario: Scenario, taken: tuple[Step, ...], suite: Sequence[Scenario], seen: Observation, app: AppIndex
) -> tuple[Step, ...]:
    """`taken`, with the control that has replaced the one at which `seen` is stuck, if one has."""
    for number, step in enumerate(scenario.steps):
        leading = [
            other
            for other in suite
            if (other.target, other.role, other.device) == (scenario.target, scenario.role, scenario.device)
            and other.kind != "authorization"
            and other.path in ("", scenario.path)
            if other.steps == scenario.steps[: len(other.steps)] and len(other.steps) <= number
        ]
        # A screen in the sandbox leaves its interface to the live one, unless it has more.
        leading.sort(key=lambda other: (len(other.steps), other.where == scenario.where))
        interfaces = {other.steps: found for other in leading if (found := other.checks_of(HasElement))}
        # What an earlier step has put away, such as another tab's button, is not what was replaced.
        parts = [
            check
            for found in interfaces.values()
            for check in found
            if any(_is_of(one, step) for one in found) or any(has_name(one, check) for one in seen.elements)
        ]
        for index, element in replacements(parts, seen, app).items() if taken[number] == step else ():
            if _is_of(parts[index], step):
                name = element.name if words(element.name) else element.handle
                followed = step.model_copy(update={"name": name, "partial": False})
                return *taken[:number], followed, *taken[number + 1 :]
    return taken


def _is_of(check: HasElement, step: Step) -> bool:
    return (check.role, check.name) == (step.role, step.name)
