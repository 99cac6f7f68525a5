"""Sums, dates and counts keep their format, whatever their values."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.formats import FORMATS, amounts, has_cents, running_text
from trout_nb.baseline.known import Known
from trout_nb.baseline.outline import Outline
from trout_nb.model.observation import Observation, words
from trout_nb.model.scenario import Check

_DIGIT = re.compile(r"\d")


def _live_text(seen: Observation, known: Known) -> str:
    """The screen's text less what the source spells out, and less the sentences that people wrote."""
    earlier = set(seen.before.texts) if seen.before else set()

    def live(text: str) -> bool:
        written = text in seen.values and text.count(" ") > 3
        return len(text) <= 4 or not (text in earlier or known.spells(text) or written)

    return running_text(filter(live, seen.texts))


def _formats(seen: Observation, known: Known) -> dict[str, bool]:
    """Each format on the screen, and whether most rows of some list have it."""
    text = _live_text(seen, known)
    groups = defaultdict(list)
    for row in Outline(seen, known).data_rows:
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


def _learn_formats(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [_formats(seen, known) for seen in recordings]
    for name in sorted(set.intersection(*map(set, takes))):
        rows = all(take[name] for take in takes)
        if name == "cents" and not all(
            all(map(has_cents, amounts(_live_text(s, known)))) for s in recordings
        ):
            continue
        # A lone percentage is as often a discount on one row as a part of the screen.
        if rows or name != "a percentage":
            what = "money with two decimals" if name == "cents" else name
            expect = f"{'its rows' if rows else 'it'} to show {what}"
            evidence = in_all(recordings, "a value had that format")
            yield Check(kind="format", expect=expect, name=name, rows=rows or None, evidence=evidence)


def _lost_cents(text: str) -> bool:
    """A round sum beside those with cents, as in "free shipping from 100 €", has lost none."""
    sums = amounts(re.sub(r"[\d.,]+ ?[kKM]\b", "", text))
    return bool(sums) and (not any(map(has_cents, sums)) or any(re.search(r"[.,]\d$", one) for one in sums))


def _judge_format(check: Check, seen: Observation, known: Known) -> Miss | None:
    found = _formats(seen, known)
    if check.name == "cents":
        return Miss("no value has that format now") if _lost_cents(_live_text(seen, known)) else None
    if check.name not in found:
        return Miss("no value has that format now")
    if check.rows and not found[check.name] and len(Outline(seen, known).data_rows) > 1:
        return Miss("most of them no longer do")
    return None


def _is_figure(text: str) -> bool:
    return len(words(text)) <= 4 and re.search(r"\d", text) is not None


def _labels(seen: Observation, known: Known) -> set[str]:
    """The source's own short texts that a live figure follows, such as "In stock" on a dashboard."""
    taken = {piece for element in seen.elements for piece in element.pieces}
    taken |= {text for row in Outline(seen, known).data_rows for text in row.texts} | seen.values
    taken |= set(seen.before.texts) if seen.before else set()
    return {
        label
        for label, figure in itertools.pairwise(seen.texts)
        if known.spells(label) and 2 < len(label) <= 40 and not re.search(r"\d", label) and label not in taken
        if _is_figure(figure) and not (known.spells(figure) and not figure.isdigit()) and figure not in taken
    }


def _learn_figures(recordings: Recordings, known: Known) -> Iterator[Check]:
    for label in sorted(set.intersection(*(_labels(seen, known) for seen in recordings))):
        evidence = in_all(recordings, "a number followed it")
        yield Check(kind="figure", expect=f'a figure beside "{label}"', name=label, evidence=evidence)


def _judge_figure(check: Check, seen: Observation, known: Known) -> Miss | None:
    places = [index for index, text in enumerate(seen.texts) if text == check.name]
    before = (seen.texts[index - 1] for index in places if index)
    # What follows the label may have gained words, as a date does that is written out.
    after = (text for index in places for text in seen.texts[index + 1 : index + 2])
    there = any(_is_figure(text) or text[0].isdigit() for text in before) or any(map(_DIGIT.search, after))
    return None if there or not places else Miss("there is none")


FORMAT = Rule("format", _learn_formats, _judge_format)
FIGURE = Rule("figure", _learn_figures, _judge_figure)
