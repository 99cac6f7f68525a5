"""Finds what became of each promise: kept, rewritten, weakened or lost."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from trout_nb.integrity.seal.covering import is_covered
from trout_nb.integrity.seal.lineage import Version
from trout_nb.integrity.seal.promises import Promise
from trout_nb.integrity.seal.resemblance import LOOSE_SIGNS, SURE_SIGNS, Fits
from trout_nb.integrity.seal.shortlist import Shortlist
from trout_nb.integrity.seal.strength import Loss, loss


@dataclass(frozen=True)
class Fate:
    version: Version
    old: Promise
    loss: Loss
    new: Promise | None = None


class Matching:
    """Pairs promises in rounds, from the surest likeness to the loosest. Each new one is used once."""

    def __init__(self, heirs: Mapping[Version, list[Version]], after: Sequence[Version]) -> None:
        self._heirs = heirs
        self._waiting = {old: version for version in heirs for old in version.promises if not old.is_vacuous}
        self._free = dict.fromkeys(new for version in after for new in version.promises)
        self._pairs: dict[Promise, tuple[Version, Promise]] = {}
        self._all = cache(lambda heir: Shortlist(heir.promises, lambda new: new.pieces))
        self._untaken: dict[Version, Shortlist[Promise]] = {}
        self._homes = {new: version for version in after for new in version.promises}
        self._places = cache(self._expected_places)

    def fates(self) -> Iterator[Fate]:
        self._pair_by(lambda promise: (promise.key, promise.story), among_heirs=True)
        self._pair_by(lambda promise: promise.key, among_heirs=True)
        self._pair_by(lambda promise: promise.key)
        added = set(self._free)
        kept = {(old.key, old.story) for old in self._pairs}
        self._forgive(lambda old, _: (old.key, old.story) in kept)  # It was a copy of one that is kept.
        for fits in SURE_SIGNS:
            self._pair(fits)
        self._forgive(lambda old, version: is_covered(old, self._candidates(old, version), added))
        for fits in LOOSE_SIGNS:
            self._pair(fits)
        for old, (version, new) in self._pairs.items():
            if lost := loss(old, new):
                yield Fate(version, old, lost, new)
        yield from self._losses()

    def _candidates(self, old: Promise, version: Version) -> list[Promise]:
        """An expected list or map may have been split into an assertion for each of its items."""
        width = 4 + old.claim.expected.size
        return [
            new
            for heir in self._heirs[version]
            for new in self._all(heir).near(self._places(version, heir)[old], old.pieces, width)
        ]

    def _free_candidates(self, old: Promise, version: Version) -> Iterator[Promise]:
        for heir in self._heirs[version]:
            if heir not in self._untaken:
                self._untaken[heir] = untaken = Shortlist(heir.promises, lambda new: new.pieces)
                for new in (it for it in heir.promises if it not in self._free):
                    untaken.remove(new)
            yield from self._untaken[heir].near(self._places(version, heir)[old], old.pieces)

    def _expected_places(self, version: Version, heir: Version) -> dict[Promise, int]:
        """Where each promise would stand in `heir`, counting on from the last one that is found there."""
        places, at, positions = {}, -1, self._all(heir).positions
        for old in version.promises:
            places[old] = at = positions.get(self._pairs[old][1], at + 1) if old in self._pairs else at + 1
        return places

    def _take(self, old: Promise, new: Promise | None) -> None:
        if new is not None:
            self._pairs[old] = self._waiting.pop(old), new
            del self._free[new]
            if untaken := self._untaken.get(self._homes[new]):
                untaken.remove(new)

    def _pair_by(self, key: Callable[[Promise], object], among_heirs: bool = False) -> None:
        index: defaultdict[object, deque[Promise]] = defaultdict(deque)
        for new in self._free:
            index[key(new), new.test if among_heirs else None].append(new)
        for old, version in list(self._waiting.items()):
            tests = (heir.test for heir in self._heirs[version]) if among_heirs else [None]
            if alike := next(filter(None, (index.get((key(old), test)) for test in tests)), None):
                self._take(old, alike.popleft())

    def _pair(self, fits: Fits) -> None:
        for old, version in list(self._waiting.items()):
            self._take(
                old, next((new for new in self._free_candidates(old, version) if fits(old, new)), None)
            )

    def _forgive(self, is_kept: Callable[[Promise, Version], bool]) -> None:
        self._waiting = {old: version for old, version in self._waiting.items() if not is_kept(old, version)}

    def _losses(self) -> Iterator[Fate]:
        """Where part of an assertion is lost and the rest is kept, the assertion is weaker."""
        kept = {old.occasion: new for old, (_, new) in self._pairs.items()}
        for old, version in self._waiting.items():
            new = kept.get(old.occasion)
            yield Fate(
                version, old, Loss("weakened", "checks less than it did") if new else Loss("removed"), new
            )
