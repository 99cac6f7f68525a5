"""Sums, dates and counts keep their format, whatever their values."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Self

from trout_nb.baseline import faults
from trout_nb.baseline.formats import FORMATS, amounts, has_cents, running_text, value_of
from trout_nb.baseline.outline import Outline
from trout_nb.baseline.renderings import number_of
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_CONTENT, Blame, Check, Miss, Takes, in_all
from trout_nb.model.observation import Observation, words
from trout_nb.model.payload import fields_in

_DIGIT = re.compile(r"\d")


def _live_text(seen: Observation, app: AppIndex) -> str:
    """The screen's text less what the source spells out, and less the sentences that people wrote."""
    earlier = set(seen.before.texts) if seen.before else set()

    def live(text: str) -> bool:
        written = text in seen.values and text.count(" ") > 3
        return len(text) <= 4 or not (text in earlier or app.spells(text) or written)

    return running_text(filter(live, seen.texts))


def _formats(seen: Observation, app: AppIndex) -> dict[str, bool]:
    """Each format on the screen, and whether most rows of some list have it."""
    text = _live_text(seen, app)
    groups = defaultdict(list)
    for row in Outline(seen, app).data_rows:
        groups[row.group].append(running_text(row.texts))
    found = {
        name: any(sum(bool(pattern.search(row)) for row in rows) * 2 > len(rows) for rows in groups.values())
        for name, pattern in FORMATS.items()
        if pattern.search(text)
    }
    sums = amounts(text)
    if sums and sum(map(has_cents, sums)) * 3 >= len(sums) * 2:
        found["cents"] = False
    return found


def _lost_cents(text: str, seen: Observation) -> bool:
    """A round sum has lost none if others have cents, or if the data has that very sum."""
    sums = amounts(re.sub(r"[\d.,]+ ?[kKM]\b", "", text))
    if any(re.search(r"[.,]\d$", one) for one in sums):
        return True
    if not sums or any(map(has_cents, sums)):
        return False
    given = fields_in([exchange.body for exchange in seen.exchanges]).values()
    numbers = {number_of(value) for values in given for value in values if not isinstance(value, list | dict)}
    return any(numbers.isdisjoint({value_of(one), value_of(one) * 100}) for one in sums)


def _is_figure(text: str) -> bool:
    return len(words(text)) <= 4 and re.search(r"\d", text) is not None


def _labels(seen: Observation, app: AppIndex) -> set[str]:
    """The source's own short texts that a live figure follows, such as "In stock" on a dashboard."""
    taken = {piece for element in seen.elements for piece in element.pieces}
    taken |= {text for row in Outline(seen, app).data_rows for text in row.texts} | seen.values
    taken |= set(seen.before.texts) if seen.before else set()
    return {
        label
        for label, figure in itertools.pairwise(seen.texts)
        if app.spells(label) and 2 < len(label) <= 40 and not re.search(r"\d", label) and label not in taken
        if _is_figure(figure) and not (app.spells(figure) and not figure.isdigit()) and figure not in taken
    }


class Format(Check):
    kind = "format"
    occasions = ON_CONTENT
    blame = Blame.DATA + 7
    fault = faults.CONTENT_REMOVED
    varies_by_row = reads_whole_page = True
    for_live_data = True

    format: str
    in_rows: bool = False

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        found = [_formats(seen, app) for seen in takes]
        for name in sorted(set.intersection(*map(set, found))):
            rows = all(formats[name] for formats in found)
            if name == "cents" and not all(all(map(has_cents, amounts(_live_text(s, app)))) for s in takes):
                continue
            # A lone percentage is as often a discount on one row as a part of the screen.
            if rows or name != "a percentage":
                what = "money with two decimals" if name == "cents" else name
                expect = f"{'its rows' if rows else 'it'} to show {what}"
                evidence = in_all(takes, "a value had that format")
                yield cls(expect=expect, format=name, in_rows=rows, evidence=evidence)

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if self.format == "cents":
            lost = _lost_cents(_live_text(seen, app), seen)
            return Miss("money has lost its two decimals") if lost else None
        if self.format not in (found := _formats(seen, app)):
            return Miss(f"the screen no longer shows {self.format}")
        if self.in_rows and not found[self.format] and len(Outline(seen, app).data_rows) > 1:
            return Miss(f"most rows no longer show {self.format}")
        return None

    def subject(self) -> tuple[object, ...]:
        return (self.format,)

    def is_looser_than(self, earlier: Self) -> bool:
        return earlier.in_rows > self.in_rows


class Figure(Check):
    kind = "figure"
    occasions = ON_CONTENT
    blame = Blame.DATA + 8
    varies_by_row = reads_whole_page = True
    for_live_data = True

    label: str

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        for label in sorted(set.intersection(*(_labels(seen, app) for seen in takes))):
            evidence = in_all(takes, "a number followed it")
            yield cls(expect=f'a figure beside "{label}"', label=label, evidence=evidence)

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        places = [index for index, text in enumerate(seen.texts) if text == self.label]
        before = (seen.texts[index - 1] for index in places if index)
        # What follows the label may have gained words, as a date does that is written out.
        after = (text for index in places for text in seen.texts[index + 1 : index + 2])
        there = any(_is_figure(text) or text[0].isdigit() for text in before) or any(
            map(_DIGIT.search, after)
        )
        return None if there or not places else Miss(f'there is no figure beside "{self.label}"')

    def subject(self) -> tuple[object, ...]:
        return (self.label,)
