"""When an assertion is made only under a condition, and when that condition is no way out."""

from trout_nb.integrity.reading.assertions import asserts, claims_under
from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.flow import leaves
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.refining import refine
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import Term

COUNTS_ASSERTIONS = ("assertions", "hasAssertions", "plan")

Fact = tuple[object, ...]


def fact_of(claim: Claim) -> Fact:
    """Not null, true and truthy are one fact here, since a test narrows a type with any of them."""
    is_constant = claim.relation == "equal" and claim.expected.kind == "constant"
    if claim.relation in ("truthy", "null") or is_constant:
        is_there = claim.relation == "truthy" or claim.expected.name == "true"
        return claim.subject.spelling, is_there != claim.negated
    return claim.subject.spelling, claim.relation, claim.expected.spelling, claim.negated


def facts_needed(condition: Term, holds: bool) -> set[Fact]:
    """What must have been asserted for `condition` to be sure to hold, or sure not to."""
    return set(map(fact_of, refine(Claim(condition, "truthy", condition, negated=not holds))))


def returns_quietly(parsed: ParsedFile, statement: Term) -> bool:
    """`if condition: return`, which lets the test pass without the rest."""
    if statement.kind != "if" or asserts(parsed, statement):
        return False
    branch = statement.parts[1]
    hands_on_an_error = any(it.path in ("done()", "reject()") and it.arguments for it in branch.walk())
    return leaves(branch, parsed.names) and branch.last.kind != "throw" and not hands_on_an_error


def may_be_passed_by(parsed: ParsedFile, catch: Term) -> bool:
    """Whether the test passes if nothing is thrown, and so without what the handler asserts."""
    return _needs_no_error(parsed, catch.enclosing("function") or parsed.root)


@remembered
def _needs_no_error(parsed: ParsedFile, owner: Term) -> bool:
    claims = claims_under(parsed, owner)
    return not any(it.relation in ("raises", "fails") or it.verb in COUNTS_ASSERTIONS for it in claims)
