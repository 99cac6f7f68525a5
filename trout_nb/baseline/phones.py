"""What is visited on a second device: each screen once, with its dialogs and its menu."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from trout_nb.baseline.outline import Outline
from trout_nb.baseline.refusal import refusal, stayed
from trout_nb.baseline.survey import Probe
from trout_nb.model.app_index import AppIndex
from trout_nb.model.recording import Trial
from trout_nb.model.scenario import Subject
from trout_nb.model.visit import Device, Step
from trout_nb.model.vocabulary import says

MAX_STEPS = 6
"""How many of one screen's controls are tried."""


def screens(probes: Sequence[Probe], device: Device, app: AppIndex) -> list[Subject]:
    """Each screen as the role that sees most of it, and of those that see as much, the first."""
    shown = defaultdict(list)
    for probe in probes:
        seen = probe.seen
        if stayed(seen) and not (probe.subject.placeholder or seen.blank or refusal(seen, app)):
            shown[probe.subject.target].append(probe)

    def how_much(probe: Probe) -> tuple[object, ...]:
        outline = Outline(probe.seen, app)
        parts = outline.fixed()
        own = sum(not part.frame for part in parts)
        return probe.subject.role != "secondary", own + bool(outline.data_rows), len(parts)

    return [
        max(found, key=how_much).subject.model_copy(update={"device": device}) for found in shown.values()
    ]


def trials(
    phone: Sequence[Trial], desktop: Sequence[Trial], tried: Sequence[Trial], recorded: Collection[object]
) -> list[Subject]:
    """The controls that open a dialog or turn the page, that the desktop lacks, or that are `recorded` already."""
    offered = {(one.subject.target, offer.step) for one in desktop for offer in one.offers}
    dialogs = {(one.subject.target, one.subject.steps[0]) for one in tried if one.opens_dialog}
    chosen: dict[object, Subject] = {}
    for screen in phone:
        # A menu differs with the role, and with the frame that it is in.
        frame = screen.subject.role, tuple(offer.step for offer in screen.offers if offer.in_frame)
        for step, in_frame in list(_worth_trying(screen, offered, dialogs, recorded))[:MAX_STEPS]:
            chosen.setdefault(
                (frame if in_frame else screen.subject.target, step), screen.subject.taking(step)
            )
    return list(chosen.values())


def _worth_trying(
    screen: Trial,
    offered: set[tuple[str, Step]],
    dialogs: set[tuple[str, Step]],
    recorded: Collection[object],
) -> Iterator[tuple[Step, bool]]:
    target = screen.subject.target
    for offer in screen.offers:
        step = offer.step
        opens = (target, step) in dialogs or (offer.in_frame and any(step == other for _, other in dialogs))
        new = (target, step) not in offered or screen.subject.taking(step).key in recorded
        # No check of the screen has its paging buttons, as they come and go with the rows.
        if step.do in ("click", "open_row") and (opens or new or says(step.name, "paging")):
            yield step, offer.in_frame
