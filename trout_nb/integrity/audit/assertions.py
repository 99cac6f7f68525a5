"""Rules about what a test checks. Set-up and clean-up may ignore their own errors and need check nothing."""

import re
from collections.abc import Iterator

from trout_nb.integrity.audit.surroundings import checks_types
from trout_nb.integrity.reading.assertions import (
    asserts,
    claims_at,
    claims_under,
    is_named_as_a_check,
    steps_in,
)
from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.handlers import ErrorHandler, swallowing_handlers
from trout_nb.integrity.reading.mocks import mocks_in
from trout_nb.integrity.reading.names import is_fixture, name_of
from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.reading.skips import skips_in
from trout_nb.integrity.reading.tautologies import always_holds
from trout_nb.integrity.reading.timing import is_floating
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import is_literal

_MOST_MOCKS = 5
_COMPARES_WITH_ITSELF = re.compile(
    r"reflex|itself|identity|nan\b|_eq(_|\b)|equal(s|ity)|hash|singleton|cach|memo|stable", re.I
)
_PREDICATE = re.compile(
    r"_?(is|has|can|should|was|are|does|did|all|any|some|every|check|verify|validate|contains|includes|allows?"
    r"|match(es)?|(get|find|query)(All)?By\w+|search|querySelector\w*)(?![a-z]).*|.*(?i:ok|valid|success|exists|active|empty|ed|able|ble|ing|flag|found|done|ready|open)"
)
_FAILURE = re.compile(r"e|\w*[eE]rr(or)?\d*|exc\w*|thrown")
_PRODUCER = re.compile(
    r"_?(get|create|build|load|make|fetch|parse|find|render|generate|read|new)(?![a-z]).*|[A-Z].*"
)
_LOOKUP = re.compile(
    r"(get|find|query)(All)?By(Text|Role|Label\w*|TestId|Placeholder\w*|AltText|Title)|querySelector|search|(full)?match|exec|Lookup"
)
_CHORE = re.compile(
    r"_*((safe|try|quiet|global|force)(ly)?_?)?(clean|tear_?down|set_?up|seed|prepare|reset|restore|delete|remove|drop"
    r"|destroy|purge|wipe|truncate|clear|dispose|close|stop|shut_?down|disconnect|release|roll_?back|dismiss"
    r"|(log|sign)_?out|accept_?cookie).*|.*(clean_?up|tear_?down|if_?(present|visible|exists|needed|any|shown))",
    re.I,
)
_SETS_UP = re.compile(r"(global[._-]?)?(set_?up|tear_?down)", re.I)


def without_assertion(parsed: ParsedFile) -> Iterator[Hit]:
    switched_off = {
        skip.scope for skip in skips_in(parsed) if skip.effect != "focus" and skip.condition.is_empty
    }
    type_checks = {comment.line for comment in parsed.comments if "@ts-expect-error" in comment.name}
    for test in parsed.tests:
        if not (
            asserts(parsed, test.term)
            or not switched_off.isdisjoint((test.function, *test.function.above()))
            or not type_checks.isdisjoint(range(test.term.line, test.term.last_line + 1))
            or only_sets_up(parsed, test)
            or checks_types(parsed, test)
            or _hands_over_its_callback(test)
        ):
            yield hit(parsed, test.term, f"The test '{test.name}' checks nothing.")


def tautologies(parsed: ParsedFile) -> Iterator[Hit]:
    for term in parsed.terms:
        claims = claims_at(parsed, term)
        test = parsed.test_at(term) if claims else None
        on_purpose = bool(test and _COMPARES_WITH_ITSELF.search(test.name))
        if (
            claims
            and term.kind != "throw"
            and all(always_holds(claim, parsed.names, not on_purpose) for claim in claims)
        ):
            yield hit(parsed, term, "This assertion holds whatever the code does.")


def swallowed(parsed: ParsedFile) -> Iterator[Hit]:
    for handler in swallowing_handlers(parsed):
        if _can_be_caught(hidden_by(parsed, handler)):
            yield hit(parsed, handler.term, "This handler eats the failure of the assertions that it guards.")
    for term in parsed.terms:
        if is_floating(parsed, term):
            yield hit(parsed, term, "Nothing awaits this assertion, so the test can end before it fails.")
    if not any(term.verb in ("assertAll", "close") for term in parsed.calls):
        for call in parsed.calls_to(r"SoftAssert(ions)?"):
            yield hit(parsed, call, "Nothing calls assertAll, so these assertions can't fail the test.")


def weak(parsed: ParsedFile) -> Iterator[Hit]:
    for test in parsed.tests:
        claims = [claim for claim in claims_under(parsed, test.term) if not _only_rules_out_an_error(claim)]
        if claims and all(_only_exists(parsed, claim) for claim in claims):
            term = claims[0].term if claims[0].term.is_within(test.term) else test.term
            yield hit(parsed, term, f"The test '{test.name}' only checks that something exists.", "medium")


def snapshot_only(parsed: ParsedFile) -> Iterator[Hit]:
    claims = _all_claims(parsed)
    if claims and all(claim.relation == "snapshot" for claim in claims):
        term = next((it.term for it in claims if it.term.is_within(parsed.root)), parsed.tests[0].term)
        yield hit(parsed, term, "Every assertion in this file is a snapshot.")


def mock_heavy(parsed: ParsedFile) -> Iterator[Hit]:
    mocks = {mock.target or (mock.term.verb, mock.term.start): mock for mock in reversed(mocks_in(parsed))}
    if len(mocks) <= _MOST_MOCKS:
        return
    checks = {claim.term for claim in _all_claims(parsed) if not claim.relation.startswith("called")}
    if len(mocks) > max(len(checks), len(parsed.tests)):
        first = min((mock.term for mock in mocks.values()), key=lambda term: term.start)
        yield hit(
            parsed,
            first,
            f"This file has {len(mocks)} mocks and {len(checks)} checks of a real result.",
            "medium",
        )


def _can_be_caught(claims: list[Claim]) -> bool:
    """Swift's failures throw nothing, so `do { try f(); XCTFail() } catch {}` is a sound test."""
    expects_an_error = any(claim.term.first.path in ("XCTFail", "Issue.record") for claim in claims)
    return not expects_an_error and not all(claim.is_implicit for claim in claims)


def _all_claims(parsed: ParsedFile) -> list[Claim]:
    claims = (claim for test in parsed.tests for claim in claims_under(parsed, test.term))
    return [claim for claim in claims if not _only_rules_out_an_error(claim)]


def _hands_over_its_callback(test: Test) -> bool:
    """`server.close(done)` fails the test if it is called back with an error, or never."""
    return any(
        term.name == "done"
        and term.kind == "name"
        and not term.is_link
        and (term.holder.kind == "keyword" or term.holder.verb not in ("", "setTimeout"))
        for term in test.function.last.walk()
    )


def _only_rules_out_an_error(claim: Claim) -> bool:
    return claim.verb == "NoError" or (
        claim.relation == "null" and not claim.negated and claim.subject.name == "err"
    )


def _only_exists(parsed: ParsedFile, claim: Claim) -> bool:
    value = parsed.names.value(claim.subject)
    if _LOOKUP.fullmatch(value.verb) or value.kind == "operator" or is_literal(claim.subject):
        return False
    if value.chain[0].name == "cy":
        return False
    if claim.subject.path == "callable()":
        return claim.subject.argument(0).kind != "call" and not claim.negated
    if claim.relation == "type" and claim.expected.name.lower() == "function":
        return value.kind != "call" and not claim.negated
    if claim.relation == "null":
        return claim.negated and not _FAILURE.fullmatch(claim.subject.verb) and value.verb != "recover"
    if claim.relation != "truthy" or claim.negated or not parsed.dialect.has_truthiness:
        return False
    if any(term.kind == "other" and term.name in ("each", "some") for term in claim.subject.walk()):
        return False
    if _FAILURE.fullmatch(claim.subject.verb) or always_holds(claim, parsed.names):
        return False
    if _PREDICATE.fullmatch(claim.subject.verb) or _PREDICATE.fullmatch(value.verb):
        return False
    if claim.verb in ("assertTrue", "true", "isTrue") and claim.subject.kind != "name":
        return False
    return (
        claim.subject.kind != "call"
        or claim.verb == "toBeTruthy"
        or _PRODUCER.fullmatch(value.verb) is not None
    )


def hidden_by(parsed: ParsedFile, handler: ErrorHandler) -> list[Claim]:
    """The assertions whose failure it eats. That a chore has worked is not one, while the test has others."""
    claims = list(claims_under(parsed, handler.guarded))
    if not claims or _is_all_that_is_checked(parsed, handler):
        return claims
    in_a_chore = _is_in_a_chore(parsed, handler.term)
    hidden: list[Claim] = []
    for step in steps_in(parsed, handler.guarded):
        if isinstance(step, Claim):
            hidden += [] if in_a_chore and _is_a_plain_error(step) else [step]
            continue
        name, inside = name_of(step.function), claims_under(step.parsed, step.function.last)
        if is_named_as_a_check(name):
            hidden += inside
        elif not (in_a_chore or _CHORE.fullmatch(name)):
            hidden += (claim for claim in inside if not _is_a_plain_error(claim))
    return hidden


def only_sets_up(parsed: ParsedFile, test: Test) -> bool:
    """Playwright runs set-up as a test of a project of its own: `setup("sign in", ...)` in `auth.setup.ts`."""
    names = [test.term.chain[0].name, *parsed.path.rpartition("/")[2].split(".")[-2:-1]]
    return test.term.kind == "call" and any(map(_SETS_UP.fullmatch, names))


def _is_all_that_is_checked(parsed: ParsedFile, handler: ErrorHandler) -> bool:
    if (test := parsed.test_at(handler.term)) is None:
        return False
    return _checking_steps(parsed, test.term) <= _checking_steps(parsed, handler.guarded)


@remembered
def _checking_steps(parsed: ParsedFile, term: Term) -> int:
    return sum(isinstance(it, Claim) or asserts(it.parsed, it.function.last) for it in steps_in(parsed, term))


def _is_a_plain_error(claim: Claim) -> bool:
    """`if (!reply.ok) throw new Error()` says that a step could not be taken."""
    return claim.term.kind == "throw" and "Assertion" not in claim.term.first.verb


def _is_in_a_chore(parsed: ParsedFile, term: Term) -> bool:
    for above in (term, *term.above()):
        if above.holder.kind == "try" and above is above.holder.last:
            return True
        if parsed.is_a_test(above):
            return False
        if above.kind == "function" and not is_named_as_a_check(name := name_of(above)):
            is_hook = re.fullmatch(parsed.dialect.hooks, name or above.holder.first.path)
            if is_hook or is_fixture(above) or _CHORE.fullmatch(name):
                return True
    return False
