"""What was on the screen is there, can be used, and leads where it did."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Self

from trout_nb.baseline import faults
from trout_nb.baseline.checks.content import Display
from trout_nb.baseline.checks.replies import Reply, answers
from trout_nb.baseline.outline import Fixed, Outline, fixed_parts
from trout_nb.baseline.replacements import describe, has_name, is_wording, leads_to, replacements, unnamed
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_CONTENT, Blame, Check, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Element, Observation
from trout_nb.model.payload import strings_in
from trout_nb.model.routes import parameters

_LEAST_PROSE = 80


def _usable(element: Element) -> bool:
    return not (element.disabled or element.covered)


def _takes_keys(element: Element) -> bool:
    return element.tabbable and _usable(element)


def _row_links(seen: Observation, app: AppIndex) -> set[str]:
    outline = Outline(seen, app)
    routes = {outline.destination(element) for element in seen.elements if element.region != "frame"}
    return {route for route in routes if parameters(route)}


def _prose(seen: Observation) -> list[str]:
    earlier = set(seen.before.texts) if seen.before else set()
    fetched = (row.texts for row in seen.rows if not seen.values.isdisjoint(row.texts[:2]))
    other = seen.values.union(earlier, *fetched)
    return [text for text in seen.texts if text not in other]


def _unless_rows_came(miss: Miss, others: Sequence[Check], seen: Observation, app: AppIndex) -> Miss:
    """A list was empty when recorded and now shows rows, so what stood in its place may rightly be gone."""
    empty = [other for other in others if isinstance(other, Reply) and other.rows is False]
    replies = [reply for other in empty for reply in answers(other.request, other.query, seen, app)]
    values = [value for reply in replies for value in strings_in(reply.body) if len(value) > 3]
    return replace(miss, harmless=True) if Display.of(seen).count(values) else miss


def _lists_without_columns(seen: Observation, app: AppIndex) -> bool:
    """Whether each row still shows its values is for other checks to say."""
    return bool(Outline(seen, app).data_rows) and all(
        element.role != "columnheader" for element in seen.elements
    )


class HasElement(Check):
    kind = "element"
    occasions = ON_CONTENT
    blame = Blame.INTERFACE + 1
    fault = faults.CONTENT_REMOVED
    varies_by_row = reads_whole_page = is_effect = True

    role: str
    name: str
    partial: bool = False
    """The name goes on with data."""
    frame: bool = False
    usable: bool = False
    route: str = ""
    handled: bool = False
    """Pressing it does something."""
    named: bool = False
    """A screen reader has a name for it."""
    tabbable: bool = False
    unnamed: int = 0
    """How many elements of its role had a name that the source lacks. One more may be its replacement."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        found = [fixed_parts(seen, app) for seen in takes]
        for part in found[0]:
            if all(part in parts for parts in found):
                usable = all(any(map(_usable, parts[part])) for parts in found)
                yield cls(
                    expect=str(part),
                    **asdict(part),
                    usable=usable,
                    handled=all(any(element.handled for element in parts[part]) for parts in found),
                    named=all(any(element.named for element in parts[part]) for parts in found),
                    tabbable=all(any(_takes_keys(element) for element in parts[part]) for parts in found),
                    unnamed=max(len(unnamed(seen, app, part.role, part.frame)) for seen in takes),
                    evidence=in_all(takes, f"in the source, and {'usable ' * usable}on the screen"),
                )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if not (found := [element for element in seen.elements if has_name(element, self)]):
            return self._changed_role(seen) or self._other_way_to_row(seen) or self._miss("is gone")
        if not (leading := [element for element in found if leads_to(element, self.route, seen)]):
            now = Outline(seen, app).destination(found[0]) or "somewhere else"
            # A link to the screen that it is on, such as `#`, led nowhere.
            was_dead = self.route == seen.visit.target and not seen.before
            return self._miss(f"now leads to {now}", harmless=was_dead or app.moved.get(self.route) == now)
        if self.usable and not any(map(_usable, leading)):
            return self._miss(
                "is disabled" if leading[0].disabled else "is covered or invisible", about=leading[0]
            )
        if self.handled and all(element.handled is False for element in leading):
            return self._miss("no longer does anything", about=leading[0])
        return self._less_accessible(leading)

    def reconsider(self, miss: Miss, others: Sequence[Check], seen: Observation, app: AppIndex) -> Miss:
        parts = [other for other in others if isinstance(other, HasElement)]
        if (key := ("replacements", *map(id, parts))) not in (memo := app.memo(seen)):
            memo[key] = parts, replacements(parts, seen, app)
        if self.frame and any(self.judge(menu, app) is None for menu in seen.menus):
            return self._miss("is now in a menu", harmless=True)
        if new := memo[key][1].get(parts.index(self)):
            replaced = f"is gone, and {describe(new, seen, app.today)} is in its place"
            return self._less_accessible([new]) or self._miss(replaced, harmless=True)
        if self.role == "columnheader" and _lists_without_columns(seen, app):
            return self._miss("is gone, and the rows are no longer a table", harmless=True)
        opens_screen = self is next((part for part in parts if not part.frame), None)
        return miss if self.frame or opens_screen else _unless_rows_came(miss, others, seen, app)

    def subject(self) -> tuple[object, ...]:
        return self.role, self.name, self.frame, self.route

    def is_looser_than(self, earlier: Self) -> bool:
        lost = any(
            getattr(earlier, name) > getattr(self, name)
            for name in ("usable", "handled", "named", "tabbable")
        )
        return lost or self.partial > earlier.partial or self.unnamed < earlier.unnamed

    def _miss(self, wrong: str, harmless: bool = False, about: Element | None = None) -> Miss:
        part = Fixed(self.role, self.name, self.partial, self.route)
        cause = f"{self.role} {self.name}" if self.frame else ""
        return Miss(f"{part} {wrong}", cause, harmless=harmless, about=about)

    def _less_accessible(self, found: Sequence[Element]) -> Miss | None:
        if self.named and not any(element.named for element in found):
            return self._miss("has lost its accessible name", about=found[0])
        if self.tabbable and not any(map(_takes_keys, found)):
            return self._miss("can no longer be reached by keyboard", about=found[0])
        return None

    def _changed_role(self, seen: Observation) -> Miss | None:
        """A button that became a link of the same name is markup moving on."""
        links = (e for e in seen.elements if e.answers_to("link", self.name, self.partial) and _usable(e))
        if self.role == "button" and any((link.region == "frame") == self.frame for link in links):
            return self._miss("is now a link", harmless=True)
        return None

    def _other_way_to_row(self, seen: Observation) -> Miss | None:
        """A row that has lost its "View" is still opened by another link to the same route."""
        links = (e for e in seen.elements if e.region != "frame" and _usable(e) and is_wording(e.name))
        if parameters(self.route) and not self.frame and any(leads_to(e, self.route, seen) for e in links):
            return self._miss("is gone, and another link leads there", harmless=True)
        return None


class RowLinks(Check):
    kind = "row_link"
    occasions = frozenset({Occasion.SCREEN})
    blame = Blame.DATA + 2
    fault = faults.CONTENT_REMOVED
    varies_by_row = reads_whole_page = True

    route: str
    tabbable: bool = False

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        for route in sorted(set.intersection(*(_row_links(seen, app) for seen in takes))):
            yield cls(
                expect=f"links to {route}",
                route=route,
                tabbable=all(
                    any(_takes_keys(e) and leads_to(e, route, seen) for e in seen.elements) for seen in takes
                ),
                evidence=in_all(takes, "there was at least one"),
            )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if not (found := [element for element in seen.elements if leads_to(element, self.route, seen)]):
            return self.lost()
        if not any(map(_usable, found)):
            return Miss(f"the links to {self.route} are covered or invisible", about=found[0])
        if self.tabbable and not any(map(_takes_keys, found)):
            return Miss(f"the links to {self.route} can no longer be reached by keyboard", about=found[0])
        return None

    def lost(self) -> Miss:
        return Miss(f"no row links to {self.route} any more", cause=f"links to {self.route}")

    def subject(self) -> tuple[object, ...]:
        return (self.route,)

    def is_looser_than(self, earlier: Self) -> bool:
        return earlier.tabbable > self.tabbable


class Prose(Check):
    """Rewording keeps the amount of text, so a third of it is asked for, and none of its words."""

    kind = "prose"
    occasions = ON_CONTENT
    blame = Blame.DETAIL
    fault = faults.CONTENT_REMOVED
    varies_by_row = reads_whole_page = True

    least_letters: int = 0

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        steady = set.intersection(*(set(filter(app.confirms, _prose(seen))) for seen in takes))
        names = {piece for element in takes[0].elements for piece in element.pieces}
        if (length := sum(map(len, steady - names))) >= _LEAST_PROSE or (length and not names & steady):
            evidence = in_all(takes, "the source's prose was at least three times as long")
            yield cls(
                expect="its text, in any wording", least_letters=max(length // 30 * 10, 1), evidence=evidence
            )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        names = {piece for element in seen.elements for piece in element.pieces}
        enough = sum(map(len, set(_prose(seen)) - names)) >= self.least_letters
        return None if enough else Miss("most of the text is gone")

    def reconsider(self, miss: Miss, others: Sequence[Check], seen: Observation, app: AppIndex) -> Miss:
        return _unless_rows_came(miss, others, seen, app)

    def is_looser_than(self, earlier: Self) -> bool:
        return self.least_letters < earlier.least_letters
