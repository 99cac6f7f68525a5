"""Changed source files that have no test file named after them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from trout_nb.integrity.conventions import Language, is_foreign, is_test_file, language_of
from trout_nb.model.testing import Untested
from trout_nb.repository import git

_EXPECTED: dict[Language, str] = {
    "javascript": "{folder}{stem}.test{suffix}",
    "typescript": "{folder}{stem}.test{suffix}",
    "python": "tests/test_{subject}.py",
    "go": "{folder}{stem}_test.go",
    "rust": "tests/{subject}.rs",
    "swift": "Tests/{stem}Tests.swift",
    "kotlin": "{mirror}{stem}Test.kt",
    "java": "{mirror}{stem}Test.java",
}
_FAMILIES: dict[Language | None, Language] = {"typescript": "javascript", "kotlin": "java"}
_TEST_AFFIX = re.compile(
    r"^test[_-]|^Test(?=[A-Z])"
    r"|(\.(unit|int|integration))?[._-](tests?|spec|cy|e2e)$|(?<=.)(Tests?|TestCase|Spec|IT)$"
)
_TOOLING = re.compile(
    r"(^|/)(setup\.py|noxfile\.py|manage\.py|docs/conf\.py|build\.rs|Package\.swift|\.[^/]+|setupTests\.\w+)$"
    r"|\.(config|setup|stories|gen|generated|pb)\.\w+$|_pb2\.py$|(^|/)migrations/"
)
_NAMED_FOR_FOLDER = frozenset({"index", "__init__", "mod"})
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "spec", "specs", "unit", "integration"})
_INLINE_TESTS = re.compile(r"^\s*#\[(cfg\(test\)|(\w+::)?test\b)", re.M)


def is_source(path: str) -> bool:
    """Whether `path` is code that someone wrote for the product: not a test, nor a tool's settings."""
    return bool(language_of(path)) and not (is_test_file(path) or is_foreign(path) or _TOOLING.search(path))


def find_untested(root: Path, base: str | None, staged: bool) -> tuple[list[Untested], int]:
    """The changed source files without a test, and how many source files changed."""
    diff = git.compare(root, base, staged=staged)
    texts = {change.path: diff.after(change) for change in diff.changes() if is_source(change.path)}
    changed = {path: text for path, text in texts.items() if text.strip()}
    tested = with_tests(git.files(root))
    lacking = [
        path for path, text in changed.items() if path not in tested and not _INLINE_TESTS.search(text)
    ]
    return [Untested(file=path, expected=expected_test(path)) for path in lacking], len(changed)


def with_tests(paths: Iterable[str]) -> set[str]:
    """The source files that a test file is named after. Among namesakes, a test belongs to the nearest."""
    sources: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    tests = []
    for path in paths:
        if is_source(path):
            for name in _names(path):
                sources[_key(path, name)].append(path)
        elif is_test_file(path) and not is_foreign(path):
            tests.append(path)
    return {source for test in tests for source in _nearest(test, sources[_key(test, _subject_of(test))])}


def expected_test(path: str) -> str:
    file = PurePosixPath(path)
    folder = path.removesuffix(file.name)
    places = {"folder": folder, "mirror": folder.replace("src/main/", "src/test/")}
    template = _EXPECTED[language_of(path) or "javascript"]
    return template.format(**places, stem=file.stem, suffix=file.suffix, subject=_names(path)[-1])


def _names(source: str) -> list[str]:
    file = PurePosixPath(source)
    return (
        [file.stem, file.parent.name] if file.stem in _NAMED_FOR_FOLDER and file.parent.name else [file.stem]
    )


def _subject_of(test: str) -> str:
    """What a test file is named after. In Python, `tests/cart.py` is not a test, and names nothing."""
    stem = PurePosixPath(test).stem
    subject = _TEST_AFFIX.sub("", stem, count=1)
    return "" if subject == stem and language_of(test) == "python" else subject


def _key(path: str, name: str) -> tuple[str, str]:
    language = language_of(path)
    # Go's tests sit in the folder that they test.
    scope = str(PurePosixPath(path).parent) if language == "go" else ""
    return f"{_FAMILIES.get(language, language)} {scope}", re.sub(r"[_-]", "", name).lower() or name


def _nearest(test: str, sources: list[str]) -> list[str]:
    folders = set(PurePosixPath(test).parent.parts) - _TEST_FOLDERS

    def distance(source: str) -> tuple[int, int]:
        own = set(PurePosixPath(source).parent.parts)
        return -len(folders & own), len(own - folders) if folders else 0

    least = min(map(distance, sources), default=None)
    return [source for source in sources if distance(source) == least]
