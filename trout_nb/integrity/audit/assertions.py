"""Rules about what a test checks."""

import re
from collections.abc import Iterator

from trout_nb.integrity.audit.chores import hidden_by, only_sets_up
from trout_nb.integrity.audit.surroundings import checks_types
from trout_nb.integrity.reading.assertions import asserts, claims_at, claims_under
from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.handlers import swallowing_handlers
from trout_nb.integrity.reading.mocks import mocks_in
from trout_nb.integrity.reading.reading import Reading, Test
from trout_nb.integrity.reading.skips import skips_in
from trout_nb.integrity.reading.tautologies import always_holds
from trout_nb.integrity.reading.timing import is_floating
from trout_nb.integrity.rules import Hit, hit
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


def without_assertion(reading: Reading) -> Iterator[Hit]:
    switched_off = {
        skip.scope for skip in skips_in(reading) if skip.effect != "focus" and skip.condition.is_empty
    }
    type_checks = {comment.line for comment in reading.comments if "@ts-expect-error" in comment.name}
    for test in reading.tests:
        if not (
            asserts(reading, test.term)
            or not switched_off.isdisjoint((test.function, *test.function.above()))
            or not type_checks.isdisjoint(range(test.term.line, test.term.last_line + 1))
            or only_sets_up(reading, test)
            or checks_types(reading, test)
            or _hands_over_its_callback(test)
        ):
            yield hit(reading, test.term, f"The test '{test.name}' checks nothing.")


def tautologies(reading: Reading) -> Iterator[Hit]:
    for term in reading.terms:
        claims = claims_at(reading, term)
        test = reading.test_at(term) if claims else None
        on_purpose = bool(test and _COMPARES_WITH_ITSELF.search(test.name))
        if (
            claims
            and term.kind != "throw"
            and all(always_holds(claim, reading.names, not on_purpose) for claim in claims)
        ):
            yield hit(reading, term, "This assertion holds whatever the code does.")


def swallowed(reading: Reading) -> Iterator[Hit]:
    for handler in swallowing_handlers(reading):
        if _can_be_caught(hidden_by(reading, handler)):
            yield hit(
                reading, handler.term, "This handler eats the failure of the assertions that it guards."
            )
    for term in reading.terms:
        if is_floating(reading, term):
            yield hit(reading, term, "Nothing awaits this assertion, so the test can end before it fails.")
    if not any(term.verb in ("assertAll", "close") for term in reading.calls):
        for call in reading.calls_to(r"SoftAssert(ions)?"):
            yield hit(reading, call, "Nothing calls assertAll, so these assertions can't fail the test.")


def weak(reading: Reading) -> Iterator[Hit]:
    for test in reading.tests:
        claims = [claim for claim in claims_under(reading, test.term) if not _only_rules_out_an_error(claim)]
        if claims and all(_only_exists(reading, claim) for claim in claims):
            term = claims[0].term if claims[0].term.is_within(test.term) else test.term
            yield hit(reading, term, f"The test '{test.name}' only checks that something exists.", "medium")


def snapshot_only(reading: Reading) -> Iterator[Hit]:
    claims = _all_claims(reading)
    if claims and all(claim.relation == "snapshot" for claim in claims):
        term = next((it.term for it in claims if it.term.is_within(reading.root)), reading.tests[0].term)
        yield hit(reading, term, "Every assertion in this file is a snapshot.")


def mock_heavy(reading: Reading) -> Iterator[Hit]:
    mocks = {mock.target or (mock.term.verb, mock.term.start): mock for mock in reversed(mocks_in(reading))}
    if len(mocks) <= _MOST_MOCKS:
        return
    checks = {claim.term for claim in _all_claims(reading) if not claim.relation.startswith("called")}
    if len(mocks) > max(len(checks), len(reading.tests)):
        first = min((mock.term for mock in mocks.values()), key=lambda term: term.start)
        yield hit(
            reading,
            first,
            f"This file has {len(mocks)} mocks and {len(checks)} checks of a real result.",
            "medium",
        )


def _can_be_caught(claims: list[Claim]) -> bool:
    """Swift's failures throw nothing, so `do { try f(); XCTFail() } catch {}` is a sound test."""
    expects_an_error = any(claim.term.first.path in ("XCTFail", "Issue.record") for claim in claims)
    return not expects_an_error and not all(claim.is_implicit for claim in claims)


def _all_claims(reading: Reading) -> list[Claim]:
    claims = (claim for test in reading.tests for claim in claims_under(reading, test.term))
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


def _only_exists(reading: Reading, claim: Claim) -> bool:
    value = reading.names.value(claim.subject)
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
    if claim.relation != "truthy" or claim.negated or not reading.dialect.has_truthiness:
        return False
    if any(term.kind == "other" and term.name in ("each", "some") for term in claim.subject.walk()):
        return False
    if _FAILURE.fullmatch(claim.subject.verb) or always_holds(claim, reading.names):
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
