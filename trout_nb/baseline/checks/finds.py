"""A search or a filter still narrows its list, and to the right rows."""

from collections.abc import Iterator

from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.given import data_of, digest, inputs
from trout_nb.baseline.known import Known
from trout_nb.baseline.outline import Outline
from trout_nb.model.observation import Observation, words
from trout_nb.model.payload import fields_in
from trout_nb.model.scenario import Check
from trout_nb.model.vocabulary import says

_ANY_CASE, _ONLY_MATCHES, _SAME_DATA = "any case", "only matches", "same data"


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


def _data_before(seen: Observation) -> str:
    return digest(data_of(seen.before)) if seen.before and inputs(seen.before) else ""


def _searched_field(seen: Observation, known: Known) -> str:
    """The field that the term was taken from. A later search takes its term from there, wherever a row shows it."""
    shown = {text for text in seen.before.texts if seen.term in text} if seen.before else set()
    fields = fields_in([exchange.body for exchange in seen.before.exchanges]) if seen.before else {}
    having = (name for name, values in fields.items() if any(str(value) in shown for value in values))
    return next((name for name in having if all(map(known.names, name.split(".")))), "")


def _learn(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [(seen, listed(seen.before, known), listed(seen, known)) for seen in recordings if seen.before]
    if not all(
        before != after and (before or seen.term in " ".join(seen.texts)) for seen, before, after in takes
    ):
        return
    first, found = recordings[0], all(after for _, _, after in takes)
    data = set(map(_data_before, recordings))
    same_data = data.pop() if len(data) == 1 else ""
    manners = {
        _ANY_CASE: _searches(first) and not any(seen.case_matters for seen in recordings),
        _ONLY_MATCHES: all(seen.term.casefold() in row for seen, _, after in takes for row in after),
    }
    if not narrows(first):
        # A tab or a button whose name is in no row says nothing of what it should leave.
        if not (found and same_data) or any(element.region == "dialog" for element in first.elements):
            return
        manners = {_SAME_DATA: True}
    yield Check(
        kind="finds",
        expect="the list to follow",
        rows=found,
        query=same_data,
        by=_searched_field(first, known) if _searches(first) else "",
        known=tuple(manner for manner, held in manners.items() if found and held),
        evidence=in_all(recordings, "the rows changed"),
    )


def _judge(check: Check, seen: Observation, known: Known) -> Miss | None:
    if seen.before is None:
        return None
    before, after, term = listed(seen.before, known), listed(seen, known), seen.term.casefold()
    if _SAME_DATA in check.known:
        same_data = bool(check.query) and check.query == _data_before(seen)
        return Miss("it is empty although the data is the same") if same_data and not after else None
    had, kept = (sum(term in row for row in rows) for rows in (before, after))
    if before == after and had < len(before) and (had or len(before) > 2):
        return Miss("it stayed as it was")
    fetched = term in map(str.casefold, seen.before.values)
    was_shown = not before and seen.term in " ".join(seen.before.texts)
    if check.rows and (had or fetched or was_shown) and not after:
        return Miss("it is empty although rows match")
    return _judge_matches(check, seen, kept, len(before), len(after)) if had else None


def _judge_matches(check: Check, seen: Observation, kept: int, before: int, after: int) -> Miss | None:
    """`kept` of the `after` rows that are left have the term."""
    if check.rows and _searches(seen) and not kept:
        return Miss("the row that was searched for is not in it")
    if _ANY_CASE in check.known and seen.case_matters:
        return Miss("it finds the row only in that row's own letter case")
    # A search may come to look in text that a row does not show, as long as it still leaves rows out.
    if _ONLY_MATCHES in check.known and kept * 2 < after and (after >= before or not _searches(seen)):
        return Miss("most of its rows are not of the kind that was asked for")
    return None


FINDS = Rule("finds", _learn, _judge)
