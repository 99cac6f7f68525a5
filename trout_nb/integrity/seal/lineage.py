"""Which tests carry on from which, through renames, moves, splits and merges."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from trout_nb.integrity.reading.reading import Reading, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.seal.promises import Promise, promises_of
from trout_nb.integrity.seal.shortlist import Shortlist
from trout_nb.integrity.syntax.terms import Term

_ALIKE = 0.5
_NOISE = frozenset(
    [
        "assert",
        "expect",
        "self",
        "test",
        "it",
        "to",
        "be",
        "equal",
        "equals",
        "not",
        "is",
        "pytest",
        "mark",
        "async",
    ]
)


@dataclass(frozen=True, eq=False)
class Version:
    """A test as it is on one side of the change. `home` is its file's later path."""

    reading: Reading
    test: Test
    home: str

    @cached_property
    def promises(self) -> list[Promise]:
        return promises_of(self.reading, self.test)

    @cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.test.term)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """The same on both sides if nothing has changed in the test or around it."""
        groups = (term for term in self.test.term.above() if _declares(self.reading, term))
        scopes = (self.test.term, *groups, self.reading.root)
        return self.home, self.test.name, *(_outline(self.reading, scope) for scope in scopes)

    @property
    def title(self) -> str:
        return self.test.name.rpartition(" > ")[2]


def heirs_of(before: Sequence[Version], after: Sequence[Version]) -> Mapping[Version, list[Version]]:
    """The test of the same name. For one that is gone, the new tests that are most like it."""
    by_name = defaultdict(list)
    for version in after:
        by_name[version.home, version.test.name].append(version)
    old_names = {(version.home, version.test.name) for version in before}
    fresh = [version for version in after if (version.home, version.test.name) not in old_names]
    gone = [old for old in before if (old.home, old.test.name) not in by_name]
    shortlist = Shortlist(fresh if gone else [], _signs)
    likeliest = {
        old: _most_like(old, shortlist.near(at * len(fresh) // len(gone), _signs(old)))
        for at, old in enumerate(gone)
    }
    return {old: by_name.get((old.home, old.test.name)) or likeliest[old] for old in before}


def closest_namesake(new: Version, olds: Sequence[Version]) -> list[Version]:
    """Those with its title. Of several with its very name, only the one that is most like it."""
    if twins := [old for old in olds if (old.home, old.test.name) == (new.home, new.test.name)]:
        return [max(twins, key=lambda old: likeness(old.words, new.words))]
    return [old for old in olds if old.title == new.title]


def words_in(*terms: Term) -> frozenset[str]:
    names = (part.name for term in terms for part in term.walk() if part.kind not in ("other", "operator"))
    return (
        frozenset(word.lower() for name in names for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name))
        - _NOISE
    )


def likeness(some: frozenset[str], others: frozenset[str]) -> float:
    return len(some & others) / (len(some | others) or 1)


@remembered
def _outline(reading: Reading, top: Term) -> int:
    """All of `top` but the tests, groups and imports in it. Unlike its spelling, this keeps each `await`."""

    def outline(term: Term) -> int:
        parts = (part for part in term.parts if part.kind != "import" and not _declares(reading, part))
        return hash((term.kind, term.name, *map(outline, parts)))

    return outline(top)


def _declares(reading: Reading, term: Term) -> bool:
    return reading.is_a_test(term) or (
        term.is_statement and reading.is_call(term, reading.dialect.group_calls)
    )


def _signs(version: Version) -> set[object]:
    return {*version.words, ("title", version.title)}


def _most_like(old: Version, fresh: Sequence[Version]) -> list[Version]:
    def closeness(new: Version) -> tuple[bool, float]:
        return new.title == old.title, likeness(old.words, new.words)

    def overlap(new: Version) -> float:
        return len(old.words & new.words) / (min(len(old.words), len(new.words)) or 1)

    alike = [new for new in fresh if new.title == old.title or overlap(new) >= _ALIKE]
    return sorted(alike, key=closeness, reverse=True)[:8]
