"""What a file has set up around a call: a stub, a seed, a fake clock."""

import re
from collections import defaultdict
from collections.abc import Iterable

from trout_nb.integrity.reading.assertions import claims_at
from trout_nb.integrity.reading.claims import is_type_check
from trout_nb.integrity.reading.mocks import mocks_in
from trout_nb.integrity.reading.names import parameter_names
from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import Term


@remembered
def checks_types(parsed: ParsedFile, test: Test) -> bool:
    """In code that never runs too, since the compiler still reads it."""
    return any(is_type_check(claim) for term in test.function.walk() for claim in claims_at(parsed, term))


Reach = set[Test | None]
"""The tests in which something is set up. None stands for the code around them."""


def reach_of(parsed: ParsedFile, settings: Iterable[Term]) -> Reach:
    return set(map(parsed.test_at, settings))


def in_force(parsed: ParsedFile, reach: Reach, call: Term) -> bool:
    """What one test sets up doesn't carry over to another."""
    test = parsed.test_at(call)
    return bool(reach) and (test is None or test in reach or None in reach)


def mentions(parsed: ParsedFile, call: Term, pattern: str) -> bool:
    """Whether a name or a fixture that matches `pattern` is in force at `call`."""
    test = parsed.test_at(call)
    if test and any(re.fullmatch(pattern, name) for name in parameter_names(test.function)):
        return True
    return in_force(parsed, _reach_of_names(parsed, pattern), call)


def is_replaced(parsed: ParsedFile, call: Term) -> bool:
    """Whether the function that `call` calls, or what it belongs to, is mocked or assigned to."""
    own = {*re.findall(r"[\w-]+", parsed.names.qualified(call.first)), parsed.names.origin(call)}
    mocked, assigned = _replacements(parsed)
    reaches = [*(mocked[name] for name in own if name is not None), assigned[call.verb]]
    return any(in_force(parsed, reach, call) for reach in reaches)


@remembered
def _reach_of_names(parsed: ParsedFile, pattern: str) -> Reach:
    wanted = re.compile(pattern)
    return reach_of(
        parsed, (it for it in parsed.terms if it.kind in ("name", "member") and wanted.fullmatch(it.name))
    )


@remembered
def _replacements(parsed: ParsedFile) -> tuple[dict[str, Reach], dict[str, Reach]]:
    """What is mocked and what is assigned to, each by its last name."""
    mocked, assigned = defaultdict(set), defaultdict(set)
    for mock in mocks_in(parsed):
        if not mock.calls_through:
            mocked[mock.target.rpartition(".")[2]].add(parsed.test_at(mock.term))
    for term in parsed.terms:
        if term.kind == "assign" and term.first.kind == "member":
            assigned[term.first.name].add(parsed.test_at(term))
    return mocked, assigned
