"""A figure that the screen works out from its data comes out the same for as long as that data is the same.

Neither is stored. A digest of the data says when the check applies, and the figure's digest is salted with all of
the data, so that it cannot be guessed from the file.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Self

from trout_nb.baseline.given import data_of, days_in, digest, inputs
from trout_nb.baseline.records import Record, sources
from trout_nb.baseline.renderings import figures_in, number_of
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation, words

_MOST_FIGURES = 12
_MOST_FIELDS = 8
_LONGEST_TEXT = 40


def _rounded(figure: float) -> float:
    """Showing more or fewer decimals changes no figure."""
    return float(int(figure + 0.5)) if figure >= 10 else round(figure + 1e-9, 1)


def _figures(seen: Observation, app: AppIndex) -> list[tuple[int, float]]:
    """The figures that neither the source nor a reply spells, each with where it stands."""
    return [
        (at, _rounded(figure))
        for at, text in enumerate(seen.texts)
        if text not in seen.values and (text.isdigit() or not app.spells(text))
        for figure in _once(_with_cents(seen.texts, at))
    ]


def _with_cents(texts: Sequence[str], at: int) -> str:
    """Markup may part a sum's cents from the rest. Each part then stands for the whole."""
    pairs = (texts[start : start + 2] for start in (at, at - 1) if 0 <= start < len(texts) - 1)
    return next((a + b for a, b in pairs if a[-1:].isdigit() and re.fullmatch(r"[.,]\d\d", b)), texts[at])


def _once(text: str) -> list[float]:
    """Of the two ways to read 1,250, the first."""
    found = list(figures_in([text]))
    return [
        f
        for index, (f, step) in enumerate(found)
        if not (index and step == 0.001 and found[index - 1][1] == 1)
    ]


def _label(at: int, seen: Observation, app: AppIndex) -> str:
    """The source's words for the figure: in its own text, in its own card, or before it."""
    own = re.sub(r"^[\W\d]+|[\W\d]+$", "", seen.texts[at])
    start, end = min(
        (row.span for row in seen.rows if row.span[0] <= at < row.span[1] and row.span[1] - row.span[0] > 1),
        key=lambda span: span[1] - span[0],
        default=(0, len(seen.texts)),
    )
    near = [own, *(seen.texts[other] for other in (at - 1, at + 1, at - 2, at + 2) if start <= other < end)]
    fitting = (text for text in near if len(text) <= _LONGEST_TEXT and text not in seen.values)
    return next(
        (
            text
            for text in fitting
            if len(words(text)) > 2 and not re.search(r"\d", text) and app.confirms(text)
        ),
        "",
    )


def _results(records: list[Record]) -> Iterator[float]:
    """What counting, adding up and multiplying these records gives, over all of them or over those of a kind."""
    fields = [f for f, values in records[0].items() if len(values) == 1 and not re.search(r"(^|[._])id$", f)]
    numeric = [f for f in fields if number_of(records[0][f][0]) is not None][:_MOST_FIELDS]

    def number(record: Record, field: str) -> float:
        return number_of(next(iter(record.get(field, ())), 0)) or 0

    groups: dict[object, list[Record]] = defaultdict(list)
    for field in records[0]:
        if len(kinds := {str(record.get(field)) for record in records}) <= min(12, len(records) - 1):
            for kind in kinds:
                groups[field, kind, True] = [record for record in records if str(record.get(field)) == kind]
                groups[field, kind, False] = [record for record in records if str(record.get(field)) != kind]
    for group in filter(None, (records, *groups.values())):
        yield from (len(group), 100 * len(group) / len(records))
        sums = {field: sum(number(record, field) for record in group) for field in numeric}
        for total in sums.values():
            yield from (total, total / 100, total / len(group), total / 60)
        for a, b in permutations(numeric, 2):
            product = sum(number(record, a) * number(record, b) for record in group)
            yield from (product, product / 100, abs(sums[a] - sums[b]), sums[a] + sums[b])
            yield 100 * sums[a] / sums[b] if sums[b] else 0


def _explained(seen: Observation, app: AppIndex) -> set[float]:
    """Figures that the data accounts for. Any other may be a constant of the source, which is free to change."""
    found = {float(exchange.count) for exchange in inputs(seen) if exchange.count}
    for source in sources(seen, app).values():
        if not source.whole:
            return set()
        if source.records:
            results = {_rounded(result) for result in _results(source.records)}
            results |= {_rounded(result) for record in source.records[:20] for result in _results([record])}
            # A server may have read more than this role can, so there a small number proves nothing.
            telling = {result for result in results if result > 12 or result % 1} | {
                float(len(source.records))
            }
            found |= telling if source.stored else results
    return found - {0}


def _ages(seen: Observation) -> set[float]:
    """Figures that could be a time since or until one of the data's dates."""
    days = {abs((day - seen.at.date()).days) for day in days_in(data_of(seen))}
    return {float(age // unit + off) for age in days for unit in (1, 7, 30, 365) for off in (-1, 0, 1)}


class Total(Check):
    kind = "total"
    occasions = frozenset({Occasion.SCREEN})
    blame = Blame.DATA + 9
    reads_whole_page = True
    for_live_data = True

    label: str
    same_data: str
    figures: tuple[str, ...]

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        first = takes[0]
        same = [seen for seen in takes if seen.visit.path == first.visit.path]
        if not inputs(first) or any(data_of(seen) != data_of(first) for seen in same):
            return
        steady = Counter(figure for _, figure in _figures(first, app))
        for seen in same:
            steady &= Counter(figure for _, figure in _figures(seen, app))
        if not steady:
            return
        # Only a shifted clock shows what depends on the day, and it cannot be shifted on a server.
        timeless = len(same) == len(takes) and not first.tables
        allowed = _explained(first, app) - (set() if timeless else _ages(first))
        labelled: dict[str, list[float]] = defaultdict(list)
        for at, figure in _figures(first, app):
            short = len(first.texts[at]) <= _LONGEST_TEXT
            if short and figure in allowed and steady[figure] and (label := _label(at, first, app)):
                labelled[label].append(figure)
                steady[figure] -= 1
        for label, figures in list(labelled.items())[:_MOST_FIGURES]:
            yield cls(
                expect=f'the figure by "{label}" to follow from the same data as it did',
                label=label,
                same_data=digest(data_of(first)),
                figures=tuple(digest(data_of(first), figure) for figure in figures[:_MOST_FIGURES]),
                evidence=in_all(takes, "the data accounted for it"),
            )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if digest(data := data_of(seen)) != self.same_data:
            return None
        places = [at for at, text in enumerate(seen.texts) if words(self.label) in words(text)]
        if not any(words(seen.texts[at]) == words(self.label) for at in places):
            # The label has been reworded. A heading that happens to hold its word has figures of its own.
            return None
        near = [
            (at, figure)
            for at, figure in _figures(seen, app)
            if any(abs(at - place) <= 2 for place in places)
        ]
        if not near or any(re.search(r"\d ?[kKM]\b", seen.texts[at]) for at, _ in near):
            return None
        lost = Counter(self.figures) - Counter(digest(data, figure) for _, figure in near)
        if lost.total() * 2 > len(self.figures):
            return Miss(f'the figure by "{self.label}" has changed, although the data is the same')
        return None

    def subject(self) -> tuple[object, ...]:
        return (self.label,)

    def is_looser_than(self, earlier: Self) -> bool:
        """Every build renews its digests."""
        return False
