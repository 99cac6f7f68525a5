"""Which of a page's offers the search follows up, given the step that led to that page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from trout_nb.baseline.journeys.forms import is_clear_sender
from trout_nb.baseline.journeys.frontier import Frontier, Lead
from trout_nb.baseline.journeys.offers import Key, Offer, offers_on
from trout_nb.baseline.journeys.screen import Screen, kin
from trout_nb.model.backend import FILES
from trout_nb.model.control import Control
from trout_nb.model.observation import Observation, words
from trout_nb.model.visit import Step
from trout_nb.model.vocabulary import says

_REPEATS = 3
"""Of one control in one journey, as of a wizard's Next."""
_OF_A_LINEAGE = 12
"""How much of a lead's key goes into those of the leads that it brings out: that of two offers."""


class _Worth(Enum):
    NONE = auto()
    SPARE = auto()
    FULL = auto()


def _spare_if(condition: object) -> _Worth:
    return _Worth.SPARE if condition else _Worth.FULL


@dataclass(frozen=True, repr=False)
class Arrival:
    """The screen that a lead's `steps` led to. At a start there is no page `before`."""

    lead: Lead
    steps: tuple[Step, ...]
    before: Observation | None
    screen: Screen

    @property
    def wrote(self) -> bool:
        return self.steps[-1].writes

    @property
    def moved(self) -> bool:
        return self.before is not None and self.before.path != self.screen.page.path

    @property
    def opened(self) -> bool:
        """The step brought out a dialog, a menu or a tab."""
        stayed = self._in_place
        return stayed is not None and (
            self.screen.page.layers > stayed.layers or self.steps[-1].role == "tab"
        )

    @property
    def carries(self) -> bool:
        """The step left something that other screens may show."""
        page, stayed = self.screen.page, self._in_place
        if stayed is None or page.layers > stayed.layers:
            return self.wrote
        return self.wrote or (stayed.stored, stayed.frame_texts) != (page.stored, page.frame_texts)

    @property
    def carrier(self) -> str:
        return (self.lead.offer.label or "a row") if self.lead.offer and self.carries else self.lead.carrier

    @cached_property
    def counted(self) -> list[Control]:
        """The frame's controls whose count the step changed, as that of a cart."""
        names = {one.name for one in self._in_place.controls if one.in_frame} if self._in_place else set()
        known = {"", *map(words, names)} if names else set()
        return [
            one
            for one in self.screen.controls
            if one.in_frame and one.name not in names and words(one.name) in known
        ]

    @cached_property
    def again(self) -> list[Control]:
        """The step's control, if it may do something else next time: undo a like, or lead to a wizard's next page."""
        offer, page, stayed = self.lead.offer, self.screen.page, self._in_place
        if offer is None or stayed is None or offer.has_form:
            return []
        if self.wrote:
            differs = not self.steps[-2].writes and not any(change.table == FILES for change in page.changed)
        else:
            differs = says(offer.label, "accept") and stayed.texts != page.texts
        return [*filter(None, [self.screen.find(offer.target)])] if differs else []

    @property
    def is_translated(self) -> bool:
        """Most of the frame's controls have other words now, and would all seem new."""
        earlier = self.before.controls if self.before else ()
        names = {one.id: words(one.name) for one in earlier if one.in_frame and words(one.name)}
        differing = [names[one.id] != words(one.name) for one in self.screen.controls if one.id in names]
        return sum(differing) > max(2, len(differing) / 2)

    @property
    def _in_place(self) -> Observation | None:
        return None if self.moved else self.before


def leads_from(arrival: Arrival, new: Sequence[Control], frontier: Frontier, met: set[Key]) -> Iterator[Lead]:
    """Of the `new` controls, and of those that the step has given a new meaning. Their keys are added to `met`."""
    lead, screen = arrival.lead, arrival.screen
    links = [one for one in screen.controls if one.role == "link" and arrival.carries]
    counted = {offer.key for offer in offers_on(screen, arrival.counted)} if arrival.counted else set()
    known = frontier.met | met
    for offer in offers_on(screen, [*new, *links, *arrival.counted, *arrival.again]):
        if lead.start.is_restricted and not offer.in_frame:
            offer = replace(offer, key=(*offer.key, lead.start.role))
        met.add(offer.key)
        is_own = lead.is_own or offer.is_own
        is_new = offer.key not in known or (screen.private and is_own)
        if offer.key in counted:
            worth, key = _spare_if(arrival.wrote and not offer.leads_to), (*offer.key, arrival.carrier)
        elif offer.leads_to:
            worth, key = _of_link(offer, arrival, frontier), (*offer.key, arrival.carrier)
        elif is_new and not arrival.opened:
            worth, key = _Worth.FULL, offer.key
        else:
            worth, key = (
                _of_control(offer, arrival, frontier, is_new),
                (*offer.key, *lead.key[:_OF_A_LINEAGE]),
            )
        repeats = sum(kin(step.name) == kin(offer.label) for step in arrival.steps if step.name)
        if worth is not _Worth.NONE and repeats <= _REPEATS and _may_try(offer, screen, frontier, is_own):
            yield Lead(
                lead.start,
                arrival.steps,
                offer,
                key,
                rows=(*(() if arrival.moved else lead.rows), offer.row),
                is_spare=worth is _Worth.SPARE,
                carrier=arrival.carrier,
                is_own=is_own,
            )


def _of_control(offer: Offer, arrival: Arrival, frontier: Frontier, is_new: bool) -> _Worth:
    """Of one that the step opened, or that has been met before."""
    lead = arrival.lead
    if arrival.before is None:
        return _spare_if(lead.start.rank)
    if arrival.opened:
        return _spare_if(lead.is_spare and not is_new)
    if not (arrival.moved or arrival.wrote):
        return _Worth.NONE if lead.is_spare else _Worth.SPARE
    # What a screen has by itself is tried from its own start, unless something was carried there.
    is_carried = arrival.carrier and offer.has_form and not arrival.wrote
    is_again = arrival.again and lead.offer and offer.key == lead.offer.key
    # Each of the seed's rows may have others that depend on it, so that only the journey's own can be deleted.
    may_delete = offer.is_own and any(one.name.startswith("delete") for one in frontier.left_on(offer.route))
    return _Worth.SPARE if is_carried or is_again or may_delete else _Worth.NONE


def _of_link(link: Offer, arrival: Arrival, frontier: Frontier) -> _Worth:
    """Each screen is a start itself, so few links are worth following."""
    route = link.leads_to.rstrip("?")
    starts = [start for start in frontier.starts if start.route == route]
    if not frontier.left_on(route):
        return _Worth.NONE
    if not starts or link.leads_to.endswith("?"):
        return _Worth.FULL
    if not arrival.carrier or link.in_row or (link.in_frame and not arrival.carries) or route == link.route:
        return _Worth.NONE
    if starts[0].is_empty:
        return _spare_if(any(step.writes for step in arrival.steps))
    return _Worth.NONE if link.in_frame else _Worth.SPARE


def _may_try(offer: Offer, screen: Screen, frontier: Frontier, is_own: bool) -> bool:
    """On a deployment no password is typed, and nothing is removed or changed in a row that was there before."""
    if (control := screen.find(offer.target)) is None:
        return False
    if not screen.private:
        has_writes = any(offer.route in write.screens for write in frontier.writes)
        is_likely = offer.has_form or says(offer.label, "sends", "acts", "sign_in", "sign_up", "sign_out")
        return bool(has_writes or is_likely or offer.in_frame or offer.leads_to or screen.page.layers)
    if any(one.type == "password" for one in screen.controls) or says(offer.label, "sign_out"):
        return False
    acts = says(offer.label, "acts") and not is_clear_sender(screen, control)
    in_list = len(screen.twins(control)) > 1 and bool(offer.label)
    return is_own or not (acts or in_list or control.is_field)
