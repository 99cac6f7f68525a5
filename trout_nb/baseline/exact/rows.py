"""Finds a recorded list on today's screen, and holds its rows, their order and their values against it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trout_nb.baseline.exact.listings import Listing, sorted_out
from trout_nb.baseline.exact.matching import Difference, differences, in_common, miss_of
from trout_nb.baseline.exact.shown import Shown, shown_on
from trout_nb.baseline.records import plain
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Miss
from trout_nb.model.observation import Observation

MOST_ROWS = 30

Row = Sequence[Shown]


def name_of(row: Row) -> str:
    return str(next(iter([value for value in row if value.sort == "text"] or _hard(row) or row)))


def without_labels(rows: Sequence[Row]) -> list[list[Shown]]:
    """A word of the source's that every row has is a label. One that only some have says something of them."""
    labels = set.intersection(*({v.written for v in row if v.constant and v.sort == "word"} for row in rows))
    return [
        [
            replace(v, label="") if v.sort == "word" else v
            for v in row
            if not (v.constant and v.written in labels)
        ]
        for row in rows
    ]


@dataclass(frozen=True)
class RecordedList:
    rows: Sequence[Row]
    """The first few."""
    count: int
    unsorted: bool

    def compare(self, seen: Observation, app: AppIndex) -> Miss | None:
        own, listings = sorted_out(seen, app)
        labels = [value for value in own if value.sort == "word"]
        # A page of other rows has nothing in common with it, and can only be told if it is the one list.
        tried = [(*self._paired(one), one) for one in listings]
        _, pairs, listing = max(
            (found for found in tried if found[1] or len(tried) == 1),
            key=lambda found: (found[0], -abs(len(found[2].rows) - self.count)),
            default=(0, {}, Listing((), unsorted=False)),
        )
        inside = {id(value) for row in listing.rows for value in row}
        outside = [value for value in shown_on(seen, app) if id(value) not in inside]
        unplaced = [row for old, row in enumerate(self.rows) if old not in pairs]
        lost = [row for row in unplaced if in_common(_hard(row), outside) < len(_hard(row))]
        if len(listing.rows) == self.count and (pairs or lost):
            return self._row_by_row(listing, pairs, labels)
        if lost and not pairs:
            found = (
                replace(one, row=name_of(row)) for row in lost for one in differences(_hard(row), [], outside)
            )
            whole = len(lost) == len(self.rows) and not in_common(_hard(lost[0])[:1], outside)
            return Miss(f"the list that began with {name_of(lost[0])} is gone") if whole else miss_of(found)
        if lost or (pairs and len(listing.rows) > self.count):
            return self._other_count(listing, pairs, lost)
        # Its rows are all there, and no longer in one list.
        return miss_of(self._in_rows({old: listing.rows[new] for old, new in pairs.items()}, labels))

    def _paired(self, listing: Listing) -> tuple[int, dict[int, int]]:
        """How many values they have in common, and for each recorded row the one that is most like it."""
        likeness = [
            (-common, abs(old - new), old, new)
            for old, was in enumerate(self.rows)
            for new, now in enumerate(listing.rows[: MOST_ROWS * 2])
            if (common := in_common(was, now)) * 2 >= len(was) or _share_a_text(was, now)
        ]
        total, pairs = 0, dict[int, int]()
        for common, _, old, new in sorted(likeness):
            if old not in pairs and new not in pairs.values():
                total, pairs[old] = total - common, new
        return total, pairs

    def _other_count(self, listing: Listing, pairs: dict[int, int], lost: Sequence[Row]) -> Miss:
        extra = [row for new, row in enumerate(listing.rows) if new not in pairs.values()]
        how = f"{name_of(lost[0])} is gone" if lost else f"{name_of(extra[0])} is new"
        said = (
            f"the list had {self.count} row{'s' * (self.count != 1)}, and now has {len(listing.rows)} ({how})"
        )
        return Miss(said, about=extra[0][0].cell if extra else None)

    def _row_by_row(self, listing: Listing, pairs: dict[int, int], labels: Row) -> Miss | None:
        free = (new for new in range(len(listing.rows)) if new not in pairs.values())
        places = [pairs[old] if old in pairs else next(free) for old in range(len(self.rows))]
        miss = miss_of(self._in_rows({old: listing.rows[new] for old, new in enumerate(places)}, labels))
        moved = next((old for old, new in enumerate(places) if old != new), None)
        if moved is None or (miss and not miss.harmless):
            return miss
        was, now = self.rows[moved], listing.rows[moved]
        said = f"the list is in another order: row {moved + 1} was {name_of(was)}, and is now {name_of(now)}"
        return Miss(said, harmless=self.unsorted and listing.unsorted, about=now[0].cell)

    def _in_rows(self, placed: dict[int, Row], labels: Row) -> Iterator[Difference]:
        """A word such as a status may be reworded in every row. It may not go to other rows."""
        used = {plain(value.written) for row in self.rows for value in row if value.sort == "word"}
        for old, row in placed.items():
            was, name = self.rows[old], name_of(self.rows[old])
            found = differences(_hard(was), row, [*row, *labels])
            lost = [word for word in was if word.sort == "word" and not _has_word(word, row)]
            others = used - {plain(value.written) for value in was}
            gained = [value for value in row if value.sort == "word" and plain(value.written) in others]
            for word in lost:
                reworded = not gained and not any(_has_word(word, other) for other in placed.values())
                found.append(Difference(word, next(iter(gained), None), harmless=reworded))
            found += [Difference(None, word) for word in gained[len(lost) :]]
            yield from (one if str(one.was) == name else replace(one, row=name) for one in found)


def _hard(row: Row) -> list[Shown]:
    return [value for value in row if value.sort != "word"]


def _share_a_text(was: Row, now: Row) -> bool:
    return any(value.sort == "text" and any(map(value.means, now)) for value in was)


def _has_word(word: Shown, row: Row) -> bool:
    return any(value.cell and f" {plain(word.written)} " in f" {plain(value.cell.text)} " for value in row)
