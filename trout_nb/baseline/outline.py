"""Tells a screen's fixed interface from its data."""

import re
from collections import defaultdict
from dataclasses import dataclass

from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Element, Observation, Row, words
from trout_nb.model.urls import host_of
from trout_nb.model.vocabulary import says

_LONGEST_NAME = 60

NOUNS = {"textbox": "field", "combobox": "list", "columnheader": "column", "img": "image"}
"""What a message calls a role."""


@dataclass(frozen=True, order=True)
class Fixed:
    """A part of the interface, named only by what the source itself says."""

    role: str
    name: str
    partial: bool = False
    route: str = ""
    frame: bool = False

    def __str__(self) -> str:
        name = f'"{self.name}{"…" if self.partial else ""}"'
        return f"the {NOUNS.get(self.role, self.role)} {name}{f' to {self.route}' if self.route else ''}"


class Outline:
    """One observation, sorted into fixed interface and data."""

    def __init__(self, seen: Observation, app: AppIndex) -> None:
        self.seen = seen
        self._known = app
        self._groups: dict[int, list[int]] = defaultdict(list)
        for index, row in enumerate(seen.rows):
            self._groups[row.group].append(index)
        if "data rows" not in app.memo(seen):
            app.memo(seen)["data rows"] = {
                i for group in self._groups.values() for i in self._data_among(group)
            }
        self._data: set[int] = app.memo(seen)["data rows"]

    @property
    def data_rows(self) -> list[Row]:
        return [
            row for index, row in enumerate(self.seen.rows) if index in self._data and row.region != "frame"
        ]

    def in_data(self, element: Element) -> bool:
        return not self._data.isdisjoint(element.rows)

    def heads_a_section(self, element: Element) -> bool:
        """Its row is no card: it holds cards with headings of their own, or no row beside it has a heading."""
        if element.role != "heading" or not element.rows:
            return False
        depth, row = len(element.rows), self.seen.rows[element.rows[-1]]
        headed = {other.rows for other in self.seen.elements if other.role == "heading"} - {element.rows}
        inside = [rows for rows in headed if rows[:depth] == element.rows]
        compared_with_base = [rows for rows in headed if not set(rows).isdisjoint(self._groups[row.group])]
        return len(inside) > 1 or not (compared_with_base or row.listed)

    def fixed(self) -> dict[Fixed, list[Element]]:
        """The fixed interface, in the page's order, each part with the elements that are it.

        A control that does nothing is no part of it.
        """
        found: dict[Fixed, list[Element]] = defaultdict(list)
        offers = self.empty_state()
        for element in self.seen.elements:
            if element.handled is False or (element.name in self.seen.values and element.region != "frame"):
                continue
            if offers.isdisjoint(element.pieces[:1]) and (part := self.name(element)):
                found[part].append(element)
        return {part: elements for part, elements in found.items() if self._always_there(elements)}

    def name(self, element: Element) -> Fixed | None:
        """What can be said of `element` without quoting data."""
        route, frame = self.destination(element), element.region == "frame"
        if said := fixed_words(element.pieces, self._known):
            return Fixed(element.role, *said, route, frame)
        if element.handle and (element.handle in ("(menu)", "(list)") or not words(element.name)):
            return Fixed(element.role, element.handle, False, route, frame)
        return None

    def destination(self, element: Element) -> str:
        if not element.to.startswith("http"):
            return ""
        if path := self.seen.path_of(element.to):
            return self._known.route_of(path, self.seen, self.in_data(element))
        spelled = any(self._known.spells(url) for url in (element.to, element.to.rstrip("/")))
        return host_of(element.to) if spelled and not element.to.startswith(self.seen.root) else ""

    def _data_among(self, group: list[int]) -> list[int]:
        """Rows lead with data, or all with the same words. The sections of a page lead with their own."""
        texts = {index: [t for t in self.seen.rows[index].texts if len(words(t)) > 1] for index in group}
        worded = {index: found for index, found in texts.items() if found}
        if self._are_choices(worded):
            return []
        holding = [i for i, found in worded.items() if any(self._known.is_data(t, self.seen) for t in found)]
        leading = [
            i for i in holding if self.seen.rows[i].listed or self._known.is_data(worded[i][0], self.seen)
        ]
        alike = len(worded) > 1 and len({words(found[0]) for found in worded.values()}) == 1
        if alike or (len(leading) >= 2 and len(leading) * 2 >= len(group)):
            return holding
        return [index for index in leading if self.seen.rows[index].listed]

    def _are_choices(self, worded: dict[int, list[str]]) -> bool:
        """Buttons that the source names, such as a bar of categories, though the data has the same words."""
        buttons = {e.rows[-1] for e in self.seen.elements if e.role in ("button", "tab") and e.rows}
        return all(
            index in buttons and len(found) == 1 and self._known.confirms(found[0])
            for index, found in worded.items()
        )

    def _always_there(self, elements: list[Element]) -> bool:
        """A control in rows of data counts only if every row has it: "Cancel" may depend on the row."""
        if not all(map(self.in_data, elements)):
            return True
        having = {row for element in elements for row in element.rows}
        groups = (self._groups[self.seen.rows[row].group] for row in having & self._data)
        return any(len(group) > 2 and having.issuperset(group) for group in groups)

    def empty_state(self) -> set[str]:
        """Texts such as "No orders yet", and the offer under them. They go when the first row comes."""
        texts = self.seen.texts
        starts = (index for index, text in enumerate(texts) if len(text) < 80 and says(text, "empty_state"))
        return {text for start in starts for text in texts[start : start + 3]}


def fixed_parts(seen: Observation, app: AppIndex) -> dict[Fixed, list[Element]]:
    """The fixed interface; after a step, the part that the step brought out."""
    # Whether there is a next page depends on how many rows there are.
    found = {p: e for p, e in Outline(seen, app).fixed().items() if not says(p.name, "paging")}
    earlier = seen.before.elements if seen.before else ()
    if seen.visit.device == "phone":
        # A drawer's links may wait off the screen until it is opened, and a table may become a list of cards.
        earlier = tuple(old for old in earlier if not old.covered)
        found = {
            p: e for p, e in found.items() if p.role != "columnheader" and not all(one.covered for one in e)
        }
    return {
        p: e
        for p, e in found.items()
        if not any(old.answers_to(p.role, p.name, p.partial) for old in earlier)
    }


def fixed_words(pieces: tuple[str, ...], app: AppIndex) -> tuple[str, bool] | None:
    """The part of a name that the source confirms, and whether it is only the name's start."""
    worded = [piece for piece in pieces if words(piece)]
    if not worded:
        return None
    whole = " ".join(worded)
    if all(map(app.confirms, worded)) and (len(worded) == 1 or len(whole) <= _LONGEST_NAME):
        return _without_figures(whole, app, partial=False)
    if app.confirms(worded[0]):
        return _without_figures(worded[0], app, partial=True)
    # "Welcome back, Ada" starts with the source's words. One bare word could be anybody's.
    starts = [worded[0][: found.end()].strip() for found in re.finditer(r"[,:!，：]|\s+", worded[0])]
    for start in reversed(starts):
        if app.confirms(start) and not start.isalnum():
            return _without_figures(start, app, partial=True)
    return None


def _without_figures(name: str, app: AppIndex, partial: bool) -> tuple[str, bool] | None:
    if app.spells(name) or not re.search(r"\d", name):
        return name, partial
    # A word after a count changes with it: "1 item", "2 items".
    if re.search(r"\d\W*[^\W\d_]", name):
        return None
    return re.sub(r"#?\d[\d.,]*", "#", name), partial
