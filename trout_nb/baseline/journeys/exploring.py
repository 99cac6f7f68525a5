"""One visit of the search: it follows a lead, and goes on for as long as each step brings out something new."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trout_nb.baseline.checks.journey import sent_in
from trout_nb.baseline.journeys.following import Follower, Stuck, settled
from trout_nb.baseline.journeys.forms import Form, Manner, fields_sent_by, helpers_of, is_clear_sender
from trout_nb.baseline.journeys.frontier import Find, Frontier, Lead, Report, Setback
from trout_nb.baseline.journeys.offers import Offer, offers_on
from trout_nb.baseline.journeys.screen import Screen, kin
from trout_nb.baseline.journeys.values import Hints
from trout_nb.baseline.journeys.walker import Walker
from trout_nb.baseline.writes import attempts_of, complaints_of, refusals_of, writes_made
from trout_nb.model.app_index import AppIndex
from trout_nb.model.backend import FILES
from trout_nb.model.control import Control
from trout_nb.model.observation import Guide, Observation, Walk, words
from trout_nb.model.verdict import Sent
from trout_nb.model.visit import UNIQUE, Step
from trout_nb.model.vocabulary import says

MAX_STEPS = 14
_MOST_TRIES = 12
_CORRECTIONS = 5
_MOST_HELPERS = 4
_REPEATS = 3
"""Of one control in one journey, as of a wizard's Next."""
_OF_A_LINEAGE = 12
"""How much of a lead's key goes into those of the leads that it brings out: that of two offers."""


def exploring(
    lead: Lead, frontier: Frontier, report: Report, app: AppIndex, word: str, account: str
) -> Guide:
    """It leaves what it comes upon in `report`. `account` is the address that can sign in."""
    return lambda page: _Explorer(Walker(page, app, word), frontier, report, account).explore(lead)


class _Explorer:
    def __init__(self, walker: Walker, frontier: Frontier, report: Report, account: str) -> None:
        self._walker = walker
        self._frontier = frontier
        self._report = report
        self._account = account
        self._known: set[object] = set()
        """The controls that this visit has seen, each as it was then."""

    def explore(self, lead: Lead) -> Walk[Observation]:
        walker, follower = self._walker, Follower(self._walker)
        if lead.offer is None:
            self._note_write(lead, lead.steps)
            waiting = self._offer(lead, lead.steps, None)
        else:
            waiting = [lead]
            try:
                for step in lead.steps[1:]:
                    self._take_note_of_controls()
                    yield from follower.take(step)
            except Stuck:
                return walker.page
            self._take_note_of_controls()
        while waiting and len(self._report.tried) < _MOST_TRIES:
            lead, before = waiting.pop(0), walker.page
            self._report.tried.append(lead)
            steps = yield from self._try(lead)
            if steps is None:
                break
            self._note_write(lead, steps)
            offered, wrote = len(self._report.offered), bool(attempts_of(walker.since(), walker.app))
            is_as_before = (
                len(steps) == len(lead.steps) + 1 and not wrote and _gist(before) == _gist(walker.page)
            )
            if not is_as_before:
                waiting = self._offer(lead, steps, before)
            led_nowhere = before.path != walker.page.path and len(self._report.offered) == offered
            if not wrote and (led_nowhere or is_as_before) and lead.offer and not lead.offer.has_form:
                self._report.dead_ends.add(lead.key)
        return walker.page

    def _try(self, lead: Lead) -> Walk[tuple[Step, ...] | None]:
        """The lead's steps with those that it took. None if it came to nothing."""
        walker, offer = self._walker, lead.offer
        control = offer and walker.screen.find(offer.target)
        if not (offer and control):
            return None
        walker.begin_step()
        walker.may_write = not walker.word or offer.has_form or lead.is_own
        if control.is_field:
            taken = yield from self._fill_alone(control, lead)
        elif offer.has_form or lead.manner:
            taken = yield from self._send(offer, lead)
        else:
            taken = [walker.screen.step_for(control)]
            yield from walker.press(control)
        seen = walker.since()
        asked = attempts_of(seen, walker.app)
        made, refused = writes_made(seen, walker.app), list(refusals_of(seen, walker.app))
        self._report.setbacks += [
            Setback(
                offer.route, offer.label, how, Sent(screen=offer.route, request=name, fields=asked[name].sent)
            )
            for name, how in refused
        ]
        button = walker.screen.find(offer.step) if not control.is_field else None
        stayed = button and seen.before and (seen.path, seen.layers) == (seen.before.path, seen.before.layers)
        if not made and (refused or stayed) and (offer.has_form or says(offer.label, "sends", "accept")):
            complaints = complaints_of(seen) if not walker.word else []
            reason = (
                f'it says "{complaints[0]}"'
                if complaints
                else "it stays disabled"
                if button and button.disabled
                else ""
            )
            self._report.setbacks += [Setback(offer.route, offer.label, reason)] * bool(
                reason and not refused
            )
            is_forbidden = any(one.status in (401, 403) for one in asked.values())
            later = [m for m in Manner if m > lead.manner and (offer.has_form or m is Manner.WITH_BUTTONS)]
            self._report.offered += [replace(lead, manner=manner) for manner in later[:1] if not is_forbidden]
        if not taken or (refused and not made):
            return None
        return (*lead.steps, *(settled(step, walker, is_last=step is taken[-1]) for step in taken))

    def _fill_alone(self, field: Control, lead: Lead) -> Walk[list[Step]]:
        walker = self._walker
        form = Form(
            walker,
            lambda: [one for one in walker.page.controls if one.id == field.id],
            self._hints(lead),
            lead.manner,
        )
        yield from form.fill(then_enter=field.role == "text" and field.type != "textarea")
        return form.take_steps()

    def _send(self, offer: Offer, lead: Lead) -> Walk[list[Step]]:
        """Fills the button's form and presses it, again and again while there is something to correct."""
        walker = self._walker

        def fields() -> list[Control]:
            button = walker.screen.find(offer.step)
            return fields_sent_by(walker.screen, button, lead.manner) if button else []

        form, taken = Form(walker, fields, self._hints(lead, fields()), lead.manner), list[Step]()
        yield from form.fill()
        if lead.manner is Manner.WITH_BUTTONS:
            taken = yield from self._use_helpers(offer, form)
        for _ in range(_CORRECTIONS):
            if writes_made(walker.since(), walker.app) and not any(one.role == "file" for one in fields()):
                return [*taken, *form.take_steps()]
            if (button := walker.screen.find(offer.step)) is None:
                return []
            if not button.disabled:
                click, filled = walker.screen.step_for(button), [one.id for one in fields()]
                walker.begin_step()
                yield from walker.press(button)
                seen = walker.since()
                if writes_made(seen, walker.app) or [one.id for one in fields()] != filled:
                    return [*taken, *form.take_steps(), click]
                is_quiet = not complaints_of(seen) and not any(refusals_of(seen, walker.app))
                if is_quiet and seen.before and _gist(seen.before) != _gist(seen):
                    return [*taken, *form.take_steps(), click]
            if not (yield from form.correct()):
                break
        return []

    def _use_helpers(self, offer: Offer, form: Form) -> Walk[list[Step]]:
        walker, taken, used = self._walker, list[Step](), set[tuple[str, str]]()
        while len(used) < _MOST_HELPERS and (button := walker.screen.find(offer.step)):
            helpers = helpers_of(walker.screen, button)
            helper = next((step for key, step in helpers.items() if key not in used), None)
            if helper is None or (control := walker.screen.find(helper)) is None:
                break
            used.update(key for key, step in helpers.items() if step is helper)
            before = walker.page
            filled = form.take_steps()
            yield from walker.press(control)
            taken += [*filled, helper]
            if attempts_of(walker.since(), walker.app) or walker.page.path != before.path:
                break
            yield from form.fill()
        return taken

    def _hints(self, lead: Lead, fields: Sequence[Control] = ()) -> Hints:
        passwords, label = (
            sum(one.type == "password" for one in fields),
            lead.offer.label if lead.offer else "",
        )
        signs_in = passwords == 1 and len([one for one in fields if one.role == "text"]) == 2
        return replace(
            self._frontier.hints(self._walker.screen.route),
            account=self._account if signs_in and not says(label, "sign_up") else "",
            suffix=UNIQUE if self._walker.word else "",
        )

    def _note_write(self, lead: Lead, steps: tuple[Step, ...]) -> None:
        seen = self._walker.since()
        if sent := sent_in(seen, self._walker.app):
            self._report.finds[lead.key or (lead.start,)] = Find(lead.start.role, steps, seen, sent)

    def _take_note_of_controls(self) -> list[Control]:
        """Gives those that are new, have another name, send other fields, or can be used at last."""
        screen = self._walker.screen

        def state(one: Control) -> object:
            sent = fields_sent_by(screen, one) if one.fields else ()
            return one.id, one.role, one.name, one.disabled, frozenset(field.id for field in sent)

        states = {state(one): one for one in screen.controls}
        new = [one for key, one in states.items() if key not in self._known]
        self._known |= states.keys()
        return new

    def _offer(self, lead: Lead, steps: tuple[Step, ...], before: Observation | None) -> list[Lead]:
        """Reports the leads of the page that `steps` led to, and gives those to go on with, the likeliest first."""
        frontier, made = self._frontier, writes_made(self._walker.since(), self._walker.app)
        if len(steps) >= MAX_STEPS or any(
            name.endswith(("/auth/v1/token", "/auth/v1/logout")) for name in made
        ):
            return []
        if before and _is_translated(before, self._walker.page):
            return []
        self._report.offered += (leads := list(self._leads(lead, steps, before)))
        if (
            before
            and before.path != self._walker.page.path
            and frontier.is_yet_to_open(self._walker.screen.route)
        ):
            return []
        tried = {one.key for one in self._report.tried}
        # Several visits of a round may begin with the same frame.
        own = (one for one in leads if one.key not in tried and (before or one.key[0]))
        return sorted(filter(frontier.is_open, own), key=frontier.cost)

    def _leads(self, lead: Lead, steps: tuple[Step, ...], before: Observation | None) -> Iterator[Lead]:
        screen, new = self._walker.screen, self._take_note_of_controls()
        met, outcome = self._frontier.met | self._report.met, _Outcome.of(lead, steps, before, screen)
        carrier = (lead.offer.label or "a row") if lead.offer and outcome.carries else lead.carrier
        links = [one for one in screen.controls if one.role == "link" and outcome.carries]
        changed = {one.key for one in offers_on(screen, outcome.counted)} if outcome.counted else set()
        for offer in offers_on(screen, [*new, *links, *outcome.counted, *filter(None, [outcome.again])]):
            self._report.met.add(offer.key)
            is_own = lead.is_own or offer.is_own
            is_spare: bool | None
            key = (*offer.key, *lead.key[:_OF_A_LINEAGE])
            if offer.leads_to:
                is_spare = (
                    False
                    if offer.key in changed
                    else self._spare_link(offer, steps, carrier, outcome.carries)
                )
                key = (*offer.key, carrier)
            elif before is None:
                is_spare = offer.key in met and bool(lead.start.rank)
            elif outcome.opened:
                is_spare = offer.key in met and lead.is_spare
            elif offer.key not in met or (screen.private and is_own):
                is_spare, key = False, offer.key
            elif offer.key in changed:
                is_spare = steps[-1].writes
            elif offer.is_own and steps[-1].writes and not outcome.moved:
                # Every row of the seed may have others that depend on it, and so cannot be deleted.
                is_spare = (
                    any(one.name.startswith("delete") for one in self._frontier.left_on(offer.route)) or None
                )
            elif outcome.moved or steps[-1].writes:
                # What a screen has by itself is tried from its own start, unless something was carried there.
                is_again = outcome.again and lead.offer and offer.key == lead.offer.key
                is_spare = True if is_again or (carrier and offer.has_form and not steps[-1].writes) else None
            else:
                is_spare = None if lead.is_spare else True
            if sum(kin(step.name) == kin(offer.label) for step in steps if step.name) > _REPEATS:
                continue
            if is_spare is not None and self._may_try(offer, is_own):
                rows = (*(() if outcome.moved else lead.rows), offer.row)
                yield Lead(
                    lead.start, steps, offer, key, rows, is_spare=is_spare, carrier=carrier, is_own=is_own
                )

    def _spare_link(
        self, link: Offer, steps: Sequence[Step], carrier: str, just_carried: bool
    ) -> bool | None:
        """None if it is not worth following. Each screen is a start itself, so few links are."""
        route = link.leads_to.rstrip("?")
        starts = [start for start in self._frontier.starts if start.route == route]
        has_writes = bool(self._frontier.left_on(route))
        if not starts or link.leads_to.endswith("?"):
            return False if has_writes else None
        if not carrier or link.in_row or (link.in_frame and not just_carried) or route == link.route:
            return None
        if has_writes and starts[0].is_empty:
            return any(step.writes for step in steps)
        return True if has_writes and not link.in_frame else None

    def _may_try(self, offer: Offer, is_own: bool) -> bool:
        """On a deployment no password is typed, and nothing is removed or changed in a row that was there before."""
        screen = self._walker.screen
        control = screen.find(offer.target)
        if control is None:
            return False
        if not screen.private:
            has_writes = any(offer.route in write.screens for write in self._frontier.writes)
            is_likely = offer.has_form or says(offer.label, "sends", "acts", "sign_in", "sign_up", "sign_out")
            return bool(has_writes or is_likely or offer.in_frame or offer.leads_to or screen.page.layers)
        if any(one.type == "password" for one in screen.controls) or says(offer.label, "sign_out"):
            return False
        acts = says(offer.label, "acts") and not is_clear_sender(screen, control)
        in_list = len(screen.twins(control)) > 1 and bool(offer.label)
        return is_own or not (acts or in_list or control.is_field)


def _gist(page: Observation) -> object:
    return page.path, page.texts, page.frame_texts, page.entries, page.stored, page.layers, len(page.alerts)


def _is_translated(before: Observation, page: Observation) -> bool:
    """Most of the controls that have stayed have other words, and would all seem new."""
    names = {one.id: words(one.name) for one in before.controls if one.in_frame and words(one.name)}
    stayed = [names[one.id] != words(one.name) for one in page.controls if one.id in names]
    return sum(stayed) > max(2, len(stayed) / 2)


@dataclass(frozen=True)
class _Outcome:
    """What a step did to the page."""

    moved: bool = False
    opened: bool = False
    """It brought out a dialog, a menu or a tab."""
    carries: bool = False
    """It left something that other screens may show."""
    counted: tuple[Control, ...] = ()
    """The frame's controls whose count it changed, as that of a cart."""
    again: Control | None = None
    """Its control, if that may do something else next time: undo a like, or lead to a wizard's next page."""

    @classmethod
    def of(
        cls, lead: Lead, steps: tuple[Step, ...], before: Observation | None, screen: Screen
    ) -> "_Outcome":
        page, offer, wrote = screen.page, lead.offer, steps[-1].writes
        if before is None or offer is None:
            return cls()
        if before.path != page.path:
            return cls(moved=True, carries=wrote)
        is_left = before.stored != page.stored or before.frame_texts != page.frame_texts
        uploads = any(change.table == FILES for change in page.changed)
        toggles = wrote and not (offer.has_form or uploads or steps[-2].writes)
        names = {one.name for one in before.controls if one.in_frame}
        frame = (one for one in page.controls if one.in_frame and one.name not in names)
        return cls(
            counted=tuple(
                one
                for one in frame
                if not page.layers and not before.layers and words(one.name) in {"", *map(words, names)}
            ),
            opened=page.layers > before.layers or offer.step.role == "tab",
            carries=wrote or (is_left and page.layers <= before.layers),
            again=screen.find(offer.target)
            if toggles
            or (
                not wrote
                and says(offer.label, "accept")
                and not offer.has_form
                and before.texts != page.texts
            )
            else None,
        )
