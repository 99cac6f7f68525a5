"""Which of a project's files are test support, such as fixtures and page objects, that a test can reach."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from trout_nb.integrity.conventions import is_test_file, language_of

_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']""")
_USES_A_TEST_LIBRARY = re.compile(
    r"""["'](@playwright/|(playwright(/test|-core)?|vitest|chai|@jest/globals)["']|@testing-library/)"""
    r"|(?<![\w.])(expect[.(]|cy\.\w+\()"
)
_DEFINES_SUPPORT = re.compile(r"\b(base|test)\w*\.extend[<(]|\bthis\.page\.(locator|goto|getBy|click|wait)")
_GATHERS = re.compile(r"\bexport\s+(\*|\{[^{}]*\})(\s+as\s+\w+)?\s*from\b|:\s*require\(|\.\.\.require\(")
_SUFFIX = re.compile(r"(/index|/__init__)?(\.[cm]?[jt]sx?|\.py)?$")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|.*)", re.M)
IMPORTS_A_BROWSER = re.compile(r"^[ \t]*(from|import) +(playwright|selenium)\b", re.M)


class Imports:
    """The app's own code is not followed: what it throws is no assertion."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], str]) -> None:
        self._read = read
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._python_by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted(paths):
            if language_of(path) in ("javascript", "typescript", "python"):
                by_name = self._python_by_name if path.endswith(".py") else self._by_name
                by_name[posixpath.basename(_module(path))].append(path)
        self._imported = cache(self._imported_by)
        self._is_plainly_support = cache(self._looks_like_support)
        self._is_support = cache(self._is_or_uses_support)

    def reached_from(self, path: str) -> list[str]:
        """The nearest first. A file that only gathers the exports of others is passed through."""
        found, seen = [path], {path}
        for importer in found:
            fresh = [it for it in self._imported(importer) if it not in seen]
            seen.update(fresh)
            found += (it for it in fresh if self._is_support(it) or _GATHERS.search(self._read(it)))
        return list(filter(self._is_support, found[1:]))

    def page_objects_from(self, paths: Iterable[str]) -> list[str]:
        """The Python modules that drive a browser, among those that `paths` import, and those in turn."""
        found = list(paths)
        seen = set(found)
        for importer in found:
            fresh = [it for it in self._imported(importer) if it not in seen]
            seen.update(fresh)
            found += (it for it in fresh if it.endswith("__init__.py") or self._is_support(it))
        return list(filter(self._is_support, found))

    def _imported_by(self, path: str) -> list[str]:
        if path.endswith(".py"):
            return list(dict.fromkeys(self._python_files(self._read(path))))
        named = _IMPORT.findall(self._read(path))
        return list(dict.fromkeys(it for specifier in named for it in self._files(specifier, path)))

    def _looks_like_support(self, path: str) -> bool:
        text = self._read(path)
        if path.endswith(".py"):
            return IMPORTS_A_BROWSER.search(text) is not None
        return is_test_file(path) or bool(_USES_A_TEST_LIBRARY.search(text) or _DEFINES_SUPPORT.search(text))

    def _is_or_uses_support(self, path: str) -> bool:
        return any(map(self._is_plainly_support, (path, *self._imported(path))))

    def _python_files(self, text: str) -> Iterator[str]:
        for package, names in _PYTHON_IMPORT.findall(text):
            for module in (package, *(f"{package}.{name}" for name in re.findall(r"[\w.]+", names))):
                steps = module.strip(".").split(".")
                yield from (it for it in self._python_by_name[steps[-1]] if _ends_with(it, steps))

    def _files(self, specifier: str, importer: str) -> Iterator[str]:
        """An alias, such as `@pages/login`, stands for the files whose paths end most like it."""
        if specifier.startswith("."):
            module = _module(posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier)))
            return (it for it in self._by_name[posixpath.basename(module)] if _module(it) == module)
        steps = _module(specifier).lstrip("@~#$/").split("/")
        for ending in filter(None, (steps, steps[1:])):
            if found := [it for it in self._by_name[steps[-1]] if _ends_with(it, ending)]:
                return iter(found)
        return iter(())


def _ends_with(path: str, steps: list[str]) -> bool:
    return _module(path).split("/")[-len(steps) :] == steps


def _module(path: str) -> str:
    return _SUFFIX.sub("", path, count=1)
