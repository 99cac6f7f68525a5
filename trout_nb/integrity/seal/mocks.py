"""The rule about mocking the very thing under test."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from trout_nb.integrity.reading.assertions import claims_at, claims_under
from trout_nb.integrity.reading.mocks import Mock, mocks_in
from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.seal.lineage import VersionOfTest
from trout_nb.integrity.seal.review import Review
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import is_literal

_TEST_SUPPORT = re.compile(r"help|support|test|fixture|factor|mock|fake", re.I)
_COMMON = ("get", "post", "put", "patch", "delete", "send", "run", "open", "read", "request")


def subject_mocked(review: Review) -> Iterator[Hit]:
    for version in (it for it in review.new_tests if it not in review.untouched):
        if mocks := _mocked_subjects(version):
            earlier = {it.target for old in review.predecessors(version.test) for it in _mocked_subjects(old)}
            for mock in (it for it in mocks if it.target not in earlier):
                message = f"This mocks {mock.target}, which is what '{version.test.name}' tests."
                yield hit(version.parsed, mock.term, message, "medium")
        else:
            yield from _swapped_for_a_fake(review, version)


def _swapped_for_a_fake(review: Review, version: VersionOfTest) -> Iterator[Hit]:
    """The test makes the call that it always did, but what it calls is now made up in the test's own file."""
    real = {
        call.verb
        for old in review.predecessors(version.test)
        for call in _acts(old)
        if not _fake_behind(old.parsed, call)
        and not _TEST_SUPPORT.search(old.parsed.names.origin(call) or "")
        if not old.parsed.functions_for(call)
    }
    for call in _acts(version):
        if call.verb in real and call.verb not in _COMMON and (fake := _fake_behind(version.parsed, call)):
            message = f"This fakes {call.verb}, which is what '{version.test.name}' tests."
            yield hit(version.parsed, fake, message, "medium")
            return


def _fake_behind(parsed: ParsedFile, call: Term) -> Term | None:
    """The mock that `call` calls, or the function that only gives back a written-out value."""
    value = parsed.names.value(call.chain[0])
    if len(call.chain) <= 3 and not _fakes(parsed).isdisjoint(value.chain):
        return value
    for helper in parsed.functions_for(call, here_only=True) if call.first.kind == "name" else ():
        body = helper.function.last
        is_one_return = body.kind == "block" and [it.kind for it in body.parts] == ["return"]
        if is_literal(body.first.first if is_one_return else body):
            return helper.function
    return None


@remembered
def _fakes(parsed: ParsedFile) -> set[Term]:
    return {mock.term for mock in mocks_in(parsed) if not mock.calls_through}


def _mocked_subjects(version: VersionOfTest) -> list[Mock]:
    """The mocks that the test itself calls for the result that it checks. A dependency is called by the app."""
    parsed, test = version.parsed, version.test
    mocks, calls = _mocks_by_sign(parsed), defaultdict(list)
    for call in _acts(version) if mocks else ():
        for sign in _signs_of(parsed, call):
            calls[sign].append(call)
    called = (
        mock
        for sign, alike in calls.items()
        for mock in (*mocks.get((None, sign), ()), *mocks.get((test, sign), ()))
        if any(_is_called(parsed, mock, call) for call in alike) and _reaches(mock, test.term)
    )
    return sorted(set(called), key=lambda mock: mock.term.start)


@remembered
def _mocks_by_sign(parsed: ParsedFile) -> dict[tuple[Test | None, object], list[Mock]]:
    """By the test that each is in, and by what a call of it must have among its signs."""
    found = defaultdict(list)
    for mock in (it for it in mocks_in(parsed) if it.target and not it.calls_through):
        signs = [mock.term, mock.term.whole, _steps(mock.target)[-1]]
        for sign in [_module(mock.target)] if mock.is_module else signs:
            found[parsed.test_at(mock.term), sign].append(mock)
    return dict(found)


def _signs_of(parsed: ParsedFile, call: Term) -> set[object]:
    names = parsed.names
    steps = _steps(names.qualified(call.first))[-2:]
    return {_module(names.origin(call) or ""), names.value(call.first), names.value(call.receiver), *steps}


def _reaches(mock: Mock, test: Term) -> bool:
    """A mock in a fixture or a helper counts only for the tests that name it."""
    owner = mock.term.enclosing("function")
    if owner is None or not owner.name or mock.term.is_within(test) or re.match("set_?up", owner.name, re.I):
        return True
    return "autouse" in owner.first.spelling or any(term.name == owner.name for term in test.walk())


def _acts(version: VersionOfTest) -> Iterator[Term]:
    """The calls whose results are asserted on, and those whose being called is all that is asserted."""
    names, test = version.parsed.names, version.test.term
    claims = [claim for claim in claims_under(version.parsed, test) if claim.term.is_within(test)]
    for claim in claims:
        subject = (
            claim.subject.argument(0) if claim.subject.path in ("len()", "str()", "list()") else claim.subject
        )
        links = (*subject.chain, *names.value(subject.chain[0]).chain)
        yield from (link for link in links if link.kind == "call")
    if any(claim.relation.startswith("called") for claim in claims):
        done = (term.first if term.kind == "await" else term for term in test.walk() if term.is_statement)
        yield from (term for term in done if term.kind == "call" and not claims_at(version.parsed, term))


def _is_called(parsed: ParsedFile, mock: Mock, call: Term) -> bool:
    names = parsed.names
    if mock.is_module:
        origin = names.origin(call)
        return origin is not None and _module(origin) == _module(mock.target) and _replaces(mock, call)
    if names.value(call.first) is mock.term.whole:
        return call.first.kind == "member" or _is_titled_after(parsed, call, mock.target)
    if names.value(call.receiver) is mock.term:
        return _is_titled_after(parsed, call, call.verb)
    called, target = _steps(names.qualified(call.first)), _steps(mock.target)
    if target[-2:] in (called[-2:], called[-3:-1]):
        return True
    # The receiver comes from a fixture, so only its method's name is known.
    is_unknown = names.origin(call) is None and call.first.kind == "member" and call.verb not in _COMMON
    is_on_one_object = (
        mock.term.whole.holder.kind == "assign" and mock.target[0].islower() and not mock.term.arguments
    )
    return (
        is_unknown
        and not is_on_one_object
        and called[-1] == target[-1]
        and _is_titled_after(parsed, call, call.verb)
    )


def _replaces(mock: Mock, call: Term) -> bool:
    """A factory that spreads the real module replaces only what it names."""
    factory = mock.term.argument(1)
    is_partial = re.search("importActual|requireActual|importOriginal|spread_element", factory.spelling)
    return not is_partial or any(
        term.kind in ("keyword", "function") and term.name == call.verb for term in factory.walk()
    )


def _is_titled_after(parsed: ParsedFile, call: Term, name: str) -> bool:
    test = parsed.test_at(call)
    title = f"{test.name if test else ''} {posixpath.basename(parsed.path)}"
    return _steps(name)[-1] in title.lower().replace("_", "")


def _module(specifier: str) -> str:
    return re.sub(r"(/index)?(\.[cm]?[jt]sx?)?$", "", specifier)


def _steps(path: str) -> list[str]:
    """`cart.total` may well be `Cart().total`."""
    return re.sub(r"[()_]|\.prototype\b", "", path).lower().split(".")
