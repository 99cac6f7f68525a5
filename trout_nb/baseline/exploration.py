"""Finds what can be done on a screen: tabs, dialogs, menus, search, filters, paging, rows and forms."""

from collections import Counter
from collections.abc import Iterator, Sequence

from trout_nb.baseline.checks.effects import writes_of
from trout_nb.baseline.checks.interface import HasElement
from trout_nb.baseline.outline import Outline, fixed_parts
from trout_nb.baseline.refusal import stayed
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Element, Observation, words
from trout_nb.model.recording import Offer, Trial
from trout_nb.model.routes import parameters
from trout_nb.model.scenario import Scenario, Subject
from trout_nb.model.visit import Step
from trout_nb.model.vocabulary import says

MAX_STEPS = 16
"""How many of one screen's controls are tried."""

_LIKE_BUTTONS = 2


def trials(screens: Sequence[Trial]) -> list[Subject]:
    """Each control once: as the first role that has it and, if it is on most screens, on the first of them."""
    offered = [(screen.subject, offer) for screen in screens for offer in screen.offers]
    spread = Counter(step for _, step in {(subject.target, offer.step) for subject, offer in offered})
    most = max(3, len({subject.target for subject, _ in offered}) // 2)
    chosen: dict[tuple[str, Step], Subject] = {}
    for subject, offer in offered:
        shared = offer.in_frame or (offer.step.do == "click" and spread[offer.step] > most)
        chosen.setdefault(("" if shared else subject.target, offer.step), subject.taking(offer.step))
    return list(chosen.values())


def offers(subject: Subject, takes: Sequence[Observation], app: AppIndex) -> tuple[Offer, ...]:
    """What is worth trying next: the controls that a screen always has, or those that a first step brought out."""
    seen = takes[0]
    if subject.kind == "screen" and subject.role != "secondary" and stayed(seen):
        first, *others = (steps_on(take, app) for take in takes)
        return tuple(
            Offer(step=step, in_frame=frame)
            for step, frame in first
            if all((step, frame) in o for o in others)
        )
    if (
        subject.kind == "interaction"
        and len(subject.steps) == 1
        and seen.before
        and seen.path == seen.before.path
    ):
        onward = (Offer(step=step, leads_on=True) for step in _way_on(seen, app))
        return *onward, *(Offer(step=step) for step in revealed(seen, app))
    return ()


def as_recorded(subject: Subject, seen: Observation, app: AppIndex) -> Subject | None:
    """What a control is recorded as. A button that only sends something is a write. None if the guard stopped it."""
    same_screen = seen.before is not None and seen.path == seen.before.path
    presses = subject.steps[-1].role in ("button", "menuitem")
    stopped = any(exchange.is_stopped_get and exchange.resource == "document" for exchange in seen.exchanges)
    if (same_screen or stopped) and presses and writes_of(seen, app) and not offers(subject, [seen], app):
        return subject.model_copy(update={"kind": "write"})
    return None if stopped else subject


def limit_on(subject: Subject, seen: Observation, app: AppIndex) -> str:
    """What was left out because there was too much of it."""
    if seen.limit:
        return f"On {subject.target}, {seen.limit}."
    left = untried(seen, app) if subject.kind == "screen" else 0
    return f"On {subject.target}, {MAX_STEPS} controls were tried and {left} more were not." if left else ""


def steps_on(seen: Observation, app: AppIndex) -> list[tuple[Step, bool]]:
    """The steps worth trying, likeliest first, each with whether its control is in the frame."""
    return _ranked(seen, app)[:MAX_STEPS]


def untried(seen: Observation, app: AppIndex) -> int:
    return len(_ranked(seen, app)[MAX_STEPS:])


def _ranked(seen: Observation, app: AppIndex) -> list[tuple[Step, bool]]:
    outline = Outline(seen, app)
    found = dict(_controls(outline))
    if any(row.clickable for row in outline.data_rows):
        found[Step(do="open_row")] = None
    ranked = sorted(found.items(), key=lambda item: _rank(*item))
    steps = [(step, element is not None and element.region == "frame") for step, element in ranked]
    # A phone's menu comes before all else.
    return sorted(steps, key=lambda pair: not pair[1]) if seen.visit.device == "phone" else steps


def revealed(seen: Observation, app: AppIndex) -> list[Step]:
    """What the last step brought out: a form or a search box in a dialog or a tab, or the items of a menu."""
    if seen.visit.steps[-1].do in ("search", "choose"):
        # What these bring out depends on which rows there are today.
        return []
    earlier = {step for step, _ in _ranked(seen.before, app)} if seen.before else set()
    new = (step for step, _ in _ranked(seen, app) if step not in earlier)
    return [step for step in new if step.do in ("submit", "search") or step.role == "menuitem"][:MAX_STEPS]


def _way_on(seen: Observation, app: AppIndex) -> list[Step]:
    """In a phone's menu, the first link to another screen or else the second button, as the first may lead home."""
    step, before = seen.visit.steps[0], seen.before.elements if seen.before else ()
    of_frame = any(e.region == "frame" and e.answers_to(step.role, step.name, step.partial) for e in before)
    if seen.visit.device != "phone" or not of_frame:
        return []
    parts = [p for p in fixed_parts(seen, app) if not says(p.name, "sign_out", "close", "way_out")]
    links = [
        p for p in parts if p.route in app.routes and p.route != seen.visit.target and not parameters(p.route)
    ]
    buttons = [p for p in parts if p.role in ("button", "menuitem") and not p.name.startswith("(")]
    return [Step(do="click", role=p.role, name=p.name, partial=p.partial) for p in (links or buttons[1:])[:1]]


def opens_dialog(seen: Observation) -> bool:
    def has_one(one: Observation) -> bool:
        return any(element.region == "dialog" for element in one.elements)

    return len(seen.visit.steps) == 1 and seen.before is not None and has_one(seen) > has_one(seen.before)


def new_openers(scenario: Scenario, seen: Observation) -> list[Step]:
    """The buttons that the frame has gained. One may be a menu, into which the rest of the frame has moved."""
    recorded = scenario.checks_of(HasElement)
    buttons = (
        e
        for e in seen.elements
        if e.role == "button" and e.region == "frame" and not (e.covered or e.disabled)
    )
    new = (e for e in buttons if not any(e.answers_to(c.role, c.name, c.partial) for c in recorded))
    names = (
        e.name if words(e.name) else e.handle for e in new if not says(f"{e.name} {e.handle}", "sign_out")
    )
    return [Step(do="click", role="button", name=name) for name in dict.fromkeys(names) if name][
        :_LIKE_BUTTONS
    ]


def _controls(outline: Outline) -> Iterator[tuple[Step, Element | None]]:
    seen = outline.seen
    steady = {id(element) for elements in outline.fixed().values() for element in elements[:1]}
    senders, boxes = _forms(seen)
    alike: Counter[int] = Counter()
    for element in seen.elements:
        # A filter is named after a value that the rows have, and is still the source's own.
        filters = element.name in seen.values and not outline.in_data(element)
        part = outline.name(element)
        if (
            part is None
            or not (id(element) in steady or filters)
            or says(f"{element.name} {element.handle}", "sign_out")
        ):
            continue
        do = "search" if element in boxes else _action(element, senders)
        if _filters_by_address(element, outline):
            do, filters = "click", True
        if (
            do == "click"
            and element.role in ("button", "link")
            and element.rows
            and not says(part.name, "paging")
        ):
            group = seen.rows[element.rows[-1]].group
            alike[group] += seen.rows[element.rows[-1]].texts == element.pieces
            if alike[group] > _LIKE_BUTTONS and (filters or element.hint == "popup"):
                continue
        if do:
            yield (
                Step.model_validate(
                    {"do": do, "role": part.role, "name": part.name, "partial": part.partial}
                ),
                element,
            )


def _filters_by_address(element: Element, outline: Outline) -> bool:
    """A link such as `?status=open`, which a server answers with the same screen and other rows."""
    seen = outline.seen
    own = element.region == "main" and not outline.in_data(element)
    return own and "?" in element.to and seen.path_of(element.to) == seen.path


def _forms(seen: Observation) -> tuple[dict[int, Element], list[Element]]:
    """The button that sends each form, and the boxes of those forms that only search, such as "Where" by "Search"."""
    senders: dict[int, Element] = {}
    boxes = []
    for form in {element.form for element in seen.elements if element.form is not None}:
        members = [element for element in seen.elements if element.form == form]
        fields = [element for element in members if element.role == "textbox"]
        later = members[members.index(fields[-1]) :] if fields else []
        buttons = [element for element in later if _may_send(element, fields[-1])]
        if not buttons or all(map(_searches, fields)):
            continue
        if not _searches(sender := max(buttons, key=_likelihood)):
            senders[form] = sender
        elif fields[0].hint in ("text", "search"):
            boxes.append(fields[0])
    return senders, boxes


def _may_send(element: Element, last_field: Element) -> bool:
    if element.role != "button" or element.hint not in ("", "submit"):
        return False
    if words(element.name):
        return not says(element.name, "way_out")
    # Beside a number, a plus only counts up.
    return last_field.hint != "number" and says(element.handle, "sends")


def _likelihood(button: Element) -> tuple[bool, ...]:
    return button.hint == "submit", says(button.name, "sends"), bool(words(button.name))


def _searches(field: Element) -> bool:
    return field.hint == "search" or says(field.name, "search")


def _action(element: Element, senders: dict[int, Element]) -> str | None:
    in_form = element.form in senders
    if element.form is not None and senders.get(element.form) is element:
        return "submit"
    if element.disabled or element.covered or element.hint == "selected":
        return None
    if element.role == "textbox":
        return "search" if _searches(element) else None
    if element.role == "combobox":
        return None if in_form else "search" if element.hint == "search" else "choose"
    paging_link = element.role == "link" and says(element.name, "paging")
    return "click" if element.role in ("tab", "button", "menuitem") or paging_link else None


def _rank(step: Step, element: Element | None) -> int:
    plain = step.do == "click" and step.role == "button" and element is not None and element.hint != "popup"
    return 0 if not plain or says(step.name, "paging") else 2 if step.name.startswith("(") else 1
