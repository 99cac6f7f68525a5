"""A project's test code at one moment, so that a helper in another file can be read."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from trout_nb.integrity.conventions import language_of
from trout_nb.integrity.reading.imports import Imports
from trout_nb.integrity.reading.parsed_file import Helper, ParsedFile
from trout_nb.model.findings import Unread

_DEFINITION = re.compile(r"(?:\b(?:fn|fun|func|void|macro_rules!)\s+(?:[(<][^\n)>]*[)>]\s*)?(?:\w+\.)?)(\w+)")
_LONGEST_FILE = 2_000_000
_LONGEST_AVERAGE_LINE = 500


class Library:
    """`paths` are the test files, and `read` gives the text of any file. `others` may hold page objects."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], str], others: Iterable[str] = ()) -> None:
        self._paths = sorted(paths)
        self._read = cache(read)
        self._imports = Imports({*self._paths, *others}, self._read)
        self._support = cache(self._read_support)
        self.unread: dict[str, Unread] = {}
        self.parsed = cache(self._parse)
        self._near = cache(self._neighbours)
        self._defined = cache(lambda path: frozenset(_DEFINITION.findall(self._read(path))))
        self._helpers = cache(self._find_helpers)

    def mentioning(self, text: str, paths: Iterable[str]) -> Iterator[ParsedFile]:
        """Those of `paths` that hold `text`. The others are not parsed."""
        return filter(None, (self.parsed(path) for path in paths if text in self._read(path)))

    def _parse(self, path: str) -> ParsedFile | None:
        source, language = re.sub(r"\r(?!\n)", "\n", self._read(path)), language_of(path)
        if language is None or len(source) > _LONGEST_AVERAGE_LINE * (source.count("\n") + 4):
            return None  # Minified.
        if len(source) > _LONGEST_FILE or "\0" in source:
            return self._give_up(path, "It is not UTF-8 text." if "\0" in source else "It is too large.")
        try:
            parsed = ParsedFile(path, source, language, self._helpers, self._support)
        except RecursionError:
            return self._give_up(path, "It is nested too deeply.")
        if parsed.error_line:
            self._give_up(path, f"Line {parsed.error_line} could not be parsed. The rest was read.")
        return parsed

    def _give_up(self, path: str, reason: str) -> ParsedFile | None:
        self.unread[path] = Unread(file=path, reason=reason)
        return None

    def _find_helpers(self, parsed: ParsedFile, name: str) -> list[Helper]:
        paths = self._near(parsed)
        if not parsed.dialect.has_imports:
            paths = [path for path in paths if name.rstrip("!") in self._defined(path)]
        return [
            Helper(other, function)
            for other in self.mentioning(name.rstrip("!"), paths)
            for function in other.functions.get(name, ())
            if other.test_at(function) is None
        ]

    def _neighbours(self, parsed: ParsedFile) -> list[str]:
        """The files whose functions `parsed` can call."""
        others = [path for path in self._paths if path != parsed.path]
        if not parsed.dialect.has_imports:
            return [path for path in others if language_of(path) == parsed.language]
        modules = (term.last.name for term in parsed.terms if term.kind == "import")
        named = {word for module in modules for word in re.split(r"[./]", module)}
        direct = [
            path for path in others if _module_name(path) in named or _is_conftest_of(path, parsed.path)
        ]
        reached = (
            self._imports.reached_from(parsed.path)
            if parsed.is_script
            else self._imports.page_objects_from([parsed.path, *direct])
        )
        return [path for path in dict.fromkeys([*direct, *reached]) if path != parsed.path]

    def _read_support(self, parsed: ParsedFile) -> list[ParsedFile]:
        return list(filter(None, map(self.parsed, self._near(parsed))))


def _module_name(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] if name.count(".") == 1 else name
    return posixpath.basename(folder) if stem in ("index", "__init__") else stem


def _is_conftest_of(path: str, test: str) -> bool:
    return posixpath.basename(path) == "conftest.py" and test.startswith(path.removesuffix("conftest.py"))
