"""A search or a filter still narrows its list, and to the right rows."""

from collections.abc import Iterator

from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.baseline.outline import Outline
from trout_nb.model.observation import Observation, words
from trout_nb.model.scenario import Check
from trout_nb.model.vocabulary import says

_ANY_CASE, _ONLY_MATCHES = "any case", "only matches"


def listed(seen: Observation, known: Known) -> list[str]:
    """The text of each row of data. A single card is no list to the eye, so its fetched text stands in."""
    found = Outline(seen, known).data_rows
    if any(e.region == "dialog" and (e.hint == "search" or says(e.name, "search")) for e in seen.elements):
        # A search in an overlay has its hits there, and leaves the screen behind it as it is.
        hits = [row for row in seen.rows if row.region == "dialog" and (row.listed or row in found)]
        return [" ".join(row.texts).casefold() for row in hits]
    rows = [" ".join(row.texts).casefold() for row in found]
    alone = " ".join(text for text in seen.texts if text in seen.values and not known.confirms(text))
    return rows or ([alone.casefold()] if alone else [])


def narrows(seen: Observation) -> bool:
    """The last step searched, chose an option, or clicked on a value that the rows have."""
    fetched = seen.before is not None and seen.term.casefold() in map(str.casefold, seen.before.values)
    return bool(seen.term) and (seen.visit.steps[-1].do != "click" or fetched)


def picks(seen: Observation) -> bool:
    """The last step chose an option, and the screen now shows it."""
    if seen.before is None or seen.visit.steps[-1].do != "choose":
        return False
    return any(words(text) and text in seen.term for text in set(seen.texts) - set(seen.before.texts))


def _searches(seen: Observation) -> bool:
    return seen.visit.steps[-1].do == "search"


def _learn(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [(seen, listed(seen.before, known), listed(seen, known)) for seen in recordings if seen.before]
    if not all(
        before != after and (before or seen.term in " ".join(seen.texts)) for seen, before, after in takes
    ):
        return
    found = all(after for _, _, after in takes)
    if _searches(recordings[0]):
        manner, held = _ANY_CASE, not any(seen.case_matters for seen in recordings)
    else:
        manner, held = (
            _ONLY_MATCHES,
            all(seen.term.casefold() in row for seen, _, after in takes for row in after),
        )
    yield Check(
        kind="finds",
        expect="the list to follow",
        rows=found,
        known=(manner,) if found and held else (),
        evidence=in_all(recordings, "the rows changed"),
    )


def _judge(check: Check, seen: Observation, known: Known) -> Miss | None:
    if seen.before is None:
        return None
    before, after, term = listed(seen.before, known), listed(seen, known), seen.term.casefold()
    had, kept = (sum(term in row for row in rows) for rows in (before, after))
    if before == after and had < len(before) and (had or len(before) > 2):
        return Miss("it stayed as it was")
    fetched = term in map(str.casefold, seen.before.values)
    was_shown = not before and seen.term in " ".join(seen.before.texts)
    if check.rows and (had or fetched or was_shown) and not after:
        return Miss("it is empty although rows match")
    if not had:
        return None
    if check.rows and _searches(seen) and not kept:
        return Miss("the row that was searched for is not in it")
    if _ANY_CASE in check.known and seen.case_matters:
        return Miss("it finds the row only in that row's own letter case")
    if _ONLY_MATCHES in check.known and kept * 2 < len(after):
        return Miss("most of its rows are not of the kind that was chosen")
    return None


FINDS = Rule("finds", _learn, _judge)
