"""Data, asserted by shape and never by value: a list has rows, and what is fetched is shown."""

import re
from collections.abc import Iterator
from typing import Any

from trout_nb.baseline.checks.replies import answers, is_field, steady_replies
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.formats import amounts, running_text, value_of
from trout_nb.baseline.known import Known
from trout_nb.baseline.outline import Outline
from trout_nb.model.observation import Exchange, Observation, words
from trout_nb.model.payload import fields_in, records_in
from trout_nb.model.scenario import Check

_MACHINE_TEXT = re.compile(r"[\d\W_T]*Z?|[0-9a-f-]{32,}|https?://.*|/.*")
_AS_TEXT, _AS_MONEY, _AS_CENTS = 0, 1, 100
_ENOUGH = 3


class Display:
    """Answers whether a value from a reply is on the screen."""

    def __init__(self, seen: Observation, frame: bool = True) -> None:
        texts = [*seen.texts, *seen.entries]
        self._text = "\n".join([*texts, *(seen.frame_texts if frame else ())]).casefold()
        self._sums = {value_of(amount) for amount in amounts(running_text(texts))}

    def count(self, values: list[Any], scale: int) -> int:
        """How many of the distinct `values` are shown: as text, or as money once divided by `scale`."""
        if scale == _AS_TEXT:
            texts = {" ".join(value.split()).casefold()[:40] for value in values if isinstance(value, str)}
            return sum(text in self._text for text in texts if text)
        return len({round(number / scale, 2) for number in _numbers(values)} & self._sums)


def _numbers(values: list[Any]) -> set[float]:
    return {float(value) for value in values if re.fullmatch(r"\d{1,15}(\.\d+)?", str(value))}


def _fields(group: list[Exchange]) -> dict[str, list[Any]]:
    return fields_in([exchange.body for exchange in group])


def _shown_fields(group: list[Exchange], seen: Observation, known: Known) -> set[tuple[str, int]]:
    """The fields that every row has a telling value for, and that the screen plainly draws from."""
    whole, own, found = Display(seen), Display(seen, frame=False), set()
    for field, values in _fields(group).items():
        if field.count(".") > 1 or not all(isinstance(value, str | int | float) for value in values):
            continue
        texts = [value for value in values if isinstance(value, str) and not _MACHINE_TEXT.fullmatch(value)]
        telling = len(texts) == len(values) and all(len(text) > 2 for text in texts)
        scales = [_AS_TEXT] if telling and not any(map(known.confirms, texts)) else []
        if min(_numbers(values), default=0) > 0 and not re.search(r"(^|[._])id$", field):
            scales += [_AS_MONEY, _AS_CENTS]
        # The name in the header is the account's, though a row's embedded owner may have the same.
        display = own if "." in field else whole
        needed = min(len(set(values)), _ENOUGH)
        found.update([(field, scale) for scale in scales if display.count(values, scale) >= needed][:1])
    return found


def _learn_shown(recordings: Recordings, known: Known) -> Iterator[Check]:
    for name, query, groups in steady_replies(recordings, known):
        takes = [_shown_fields(group, seen, known) for group, seen in zip(groups, recordings, strict=True)]
        for field, scale in sorted(set.intersection(*takes)):
            if not is_field(field, groups[0], recordings[0], known):
                continue
            yield Check(
                kind="shown",
                expect=f"it to show the {field} that {name} returns",
                request=name,
                query=query,
                name=field,
                count=scale,
                evidence=in_all(recordings, "the reply's values were on the screen"),
            )


def _judge_shown(check: Check, seen: Observation, known: Known) -> Miss | None:
    group = [exchange for exchange in answers(check, seen, known) if exchange.ok]
    if not group:
        how = "its request failed" if answers(check, seen, known) else "it is neither fetched nor shown"
        return None if _shown_elsewhere(check, seen, known) else Miss(how)
    rows = [record for exchange in group for record in records_in(exchange.body)]
    found = _fields(group)
    values = [value for value in found.get(check.name, []) if value not in (None, "", 0)]
    if not rows or Display(seen).count(values, check.count):
        return None
    if check.name.partition(".")[0] not in found:
        return None if _shown_elsewhere(check, seen, known) else Miss("the reply no longer has it")
    if not values:
        return Miss("it is empty in every row") if len(rows) > 1 else None
    return Miss(
        "none of them is on the screen" if check.count == _AS_TEXT else "the sums on the screen are others"
    )


def _shown_elsewhere(check: Check, seen: Observation, known: Known) -> bool:
    """Another request feeds the screen the same field: the query moved to a view or an RPC."""
    field = check.name.rpartition(".")[2]
    return any(
        name.rpartition(".")[2] == field
        for exchange in seen.exchanges
        if exchange.is_call and exchange.ok
        for name, _ in _shown_fields([exchange], seen, known)
    )


def _listed_fields(seen: Observation, known: Known) -> set[str]:
    """The fetched fields whose words stand in the rows of a list."""
    listed = "\n".join(text for row in Outline(seen, known).data_rows if row.listed for text in row.texts)
    return {
        field
        for field, values in _fields(list(seen.exchanges)).items()
        if len(values) > 1 or known.names(field)
        if any(isinstance(value, str) and len(words(value)) > 3 and value in listed for value in values)
    }


def _learn_rows(recordings: Recordings, known: Known) -> Iterator[Check]:
    if all(any(row.listed for row in Outline(seen, known).data_rows) for seen in recordings):
        field = min(set.intersection(*(_listed_fields(seen, known) for seen in recordings)), default="")
        evidence = in_all(recordings, "it had some")
        yield Check(kind="rows", expect="its list to have rows", name=field, evidence=evidence)


def _judge_rows(check: Check, seen: Observation, known: Known) -> Miss | None:
    # One row that is no longer marked up as a list item is known by its fetched words.
    alone = Display(seen).count(_fields(list(seen.exchanges)).get(check.name, []), _AS_TEXT)
    return None if alone or Outline(seen, known).data_rows else Miss("it is empty")


SHOWN = Rule("shown", _learn_shown, _judge_shown)
ROWS = Rule("rows", _learn_rows, _judge_rows)
