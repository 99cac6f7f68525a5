"""Which tests carry on from which, through renames, moves, splits and merges."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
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
class VersionOfTest:
    """A test as it is on one side of the change. `path_now` is its file's later path."""

    parsed: ParsedFile
    test: Test
    path_now: str

    @cached_property
    def promises(self) -> list[Promise]:
        return promises_of(self.parsed, self.test)

    @cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.test.term)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """The same on both sides if nothing has changed in the test or around it."""
        groups = (term for term in self.test.term.above() if _declares(self.parsed, term))
        scopes = (self.test.term, *groups, self.parsed.root)
        return self.path_now, self.test.name, *(_outline(self.parsed, scope) for scope in scopes)

    @property
    def title(self) -> str:
        return self.test.name.rpartition(" > ")[2]


def successors_of(
    before: Sequence[VersionOfTest], after: Sequence[VersionOfTest]
) -> Mapping[VersionOfTest, list[VersionOfTest]]:
    """The test of the same name. For one that is gone, the new tests that are most like it."""
    by_name = defaultdict(list)
    for version in after:
        by_name[version.path_now, version.test.name].append(version)
    old_names = {(version.path_now, version.test.name) for version in before}
    fresh = [version for version in after if (version.path_now, version.test.name) not in old_names]
    gone = [old for old in before if (old.path_now, old.test.name) not in by_name]
    shortlist = Shortlist(fresh if gone else [], _signs)
    likeliest = {
        old: _most_like(old, shortlist.near(at * len(fresh) // len(gone), _signs(old)))
        for at, old in enumerate(gone)
    }
    return {old: by_name.get((old.path_now, old.test.name)) or likeliest[old] for old in before}


def closest_namesake(new: VersionOfTest, olds: Sequence[VersionOfTest]) -> list[VersionOfTest]:
    """Those with its title. Of several with its very name, only the one that is most like it."""
    if twins := [old for old in olds if (old.path_now, old.test.name) == (new.path_now, new.test.name)]:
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
def _outline(parsed: ParsedFile, top: Term) -> int:
    """All of `top` but the tests, groups and imports in it. Unlike its spelling, this keeps each `await`."""

    def outline(term: Term) -> int:
        parts = (part for part in term.parts if part.kind != "import" and not _declares(parsed, part))
        return hash((term.kind, term.name, *map(outline, parts)))

    return outline(top)


def _declares(parsed: ParsedFile, term: Term) -> bool:
    return parsed.is_a_test(term) or (term.is_statement and parsed.is_call(term, parsed.dialect.group_calls))


def _signs(version: VersionOfTest) -> set[object]:
    return {*version.words, ("title", version.title)}


def _most_like(old: VersionOfTest, fresh: Sequence[VersionOfTest]) -> list[VersionOfTest]:
    def closeness(new: VersionOfTest) -> tuple[bool, float]:
        return new.title == old.title, likeness(old.words, new.words)

    def overlap(new: VersionOfTest) -> float:
        return len(old.words & new.words) / (min(len(old.words), len(new.words)) or 1)

    alike = [new for new in fresh if new.title == old.title or overlap(new) >= _ALIKE]
    return sorted(alike, key=closeness, reverse=True)[:8]
