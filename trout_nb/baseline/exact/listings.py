"""Tells which of a screen's like siblings are records of one list. The sections of a page are not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from trout_nb.baseline.exact.shown import Shown, shown_on
from trout_nb.baseline.outline import Outline
from trout_nb.baseline.records import plain
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Observation, words
from trout_nb.model.payload import fields_in, records_in


@dataclass(frozen=True)
class Listing:
    rows: tuple[tuple[Shown, ...], ...]
    unsorted: bool
    """Its rows stand as they came from a query that asks for no order. Postgres promises none then."""


def sorted_out(seen: Observation, app: AppIndex) -> tuple[list[Shown], list[Listing]]:
    """The values that are in no list, and the lists. A list inside a record is part of that record."""
    if "listings" not in (memo := app.memo(seen)):
        memo["listings"] = _Sorter(seen, app).sort_out()
    own, listings = memo["listings"]
    return list(own), list(listings)


class _Sorter:
    def __init__(self, seen: Observation, app: AppIndex) -> None:
        self._seen = seen
        self._values = shown_on(seen, app)
        self._data = {id(row) for row in Outline(seen, app).data_rows}
        self._exchanges = [e for part in (seen.before, seen) if part for e in part.exchanges if e.is_call]
        self._fields: defaultdict[str, set[str]] = defaultdict(set)
        for exchange in self._exchanges:
            for name, values in fields_in(exchange.body).items():
                for value in (value for value in values if isinstance(value, str)):
                    self._fields[_start(value)].add(f"{exchange.path} {name}")

    def sort_out(self) -> tuple[list[Shown], list[Listing]]:
        groups: defaultdict[int, dict[int, list[Shown]]] = defaultdict(dict)
        for value in self._values:
            for row in value.cell.rows if value.cell and value.cell.region != "frame" else ():
                groups[self._seen.rows[row].group].setdefault(row, []).append(value)
        listings, taken = [], set[int]()
        # Outer groups come first, as each is met before those inside it.
        for rows in groups.values():
            free = not any(id(value) in taken for values in rows.values() for value in values)
            if free and (listing := self._listing(rows)):
                listings.append(listing)
                taken.update(id(value) for row in listing.rows for value in row)
        return [value for value in self._values if id(value) not in taken], listings

    def _listing(self, rows: dict[int, list[Shown]]) -> Listing | None:
        """Most of its rows have one value of the same column, and not all the same one."""
        columns = {row: self._columns(values, self._seen.rows[row].listed) for row, values in rows.items()}
        having = Counter(column for found in columns.values() for column in found)
        # A field comes first, as a row of totals has the figures of a record and none of its fields.
        for column in sorted(having, key=lambda column: (column[0] != "field", -having[column])):
            keys = {row: found[column] for row, found in columns.items() if column in found}
            are_data = sum(id(self._seen.rows[row]) in self._data for row in keys) * 2 > len(keys)
            differ = len(set(keys.values())) > 1 or len(rows) == 1
            if (
                len(keys) * 2 > len(rows)
                and differ
                and (are_data or (column[0] == "field" and len(keys) > 2))
            ):
                return Listing(tuple(tuple(rows[row]) for row in keys), self._came_so([*keys.values()]))
        return None

    def _columns(self, values: Sequence[Shown], listed: bool) -> dict[tuple[str, str], str]:
        """The fields of which the row shows exactly one value. Without a field, a figure's label stands for one."""
        found: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for at, value in enumerate(values):
            if value.sort in ("text", "word"):
                for name in sorted(() if value.constant else self._fields[_start(value.written)]):
                    found["field", name].add(_start(value.written))
            elif listed or not at:
                found[value.sort, words(value.label)].add(value.written)
        return {column: min(shown) for column, shown in found.items() if len(shown) == 1}

    def _came_so(self, order: Sequence[str]) -> bool:
        """A reply has the rows in this order, and none that has them was asked for one."""
        found = False
        for exchange in self._exchanges:
            records = len(records_in(exchange.body))
            for values in fields_in(exchange.body).values():
                came = [_start(str(value)) for value in values]
                # `order` sorts the reply's own rows, and not the lists that are embedded in them.
                is_own = len(came) == records
                if set(order) <= set(came) and (".order=" if not is_own else "order=") in exchange.url:
                    return False
                rest = iter(came)
                found |= all(key in rest for key in order)
        return found


def _start(text: str) -> str:
    """A long text is kept only in part."""
    return plain(text[:50])
