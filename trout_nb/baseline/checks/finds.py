"""A search or a filter still narrows its list, and to the right rows."""

from collections.abc import Iterator
from typing import Self

from trout_nb.baseline import faults
from trout_nb.baseline.given import data_of, digest, inputs
from trout_nb.baseline.outline import Outline
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation, words
from trout_nb.model.payload import fields_in
from trout_nb.model.vocabulary import says


def listed(seen: Observation, app: AppIndex) -> list[str]:
    """The text of each row of data. A single card is no list to the eye, so its fetched text stands in."""
    found = Outline(seen, app).data_rows
    if any(e.region == "dialog" and (e.hint == "search" or says(e.name, "search")) for e in seen.elements):
        # A search in an overlay has its hits there, and leaves the screen behind it as it is.
        hits = [row for row in seen.rows if row.region == "dialog" and (row.listed or row in found)]
        return [" ".join(row.texts).casefold() for row in hits]
    rows = [" ".join(row.texts).casefold() for row in found]
    alone = " ".join(text for text in seen.texts if text in seen.values and not app.confirms(text))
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


def _searched_field(seen: Observation, app: AppIndex) -> str:
    """The field that the term was taken from. A later search takes its term from there, wherever a row shows it."""
    shown = {text for text in seen.before.texts if seen.term in text} if seen.before else set()
    fields = fields_in([exchange.body for exchange in seen.before.exchanges]) if seen.before else {}
    having = (name for name, values in fields.items() if any(str(value) in shown for value in values))
    return next((name for name in having if all(map(app.names, name.split(".")))), "")


class Finds(Check):
    kind = "finds"
    occasions = frozenset({Occasion.SEARCH_ELSEWHERE, Occasion.NARROWING, Occasion.REVEALING})
    blame = Blame.EFFECT + 3
    fault = faults.CONTROLS_DEAD
    reads_whole_page = is_effect = True

    keeps_rows: bool = False
    searched_field: str = ""
    any_case: bool = False
    only_matches: bool = False
    same_data: str = ""
    """A digest of the data, for a control whose name is in no row. That must leave rows while the data is the same."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        lists = [(seen, listed(seen.before, app), listed(seen, app)) for seen in takes if seen.before]
        if not all(
            before != after and (before or seen.term in " ".join(seen.texts)) for seen, before, after in lists
        ):
            return
        first, found = takes[0], all(after for _, _, after in lists)
        check = cls(expect="the list to follow", keeps_rows=found, evidence=in_all(takes, "the rows changed"))
        if narrows(first):
            matching = all(seen.term.casefold() in row for seen, _, after in lists for row in after)
            manners = {
                "searched_field": _searched_field(first, app) if _searches(first) else "",
                "any_case": found and _searches(first) and not any(seen.case_matters for seen in takes),
                "only_matches": found and matching,
            }
            yield check.model_copy(update=manners)
        elif found and not any(element.region == "dialog" for element in first.elements):
            data = set(map(_data_before, takes))
            if len(data) == 1 and all(data):
                yield check.model_copy(update={"same_data": data.pop()})

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if seen.before is None:
            return None
        before, after, term = listed(seen.before, app), listed(seen, app), seen.term.casefold()
        if self.same_data:
            emptied = not after and self.same_data == _data_before(seen)
            return Miss("the list is empty although the data is the same") if emptied else None
        had, kept = (sum(term in row for row in rows) for rows in (before, after))
        if before == after and had < len(before) and (had or len(before) > 2):
            return Miss("the list stayed as it was")
        fetched = term in map(str.casefold, seen.before.values)
        was_shown = not before and seen.term in " ".join(seen.before.texts)
        if self.keeps_rows and (had or fetched or was_shown) and not after:
            return Miss("the list is empty although rows match")
        return self._judge_matches(seen, kept, len(before), len(after)) if had else None

    def is_looser_than(self, earlier: Self) -> bool:
        lost = any(
            getattr(earlier, way) > getattr(self, way) for way in ("keeps_rows", "any_case", "only_matches")
        )
        return lost or bool(self.same_data) != bool(earlier.same_data)

    def _judge_matches(self, seen: Observation, kept: int, before: int, after: int) -> Miss | None:
        """`kept` of the `after` rows that are left have the term."""
        if self.keeps_rows and _searches(seen) and not kept:
            return Miss("the row that was searched for is not in the list")
        if self.any_case and seen.case_matters:
            return Miss("the search finds the row only in that row's own letter case")
        # A search may come to look in text that a row does not show, as long as it still leaves rows out.
        if self.only_matches and kept * 2 < after and (after >= before or not _searches(seen)):
            return Miss("most of the rows are not of the kind that was asked for")
        return None
