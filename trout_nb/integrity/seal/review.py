"""A change, read once for all the rules of `seal`."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from trout_nb.integrity.reading.library import Library
from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.seal.copies import has_a_copy
from trout_nb.integrity.seal.edits import Edit, Edits
from trout_nb.integrity.seal.lineage import VersionOfTest, closest_namesake, successors_of
from trout_nb.integrity.seal.matching import LostPromise, Matching
from trout_nb.integrity.seal.settings import Settings


class Review:
    def __init__(self, edits: Edits, settings: Settings) -> None:
        self.settings = settings
        self.edits = [edit for edit in edits.edited if settings.reads(edit.old_path or edit.path)]
        old = {
            edit.old_path: edit for edit in self.edits if edit.old_path and settings.is_test(edit.old_path)
        }
        new = {edit.path: edit for edit in self.edits if not edit.deleted and settings.is_test(edit.path)}
        same = [path for path in edits.unchanged if settings.is_test(path)]
        earlier = Library(
            [*same, *old], lambda path: old[path].before if path in old else edits.read_unchanged(path)
        )
        later = Library(
            [*same, *new], lambda path: new[path].after if path in new else edits.read_unchanged(path)
        )
        self._later, self._same = later, same
        self.before = {edit.path: parsed for path, edit in old.items() if (parsed := earlier.parsed(path))}
        """Each test file as it was, by the path that it has now."""
        self.after = {path: parsed for path in new if (parsed := later.parsed(path))}
        self.unread = {
            path: it for path, it in later.unread.items() if path in new and not self._was_as_bad(path)
        }

    @cached_property
    def old_tests(self) -> list[VersionOfTest]:
        return [it for path_now, parsed in self.before.items() for it in self._versions(path_now, parsed)]

    @cached_property
    def new_tests(self) -> list[VersionOfTest]:
        return [it for path_now, parsed in self.after.items() for it in self._versions(path_now, parsed)]

    @cached_property
    def successors(self) -> dict[VersionOfTest, list[VersionOfTest]]:
        return dict(successors_of(self.old_tests, self.new_tests))

    @cached_property
    def lost_promises(self) -> list[LostPromise]:
        """What became of each promise that is not kept. For a file that no longer parses, that can't be told."""
        touched = {
            old: successors for old, successors in self.successors.items() if old not in self.untouched
        }
        # Most changes lose nothing, and the touched tests are enough to show that.
        if not any(
            Matching(touched, [new for new in self.new_tests if new not in self.untouched]).lost_promises()
        ):
            return []
        lost = list(Matching(self.successors, self.new_tests).lost_promises())
        gone = {it.version for it in lost} - {
            old
            for old, successors in self.successors.items()
            if any(new.title == old.title for new in successors)
        }
        copied = {old for old in gone if has_a_copy(old, self._later, self._same)}
        return [it for it in lost if it.version.path_now not in self.unread and it.version not in copied]

    @cached_property
    def untouched(self) -> set[VersionOfTest]:
        """The tests, before and after, in which and around which nothing has changed."""
        if not all(parsed.tests for parsed in self.before.values()):
            return set()  # A shared helper has changed.
        was, now = (Counter(it.identity for it in tests) for tests in (self.old_tests, self.new_tests))
        return {it for it in (*self.old_tests, *self.new_tests) if was[it.identity] == now[it.identity]}

    @cached_property
    def sources(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.path not in self.before and edit.path not in self.after]

    def predecessors(self, test: Test) -> list[VersionOfTest]:
        """The earlier tests that `test` carries on from."""
        return self._predecessors.get(test, [])

    @cached_property
    def _predecessors(self) -> dict[Test, list[VersionOfTest]]:
        found: dict[VersionOfTest, list[VersionOfTest]] = {}
        for old, successors in self.successors.items():
            for successor in successors[:1] if len({it.test.name for it in successors}) > 1 else successors:
                found.setdefault(successor, []).append(old)
        return {new.test: closest_namesake(new, olds) or olds for new, olds in found.items()}

    def _versions(self, path_now: str, parsed: ParsedFile) -> Iterator[VersionOfTest]:
        yield from (VersionOfTest(parsed, test, path_now) for test in parsed.tests)
        both = self.before.get(path_now), self.after.get(path_now)
        # The tests that use a shared helper may not have changed, so it stands for them.
        if all(side and not side.tests for side in both):
            for name, functions in parsed.functions.items():
                if all(side and name in side.functions for side in both) and not functions[0].enclosing(
                    "function"
                ):
                    yield VersionOfTest(parsed, Test(name, functions[0], functions[0]), path_now)

    def _was_as_bad(self, path: str) -> bool:
        """Syntax that the grammar doesn't know is no reason to stop, if it was there before."""
        return path in self.after and path in self.before and self.before[path].error_line is not None
