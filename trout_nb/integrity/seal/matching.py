"""Finds what became of each promise: kept, rewritten, weakened or lost."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from trout_nb.integrity.seal.covering import is_covered
from trout_nb.integrity.seal.lineage import VersionOfTest
from trout_nb.integrity.seal.promises import Promise
from trout_nb.integrity.seal.resemblance import LOOSE_SIGNS, SURE_SIGNS, Fits
from trout_nb.integrity.seal.shortlist import Shortlist
from trout_nb.integrity.seal.strength import Loss, loss


@dataclass(frozen=True)
class LostPromise:
    version: VersionOfTest
    old: Promise
    loss: Loss
    new: Promise | None = None


class Matching:
    """Pairs promises in rounds, from the surest likeness to the loosest. Each new one is used once."""

    def __init__(
        self, successors: Mapping[VersionOfTest, list[VersionOfTest]], after: Sequence[VersionOfTest]
    ) -> None:
        self._successors = successors
        self._waiting = {
            old: version for version in successors for old in version.promises if not old.is_vacuous
        }
        self._free = dict.fromkeys(new for version in after for new in version.promises)
        self._pairs: dict[Promise, tuple[VersionOfTest, Promise]] = {}
        self._all = cache(lambda successor: Shortlist(successor.promises, lambda new: new.pieces))
        self._untaken: dict[VersionOfTest, Shortlist[Promise]] = {}
        self._homes = {new: version for version in after for new in version.promises}
        self._places = cache(self._expected_places)

    def lost_promises(self) -> Iterator[LostPromise]:
        self._pair_by(lambda promise: (promise.key, promise.prior_actions), among_successors=True)
        self._pair_by(lambda promise: promise.key, among_successors=True)
        self._pair_by(lambda promise: promise.key)
        added = set(self._free)
        kept = {(old.key, old.prior_actions) for old in self._pairs}
        self._forgive(
            lambda old, _: (old.key, old.prior_actions) in kept
        )  # It was a copy of one that is kept.
        for fits in SURE_SIGNS:
            self._pair(fits)
        self._forgive(lambda old, version: is_covered(old, self._candidates(old, version), added))
        for fits in LOOSE_SIGNS:
            self._pair(fits)
        for old, (version, new) in self._pairs.items():
            if lost := loss(old, new):
                yield LostPromise(version, old, lost, new)
        yield from self._losses()

    def _candidates(self, old: Promise, version: VersionOfTest) -> list[Promise]:
        """An expected list or map may have been split into an assertion for each of its items."""
        width = 4 + old.claim.expected.size
        return [
            new
            for successor in self._successors[version]
            for new in self._all(successor).near(self._places(version, successor)[old], old.pieces, width)
        ]

    def _free_candidates(self, old: Promise, version: VersionOfTest) -> Iterator[Promise]:
        for successor in self._successors[version]:
            if successor not in self._untaken:
                self._untaken[successor] = untaken = Shortlist(successor.promises, lambda new: new.pieces)
                for new in (it for it in successor.promises if it not in self._free):
                    untaken.remove(new)
            yield from self._untaken[successor].near(self._places(version, successor)[old], old.pieces)

    def _expected_places(self, version: VersionOfTest, successor: VersionOfTest) -> dict[Promise, int]:
        """Where each promise would stand in `successor`, counting on from the last one that is found there."""
        places, at, positions = {}, -1, self._all(successor).positions
        for old in version.promises:
            places[old] = at = positions.get(self._pairs[old][1], at + 1) if old in self._pairs else at + 1
        return places

    def _take(self, old: Promise, new: Promise | None) -> None:
        if new is not None:
            self._pairs[old] = self._waiting.pop(old), new
            del self._free[new]
            if untaken := self._untaken.get(self._homes[new]):
                untaken.remove(new)

    def _pair_by(self, key: Callable[[Promise], object], among_successors: bool = False) -> None:
        index: defaultdict[object, deque[Promise]] = defaultdict(deque)
        for new in self._free:
            index[key(new), new.test if among_successors else None].append(new)
        for old, version in list(self._waiting.items()):
            tests = (
                (successor.test for successor in self._successors[version]) if among_successors else [None]
            )
            if alike := next(filter(None, (index.get((key(old), test)) for test in tests)), None):
                self._take(old, alike.popleft())

    def _pair(self, fits: Fits) -> None:
        for old, version in list(self._waiting.items()):
            self._take(
                old, next((new for new in self._free_candidates(old, version) if fits(old, new)), None)
            )

    def _forgive(self, is_kept: Callable[[Promise, VersionOfTest], bool]) -> None:
        self._waiting = {old: version for old, version in self._waiting.items() if not is_kept(old, version)}

    def _losses(self) -> Iterator[LostPromise]:
        """Where part of an assertion is lost and the rest is kept, the assertion is weaker."""
        kept = {old.assertion_run: new for old, (_, new) in self._pairs.items()}
        for old, version in self._waiting.items():
            new = kept.get(old.assertion_run)
            yield LostPromise(
                version, old, Loss("weakened", "checks less than it did") if new else Loss("removed"), new
            )
