"""Claims that hold whatever the code under test does."""

import re
from dataclasses import replace

from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.names import Names
from trout_nb.integrity.reading.refining import refine
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import UNKNOWN, is_literal, number_of, truth_of, value_of

_SIZES = ("len", "length", "size", "count", "abs")
_SIGNS = {"equal": "==", "close": "==", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
# A mock answers any name with another mock, which is true.
_NOT_AN_ASSERTION = re.compile(r"(called_(once_)?with|called_once|not_called|any_call|has_calls)")


def always_holds(claim: Claim, names: Names, against_itself: bool = True) -> bool:
    """`against_itself` is whether comparing a thing with itself counts, as it doesn't in a test of `==`."""
    if claim.subject.kind == "function" and "poll" in (link.verb for link in claim.term.chain):
        return False  # `expect.poll` judges what the function gives.
    fixed = replace(
        claim,
        subject=_own_data(claim.subject, names) or names.fixed(claim.subject),
        expected=names.fixed(claim.expected),
    )
    if claim.relation == "either":
        return _covers_every_case(fixed, names)
    if _is_echo(claim, names):
        return True
    truth = _constant_truth(fixed)
    if truth is None and against_itself and _is_same(fixed.subject, fixed.expected):
        truth = {"equal": True, "close": True, "<=": True, ">=": True, "contains": True}.get(claim.relation)
    return truth is (not claim.negated)


def _constant_truth(claim: Claim) -> bool | None:
    subject, expected = claim.subject, claim.expected
    match claim.relation:
        case "truthy" if subject.kind == "function" and claim.verb == "assertTrue":
            return None  # Kotlin's `assertTrue { condition }`.
        case "truthy":
            is_uncalled = subject.kind == "member" and subject.name.startswith("assert_")
            is_certain = (
                is_uncalled
                or subject.name == "generator_expression"
                or _NOT_AN_ASSERTION.fullmatch(subject.verb)
            )
            return True if is_certain else truth_of(subject)
        case "equal" if expected.path in ("ANY", "mock.ANY", "unittest.mock.ANY"):
            return True
        case "null" if is_literal(subject) or truth_of(subject):
            return subject.name in ("null", "undefined") and subject.kind == "constant"
        case "type" if expected.path in ("object", "Any"):
            return True
        case "type" if expected.path == "type()" and _is_same(subject, expected.argument(0)):
            return True
        case "raises" if claim.negated and claim.term.chain[0].holder.argument(0).kind == "function":
            return False if subject.is_empty else None
        case "contains":
            return (
                True
                if expected.kind == "text" and not expected.name
                else truth_of(Term("operator", "in", (expected, subject)))
            )
        case ">=" | ">" if subject.verb in _SIZES and (bound := number_of(expected)) is not None:
            is_size = subject.verb != "count" or subject.kind == "call"
            return True if is_size and (bound < 0 or (bound == 0 and claim.relation == ">=")) else None
    if claim.relation in _SIGNS and UNKNOWN not in (value_of(subject), value_of(expected)):
        return truth_of(Term("operator", _SIGNS[claim.relation], (subject, expected)))
    return None


def _own_data(subject: Term, names: Names) -> Term | None:
    """The value of `user.name`, if the test writes `user` out and only ever reads plain values from it."""
    head = subject.chain[0]
    given, owner = names.definition(head), head.enclosing("function")
    if not (given and owner and given.value.kind in ("map", "list") and given.source.holder is owner.last):
        return None
    is_plain = _unplain_uses(names, owner, head.name) in ([], [given.source.first])
    return (
        names.expand(subject)
        if is_plain and "spread" not in given.value.spelling and "splat" not in given.value.spelling
        else None
    )


@remembered
def _unplain_uses(names: Names, owner: Term, name: str) -> list[Term]:
    return [use for use in names.uses_in(owner).get(name, []) if not _reads_a_plain_value(use, names)]


def _reads_a_plain_value(use: Term, names: Names) -> bool:
    while use.holder.kind in ("member", "index") and use.holder.first is use:
        use = use.holder
    is_written = use.holder.kind == "assign" or use.holder.name in ("delete", "delete_statement")
    return not is_written and names.expand(use).kind in ("text", "number", "constant")


def _is_same(left: Term, right: Term) -> bool:
    """Two calls that read alike may still differ, and a test that they don't is a real one."""
    calls = (term for term in left.walk() if term.kind in ("call", "assign", "await") or term.name == "<-")
    return (
        not left.is_empty
        and left.spelling == right.spelling
        and all(call.path in ("len()", "str()") for call in calls)
    )


def _covers_every_case(claim: Claim, names: Names) -> bool:
    sides = [list(refine(claim.about(side, "truthy"))) for side in claim.subject.parts]
    if any(all(always_holds(part, names) for part in side) for side in sides):
        return True
    alone = [side[0] for side in sides if len(side) == 1]
    said = {(it.relation, it.subject.spelling, it.expected.spelling, it.negated) for it in alone}
    return any((*rest, not negated) in said for *rest, negated in said)


def _is_echo(claim: Claim, names: Names) -> bool:
    """A test that calls its own mock, and checks that it got what it told the mock to give."""
    call = names.value(claim.subject)
    if claim.relation != "equal" or claim.negated or call.kind != "call":
        return False
    mock = names.value(call.first)
    if mock.verb in ("mockReturnValue", "mockResolvedValue"):
        return mock.argument(0).spelling == claim.expected.spelling
    given = mock.options.get("return_value") if mock.verb.endswith("Mock") else None
    return given is not None and given.spelling == claim.expected.spelling
