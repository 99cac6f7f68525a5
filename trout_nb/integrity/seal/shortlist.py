"""The few of many candidates that are worth comparing, so that a long file isn't compared with itself line by line."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")

FEW = 64
"""Up to this many are all compared."""
_ANY = object()


class Shortlist(Generic[Item]):
    def __init__(self, items: Sequence[Item], keys_of: Callable[[Item], Iterable[Hashable]]) -> None:
        self._items = items
        self.positions = {item: at for at, item in enumerate(items)}
        self._keys = [{_ANY, *(keys_of(item) if len(items) > FEW else ())} for item in items]
        self._places: defaultdict[Hashable, list[int]] = defaultdict(list)
        for at, keys in enumerate(self._keys):
            for key in keys:
                self._places[key].append(at)

    def near(self, position: int, keys: Iterable[Hashable], width: int = 4) -> list[Item]:
        """In their order: the `width` on either side of `position`, and as many of those with each of `keys`."""
        found = set(self._places[_ANY]) if len(self._places[_ANY]) <= FEW else set()
        for key in () if found else (_ANY, *keys):
            places = self._places.get(key, [])
            middle = bisect_left(places, position)
            found.update(places[max(middle - width, 0) : middle + width])
        return [self._items[at] for at in sorted(found)]

    def remove(self, item: Item) -> None:
        at = self.positions[item]
        for key in self._keys[at]:
            del self._places[key][bisect_left(self._places[key], at)]
