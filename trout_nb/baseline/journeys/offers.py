"""What is worth trying on a page that the search has come to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from trout_nb.baseline.journeys.forms import fields_sent_by, is_clear_sender, searches
from trout_nb.baseline.journeys.screen import Screen, Target, kin
from trout_nb.model.control import Control
from trout_nb.model.observation import words
from trout_nb.model.visit import Step
from trout_nb.model.vocabulary import says

_MOST_LISTS = 6
_BUTTONS_OF_A_BAR = 3

Key = tuple[object, ...]


@dataclass(frozen=True)
class Offer:
    """A control to press, with its form if it has one, or a field that may save by itself."""

    step: Step
    route: str
    key: Key
    """The same for this control in any row of its list, for any role, and however its page was come to."""
    label: str
    cost: int
    """How unlikely it is to lead to a write."""
    row: int = 0
    """It is the first, second or third of its list's rows to be tried."""
    leads_to: str = ""
    """For a link, its route."""
    in_frame: bool = False
    in_row: bool = False
    has_form: bool = False
    is_own: bool = False
    is_minor: bool = False
    """It is one of several buttons inside a form, such as a tag to pick or a tool of an editor."""

    @property
    def target(self) -> Target:
        return self.step.entries[0] if self.step.entries else self.step


def offers_on(screen: Screen, new: Sequence[Control]) -> Iterator[Offer]:
    """Of the `new` controls. One that each row has is offered for a few rows, the journey's own first."""
    forms = {one.id: fields_sent_by(screen, one) for one in screen.controls if one.role == "button"}
    sent = {field.id for fields in forms.values() for field in fields}
    lists: dict[Key, dict[object, list[Control]]] = {}
    for control in screen.controls:
        if _is_worth_trying(screen, control, bool(forms.get(control.id)), control.id in sent):
            fields = tuple(sorted({words(screen.label(one) or one.key) for one in forms.get(control.id, ())}))
            name = re.sub(r"\d+", "#", kin(screen.label(control))) if control.role != "link" else ""
            key: Key = (
                "" if control.in_frame else screen.route,
                control.role,
                name,
                _route_of(screen, control),
                fields,
            )
            lists.setdefault(key, {}).setdefault(_list_of(screen, control), []).append(control)
    ids = {one.id for one in new}
    for key, found in lists.items():
        for number, rows in enumerate(list(found.values())[:_MOST_LISTS]):
            chosen = {
                one.id: one
                for one in (*list(filter(screen.is_own, rows))[:1], *rows[1:2], rows[0], rows[-1])
                if one.id in ids
            }
            for row, control in enumerate(chosen.values()):
                offer = _offer(screen, control, (*key, number), row, bool(forms.get(control.id)))
                yield replace(
                    offer, is_own=screen.is_own(control), is_minor=_is_minor(screen, control, forms, offer)
                )


def _is_worth_trying(screen: Screen, control: Control, has_form: bool, is_sent: bool) -> bool:
    if control.is_field:
        saves_itself = control.role != "text" or control.takes_enter or len(screen.twins(control)) > 1
        is_alone = not screen.page.layers or not any(
            one.role == "button" and words(one.name) for one in screen.controls if one.fields
        )
        return not (is_sent or control.disabled or searches(control)) and (saves_itself or is_alone)
    label = screen.label(control)
    leaves = says(label, "way_out", "close") or label in ("(x icon)", "×")
    if (
        leaves
        and not screen.row_of(control)
        and (screen.page.layers or control.fields)
        and control.role != "menuitem"
    ):
        return False
    if control.role == "link":
        return bool(_route_of(screen, control))
    can_be_enabled = has_form and not (says(label, "paging") and not says(label, "accept"))
    return (can_be_enabled or not control.disabled) and not (control.role == "tab" and control.selected)


def _is_minor(screen: Screen, control: Control, forms: Mapping[int, Sequence[Control]], offer: Offer) -> bool:
    place = {one.id: at for at, one in enumerate(screen.controls)}
    is_inside = any(
        fields and place[fields[0].id] < place[control.id] < place[button] for button, fields in forms.items()
    )
    if offer.has_form or offer.in_row or control.opens or not (control.rows and is_inside):
        return False
    row = screen.page.rows[control.rows[-1]]
    alike = sum(other.group == row.group for other in screen.page.rows)
    return row.texts in ((), control.pieces) and alike > _BUTTONS_OF_A_BAR and not says(offer.label, "acts")


def _list_of(screen: Screen, control: Control) -> object:
    """Like controls in the rows of one list do the same. In the sections of a page they need not."""
    label = screen.label(control)
    if (
        control.role == "link"
        or control.type.startswith("day")
        or (control.role != "text" and label and not words(label))
    ):
        return control.role
    stands_alone = (
        bool(control.rows) and not screen.page.rows[control.rows[-1]].texts and not words(control.name)
    )
    if stands_alone and screen.list_of(control) == screen.page.rows[control.rows[-1]].group:
        return screen.list_of(control)
    is_row = not label or screen.row_of(control) or screen.private
    return screen.list_of(control) if is_row else f"control {control.id}"


def _route_of(screen: Screen, control: Control) -> str:
    path = screen.page.path_of(control.to) if control.to.startswith("http") else None
    return (
        screen.app.route_of(path, screen.page, in_row=bool(control.rows)) + "?" * ("?" in control.to)
        if path
        else ""
    )


def _offer(screen: Screen, control: Control, key: Key, row: int, has_form: bool) -> Offer:
    label, in_row = screen.label(control), bool(screen.row_of(control))
    step = (
        Step(do="fill", entries=(screen.entry_for(control),))
        if control.is_field
        else screen.step_for(control)
    )
    if is_clear_sender(screen, control) or says(label, "acts", "sign_out"):
        cost = 0 if has_form or not screen.page.layers or not control.fields else 1
    elif says(label, "paging", "search") or (control.role in ("list", "picker", "text") and not in_row):
        cost = 4
    else:
        cost = (
            1
            if has_form or in_row or control.opens or control.role != "button" or not words(control.name)
            else 2
        )
    return Offer(
        step,
        screen.route,
        key,
        label,
        cost,
        row,
        _route_of(screen, control),
        control.in_frame,
        in_row,
        has_form,
    )
