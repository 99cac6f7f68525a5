"""Traces a set of edits through the app as it is, and through the app as it was."""

import os
from collections.abc import Sequence
from functools import cache as memoized
from pathlib import Path

from trout_nb.model.impact import Impact
from trout_nb.model.redaction import printable
from trout_nb.repository.edits import ChangedFile, EarlierFiles
from trout_nb.repository.files import Files, join
from trout_nb.repository.syntax import SOURCE_SUFFIXES
from trout_nb.source.cache import Cache
from trout_nb.source.impact.bystanders import is_bystander, used_elsewhere
from trout_nb.source.impact.differences import report_file, report_links, statements_in
from trout_nb.source.impact.migrations import Migrations, is_migration
from trout_nb.source.impact.spread import ReachesEverything, Spread
from trout_nb.source.impact.version import AppVersion
from trout_nb.source.linking.codebase import Codebase, closure


def impact_of(top: Path, root: Path, edits: Sequence[ChangedFile], *, cache: Path | None = None) -> Impact:
    """What the edits can reach in the app at `root`. Their paths are from `top`, the top of its workspace."""
    if not edits:
        return Impact()
    results, files = Cache(cache, root), Files(top)
    folder = join(root.relative_to(top).as_posix())
    now = AppVersion(Codebase(files, results), folder)
    earlier = Codebase(EarlierFiles(files, edits), results)
    changed = {edit.path for edit in edits}
    earlier.modules |= {path: module for path, module in now.code.modules.items() if path not in changed}
    impact = _Tracer(now, AppVersion(earlier, folder)).trace(edits)
    results.save(forget=False)
    return impact


class _Tracer:
    def __init__(self, now: AppVersion, before: AppVersion) -> None:
        self._now, self._before = now, before
        self._impact = Impact(mapped=now.paths)
        self._sides = ((Spread(now, self._impact), before), (Spread(before, self._impact), now))
        self._migrations = memoized(lambda: Migrations(self._sides[0][0], before, self._impact))
        self._used_elsewhere = used_elsewhere(now) | used_elsewhere(before)
        self._linked: dict[AppVersion, set[str]] = {now: set(), before: set()}

    def trace(self, edits: Sequence[ChangedFile]) -> Impact:
        for edit in edits:
            cause = printable(self._from_root(edit.path))
            try:
                self._trace(edit, cause)
            except ReachesEverything as reason:
                return Impact(everything=f"{cause} changed, and {reason}.")
            except RecursionError:
                return Impact(everything=f"{cause} changed, and its code nests too deeply to be followed.")
        if moved := self._now.paths ^ self._before.paths:
            return Impact(everything=f"The route {min(moved)} came or went, and any screen may lead there.")
        return self._impact

    def _trace(self, edit: ChangedFile, cause: str) -> None:
        path = edit.path
        is_loaded = path in self._now.loaded or path in self._before.loaded
        if not is_loaded and is_bystander(path, self._now):
            return
        if edit.opaque:
            raise ReachesEverything("that change is not in the files on disk")
        for spread, _ in self._sides:
            spread.cause = cause
        if is_loaded and path in self._used_elsewhere:
            raise ReachesEverything("the build or a server reads it too")
        if is_loaded:
            self._report_code(path)
        elif is_migration(self._now, path) or is_migration(self._before, path):
            self._require_text(path)
            self._migrations().report(path)
        elif not self._has_same_code(path):
            raise ReachesEverything("what that can affect is unknown")
        for spread, _ in self._sides:
            spread.follow()

    def _from_root(self, path: str) -> str:
        top = self._now.code.files.top
        return Path(os.path.relpath(top / path, top / self._now.app.root)).as_posix()

    def _report_code(self, path: str) -> None:
        if path.endswith(SOURCE_SUFFIXES):
            self._require_text(path)
        for spread, other in self._sides:
            if path in spread.version.loaded:
                report_file(spread, other, path)
            for file in self._relinked(spread.version, other, path):
                report_links(spread, other, file)

    def _relinked(self, version: AppVersion, other: AppVersion, path: str) -> list[str]:
        """The files whose imports, or whose being loaded, the change to `path` may have altered."""
        users = closure([path], lambda one: [*version.importers.get(one, ()), *other.importers.get(one, ())])
        moved = (version.loaded - other.loaded) | (version.eager - other.eager)
        files = (users & version.loaded) | (moved & version.code.loaded_from([path]))
        files -= self._linked[version]
        self._linked[version] |= files
        return sorted(files)

    def _require_text(self, path: str) -> None:
        files = self._now.code.files
        files.read(path)
        if any(path in paths for paths in files.skipped.values()):
            raise ReachesEverything("it is too large or not text")

    def _has_same_code(self, path: str) -> bool:
        """Whether only types and comments changed, in a file that the app does not load."""
        now, before = self._now, self._before
        if not path.endswith(SOURCE_SUFFIXES) or not now.code.files.read(path):
            return False
        outlines = [version.code.module(path).outline for version in (now, before)]
        links = [(one.imports, one.exports, one.stars) for one in outlines]
        return links[0] == links[1] and statements_in(now, path) == statements_in(before, path)
