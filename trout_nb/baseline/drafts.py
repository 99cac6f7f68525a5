"""How a newly learned scenario relates to the one in the baseline."""

from collections.abc import Sequence

from trout_nb.model.scenario import Draft, Scenario
from trout_nb.model.verdict import Failure


def inherit(new: Scenario, old: Scenario) -> Scenario:
    """`new` under the old id, with every mute that a person made, even of a check that is gone for now."""
    muted = {check.identity: check for check in old.checks if check.muted}
    checks = [
        check.model_copy(update={"muted": muted[check.identity].muted}) if check.identity in muted else check
        for check in new.checks
    ]
    learned = {check.identity for check in new.checks}
    gone = [check for identity, check in muted.items() if identity not in learned]
    return new.model_copy(update={"id": old.id, "checks": (*checks, *gone)})


def draft_of(old: Scenario, new: Scenario | None, failures: Sequence[Failure]) -> Draft:
    """The change that a person would be approving. With no `new`, that is to stop checking `old`."""
    lines = [f"- {failure.expected}: {failure.seen}" for failure in failures]
    if new is None:
        return Draft(scenario=old, retire=True, difference=tuple(lines))
    before = {(check.expect, check.known) for check in old.checks}
    for check in new.checks:
        if (check.expect, check.known) not in before:
            tolerated = check.kind in ("errors", "requests", "junk", "content_policy") and check.known
            lines.append(f"+ tolerates {', '.join(check.known)}" if tolerated else f"+ {check.expect}")
    return Draft(scenario=inherit(new, old), difference=tuple(lines))


def proposal(scenario: Scenario) -> Draft:
    return Draft(scenario=scenario, difference=tuple(f"+ {check.expect}" for check in scenario.checks))
