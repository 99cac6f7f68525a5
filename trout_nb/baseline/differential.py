"""Tells the failures that a preview brings from those that its base has too."""

from collections.abc import Sequence

from trout_nb.baseline.judge import sentence
from trout_nb.model.observation import words
from trout_nb.model.scenario import Scenario
from trout_nb.model.verdict import HARNESS, Failure, Outcome


def compared_with_base(scenario: Scenario, outcome: Outcome, on_base: Outcome, base: str) -> Outcome:
    """A failed `outcome`, given what the same scenario did on the base. One new failed check keeps it failing."""
    old = set(map(_gist, on_base.failures))
    new = tuple(failure for failure in outcome.failures if _gist(failure) not in old)
    if not new:
        message = f"It fails on {base} too. {outcome.message}"
        return outcome.model_copy(
            update={"classification": "skipped", "also_on_base": True, "message": message}
        )
    message = outcome.message if new[0] == outcome.failures[0] else sentence(scenario, new[0])
    return outcome.model_copy(update={"failures": new, "message": message})


def doubts(on_base: Sequence[Outcome], base: str) -> list[str]:
    """Why the base could not speak for some failures. They count, because they differ from the baseline."""
    return [
        f"Some failures count as new because {base} could not be checked. {outcome.message}"
        for outcome in on_base
        if outcome.classification in (*HARNESS, "skipped")
    ][:1]


def _gist(failure: Failure) -> tuple[str, str]:
    """Counts and ports differ between two deployments that are broken alike."""
    return failure.check, words(failure.seen)
