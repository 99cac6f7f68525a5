"""Lines up the records that a screen was given with the places where it shows them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from trout_nb.baseline import requests
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Element, Exchange, Observation
from trout_nb.model.payload import fields_in, records_in, rows_in
from trout_nb.model.routes import match

MAX_RECORDS = 500
"""How many records of one reply or table are lined up."""

Record = dict[str, list[Any]]
"""Every value that is not empty, by dotted field. A list in the record gives its field several."""

_MACHINE_TEXT = re.compile(r"[\d\W_T]*Z?|[0-9a-f-]{32,}|https?://.*|/.*")


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def is_telling(value: Any) -> bool:
    """It is words that a person would read, and no id, date or address."""
    return isinstance(value, str) and len(plain(value)) > 2 and not _MACHINE_TEXT.fullmatch(value)


@dataclass(frozen=True, repr=False)
class Place:
    """The rows that have one title, or the whole of a screen that is about one record."""

    records: list[Record]
    """Those that it may stand for. Several records can have one title."""
    texts: list[str]
    elements: list[Element]
    group: int | None = None

    @cached_property
    def text(self) -> str:
        return f" {plain(' '.join(self.texts))} "


class RecordSet:
    """The records that came from one request, or that one table holds."""

    def __init__(self, exchanges: list[Exchange], seen: Observation, stored: bool = False) -> None:
        self.exchanges = exchanges
        self.stored = stored
        """They were read from the database, so the screen need not show them all."""
        self._seen = seen
        rows = [row for exchange in exchanges for row in records_in(exchange.body)[:MAX_RECORDS]]
        self.whole = len(rows) < MAX_RECORDS
        self.records = [_flat(row) for row in rows]
        self._places: dict[str, list[Place]] = {}

    def title_field(self, app: AppIndex) -> str:
        """The field by which most records can be found on the screen. Empty if none can."""
        fields = dict.fromkeys(
            field for record in self.records[:20] for field in record if field.count(".") < 2
        )
        counts = {}
        for field in fields:
            titles = self._titles(field)
            if titles and sum(map(app.confirms, titles)) * 2 < len(titles):
                counts[field] = (len(self._found(field)), len(titles))
        best = max(counts, key=counts.__getitem__, default="")
        return best if best and counts[best][0] else ""

    def subject(self, by: str) -> Place | None:
        """The record that the screen is about, with all of the screen but the rows of other records."""
        if not (records := self._subjects):
            return None
        others = [self._seen.rows[index].span for rows in self._rows(by).values() for index in rows]
        texts = [
            t for at, t in enumerate(self._seen.texts) if not any(start <= at < end for start, end in others)
        ]
        if (before := self._seen.before) and before.path == self._seen.path and self._seen.opened:
            texts = list((Counter(self._seen.texts) - Counter(before.texts)).elements())
        elements = [element for element in self._seen.elements if element.region != "frame"]
        return Place(records, [*texts, *self._seen.entries], elements)

    def listed(self, by: str) -> list[Place]:
        """The place of each title but the subject's, in the screen's order."""
        if by not in self._places:
            self._places[by] = self._listed(by)
        return self._places[by]

    @cached_property
    def asked_for(self) -> str:
        """The id in the screen's address."""
        return [*("", *(match(self._seen.visit.target, self._seen.path) or {}).values())][-1]

    @cached_property
    def _subjects(self) -> list[Record]:
        def having(fields: str, wanted: set[str]) -> list[Record]:
            return [
                record
                for record in self.records
                if any(
                    re.fullmatch(fields, f) and str(values[0]) in wanted
                    for f, values in record.items()
                    if values
                )
            ]

        if self._seen.opened and len(opened := having(r"\w+", set(self._seen.opened[:2]))) == 1:
            return opened
        if self.asked_for and (named := having(r"(?!\w+(_id|Id)$)\w+", {unquote(self.asked_for)})):
            by_id = having("id", {self.asked_for})
            return by_id if self.asked_for.isdecimal() else by_id or named
        if self.stored:
            return having("id", {self._seen.user_id}) if not self.asked_for else []
        alone = all(isinstance(e.body, dict) and rows_in(e.body) is None for e in self.exchanges)
        return self.records[:1] if alone and all(record == self.records[0] for record in self.records) else []

    def _listed(self, by: str) -> list[Place]:
        seen, titles = self._seen, self._titles(by)
        places = []
        for title, rows in self._rows(by).items():
            texts = [text for index in rows for text in seen.texts[slice(*seen.rows[index].span)]]
            elements = [element for element in seen.elements if not set(rows).isdisjoint(element.rows)]
            places.append(Place(titles[title], texts, elements, seen.rows[rows[0]].group))
        others = [title for title in self._found(by) if title not in self._subject_titles(by)]
        if not places and len(others) == 1:
            # One card has no siblings to make it a row.
            return [Place(titles[others[0]], [*seen.texts, *seen.entries], list(seen.elements))]
        return places

    def shows_any(self, by: str) -> bool:
        return bool(self._found(by))

    def _subject_titles(self, by: str) -> set[str]:
        return {plain(str(value)) for record in self._subjects for value in record.get(by, ())}

    def _titles(self, by: str) -> dict[str, list[Record]]:
        found: dict[str, list[Record]] = defaultdict(list)
        for record in self.records:
            if len(values := record.get(by, [])) == 1 and is_telling(values[0]):
                found[plain(values[0])].append(record)
        return found

    def _found(self, by: str) -> dict[str, list[int]]:
        """Where each title stands among the screen's texts: as a text of its own or, if none does, inside one."""
        if (key := ("titles", id(self), by)) in self._seen.memo:
            return dict(self._seen.memo[key])
        titles = self._titles(by)
        texts = self._seen.memo.setdefault("plain", None) or list(map(plain, self._seen.texts))
        self._seen.memo["plain"] = texts
        found: dict[str, list[int]] = defaultdict(list)
        for at, text in enumerate(texts):
            if text in titles:
                found[text].append(at)
        if not found:
            whole = f" {' '.join(texts)} "
            present = sorted((title for title in titles if f" {title} " in whole), key=len, reverse=True)
            for at, text in enumerate(texts):
                if title := next((one for one in present if f" {one} " in f" {text} "), None):
                    found[title].append(at)
        self._seen.memo[key] = found
        return found

    def _rows(self, by: str) -> dict[str, list[int]]:
        """For each title, the largest rows that have no other."""
        title_at = {at: title for title, places in self._found(by).items() for at in places}
        own = self._subject_titles(by)
        found: dict[str, list[int]] = defaultdict(list)
        covered = 0
        for index, row in enumerate(self._seen.rows):
            start, end = row.span
            if row.region == "frame" or start < covered:
                continue
            titles = {title_at[at] for at in range(start, end) if at in title_at}
            if len(titles) == 1 and not titles & own:
                found[titles.pop()].append(index)
                covered = end
        return found


def sources(seen: Observation, app: AppIndex) -> dict[str, RecordSet]:
    """By the request's name. A table counts where the browser does not fetch it itself."""
    if "sources" not in app.memo(seen):
        groups: dict[str, list[Exchange]] = defaultdict(list)
        for part in filter(None, (seen.before, seen)):
            for (name, _), group in sorted(requests.replies(part, app).items()):
                groups[name] += [e for e in group if e.ok and e.body is not None]
        tables = {f"GET /rest/v1/{e.path.rpartition('/')[2]}": e for e in seen.tables if e.ok}
        app.memo(seen)["sources"] = {
            name: RecordSet([table], seen, stored=True) for name, table in tables.items()
        } | {name: RecordSet(group, seen) for name, group in groups.items() if group}
    return dict(app.memo(seen)["sources"])


def _flat(row: dict[str, Any]) -> Record:
    found: Record = {}
    for field, values in fields_in(row).items():
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        found[field] = [item for item in items if isinstance(item, str | int | float) and item != ""]
    return found
