"""Which files of a project to audit."""

import re
from collections.abc import Sequence
from pathlib import Path

from trout_nb.integrity.audit.auditor import audit_files
from trout_nb.integrity.conventions import is_foreign, is_test_file, language_of
from trout_nb.integrity.reading.library import Library
from trout_nb.model.findings import Inspection
from trout_nb.repository import git
from trout_nb.repository.files import Files, is_under

_INLINE_TESTS = re.compile(r"#\[(cfg\(test\)|(\w+::)?(rs)?test\b)")


def audit_project(root: Path, paths: Sequence[str]) -> Inspection:
    """Audits the tests in `paths`, which are relative to `root`. With none, those that git sees as changed."""
    listed = git.files(root) if git.top(root) or not paths else Files(root).paths
    own = [path for path in listed if not is_foreign(path)]
    if paths:
        wanted = [path for path in own if any(path == given or is_under(path, given) for given in paths)]
    else:
        changed = {change.path for change in git.compare(root).changes()}
        wanted = [path for path in own if path in changed]
    library = Library(filter(is_test_file, own), lambda path: git.read_text(root / path), own)
    found = audit_files(library, [path for path in wanted if _holds_tests(root, path, path in paths)])
    if found.files_scanned or found.unread:
        return found
    note = "No test file is there." if paths else "No test file has changed. To audit all: trout audit ."
    return found.model_copy(update={"notes": (note,)})


def _holds_tests(root: Path, path: str, is_named: bool) -> bool:
    """A script that is asked for by name is read whatever it is called, since any runner can be told to."""
    language = language_of(path)
    if language == "rust" and _INLINE_TESTS.search(git.read_text(root / path)):
        return True
    return is_test_file(path) or (is_named and language in ("javascript", "typescript"))
