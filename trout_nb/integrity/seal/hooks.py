"""The set-up, tear-down and fixtures that run with a test."""

import re
from collections.abc import Iterator

from trout_nb.integrity.reading.names import Names, parameter_names
from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import Term


def hooks_of(parsed: ParsedFile, test: Test) -> Iterator[Term]:
    for block in _blocks_around(test):
        yield from _hooks_in(parsed, block)
    yield from fixtures_of(test, parsed.names)


def fixtures_of(test: Test, names: Names) -> Iterator[Term]:
    """Those of its own file."""
    wanted = dict.fromkeys(["", *parameter_names(test.function)])
    for block in _blocks_around(test):
        found = (it for name in wanted for it in _fixtures_in(names, block).get(name, ()))
        yield from sorted(found, key=lambda fixture: fixture.start)


@remembered
def _hooks_in(parsed: ParsedFile, block: Term) -> list[Term]:
    named = ((it, it.first.path if it.kind == "call" else it.name) for it in block.parts)
    return [
        term.last if term.kind == "call" else term
        for term, name in named
        if term.kind in ("call", "function") and re.fullmatch(parsed.dialect.hooks, name)
    ]


@remembered
def _fixtures_in(names: Names, block: Term) -> dict[str, list[Term]]:
    """By the name that a test asks for. Those that every test gets have none."""
    found: dict[str, list[Term]] = {}
    for term in block.parts:
        if term.kind == "function" and "fixture" in term.first.spelling:
            found.setdefault("" if "autouse" in term.first.spelling else term.name, []).append(term)
    return found


def _blocks_around(test: Test) -> Iterator[Term]:
    return (scope for scope in test.term.above() if scope.kind == "block")
