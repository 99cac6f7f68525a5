"""Tries the controls of recorded screens under the guard, and records those that have an effect."""

from collections import Counter
from collections.abc import Sequence

from trout_nb.baseline import exploration
from trout_nb.baseline.checks.effects import writes_of
from trout_nb.baseline.known import Known
from trout_nb.baseline.learn import Unlearnable, learn
from trout_nb.baseline.refusal import stayed
from trout_nb.engine.record import Recorded, held_back, record
from trout_nb.engine.visitor import Visitor
from trout_nb.model.scenario import HeldBack, Subject
from trout_nb.model.visit import Step


def trials(screens: Sequence[Recorded], known: Known) -> list[Subject]:
    """Each control once: as the first role that has it and, if it is on most screens, on the first of them."""
    offered = []
    for screen in screens:
        if screen.scenario.kind == "screen" and screen.scenario.role != "secondary" and stayed(screen.fresh):
            first, *others = (exploration.steps_on(take, known) for take in screen.takes)
            offered += [
                (screen.scenario, *entry) for entry in first if all(entry in other for other in others)
            ]
    spread = Counter(step for _, step in {(scenario.target, step) for scenario, step, _ in offered})
    most = max(3, len({scenario.target for scenario, _, _ in offered}) // 2)
    chosen: dict[tuple[str, Step], Subject] = {}
    for scenario, step, in_frame in offered:
        shared = in_frame or (step.do == "click" and spread[step] > most)
        chosen.setdefault(("" if shared else scenario.target, step), _taking(scenario, step))
    return list(chosen.values())


def limits(screens: Sequence[Recorded], known: Known) -> list[str]:
    """What was left out because there was too much of it."""
    found = {}
    for screen in screens:
        target, seen = screen.scenario.target, screen.takes[0]
        if seen.limit:
            found[target] = f"On {target}, {seen.limit}."
        elif screen.scenario.kind == "screen" and (left := exploration.untried(seen, known)):
            found[target] = (
                f"On {target}, {exploration.MAX_STEPS} controls were tried and {left} more were not."
            )
    return list(found.values())


async def try_out(visitor: Visitor, subject: Subject) -> tuple[Recorded | HeldBack | None, list[Subject]]:
    """What came of one control, if anything, and what it brought out to be tried next."""
    if not (paths := await visitor.paths(subject)):
        return None, []
    seen = await visitor.observe(subject, paths[0])
    if seen.trouble:
        return held_back(subject, seen.detail), []
    same_screen = seen.before is not None and seen.path == seen.before.path
    next_steps = exploration.revealed(seen, visitor.known) if same_screen and len(subject.steps) == 1 else []
    further = [_taking(subject, step) for step in next_steps]
    presses = subject.steps[-1].role in ("button", "menuitem")
    stopped = any(exchange.is_stopped_get and exchange.resource == "document" for exchange in seen.exchanges)
    if (same_screen or stopped) and presses and not further and writes_of(seen, visitor.known):
        subject = subject.model_copy(update={"kind": "write"})
    elif stopped:
        return None, []
    try:
        learn(subject, [seen], visitor.known)
    except Unlearnable:
        return None, further
    return await record(visitor, subject, None if subject.kind == "write" else seen), further


def _taking(subject: Subject, step: Step) -> Subject:
    fields = {name: getattr(subject, name) for name in Subject.model_fields}
    kind = "write" if step.do == "submit" else "interaction"
    return Subject(**{**fields, "kind": kind, "steps": (*subject.steps, step)})
