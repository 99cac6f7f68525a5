"""A test file, read once."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from trout_nb.integrity.conventions import Language, is_test_file
from trout_nb.integrity.languages import dialect_for
from trout_nb.integrity.reading.flow import declared_parts
from trout_nb.integrity.reading.imports import IMPORTS_A_BROWSER
from trout_nb.integrity.reading.names import Names, name_of
from trout_nb.integrity.reading.receivers import classes_in, meant_by
from trout_nb.integrity.syntax.lowering import comments_in, lower_tree
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import leading_text
from trout_nb.repository.syntax import first_error, line

_SELF = ("self", "this", "cls", "super", "super()")


@dataclass(frozen=True, eq=False)
class Test:
    __test__ = False

    name: str
    """With the classes or groups around it."""
    term: Term
    """The function, or the call that declares it."""
    function: Term


@dataclass(frozen=True)
class Helper:
    parsed: "ParsedFile"
    function: Term

    @property
    def path(self) -> str:
        return self.parsed.path


Lookup = Callable[["ParsedFile", str], list[Helper]]
"""Finds a function of that name in the test code around a file."""


class ParsedFile:
    def __init__(
        self,
        path: str,
        source: str,
        language: Language,
        lookup: Lookup = lambda *_: [],
        support: Callable[["ParsedFile"], list["ParsedFile"]] = lambda _: [],
    ) -> None:
        self.path = path
        self.language = language
        self.lines = source.split("\n")
        self.dialect = dialect_for(language)
        self._tree = tree = self.dialect.parse(path, source.encode())
        self.error_line = line(error) if (error := first_error(tree)) else None
        self.root = lower_tree(tree, self.dialect.shapes)
        self.names = Names(self.root, self.dialect.copies_values)
        self._lookup = lookup
        self._support = support
        self.answers: dict[Hashable, Any] = {}

    @cached_property
    def terms(self) -> list[Term]:
        """All the test code. In a Rust source file, that is its test modules and test functions."""
        if self.language != "rust" or is_test_file(self.path):
            return list(self.root.walk())
        modules = [
            term for term in self.root.walk() if term.kind == "class" and "'test'" in term.first.spelling
        ]
        tops = [*modules, *(test.term for test in self.tests)]
        return list(dict.fromkeys(term for top in tops for term in top.walk()))

    @cached_property
    def comments(self) -> list[Term]:
        return comments_in(self._tree)

    @cached_property
    def calls(self) -> list[Term]:
        return [term for term in self.terms if term.kind == "call"]

    @cached_property
    def tests(self) -> list[Test]:
        found = list(self._tests_in(self.root, ()))
        # In Python, a later function of the same name takes the place of an earlier one.
        return list({test.name: test for test in found}.values()) if self.language == "python" else found

    @cached_property
    def functions(self) -> dict[str, list[Term]]:
        """Every function that has a name, nested ones and methods too."""
        found = defaultdict(list)
        for term in self.terms:
            if term.kind == "function" and (name := name_of(term)):
                found[name].append(term)
        return dict(found)

    @cached_property
    def classes_of(self) -> dict[str, set[str]]:
        return classes_in(self.terms)

    @property
    def is_script(self) -> bool:
        return self.language in ("javascript", "typescript")

    @cached_property
    def drives_a_browser(self) -> bool:
        """For Python."""
        return any(map(IMPORTS_A_BROWSER.match, self.lines))

    def support(self) -> list["ParsedFile"]:
        """The other files whose functions this one can call."""
        return self._support(self)

    def is_named(self, term: Term, pattern: str) -> bool:
        """Whether `pattern` matches what `term` calls or names, as written or through an import or alias."""
        named = term.first if term.kind == "call" else term
        return _matches(pattern, named.path) or _matches(pattern, self.names.qualified(named))

    def is_call(self, term: Term, pattern: str) -> bool:
        return term.kind == "call" and self.is_named(term, pattern)

    @cached_property
    def calls_by_verb(self) -> dict[str, list[Term]]:
        found = defaultdict(list)
        for call in self.calls:
            found[call.verb].append(call)
        return dict(found)

    def calls_to(self, pattern: str) -> list[Term]:
        """The calls of a library's function, and not of a local one that has the same name."""
        return [call for call in self.calls if _matches(pattern, self.names.qualified(call.first))]

    def functions_for(self, term: Term, here_only: bool = False) -> list[Helper]:
        """The test code that `term` calls, or names for something else to call."""
        is_called = term.kind == "call"
        callee = term.first if is_called else term
        if callee.kind not in ("name", "member") or not (is_called or _is_handed_over(term)):
            return []
        given = self.names.definition(callee)
        if given and given.source.kind == "assign" and given.value.kind != "function":
            if not (is_called and given.value.kind == "call"):
                return []
            callee = given.value.first  # A function that a factory made.
        local = [Helper(self, function) for function in self._visible(callee, is_called)]
        is_own = bool(local) and (callee.kind == "name" or callee.first.path in _SELF)
        found = local
        if not (here_only or is_own) and (is_called or self.names.origin(callee)):
            name = self.names.qualified(callee).rpartition(".")[2].strip("?") or callee.verb
            found = local + self._lookup(self, name)
        has_page_objects = self.is_script or any(it.parsed.drives_a_browser for it in found)
        if has_page_objects and callee.kind == "member":
            return meant_by(callee, found, self.names, self._classes_behind)
        return found

    def is_a_test(self, term: Term) -> bool:
        return term in self._tests_by_term

    def test_at(self, term: Term) -> Test | None:
        return next(
            (self._tests_by_term[it] for it in (term, *term.above()) if it in self._tests_by_term), None
        )

    def code(self, term: Term, most: int = 4) -> str:
        """The lines that `term` is written on."""
        lines = self.lines[term.line - 1 : min(term.last_line, term.line - 1 + most)]
        return "\n".join(line.rstrip()[:200] for line in lines)

    @cached_property
    def _functions_by_holder(self) -> dict[tuple[str, Term], list[Term]]:
        found = defaultdict(list)
        for name, functions in self.functions.items():
            for function in functions:
                found[name, function.holder].append(function)
        return found

    @cached_property
    def _tests_by_term(self) -> dict[Term, Test]:
        return {test.term: test for test in self.tests}

    def _classes_behind(self, name: str) -> set[str]:
        return {kind for file in (self, *self.support()) for kind in file.classes_of.get(name, ())}

    def _visible(self, callee: Term, is_called: bool) -> list[Term]:
        same_name = self.functions.get(callee.verb, [])
        if callee.kind == "member":
            is_own = callee.first.path in _SELF
            methods = [
                it
                for it in same_name
                if it.holder.holder.kind in ("class", "map") or not self.dialect.has_imports
            ]
            near = [it for it in methods if callee.is_within(it.holder)]
            return (near if is_own and near else methods) if is_called or is_own else []
        given = self.names.definition(callee)
        if given and given.source.kind == "assign":
            return [given.value] if given.value.kind == "function" else []
        if given and not given.is_open:
            return self._functions_by_holder.get((callee.verb, given.source.holder), [])
        return same_name if is_called else []

    def _tests_in(self, term: Term, groups: tuple[str, ...]) -> Iterator[Test]:
        if term.kind == "function" and self.dialect.is_test(term, self.path):
            yield Test(" > ".join((*groups, term.name)), term, term)
        elif self.is_call(term, self.dialect.test_calls) and (function := self._callback(term)):
            yield Test(" > ".join((*groups, _title(term))), term, function)
        else:
            if term.kind == "class" or self.is_call(term, self.dialect.group_calls):
                groups = (*groups, term.name or _title(term))
            for part in declared_parts(term, self.names):
                yield from self._tests_in(part, groups)

    def _callback(self, call: Term) -> Term | None:
        if call.is_link or (call.argument(0).kind == "function" and call.verb in ("skip", "fixme", "fail")):
            return None
        given = [*map(self.names.value, call.arguments), *call.options.values()]
        written = (part for term in given for part in (term, *term.arguments) if part.kind == "function")
        named = (helper.function for term in call.arguments[1:] for helper in self.functions_for(term, True))
        return next(written, None) or next(named, None)


@lru_cache(maxsize=2**16)
def _matches(pattern: str, path: str) -> bool:
    return re.fullmatch(pattern, path) is not None


def _title(call: Term) -> str:
    title = call.argument(0)
    if title.kind == "operator":
        return leading_text(title)
    return title.name if title.kind == "text" else title.path


def _is_handed_over(term: Term) -> bool:
    holder = term.holder
    is_decorator = holder.holder.kind == "function" and holder is holder.holder.first
    return not term.is_link and (is_decorator or holder.kind in ("call", "keyword", "return", "list"))
