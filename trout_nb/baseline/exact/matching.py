"""Pairs recorded values with today's, wherever those stand and however they are worded."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from trout_nb.baseline.exact.notation import amounts
from trout_nb.baseline.exact.shown import Shown
from trout_nb.baseline.records import plain
from trout_nb.model.check import Miss
from trout_nb.model.observation import words

_NOUNS = {"number": "a figure", "date": "a date", "age": "a date", "time": "a time"}
_DATES = ("date", "age")


@dataclass(frozen=True)
class Difference:
    was: Shown | None
    now: Shown | None
    harmless: bool = False
    row: str = ""
    """What names the row that it is in."""

    @property
    def statement(self) -> str:
        if self.was is None:
            return f"the row of {self.row} now says {self.now}"
        labelled = self.was.label and self.was.sort != "word"
        what = f'"{self.was.label}"' if labelled else _NOUNS.get(self.was.sort, "a text")
        where = f" in the row of {self.row}" if self.row else ""
        return f"{what}{where} was {self.was}, and is {f'now {self.now}' if self.now else 'gone'}"

    @property
    def cause(self) -> str:
        """One wrong formatter spoils the money, or the dates, of every screen."""
        if self.was is None or self.now is None:
            return f"{self.was} {self.now}"
        if self.was.is_money and (was := amounts(self.was.written)[0].value):
            return f"money times {amounts(self.now.written)[0].value / was:.2g}"
        return "dates" if self.was.sort == "date" else f"{self.was.label} {self.was} {self.now}"


def miss_of(found: Iterable[Difference]) -> Miss | None:
    """Tells the first that matters, and counts the rest."""
    if not (ranked := sorted(found, key=lambda one: (one.harmless, one.now is None))):
        return None
    first = ranked[0]
    others = sum(one.harmless == first.harmless for one in ranked[1:])
    more = f" ({others} more {'value differs' if others == 1 else 'values differ'})" if others else ""
    return Miss(
        first.statement + more,
        first.cause,
        harmless=first.harmless,
        about=first.now.cell if first.now else None,
    )


def differences(
    recorded: Sequence[Shown], pool: Sequence[Shown], around: Sequence[Shown]
) -> list[Difference]:
    """What has become of each recorded value that `pool` lacks. One that is only elsewhere `around` has moved."""
    pairs = _Pairs(recorded, pool)
    pairs.join(lambda was, now: _same_label(was, now) and was.means(now))
    # Two figures that have swapped their labels are both still there.
    swapped = pairs.join(
        lambda was, now: _in_its_place(was, now) and bool(was.label) and _trades(was, now, pairs)
    )
    pairs.join(Shown.means)
    replaced = swapped + pairs.join(_in_its_place)
    found = [Difference(recorded[old], pool[new]) for old, new in sorted(replaced)]
    for old in pairs.left:
        was, now = recorded[old], pairs.beside(old)
        if not any(was.means(other) or _is_part_of(was, other) for other in around):
            found.append(_lost(was, now, around))
    return found


def in_common(recorded: Sequence[Shown], pool: Sequence[Shown]) -> int:
    return len(_Pairs(recorded, pool).join(Shown.means))


class _Pairs:
    def __init__(self, recorded: Sequence[Shown], pool: Sequence[Shown]) -> None:
        self.recorded, self.pool = recorded, pool
        self.left = list(range(len(recorded)))
        self.free = list(range(len(pool)))
        self._partner: dict[int, int] = {}

    def join(self, fits: Callable[[Shown, Shown], bool]) -> list[tuple[int, int]]:
        """Pairs what is left, in order. `fits` sees `left` and `free` as they were before."""
        made: dict[int, int] = {}
        for old in self.left:
            fitting = (
                new for new in self.free if new not in made and fits(self.recorded[old], self.pool[new])
            )
            if (new := next(fitting, None)) is not None:
                made[new] = old
                self._partner[old] = new
        self.left = [old for old in self.left if old not in self._partner]
        self.free = [new for new in self.free if new not in made]
        return [(old, new) for new, old in made.items()]

    def beside(self, old: int) -> Shown | None:
        """The first new value between the partners of its neighbours."""
        after = next((self._partner[at] for at in reversed(range(old)) if at in self._partner), -1)
        before = min((new for new in self._partner.values() if new > after), default=len(self.pool))
        new = next((at for at in self.free if after < at < before and self.pool[at].sort != "word"), None)
        if new is None:
            return None
        self.free.remove(new)
        return self.pool[new]


def _same_label(was: Shown, now: Shown) -> bool:
    return words(was.label) == words(now.label)


def _in_its_place(was: Shown, now: Shown) -> bool:
    """A word gives way only to one that stands alone. Beside a count, it is that count's new wording."""
    is_alone = now.cell is not None and now.written == now.cell.text
    return (
        was.sort == now.sort
        and _same_label(was, now)
        and (was.sort != "word" or (is_alone and bool(words(was.label))))
    )


def _trades(was: Shown, now: Shown, pairs: _Pairs) -> bool:
    """What stands at its label was at another label that is still there."""
    others = [pairs.recorded[old] for old in pairs.left if not _same_label(was, pairs.recorded[old])]
    return was.sort != "word" and any(
        other.label and other.means(now) and any(_same_label(other, pairs.pool[new]) for new in pairs.free)
        for other in others
    )


def _is_part_of(was: Shown, other: Shown) -> bool:
    """A text may still be on the screen when no reply brings it any more."""
    return was.sort == "text" and other.cell is not None and plain(was.written) in plain(other.cell.text)


def _lost(was: Shown, now: Shown | None, around: Sequence[Shown]) -> Difference:
    """A count in a sentence may go when that is reworded. A sum, a date or a text of the seed's may not."""
    if now and now.sort != was.sort:
        if {was.sort, now.sort} & set(_DATES) and not (was.is_money or now.is_money or was.sort == "text"):
            return Difference(was, now, harmless=now.sort != "text")
        now = None
    label_is_left = any(other.sort == "word" and words(other.written) == words(was.label) for other in around)
    matters = was.sort in ("text", "date") or was.is_money or (was.sort == "number" and label_is_left)
    return Difference(was, now, harmless=not matters)
