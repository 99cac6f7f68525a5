"""The files that changed since a commit, and the repository as it was then."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from trout_nb.repository import git
from trout_nb.repository.files import Files


@dataclass(frozen=True)
class ChangedFile:
    """A changed path, from the top of the workspace. A rename is two: one that is gone, and one that is new."""

    path: str
    earlier: Callable[[], str] | None
    """Gives the text that it had. None for a new file."""
    opaque: bool = False
    """What changed cannot be read from the file on disk: a link, a submodule, or a commit that is undone there."""


def edits_since(top: Path, ref: str) -> list[ChangedFile]:
    """What is committed, staged, unstaged or untracked since the merge base with `ref`.

    The whole git repository counts, so a path that is outside `top` starts with `../`.
    """
    base = git.compare(top, ref).base
    repository = (git.top(top) or top).resolve()

    def edit(path: str, existed: bool, opaque: bool) -> ChangedFile:
        earlier = cache(partial(_text_at, repository, base, path)) if existed else None
        return ChangedFile(Path(os.path.relpath(repository / path, top)).as_posix(), earlier, opaque)

    on_disk = _paths(git.Diff(repository, base))
    # A deployment may be built from the last commit or the index, whatever the files on disk were changed back to.
    staged = _paths(git.Diff(repository, base, staged=True))
    committed = _paths(git.Diff(repository, base, "HEAD"))
    hidden = {*staged, *committed, *git.changed_submodules(repository, base)} - on_disk.keys()
    found = [edit(path, existed, (repository / path).is_symlink()) for path, existed in on_disk.items()]
    return sorted([*found, *(edit(path, False, True) for path in hidden)], key=lambda one: one.path)


class EarlierFiles(Files):
    """The files as they were before the edits."""

    def __init__(self, now: Files, edits: Sequence[ChangedFile]) -> None:
        self._now = now
        self._earlier = {edit.path: edit.earlier for edit in edits if not edit.opaque}
        super().__init__(now.top)

    def read(self, path: str) -> str:
        earlier = self._earlier.get(real := self.find(path) or "")
        return earlier() if earlier else self._now.read(real)

    def _list(self) -> set[str]:
        self._links, self._unlisted = self._now._links, self._now._unlisted
        gone = {path for path in self._earlier if not os.path.lexists(self.top / path)}
        listed = {*self._now.paths, *(path for path in gone if not path.startswith((".", "node_modules/")))}
        return {path for path in listed if self._earlier.get(path, True)}


def _paths(diff: git.Diff) -> dict[str, bool]:
    """Each changed path, and whether the earlier state had it."""
    changes = diff.changes()
    return {one.path: False for one in changes} | {one.old_path: True for one in changes if one.old_path}


def _text_at(repository: Path, commit: str, path: str) -> str:
    return git.text_at(repository, commit, path).replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")
