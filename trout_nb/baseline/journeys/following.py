"""Takes a journey's steps. Where the page has changed it does what a person would, and the rows judge that."""

from collections.abc import Sequence
from dataclasses import replace

from trout_nb.baseline.journeys.screen import digest
from trout_nb.baseline.journeys.values import Hints, values_for
from trout_nb.baseline.journeys.walker import Walker
from trout_nb.baseline.replacements import is_wording
from trout_nb.baseline.writes import attempts_of, complaints_of, net, writes_made
from trout_nb.model.app_index import AppIndex
from trout_nb.model.control import Control, Move
from trout_nb.model.observation import Guide, Observation, Walk, words
from trout_nb.model.visit import UNIQUE, Entry, Step
from trout_nb.model.vocabulary import says

_NOUNS = {"": "control", "card": "row", "menuitem": "menu item"}
_CHOICES = ("list", "picker")


class Stuck(Exception):
    """A step cannot be taken. The message says why, and what the page has."""


def following(steps: Sequence[Step], app: AppIndex, word: str) -> Guide:
    """The guide of a journey whose first step, `open`, the browser has taken."""

    def guide(page: Observation) -> Walk[Observation]:
        walker = Walker(page, app, word)
        follower = Follower(walker)
        seen = [replace(walker.since(), taken=(steps[0],))]
        before_writing = walker.page
        yield Move("end_step")
        for step, upcoming in zip(steps[1:], [*steps[2:], None], strict=True):
            before = walker.page
            try:
                taken = yield from follower.take(step, upcoming)
                seen.append(replace(walker.since(), taken=taken))
            except Stuck as stuck:
                seen.append(replace(walker.since(), stuck=True, detail=str(stuck)))
            yield Move("end_step")
            if seen[-1].stuck:
                break
            before_writing = before if any(one.writes for one in taken) else before_writing
        *earlier, last = seen
        if not last.stuck and last.before:
            # What is there after the reload is held against the screen before the write.
            before = replace(before_writing, controls=(), changed=(), exchanges=last.before.exchanges)
            last = replace(last, before=before, changed=net(walker.page.changed))
        return replace(last, earlier=tuple(earlier))

    return guide


def steps_taken(seen: Observation) -> tuple[Step, ...]:
    return tuple(step for one in (*seen.earlier, seen) for step in one.taken)


class Follower:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._menu: Step | None = None
        """The step that opened a menu which is gone, and whose items now stand in its row themselves."""

    def take(self, step: Step, upcoming: Step | None = None) -> Walk[tuple[Step, ...]]:
        """What was really done for it. Raises `Stuck`."""
        walker = self._walker
        walker.begin_step()
        walker.may_write = not walker.word or step.writes or not step.among
        if step.do in ("open", "reload"):
            yield from walker.make(Move(step.do, path=step.name))
            return (step,)
        step, self._menu = _without(self._menu, step) if self._menu else step, None
        step = step.model_copy(update={"row": step.row.replace(UNIQUE, walker.word)})
        taken = yield from (self._fill(step) if step.do == "fill" else self._click(step, upcoming))
        if walker.word and step.do == "click" and taken:
            # A person's own words for a row on a deployment are the only name that it may be stored by.
            taken[-1] = taken[-1].model_copy(update={"row": taken[-1].row or step.row * (len(taken) == 1)})
        return tuple(settled(one, walker, is_last=one is taken[-1]) for one in taken)

    def _click(self, step: Step, upcoming: Step | None) -> Walk[list[Step]]:
        walker, taken = self._walker, list[Step]()
        control = walker.screen.find(step)
        if control is None and upcoming and self._has_come_forward(upcoming, step):
            self._menu = step
            return []
        if control is None and (control := self._in_its_place(step)) and control.opens:
            # It may have moved into a new menu.
            layers = walker.page.layers
            taken.append((yield from self._press(control)))
            inside = step.model_copy(update={"row": "", "place": 0})
            if walker.page.layers <= layers or (control := walker.screen.find(inside)) is None:
                return taken
            step = inside
        if control and control.disabled and (filled := (yield from self._fill_new(step))):
            taken, control = [*taken, filled], walker.screen.find(step)
        if control is None or control.disabled:
            raise self._stuck(step, "is disabled" if control else "is not there")
        before, had_new_fields = walker.page, any(one.is_field for one in walker.screen.new_since(step))
        pressed = yield from self._press(control)
        if attempts_of(walker.since(), walker.app) or walker.page.path != before.path:
            return [*taken, pressed]
        stayed = {one.id for one in before.controls} <= {one.id for one in walker.page.controls}
        again = walker.screen.find(step) if stayed and had_new_fields else None
        if (
            again
            and (step.writes or complaints_of(walker.since()))
            and (filled := (yield from self._fill_new(step)))
        ):
            walker.begin_step()
            return [*taken, filled, (yield from self._press(walker.screen.find(step) or again))]
        if step.writes and walker.page.layers >= before.layers and (sure := self._confirmation(step, before)):
            return [*taken, pressed, (yield from self._press(sure))]
        return [*taken, pressed]

    def _press(self, control: Control) -> Walk[Step]:
        step = self._walker.screen.step_for(control)
        yield from self._walker.press(control)
        return step

    def _has_come_forward(self, upcoming: Step, step: Step) -> bool:
        """The control that the step used to bring out is there without it."""
        screen = self._walker.screen
        target = upcoming.entries[0] if upcoming.entries else upcoming
        found = screen.find(target) if upcoming.do in ("click", "fill") and not step.writes else None
        if found is None and upcoming.role == "menuitem":
            # It may have been reworded too, unless a new menu holds it.
            is_menu_gone = not any(one.opens for one in screen.new_since(step))
            found = self._in_its_place(_without(step, upcoming)) if is_menu_gone else None
        return found is not None and found in screen.new_since(step)

    def _in_its_place(self, step: Step) -> Control | None:
        """The likeliest of the new controls."""
        screen, own = self._walker.screen, digest(step.role, step.name or step.key)
        was, now = step.among.split(), screen.among.split()
        if own not in was or own in now:
            return None

        def unlikeness(one: Control) -> tuple[int, ...]:
            shared = set(words(screen.label(one)).split()) & set(words(step.name).split())
            distance = abs(now.index(screen.digest(one)) - was.index(own))
            return one.role != step.role, not one.key or one.key != step.key, not shared, distance

        # A menu's other items are not new for having become buttons.
        new = (
            one
            for one in screen.new_since(step)
            if not one.is_field and digest(step.role, screen.label(one) or one.key) not in was
            if self._may_replace(one, step)
        )
        likeliest = min(new, key=unlikeness, default=None)
        return likeliest and screen.choose(screen.twins(likeliest), step)

    def _may_replace(self, control: Control, step: Step) -> bool:
        label = self._walker.screen.label(control)
        if says(label, "way_out", "close") > says(step.name, "way_out", "close"):
            return False
        return is_wording(label) or not words(label)

    def _confirmation(self, step: Step, before: Observation) -> Control | None:
        """The last button of a question that a write now asks first."""
        screen, there = self._walker.screen, {(one.id, one.name) for one in before.controls}
        new = (one for one in screen.controls if (one.id, one.name) not in there and one.role == "button")
        buttons = [
            one for one in new if words(one.name) and not one.disabled and self._may_replace(one, step)
        ]
        named = [one for one in buttons if says(one.name, "acts", "sends", "sign_out")]
        return (named or buttons)[-1] if buttons else None

    def _fill_new(self, step: Step) -> Walk[Step | None]:
        """Fills the empty fields that the form has gained, as one of them may be required."""
        screen, hints = self._walker.screen, Hints(self._walker.page.at.date())
        empty = [one for one in screen.new_since(step) if one.is_field and one.value in ("", "off")]
        wanted = [one for one in empty if one.complaint] or empty
        entries = [
            screen.entry_for(field).model_copy(update={"value": values_for(field, number, hints)[0]})
            for number, field in enumerate(wanted)
            if not field.disabled
        ]
        [filled] = (
            (yield from self._fill(Step(do="fill", entries=tuple(entries), among=step.among)))
            if entries
            else [None]
        )
        return filled

    def _fill(self, step: Step) -> Walk[list[Step]]:
        """A recorded field that is gone is left out. If its value mattered, the rows will say so."""
        walker, among = self._walker, self._walker.screen.among
        entries: list[Entry] = []
        used: list[int] = []
        for wanted in step.entries:
            wanted = wanted.model_copy(update={"row": (wanted.row or step.row).replace(UNIQUE, walker.word)})
            field = walker.screen.find(wanted, used)
            if (field is None or field.disabled) and (yield from walker.flush()):
                field = walker.screen.find(wanted, used)
            field, value = (field, wanted.value) if field else self._other_field(wanted, step, used)
            given = None
            if field and not field.disabled:
                used.append(field.id)
                found = walker.screen.entry_for(field)
                asked = found.model_copy(
                    update={"value": value, "option": wanted.option, "role": wanted.role}
                )
                if given := (yield from walker.give(field, asked)):
                    entries.append(given.model_copy(update={"role": field.role}))
            if not given and not step.among:
                how = (
                    "is not there" if not field else "is disabled" if field.disabled else f'has no "{value}"'
                )
                raise self._stuck(wanted, how)
        yield from walker.flush()
        if not entries:
            raise self._stuck(step.entries[0], "is not there")
        return [Step(do="fill", entries=tuple(entries), among=among)]

    def _other_field(self, entry: Entry, step: Step, used: Sequence[int]) -> tuple[Control | None, str]:
        """A field that has another label now, or is another kind of choice, and what to give it."""
        screen = self._walker.screen
        if entry.role in ("", *_CHOICES):
            named = Entry(name=entry.value)
            if (radio := screen.find(named, used)) and radio.role == "radio":
                return radio, "on"
        kinds = _CHOICES if entry.role in (*_CHOICES, "radio") else ()
        others = [screen.find(other) for other in step.entries]
        new = [
            one for one in screen.new_since(step) if one.is_field and one.id not in used and one not in others
        ]
        alike = [one for one in new if one.role == entry.role] or [one for one in new if one.role in kinds]
        own = set(words(entry.name).split())
        field = min(alike, key=lambda one: own.isdisjoint(words(one.name).split()), default=None)
        return field, entry.name if field and entry.role == "radio" != field.role else entry.value

    def _stuck(self, target: Step | Entry, how: str) -> Stuck:
        screen, is_field = self._walker.screen, isinstance(target, Entry)
        noun = "field" if is_field else _NOUNS.get(target.role, target.role)
        row = _for_any_visit(target.row, self._walker.word)
        where = f' in the row of "{row}"' if row and target.name else ""
        there = f"the {'fields' if is_field else 'controls'} on {screen.route} are {screen.listed(is_field)}"
        return Stuck(f'the {noun} "{target.name or row}"{where} {how} ({there})')


def _without(menu: Step, item: Step) -> Step:
    """The step as it would have been, had the page itself had the menu's items."""
    among = f"{menu.among} {item.among}" if item.among else ""
    return item.model_copy(update={"row": item.row or menu.row, "among": among})


def _for_any_visit(row: str, word: str) -> str:
    return row.replace(word, UNIQUE) if word else row


def settled(step: Step, walker: Walker, is_last: bool = True) -> Step:
    """The step that has just been taken, as it is stored."""
    entries = tuple(
        one.model_copy(update={"row": _for_any_visit(one.row, walker.word)}) for one in step.entries
    )
    writes = is_last and bool(writes_made(walker.since(), walker.app))
    return step.model_copy(
        update={"writes": writes, "row": _for_any_visit(step.row, walker.word), "entries": entries}
    )
