"""Fills a form that has not been met before, and corrects it by what the page and the database answer."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum

from trout_nb.baseline.journeys.screen import Screen
from trout_nb.baseline.journeys.values import Hints, plain_key, values_after, values_for
from trout_nb.baseline.journeys.walker import Walker
from trout_nb.baseline.writes import complaints_of, refusals_of
from trout_nb.model.control import Control
from trout_nb.model.observation import Walk, words
from trout_nb.model.visit import Entry, Step
from trout_nb.model.vocabulary import says

_MOST_FIELDS = 40
_MOST_TICKS = 4
_FEW = 2
_BUTTONS_OF_A_FORM = 3


class Manner(IntEnum):
    """The ways in which a form is tried, in order."""

    EVERY_FIELD = 0
    """Each gets a new value, so that any which is not saved shows."""
    EMPTY_FIELDS = 1
    WITH_BUTTONS = 2
    """All the screen's fields are filled, and the buttons among them are pressed, as to pick a time or add a line."""


def _cannot_send(button: Control, label: str) -> bool:
    return button.role != "button" or button.opens or says(label, "way_out", "search", "sign_out")


def is_clear_sender(screen: Screen, button: Control) -> bool:
    label = screen.label(button)
    if _cannot_send(button, label):
        return False
    if button.submits or says(label, "sends"):
        return True
    # Beside a form's own button, "Sign up" only leads to another form.
    has_rival = any(one.submits and set(one.fields) & set(button.fields) for one in screen.controls)
    return says(label, "accept", "sign_in", "sign_up") and not has_rival


def fields_sent_by(screen: Screen, button: Control, manner: Manner = Manner.EVERY_FIELD) -> list[Control]:
    """Empty if the button is to be pressed as it is."""
    if (key := ("fields", button.id, manner is Manner.WITH_BUTTONS)) not in screen.page.memo:
        screen.page.memo[key] = _fields_sent_by(screen, button, manner)
    return list(screen.page.memo[key])


def _fields_sent_by(screen: Screen, button: Control, manner: Manner) -> list[Control]:
    if _cannot_send(button, screen.label(button)):
        return []
    is_clear = is_clear_sender(screen, button)
    everywhere = manner is Manner.WITH_BUTTONS and not (button.submits and button.fields)
    fields = [one for one in screen.controls if one.is_field and (one.id in button.fields or everywhere)]
    fields = [one for one in fields if not searches(one) and one.in_frame == button.in_frame]
    if not (button.submits or screen.page.layers):
        own_row = screen.row_of(button)
        fields = [
            one for one in fields if _same_row(screen, one, button) or not (own_row or screen.row_of(one))
        ]
    if all(one.hidden for one in fields) and not (button.submits or button.disabled):
        # The button itself asks for the file.
        return []
    if button.submits or button.disabled or everywhere or (is_clear and screen.page.layers):
        return fields
    earlier = screen.controls[: screen.controls.index(button)]
    has_text = any(one.role in ("text", "file") or screen.page.layers for one in fields if one in earlier)
    rivals = [one for one in screen.controls if one.fields == button.fields and one is not button]
    if is_clear and any(says(screen.label(one), "way_out") for one in rivals):
        # With Cancel beside it, it is a form's, also where it stands above the fields.
        return fields
    is_beside = len(rivals) < _BUTTONS_OF_A_FORM and not any(is_clear_sender(screen, one) for one in rivals)
    is_likeliest = is_beside and (words(button.name) or len(fields) == 1)
    return fields if has_text and (is_clear or is_likeliest) else []


def searches(field: Control) -> bool:
    return field.type == "search" or says(f"{field.name} {field.placeholder}", "search")


def _same_row(screen: Screen, field: Control, button: Control) -> bool:
    group = screen.list_of(button)
    return any(screen.page.rows[row].group == group for row in set(field.rows) & set(button.rows))


def helpers_of(screen: Screen, button: Control) -> dict[tuple[str, str], Control]:
    """One of each set of choices beside a form's button, and each button that adds to the form."""
    found: dict[tuple[str, str], Control] = {}
    for control in screen.controls[: screen.controls.index(button)]:
        label = screen.label(control)
        if (
            control.role not in ("button", "card", "option")
            or control.in_frame
            or control.opens
            or control.submits
        ):
            continue
        if control.disabled or control.selected or says(label, "way_out", "close", "paging", "search"):
            continue
        if says(label, "sends"):
            found.setdefault(("adds", label), control)
        elif control.rows and not says(label, "acts"):
            group = screen.page.rows[control.rows[-1]].group
            first = next(row for row in screen.page.rows if row.group == group)
            found.setdefault(("chooses", control.type or " ".join(first.texts[:1])), control)
    return found


class Form:
    def __init__(
        self, walker: Walker, fields: Callable[[], Sequence[Control]], hints: Hints, manner: Manner
    ) -> None:
        """`fields` gives those that the form has now. Filling one may bring out others."""
        self._walker = walker
        self._fields = fields
        self._hints = hints
        self._manner = manner
        self._among = walker.screen.among
        self._given: dict[Entry, Entry] = {}
        self._left: dict[Entry, list[str]] = {}
        self._tried: set[tuple[Entry, str]] = set()
        self._turns: Counter[Entry] = Counter()
        self._radios: set[int] = set()

    def take_steps(self) -> list[Step]:
        """What has been filled in since this was last asked."""
        entries, self._given = tuple(self._given.values()), {}
        among, self._among = self._among, self._walker.screen.among
        return [Step(do="fill", entries=entries, among=among)] if entries else []

    def fill(self, then_enter: bool = False) -> Walk[None]:
        while len(self._left) < _MOST_FIELDS:
            fields = self._fields()
            field = next(
                (one for one in fields if not one.disabled and self._name(one) not in self._left), None
            )
            if field is None:
                if (yield from self._walker.flush()):
                    continue
                return
            self._left[self._name(field)] = values_for(field, len(self._left), self._hints)
            if self._wants(field, fields):
                adds_tag = field.takes_enter and field is not fields[-1] and len(fields) > _FEW
                yield from self._give(field, then_enter or adds_tag)
        yield from self._walker.flush()

    def correct(self) -> Walk[bool]:
        """Gives each field that is to blame its next value, and says whether there was one."""
        corrected = False
        for name, complaint in self._blamed():
            if (field := self._walker.screen.find(name)) and name in self._left:
                hinted = values_after(field, complaint) if field.role == "text" and field.value else []
                self._left[name][:0] = [one for one in hinted if (name, one) not in self._tried]
                corrected |= yield from self._give(field)
        yield from self.fill()
        return corrected

    def _name(self, field: Control) -> Entry:
        """Without its row, whose texts filling it may change."""
        return self._walker.screen.entry_for(field).model_copy(update={"row": ""})

    def _wants(self, field: Control, fields: Sequence[Control]) -> bool:
        sparing = self._manner is Manner.EMPTY_FIELDS
        if field.role == "radio":
            return field.value == "off" and field.id not in self._radios and not (sparing and field.selected)
        if field.role == "toggle":
            toggles = [one for one in fields if one.role == "toggle"]
            if len(toggles) == len(fields):
                return field in toggles[: 1 if sparing else _MOST_TICKS]
            return field.value == "off" and (
                field is toggles[-1] or (field in toggles[:_MOST_TICKS] and not sparing)
            )
        return not sparing or (field.role != "file" and field.value in ("", "0"))

    def _give(self, field: Control, then_enter: bool = False) -> Walk[bool]:
        name = self._name(field)
        if not self._left[name]:
            return False
        value = self._left[name].pop(0)
        self._tried.add((name, value))
        self._radios.update(field.fields)
        is_choice = field.role in ("list", "picker")
        nth = sum(one.role == field.role for one in self._given if one != name) if is_choice else 0
        self._turns[name] += 1
        nth += (self._turns[name] - 1) * is_choice
        entry = self._walker.screen.entry_for(field).model_copy(
            update={"value": value + "\n" * then_enter, "option": nth}
        )
        if given := (yield from self._walker.give(field, entry)):
            self._given[name] = given
        return given is not None

    def _blamed(self) -> list[tuple[Entry, str]]:
        """The fields that complain, or else those that a message names, or else the few that there are."""
        fields, seen = [one for one in self._fields() if not one.disabled], self._walker.since()
        if own := [(self._name(one), one.complaint) for one in fields if one.complaint]:
            return own
        refusals = [how for _, how in refusals_of(seen, self._walker.app)]
        said = " ".join([*complaints_of(seen), *(one.text for one in seen.alerts[-1:]), *refusals])
        plain = plain_key(said.replace(".", " "))

        def is_named(field: Control) -> bool:
            keys = (key for key in map(plain_key, (field.key, field.name)) if len(key) > 2)
            return any(key in plain for key in keys) or (len(field.value) > 3 and field.value in said)

        texts = [one for one in fields if one.role == "text"]
        named = list(filter(is_named, fields)) or (texts if len(texts) <= _FEW and not refusals else [])
        # What a form can be sent for often depends on its first choice, and on the period that it covers.
        choices = [one for one in fields if one.role in ("list", "picker")]
        named = named or [*choices[:1], *[one for one in texts if one.type == "date"][:1]]
        return [(self._name(one), "" if refusals else said) for one in named]
