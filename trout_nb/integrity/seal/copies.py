"""A deleted test is no loss while a file that the change leaves alone holds a copy of it."""

from posixpath import commonpath, dirname, join, normpath

from trout_nb.integrity.reading.library import Library
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.skips import skips_in, tests_under
from trout_nb.integrity.seal.hooks import hooks_of
from trout_nb.integrity.seal.lineage import VersionOfTest
from trout_nb.integrity.syntax.terms import Term

_MOST_FILES = 200


def has_a_copy(gone: VersionOfTest, library: Library, unchanged: list[str]) -> bool:
    """Only the nearest files are searched, since each is a call of git."""
    nearest = sorted(unchanged, key=lambda path: -len(commonpath([path, gone.path_now])))[:_MOST_FILES]
    return any(
        _meaning(VersionOfTest(parsed, test, parsed.path)) == _meaning(gone)
        for parsed in library.mentioning(gone.title, nearest)
        for test in parsed.tests
        if test.name == gone.test.name
    )


def _imported(parsed: ParsedFile, name: Term) -> tuple[str, str]:
    """In Python, the qualified name holds the module already."""
    module = "" if parsed.language == "python" else parsed.names.origin(name) or ""
    place = normpath(join(dirname(parsed.path), module)) if module.startswith(".") else module
    return parsed.names.qualified(name), place


def _meaning(version: VersionOfTest) -> tuple[object, ...]:
    """The same words test something else if an import, a constant or a fixture differs, and nothing if skipped."""
    parsed, test = version.parsed, version.test
    code = [test.term, *hooks_of(parsed, test)]
    return (
        [term.spelling for term in code],
        [_imported(parsed, it) for term in code for it in term.walk() if it.kind == "name"],
        [promise.key for promise in version.promises],
        sum(test in tests_under(parsed, skip) for skip in skips_in(parsed)),
    )
