"""Finds the changed lines and their mutants, and picks among those when there are too many."""

import codecs
import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from tree_sitter import Node

from trout_nb.integrity.mutation.operators import MutableLanguage, mutable_language_of
from trout_nb.integrity.running.missing import is_source
from trout_nb.model.mutants import Mutant
from trout_nb.repository import git, syntax

_IGNORE = re.compile(r"\bwouldcatch:\s*ignore\b")


@dataclass(frozen=True)
class SourceFile:
    """A file as it is on disk. `file` is its path from the project's root."""

    file: str
    content: bytes
    language: MutableLanguage

    @cached_property
    def lined(self) -> bytes:
        """With LF for each lone CR, which ends a line for Python and Node but not for git or the parser."""
        return re.sub(rb"\r(?!\n)", b"\n", self.content)

    def own_lines(self, gits: Container[int]) -> set[int]:
        """The lines that are within those lines as git counts them."""
        ends = (self.content[found.start()] == ord("\n") for found in re.finditer(b"\n", self.lined))
        return {line for line, by_git in enumerate(accumulate(ends, initial=1), 1) if by_git in gits}


@dataclass(frozen=True)
class Plant:
    """One mutant: the bytes from `start` to `end` of its source, replaced."""

    source: SourceFile
    start: int
    end: int
    mutant: Mutant

    @property
    def content(self) -> bytes:
        original, replacement = self.source.content, self.mutant.replacement.encode()
        return original[: self.start] + replacement + original[self.end :]

    def is_valid(self) -> bool:
        """A source that we can't parse ourselves may be in newer syntax, so its mutants are given a try."""
        source, valid = self.source, self.source.language.is_valid
        return valid(source.file, self.content) or not valid(source.file, source.content)


def plants_in(source: SourceFile, lines: Container[int]) -> list[Plant]:
    """Every mutant that starts on one of `lines`, in the order of the text."""
    nodes = list(_nodes(source.language.parse(source.file, source.lined), source.language))
    ignored = {
        syntax.line(node) for node in nodes if node.type == "comment" and _IGNORE.search(syntax.text(node))
    }
    found = [
        _plant(source, target, replacement, operator.name)
        for node in nodes
        for operator in source.language.operators
        if node.type in operator.node_types and node.is_named and not node.has_error
        for target, replacement in operator.edits(node)
        if syntax.line(target) in lines and syntax.line(target) not in ignored
    ]
    return sorted(found, key=lambda plant: (plant.start, plant.end))


def spread(plants: list[Plant], most: int) -> list[Plant]:
    """At most `most`, in their order. Each line gets one before any gets two, and so does each file."""
    on_line: Counter[tuple[str, int]] = Counter()
    in_file: Counter[tuple[str, int]] = Counter()
    ranks = []
    for index, plant in enumerate(plants):
        file, line = plant.mutant.file, plant.mutant.line
        on_line[file, line] += 1
        in_file[file, on_line[file, line]] += 1
        ranks.append((on_line[file, line], in_file[file, on_line[file, line]], index))
    return [plants[index] for index in sorted(rank[-1] for rank in sorted(ranks)[:most])]


def _nodes(root: Node, language: MutableLanguage) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        if (node := waiting.pop()).type not in language.types:
            yield node
            waiting += node.children


def _plant(source: SourceFile, target: Node, replacement: str, operator: str) -> Plant:
    content, start, end = source.lined, target.start_byte, target.end_byte
    lead = _text(content[content.rfind(b"\n", 0, start) + 1 : start].removeprefix(codecs.BOM_UTF8))
    rest = _text(content[end:].partition(b"\n")[0]).removesuffix("\r")
    original = _text(source.content[start:end])
    if _would_fuse(lead[-1:], replacement[0]):
        replacement = f" {replacement}"
    if _would_fuse(replacement[-1], rest[:1]):
        replacement = f"{replacement} "
    mutant = Mutant(
        file=source.file,
        line=syntax.line(target),
        column=len(lead) + 1,
        original=original,
        replacement=replacement,
        operator=operator,
        before=lead + original + rest,
        after=lead + replacement + rest,
    )
    return Plant(source, start, end, mutant)


def _would_fuse(left: str, right: str) -> bool:
    """As in `return(x)` to `returnNone`, or `a+-b` to `a--b`."""
    return re.fullmatch(r"\w\w|\+\+|--", left + right) is not None


def _text(content: bytes) -> str:
    return content.decode(errors="replace")


Lines = dict[SourceFile, set[int]]


def changed_lines(root: Path, base: str | None) -> tuple[Lines, str]:
    """The changed lines of source files as they are on disk, and in words what they are."""
    lines = _lines(git.compare(root, base))
    if base is not None:
        return lines, f"lines changed since {base}"
    if lines:
        return lines, "lines not yet committed"
    return _lines(git.Diff(root, git.newest_commit(root).base)), "lines of the newest commit"


def _lines(diff: git.Diff) -> Lines:
    found: Lines = {}
    for change in diff.changes():
        file, language = diff.root / change.path, mutable_language_of(change.path)
        is_plain_file = file.is_file() and not file.is_symlink()
        if language and is_source(change.path) and is_plain_file and (lines := diff.changed_lines(change)):
            source = SourceFile(change.path, file.read_bytes(), language)
            found[source] = source.own_lines(lines)
    return found
