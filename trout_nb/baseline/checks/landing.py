"""Where a visit ends up."""

from collections.abc import Iterator

from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import NOT_FOUND, Known
from trout_nb.baseline.outline import fixed_words
from trout_nb.baseline.refusal import refusal, stayed
from trout_nb.baseline.replacements import is_wording
from trout_nb.model.observation import ENDLESS_REDIRECTS, Observation, words
from trout_nb.model.routes import best_route, match
from trout_nb.model.scenario import Check
from trout_nb.model.visit import ANONYMOUS
from trout_nb.model.vocabulary import says

NOW_SHOWN = "now sees it"
_STAYS_BLANK = Miss("the screen stays blank", cause="blank")


def route_landed(seen: Observation, known: Known) -> str:
    return seen.visit.target if stayed(seen) else known.route_of(seen.path, seen)


def _learn_refused(recordings: Recordings, known: Known) -> Iterator[Check]:
    ways = [refusal(seen, known) for seen in recordings]
    if all(ways):
        yield Check(kind="refused", expect="to be turned away", evidence=in_all(recordings, str(ways[0])))


def _judge_refused(check: Check, seen: Observation, known: Known) -> Miss | None:
    if refusal(seen, known):
        return None
    if seen.status and seen.status >= 400:
        return Miss(f"it answered {seen.status}")
    if not stayed(seen):
        return Miss(f"it landed on {route_landed(seen, known)}")
    if not seen.visit.base and seen.blank:
        return _STAYS_BLANK
    if known.is_not_found(seen):
        return Miss(NOT_FOUND, cause=NOT_FOUND)
    if not seen.visit.base and not any(len(words(text)) > 1 for text in seen.texts[seen.spinners :]):
        return Miss("it is left on an empty screen")
    who = "a visitor" if seen.visit.role == ANONYMOUS else seen.visit.role
    return Miss(f"{who} {NOW_SHOWN}")


def _learn_status(recordings: Recordings, known: Known) -> Iterator[Check]:
    if len(statuses := {seen.status for seen in recordings}) == 1 and (status := statuses.pop()):
        evidence = in_all(recordings, f"it answered {status}")
        yield Check(kind="status", expect=f"status {status}", status=status, evidence=evidence)


def _judge_status(check: Check, seen: Observation, known: Known) -> Miss | None:
    if seen.status == check.status or seen.status == 304 or (check.status or 0) >= 400 > (seen.status or 400):
        return None
    if seen.status == ENDLESS_REDIRECTS:
        return Miss("it redirects for ever")
    return Miss(f"it answered {seen.status}" if seen.status else f"it was sent to {seen.path}")


def _learn_lands(recordings: Recordings, known: Known) -> Iterator[Check]:
    if len(routes := {route_landed(seen, known) for seen in recordings}) == 1:
        route = routes.pop()
        evidence = in_all(recordings, "it ended there")
        yield Check(kind="lands", expect=f"to land on {route}", route=route, evidence=evidence)


def _judge_lands(check: Check, seen: Observation, known: Known) -> Miss | None:
    if check.route == seen.visit.target:
        there = stayed(seen)
    else:
        there = seen.path == check.route or (
            seen.path[0] == "/" and match(check.route, seen.path) is not None
        )
    if there and seen.path.rpartition("/")[2] in ("undefined", "null", "NaN"):
        return Miss(f"it landed on an address that ends in {seen.path.rpartition('/')[2]}")
    if there and seen.before and seen.visit.target != "/*" and known.is_not_found(seen):
        return Miss(NOT_FOUND, cause=NOT_FOUND)
    if there:
        return None
    if stayed(seen) and not seen.visit.base and seen.blank:
        return _STAYS_BLANK
    landed = route_landed(seen, known)
    return Miss(f"it {'stayed' if stayed(seen) else 'landed'} on {landed}", cause=f"lands on {landed}")


def _bad_arrival(seen: Observation, known: Known) -> str:
    """What is wrong with the screen that signing in led to."""
    if (arrival := seen.arrival) is None or arrival.trouble or not arrival.path.startswith("/"):
        return ""
    lost = not best_route(arrival.path, known.routes) and any(
        says(text, "not_found") for text in arrival.texts
    )
    if lost or arrival.status == 404:
        return f"it leads to {known.route_of(arrival.path, arrival)}, which is not found"
    return f"it leads to a screen that answers {arrival.status}" if (arrival.status or 0) >= 500 else ""


def _learn_arrives(recordings: Recordings, known: Known) -> Iterator[Check]:
    """A role signs in once, so the home screen alone carries this."""
    first = recordings[0]
    if first.visit.target == "/" and first.arrival and not _bad_arrival(first, known):
        yield Check(kind="arrives", expect="signing in to lead to a screen that is there", evidence="it did")


def _judge_arrives(check: Check, seen: Observation, known: Known) -> Miss | None:
    return Miss(wrong, cause="arrival") if (wrong := _bad_arrival(seen, known)) else None


def _learn_title(recordings: Recordings, known: Known) -> Iterator[Check]:
    titles = {None if seen.title in seen.values else fixed_words((seen.title,), known) for seen in recordings}
    if len(titles) == 1 and (title := titles.pop()):
        name, partial = title
        expect = f'the title "{name}{"…" if partial else ""}"'
        evidence = in_all(recordings, "in the source, and")
        yield Check(kind="title", expect=expect, name=name, partial=partial, evidence=evidence)


def _judge_title(check: Check, seen: Observation, known: Known) -> Miss | None:
    if words(check.name) in words(seen.title):
        return None
    now = fixed_words((seen.title,), known)
    found = "it has none" if not seen.title else f'it is "{now[0]}"' if now else "it has another"
    return Miss(found, cause=f"title {check.name}", harmless=is_wording(seen.title))


REFUSED = Rule("refused", _learn_refused, _judge_refused)
STATUS = Rule("status", _learn_status, _judge_status)
LANDS = Rule("lands", _learn_lands, _judge_lands)
ARRIVES = Rule("arrives", _learn_arrives, _judge_arrives)
TITLE = Rule("title", _learn_title, _judge_title)
