"""The flaws of layout that a look found there already."""

from collections import defaultdict
from dataclasses import dataclass

from trout_nb.baseline import components, flaws
from trout_nb.baseline.refusal import stayed
from trout_nb.baseline.survey import Probe, Survey
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map, Notice, WarningCode
from trout_nb.model.observation import Flaw


@dataclass(frozen=True)
class Flawed:
    """A warning, with the first visit that it was found in."""

    notice: Notice
    probe: Probe
    flaw: Flaw


def layout_notices(source: Map, survey: Survey, app: AppIndex) -> list[Flawed]:
    """One for each kind of flaw on a screen. A component that has it on several screens or devices is told once."""
    groups: dict[object, list[tuple[Probe, Flaw]]] = defaultdict(list)
    told: dict[tuple[str, str], object] = {}
    for probe in (*survey.sorted("screen"), *survey.on_other_devices):
        seen, target = probe.seen, probe.subject.target
        # A chart may rightly have nothing to draw, so only one that loses its marks is known to be wrong.
        found = (
            [flaw for flaw in seen.layout.flaws if flaw.kind != "bare"]
            if seen.layout and stayed(seen)
            else []
        )
        for flaw in {flaw.kind: flaw for flaw in reversed(found)}.values():
            own = target, flaws.statement(flaw, seen, app)
            groups[told.setdefault(own, flaws.cause_of(flaw) or own)].append((probe, flaw))
    return [Flawed(_notice(group, source, app), *group[0]) for group in groups.values()]


def _notice(group: list[tuple[Probe, Flaw]], source: Map, app: AppIndex) -> Notice:
    probe, flaw = group[0]
    target = probe.subject.target
    devices = " and a ".join(
        dict.fromkeys(one.subject.device for one, _ in group if one.subject.target == target)
    )
    said = flaws.statement(flaw, probe.seen, app, page=target)
    more = len({one.subject.target for one, _ in group}) - 1
    elsewhere = f" The same holds on {more} more screen{'s' * (more > 1)}." if more else ""
    return Notice(
        code=WarningCode.LAYOUT,
        subject=target,
        message=f"On a {devices}, {said if flaws.is_of_page(flaw) else f'at {target}, {said}'}.{elsewhere}",
        file=components.file_of(flaw, source, probe.subject.source) or None,
    )
