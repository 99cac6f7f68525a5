"""What was on the screen is there, can be used, and leads where it did."""

from collections.abc import Iterator

from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.baseline.outline import Outline, fixed_parts
from trout_nb.baseline.replacements import is_wording, leads_to, unnamed
from trout_nb.model.observation import Element, Observation
from trout_nb.model.routes import parameters
from trout_nb.model.scenario import Check

_LEAST_PROSE = 80
_HANDLED = "has a handler"


def _usable(element: Element) -> bool:
    return not (element.disabled or element.covered)


def _learn_elements(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [fixed_parts(seen, known) for seen in recordings]
    for part in takes[0]:
        if all(part in take for take in takes):
            usable = all(any(map(_usable, take[part])) for take in takes)
            yield Check(
                kind="element",
                expect=str(part),
                role=part.role,
                name=part.name,
                partial=part.partial,
                route=part.route,
                frame=part.frame,
                usable=usable,
                known=(_HANDLED,) if all(any(e.handled for e in take[part]) for take in takes) else (),
                count=max(len(unnamed(seen, known, part.role, part.frame)) for seen in recordings),
                evidence=in_all(recordings, f"in the source, and {'usable ' * usable}on the screen"),
            )


def _judge_element(check: Check, seen: Observation, known: Known) -> Miss | None:
    cause = f"{check.role} {check.name}" if check.frame else ""
    found = [e for e in seen.elements if e.answers_to(check.role, check.name, check.partial)]
    # The menu's "Orders" does not stand in for the screen's own.
    found = [
        element for element in found if check.frame or element.region != "frame" or check.role == "heading"
    ]
    if not found:
        return _changed_role(check, seen) or _other_way_to_row(check, seen) or Miss("it is gone", cause)
    leading = [element for element in found if leads_to(element, check.route, seen)]
    if not leading:
        now = Outline(seen, known).destination(found[0]) or "somewhere else"
        # A link to the screen that it is on, such as `#`, led nowhere.
        was_dead = check.route == seen.visit.target and not seen.before
        return Miss(f"it leads to {now}", cause, harmless=was_dead or known.moved.get(check.route) == now)
    if check.usable and not any(map(_usable, leading)):
        return Miss("it is disabled" if leading[0].disabled else "it is covered or invisible", cause)
    if _HANDLED in check.known and all(element.handled is False for element in leading):
        return Miss("pressing it no longer does anything", cause)
    return None


def _changed_role(check: Check, seen: Observation) -> Miss | None:
    """A button that became a link of the same name is markup moving on."""
    if check.role == "button" and any(
        element.answers_to("link", check.name, check.partial)
        and _usable(element)
        and (element.region == "frame") == check.frame
        for element in seen.elements
    ):
        return Miss("it is now a link", harmless=True)
    return None


def _other_way_to_row(check: Check, seen: Observation) -> Miss | None:
    """A row that has lost its "View" is still opened by another link to the same route."""
    links = (e for e in seen.elements if e.region != "frame" and _usable(e) and is_wording(e.name))
    if parameters(check.route) and not check.frame and any(leads_to(e, check.route, seen) for e in links):
        return Miss("another link leads there", harmless=True)
    return None


def _row_links(seen: Observation, known: Known) -> set[str]:
    outline = Outline(seen, known)
    routes = {outline.destination(element) for element in seen.elements if element.region != "frame"}
    return {route for route in routes if parameters(route)}


def _learn_row_links(recordings: Recordings, known: Known) -> Iterator[Check]:
    for route in sorted(set.intersection(*(_row_links(seen, known) for seen in recordings))):
        evidence = in_all(recordings, "there was at least one")
        yield Check(kind="row_link", expect=f"links to {route}", route=route, evidence=evidence)


def _judge_row_link(check: Check, seen: Observation, known: Known) -> Miss | None:
    found = [element for element in seen.elements if leads_to(element, check.route, seen)]
    if not found:
        return Miss("there is none", cause=f"links to {check.route}")
    return None if any(map(_usable, found)) else Miss("they are covered or invisible")


def _prose(seen: Observation) -> list[str]:
    earlier = set(seen.before.texts) if seen.before else set()
    fetched = (row.texts for row in seen.rows if not seen.values.isdisjoint(row.texts[:2]))
    other = seen.values.union(earlier, *fetched)
    return [text for text in seen.texts if text not in other]


def _learn_prose(recordings: Recordings, known: Known) -> Iterator[Check]:
    """Rewording keeps the amount of text, so a third of it is asked for, and none of its words."""
    steady = set.intersection(*(set(filter(known.confirms, _prose(seen))) for seen in recordings))
    names = {piece for element in recordings[0].elements for piece in element.pieces}
    if (length := sum(map(len, steady - names))) >= _LEAST_PROSE or (length and not names & steady):
        count = max(length // 30 * 10, 1)
        evidence = in_all(recordings, "the source's prose was at least three times as long")
        yield Check(kind="prose", expect="its text, in any wording", count=count, evidence=evidence)


def _judge_prose(check: Check, seen: Observation, known: Known) -> Miss | None:
    names = {piece for element in seen.elements for piece in element.pieces}
    return None if sum(map(len, set(_prose(seen)) - names)) >= check.count else Miss("most of it is gone")


ELEMENT = Rule("element", _learn_elements, _judge_element)
ROW_LINK = Rule("row_link", _learn_row_links, _judge_row_link)
PROSE = Rule("prose", _learn_prose, _judge_prose)
