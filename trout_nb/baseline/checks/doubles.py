"""A list shows each row once. A wrong join, or a page that is appended twice, shows them all again."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from trout_nb.baseline.outline import Outline
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Fault, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation


def _lists(seen: Observation, app: AppIndex) -> list[Counter[tuple[str, ...]]]:
    """For each list of several different rows, how often each row stands in it."""
    found: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for row in Outline(seen, app).data_rows:
        found[row.group][row.texts] += 1
    return [rows for rows in found.values() if len(rows) > 1]


class EachRowOnce(Check):
    kind = "once"
    occasions = frozenset({Occasion.SCREEN})
    blame = Blame.DATA + 10
    fault = Fault("every row shown twice", lambda seen: replace(seen, rows=seen.rows * 2))
    for_live_data = True

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        lists = [_lists(seen, app) for seen in takes]
        if all(lists) and all(max(rows.values()) == 1 for found in lists for rows in found):
            yield cls(expect="each row once", evidence=in_all(takes, "no row was like another"))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        # Two rows may rightly read alike. That all of them have a twin is no chance.
        doubled = any(min(rows.values()) > 1 for rows in _lists(seen, app))
        return Miss("the list shows every row more than once") if doubled else None
