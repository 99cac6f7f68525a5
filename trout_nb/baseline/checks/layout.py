"""What is on the screen can be read and reached. A flaw that was there when it was recorded is tolerated."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Self

from trout_nb.baseline import flaws
from trout_nb.baseline.checks.health import Tolerant
from trout_nb.baseline.given import data_of, digest, inputs, recency
from trout_nb.baseline.outline import Outline
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_CONTENT, Blame, Check, Fault, Miss, Takes, in_all
from trout_nb.model.observation import Flaw, FlawKind, Observation

_FAULTS: dict[FlawKind, str] = {
    "sideways": "a part wider than the window",
    "out_of_reach": "a control moved off the page",
    "collapsed": "a grid's cells in one pile",
    "under_another": "a fixed box over the page",
    "squeezed": "a text squeezed",
    "cut_off": "a text cut off",
    "overlapping": "lines of text on top of each other",
    "faint": "a text in the colour of its background",
    "stretched": "a picture stretched",
    "sizeless": "a picture of no height",
    "bare": "a chart without its marks",
}


def _fault(kind: FlawKind) -> Fault:
    """The browser has given the page such a flaw, and measured it."""
    return Fault(
        _FAULTS[kind], lambda seen: replace(seen, layout=seen.spoiled[kind]), suffices=kind == "bare"
    )


def _on_device(statement: str, seen: Observation) -> str:
    """A phone is named where the visit is."""
    return f"on a desktop, {statement}" if seen.visit.device == "desktop" else statement


class NoFlaw(Tolerant):
    """It fails on more flaws of its kinds than there were. One that is only reworded has another name."""

    occasions = ON_CONTENT
    varies_by_row = True
    wish: ClassVar[str]
    looks_for: ClassVar[tuple[FlawKind, ...]]

    data_shapes: tuple[str, ...] = ()
    """Those that it was recorded with. With another, a flaw counts only if it stays when the data is cut short."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> list[Self]:
        if not all(seen.layout and not set(cls.looks_for).isdisjoint(seen.layout.possible) for seen in takes):
            return []
        found = {name for seen in takes for name in cls._named(seen, app)}
        (check,) = cls.tolerating(cls.wish, found, takes)
        shapes = sorted({flaws.data_shape(seen, app) for seen in takes})
        return [check.model_copy(update={"data_shapes": tuple(shapes)})]

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        found = self._named(seen, app)
        new = [flaw for name, group in found.items() if name not in self.tolerated for flaw in group]
        if not new or len(found) <= len(self.tolerated):
            return None
        same = flaws.data_shape(seen, app) in self.data_shapes
        certain = next((flaw for flaw in new if same or not flaws.may_be_the_data(flaw, seen, app)), None)
        flaw = certain or new[0]
        said = _on_device(flaws.statement(flaw, seen, app.today), seen)
        if certain is None:
            return Miss(f"{said}, with today's data", harmless=True)
        return Miss(said, cause=flaws.cause_of(flaw), on_recorded_data=same, about=flaw)

    def faults(self, seen: Observation, app: AppIndex) -> Iterator[Fault]:
        for kind in self.looks_for:
            if kind in seen.spoiled and kind not in self.tolerated:
                yield _fault(kind)

    @classmethod
    def _named(cls, seen: Observation, app: AppIndex) -> dict[str, list[Flaw]]:
        found: dict[str, list[Flaw]] = {}
        for flaw in seen.layout.flaws if seen.layout else ():
            if flaw.kind in cls.looks_for:
                name = flaw.kind if flaws.is_of_page(flaw) else flaws.name_of(flaw, seen, app)
                found.setdefault(name, []).append(flaw)
        return found


class FitsTheWindow(NoFlaw):
    kind = "fits"
    blame = Blame.LAYOUT
    wish = "it to fit the width of the window"
    looks_for = ("shrunk", "sideways")


class InReach(NoFlaw):
    kind = "in_reach"
    blame = Blame.LAYOUT + 1
    wish = "scrolling to reach every control"
    looks_for = ("out_of_reach",)


class GridsHold(NoFlaw):
    kind = "grids"
    blame = Blame.LAYOUT + 1
    wish = "no grid to collapse"
    looks_for = ("collapsed",)


class Uncovered(NoFlaw):
    kind = "uncovered"
    blame = Blame.LAYOUT + 2
    wish = "nothing to stay hidden under something else"
    looks_for = ("under_another",)


class TextIsWhole(NoFlaw):
    kind = "text_whole"
    blame = Blame.LAYOUT + 3
    wish = "no text to be cut off or squeezed"
    looks_for = ("squeezed", "cut_off")


class TextIsApart(NoFlaw):
    kind = "text_apart"
    blame = Blame.LAYOUT + 4
    wish = "no text to lie over other text"
    looks_for = ("overlapping",)


class TextStandsOut(NoFlaw):
    kind = "contrast"
    blame = Blame.LAYOUT + 4
    wish = "text to stand out from its background"
    looks_for = ("faint",)


class PicturesKeepShape(NoFlaw):
    kind = "picture_shape"
    blame = Blame.LAYOUT + 4
    wish = "pictures to have a size and their own shape"
    looks_for = ("stretched", "sizeless")


class ChartsHaveMarks(Check):
    kind = "charts"
    occasions = ON_CONTENT
    blame = Blame.DATA + 11
    varies_by_row = reads_whole_page = True

    charts: int = 1
    same_data: str = ""
    recency: str = ""
    """How new the data was. A chart of the last week is rightly empty after a quiet one."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        # The takes have different days, so a chart of the last week may have marks only in the first.
        if (layout := takes[0].layout) and layout.charts:
            yield cls(
                expect="its charts to have marks" if layout.charts > 1 else "its chart to have marks",
                charts=layout.charts,
                same_data=digest(data_of(takes[0])),
                recency=recency(takes[0]),
                evidence=in_all(takes, "there was a chart"),
            )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if seen.layout is None or seen.layout.charts >= self.charts:
            return None
        bare = next((flaw for flaw in seen.layout.flaws if flaw.kind == "bare"), None)
        said = _on_device(flaws.statement(bare, seen, app.today) if bare else "a chart is gone", seen)
        same = bool(inputs(seen)) and digest(data_of(seen)) == self.same_data
        if not same and ((bare and recency(seen) != self.recency) or self._has_nothing_to_draw(seen, app)):
            return Miss(f"{said}, with today's data", harmless=True)
        return Miss(said, about=bare)

    def faults(self, seen: Observation, app: AppIndex) -> Iterator[Fault]:
        if "bare" in seen.spoiled:
            yield _fault("bare")

    def is_looser_than(self, earlier: Self) -> bool:
        return self.charts < earlier.charts

    @staticmethod
    def _has_nothing_to_draw(seen: Observation, app: AppIndex) -> bool:
        return bool(Outline(seen, app).empty_state()) or any(reply.body == [] for reply in inputs(seen))
