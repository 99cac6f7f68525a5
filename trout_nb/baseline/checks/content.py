"""Data, asserted by shape and never by value: a list has rows, and what is fetched is shown."""

import re
from collections.abc import Iterator
from typing import Any, Literal, Self

from trout_nb.baseline import faults
from trout_nb.baseline.checks.replies import answers, is_field, steady_replies
from trout_nb.baseline.formats import amounts, running_text, value_of
from trout_nb.baseline.outline import Outline
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_CONTENT, Blame, Check, Fault, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Exchange, Observation, words
from trout_nb.model.payload import fields_in, records_in

_MACHINE_TEXT = re.compile(r"[\d\W_T]*Z?|[0-9a-f-]{32,}|https?://.*|/.*")
_ENOUGH = 3

Manner = Literal["text", "money", "cents"]
"""How a value is shown: as it is, as a sum of money, or as a hundredth of that."""


class Display:
    """Answers whether a value from a reply is on the screen."""

    def __init__(self, seen: Observation) -> None:
        texts = [*seen.texts, *seen.entries]
        self._own = "\n".join(texts).casefold()
        self._whole = "\n".join([self._own, *seen.frame_texts]).casefold()
        self._sums = {value_of(amount) for amount in amounts(running_text(texts))}

    @classmethod
    def of(cls, seen: Observation) -> "Display":
        if cls not in seen.memo:
            seen.memo[cls] = cls(seen)
        found: Display = seen.memo[cls]
        return found

    def count(self, values: list[Any], manner: Manner = "text", frame: bool = True) -> int:
        """How many of the distinct `values` are shown."""
        if manner == "text":
            texts = {" ".join(value.split()).casefold()[:40] for value in values if isinstance(value, str)}
            return sum(text in (self._whole if frame else self._own) for text in texts if text)
        scale = 100 if manner == "cents" else 1
        return len({round(number / scale, 2) for number in _numbers(values)} & self._sums)


def _numbers(values: list[Any]) -> set[float]:
    return {float(value) for value in values if re.fullmatch(r"\d{1,15}(\.\d+)?", str(value))}


def _fields(group: list[Exchange]) -> dict[str, list[Any]]:
    return fields_in([exchange.body for exchange in group])


def _shown_fields(group: list[Exchange], seen: Observation, app: AppIndex) -> set[tuple[str, Manner]]:
    """The fields that every row has a telling value for, and that the screen plainly draws from."""
    display, found = Display.of(seen), set()
    for field, values in _fields(group).items():
        if field.count(".") > 1 or not all(isinstance(value, str | int | float) for value in values):
            continue
        texts = [value for value in values if isinstance(value, str) and not _MACHINE_TEXT.fullmatch(value)]
        telling = len(texts) == len(values) and all(len(text) > 2 for text in texts)
        manners: list[Manner] = ["text"] if telling and not any(map(app.confirms, texts)) else []
        if min(_numbers(values), default=0) > 0 and not re.search(r"(^|[._])id$", field):
            manners += ["money", "cents"]
        # The name in the header is the account's, though a row's embedded owner may have the same.
        frame = "." not in field
        needed = min(len(set(values)), _ENOUGH)
        found.update([(field, way) for way in manners if display.count(values, way, frame) >= needed][:1])
    return found


def _listed_fields(seen: Observation, app: AppIndex) -> set[str]:
    """The fetched fields whose words stand in the rows of a list."""
    listed = "\n".join(text for row in Outline(seen, app).data_rows if row.listed for text in row.texts)
    return {
        field
        for field, values in _fields(list(seen.exchanges)).items()
        if len(values) > 1 or app.names(field)
        if any(isinstance(value, str) and len(words(value)) > 3 and value in listed for value in values)
    }


class ShowsField(Check):
    kind = "shown"
    occasions = ON_CONTENT
    blame = Blame.DATA + 1
    varies_by_row = reads_whole_page = True
    for_live_data = True

    request: str
    query: str = ""
    field: str
    shown_as: Manner = "text"

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        for name, query, groups in steady_replies(takes, app):
            shown = [_shown_fields(group, seen, app) for group, seen in zip(groups, takes, strict=True)]
            for field, manner in sorted(set.intersection(*shown)):
                if is_field(field, groups[0], takes[0], app):
                    yield cls(
                        expect=f"it to show the {field} that {name} returns",
                        request=name,
                        query=query,
                        field=field,
                        shown_as=manner,
                        evidence=in_all(takes, "the reply's values were on the screen"),
                    )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        what = f"the {self.field} from {self.request}"
        replies = answers(self.request, self.query, seen, app)
        if not (group := [exchange for exchange in replies if exchange.ok]):
            how = "is not shown, because its request failed" if replies else "is neither fetched nor shown"
            return None if self._shown_elsewhere(seen, app) else Miss(f"{what} {how}")
        rows = [record for exchange in group for record in records_in(exchange.body)]
        found = _fields(group)
        values = [value for value in found.get(self.field, []) if value not in (None, "", 0)]
        if not rows or Display.of(seen).count(values, self.shown_as):
            return None
        if self.field.partition(".")[0] not in found:
            return None if self._shown_elsewhere(seen, app) else Miss(f"{what} is no longer in the reply")
        if not values:
            return Miss(f"{what} is empty in every row") if len(rows) > 1 else None
        if self.shown_as == "text":
            return Miss(f"{what} is no longer on the screen")
        return Miss(f"the sums on the screen are not {what}")

    def faults(self, seen: Observation, app: AppIndex) -> list[Fault]:
        return [faults.answering_500(self.request, app), faults.without_field(self.request, self.field, app)]

    def subject(self) -> tuple[object, ...]:
        return self.request, self.query, self.field

    def _shown_elsewhere(self, seen: Observation, app: AppIndex) -> bool:
        """Another request feeds the screen the same field: the query moved to a view or an RPC."""
        return any(
            name.rpartition(".")[2] == self.field.rpartition(".")[2]
            for exchange in seen.exchanges
            if exchange.is_call and exchange.ok
            for name, _ in _shown_fields([exchange], seen, app)
        )


class HasRows(Check):
    kind = "rows"
    occasions = frozenset({Occasion.SCREEN})
    blame = Blame.DATA
    fault = faults.CONTENT_REMOVED
    varies_by_row = reads_whole_page = True
    for_live_data = True

    field: str = ""
    """A fetched field whose words stand in the rows."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        if all(any(row.listed for row in Outline(seen, app).data_rows) for seen in takes):
            field = min(set.intersection(*(_listed_fields(seen, app) for seen in takes)), default="")
            yield cls(expect="its list to have rows", field=field, evidence=in_all(takes, "it had some"))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if Outline(seen, app).data_rows:
            return None
        # One row that is no longer marked up as a list item is known by its fetched words.
        alone = Display.of(seen).count(_fields(list(seen.exchanges)).get(self.field, []))
        return None if alone else Miss("the list is empty")

    def subject(self) -> tuple[object, ...]:
        return (self.field,)
