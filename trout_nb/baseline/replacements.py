"""Finds what has taken the place of a heading or a control that is gone. That is a change, and no failure."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile
from typing import Protocol

from trout_nb.baseline.outline import Fixed, Outline
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Element, Observation, words
from trout_nb.model.routes import match, shape
from trout_nb.model.urls import host_of
from trout_nb.model.vocabulary import says

# What shows when a translation is missing, such as `cart.title` or `CHECKOUT_BUTTON`.
_KEY = re.compile(r"[a-z]\w+([.:][a-zA-Z]\w{3,})+|\w+(\.\w+){2,}|[A-Za-z]+(_[A-Za-z]+)+|undefined|null|NaN")
_FIELDS = ("textbox", "combobox")


class Part(Protocol):
    """A heading or a control as it was recorded."""

    @property
    def role(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def partial(self) -> bool: ...
    @property
    def frame(self) -> bool: ...
    @property
    def usable(self) -> bool: ...
    @property
    def route(self) -> str: ...
    @property
    def unnamed(self) -> int: ...


def is_wording(text: str) -> bool:
    """It could be a new wording. A message of trouble could not."""
    trouble = says(text, "error", "not_found", "maintenance", "denial", "loading")
    return bool(words(text)) and not trouble and not _KEY.fullmatch(text)


def unnamed(seen: Observation, app: AppIndex, role: str, frame: bool) -> list[Element]:
    """The interface whose name the source lacks, as it does when it is behind the deployment.

    In the rows of data that is a name which several rows have, and the first of them stands for all.
    """
    if "unnamed" not in app.memo(seen):
        outline = Outline(seen, app)
        strangers = [
            element
            for element in seen.elements
            if words(element.name) and element.name not in seen.values
            if not (part := outline.name(element)) or part.name == "(list)"
        ]
        namesakes = defaultdict(list)
        for element in filter(outline.in_data, strangers):
            namesakes[element.role, element.name].append(element)
        repeated = {id(found[0]) for found in namesakes.values() if len(found) > 1}
        app.memo(seen)["unnamed"] = [
            e for e in strangers if not outline.in_data(e) or id(e) in repeated or outline.heads_a_section(e)
        ]
    return [e for e in app.memo(seen)["unnamed"] if e.role == role and (e.region == "frame") == frame]


def replacements(checks: Sequence[Part], seen: Observation, app: AppIndex) -> dict[int, Element]:
    """For the index of each recorded part that is gone, the new element in its place, if there is one."""
    recorded = dict(enumerate(checks))
    parts = _parts(recorded.values(), seen, app)
    is_part = partial(_answers, seen=seen)
    places = {
        index: next((at for at, part in enumerate(parts) if is_part(part, check)), None)
        for index, check in recorded.items()
    }
    gone = [
        i for i, check in recorded.items() if not any(is_part(element, check) for element in seen.elements)
    ]
    own = [index for index, check in recorded.items() if not check.frame]
    # With nothing of its own left, it is another screen.
    foreign = len(own) > 2 and set(own) <= set(gone)
    new = {
        at for at, part in enumerate(parts) if not any(is_part(part, check) for check in recorded.values())
    }
    # Two links that have swapped their addresses have replaced nothing.
    new -= {at for at in new if any(has_name(parts[at], recorded[index]) for index in gone)}
    found: dict[int, Element] = {}
    taken: set[int] = set()
    alike = {index: [at for at in new if _share_a_word(parts[at], recorded[index])] for index in gone}
    for index in sorted(gone, key=lambda one: not alike[one]):
        check = recorded[index]
        earlier = [at for other, at in places.items() if other < index and at is not None]
        later = [at for other, at in places.items() if other > index and at is not None]
        following = takewhile(new.__contains__, range(earlier[-1] + 1 if earlier else 0, len(parts)))
        preceding = takewhile(new.__contains__, range((later[0] if later else len(parts)) - 1, -1, -1))
        # A link is known by where it leads, wherever it stands, and a form may ask in any order.
        may_move = check.route or check.role in _FIELDS
        near = [*following, *sorted(preceding), *(sorted(new) if may_move else ())]
        near.sort(key=lambda at: at not in alike[index])
        fitting = (at for at in near if at not in taken and _works_as(parts[at], check, seen, app))
        if (check.frame or not foreign) and (at := next(fitting, None)) is not None:
            taken.add(at)
            found[index] = parts[at]
    return found


def _share_a_word(element: Element, check: Part) -> bool:
    return not set(words(element.name).split()).isdisjoint(words(check.name).split())


def leads_to(element: Element, route: str, seen: Observation) -> bool:
    if not route.startswith("/"):
        return not route or (element.to.startswith("http") and host_of(element.to) == route)
    return (path := seen.path_of(element.to)) is not None and match(route, path) is not None


def _answers(element: Element, check: Part, seen: Observation) -> bool:
    return has_name(element, check) and leads_to(element, check.route, seen)


def has_name(element: Element, check: Part) -> bool:
    """The menu's "Orders" does not stand in for the screen's own."""
    in_place = check.frame or element.region != "frame" or check.role == "heading"
    return in_place and element.answers_to(check.role, check.name, check.partial)


def _parts(recorded: Iterable[Part], seen: Observation, app: AppIndex) -> list[Element]:
    """One element for each part of the interface, in the page's order."""
    outline = Outline(seen, app)
    chosen = {id(elements[0]) for elements in outline.fixed().values()}
    for check in recorded:
        if len(strangers := unnamed(seen, app, check.role, check.frame)) > check.unnamed:
            chosen.update(id(e) for e in strangers if outline.empty_state().isdisjoint(e.pieces[:1]))
    earlier = {(old.role, old.name, old.handle) for old in seen.before.elements} if seen.before else set()
    return [e for e in seen.elements if id(e) in chosen and (e.role, e.name, e.handle) not in earlier]


def _works_as(element: Element, check: Part, seen: Observation, app: AppIndex) -> bool:
    if element.role != check.role or (element.region == "frame") != check.frame:
        return False
    if check.usable and (element.disabled or element.covered):
        return False
    if check.role == "heading" and app.openings.get(words(element.name), set()) - {seen.visit.target}:
        first = next(e for e in seen.elements if e.role == "heading" and e.region == element.region)
        if element is first and not check.frame and not seen.before:
            return False
    leads_there = not check.route or shape(Outline(seen, app).destination(element)) == shape(check.route)
    return leads_there and is_wording(element.name if words(element.name) else element.handle)


def describe(element: Element, seen: Observation, app: AppIndex) -> str:
    part = Outline(seen, app).name(element)
    return str(Fixed(part.role, part.name, part.partial)) if part else "another"
