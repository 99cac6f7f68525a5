"""The change to be judged: each edited file, before and after."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from trout_nb.repository import git


@dataclass(frozen=True)
class Edit:
    """`texts` is asked only for the files that a rule looks at."""

    path: str
    old_path: str | None
    texts: Callable[[], tuple[str, str]]
    deleted: bool = False
    is_fragment: bool = False
    """Only the hunks of a patch are known."""

    @cached_property
    def _both(self) -> tuple[str, str]:
        return self.texts()

    @property
    def before(self) -> str:
        return self._both[0]

    @property
    def after(self) -> str:
        return self._both[1]


@dataclass(frozen=True)
class Edits:
    edited: Sequence[Edit]
    unchanged: Sequence[str] = ()
    read_unchanged: Callable[[str], str] = lambda path: ""


def from_git(root: Path, base: str | None, head: str | None, staged: bool) -> Edits:
    diff = git.compare(root, base, head, staged)

    def edit(change: git.Change) -> Edit:
        return Edit(
            change.path,
            change.old_path,
            lambda: (diff.before(change), diff.after(change)),
            change.deleted,
        )

    edited = list(map(edit, diff.changes()))
    touched = {edit.old_path for edit in edited}
    unchanged = [path for path in git.files_at(root, diff.base) if path not in touched]
    return Edits(edited, unchanged, lambda path: git.text_at(root, diff.base, path))
