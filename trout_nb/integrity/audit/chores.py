"""Set-up and clean-up, which may ignore their own errors and need check nothing."""

import re

from trout_nb.integrity.reading.assertions import asserts, claims_under, is_named_as_a_check, steps_in
from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.handlers import Handler
from trout_nb.integrity.reading.names import is_fixture, name_of
from trout_nb.integrity.reading.reading import Reading, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import Term

_CHORE = re.compile(
    r"_*((safe|try|quiet|global|force)(ly)?_?)?(clean|tear_?down|set_?up|seed|prepare|reset|restore|delete|remove|drop"
    r"|destroy|purge|wipe|truncate|clear|dispose|close|stop|shut_?down|disconnect|release|roll_?back|dismiss"
    r"|(log|sign)_?out|accept_?cookie).*|.*(clean_?up|tear_?down|if_?(present|visible|exists|needed|any|shown))",
    re.I,
)
_SETS_UP = re.compile(r"(global[._-]?)?(set_?up|tear_?down)", re.I)


def hidden_by(reading: Reading, handler: Handler) -> list[Claim]:
    """The assertions whose failure it eats. That a chore has worked is not one, while the test has others."""
    claims = list(claims_under(reading, handler.guarded))
    if not claims or _is_all_that_is_checked(reading, handler):
        return claims
    in_a_chore = _is_in_a_chore(reading, handler.term)
    hidden: list[Claim] = []
    for step in steps_in(reading, handler.guarded):
        if isinstance(step, Claim):
            hidden += [] if in_a_chore and _is_a_plain_error(step) else [step]
            continue
        name, inside = name_of(step.function), claims_under(step.reading, step.function.last)
        if is_named_as_a_check(name):
            hidden += inside
        elif not (in_a_chore or _CHORE.fullmatch(name)):
            hidden += (claim for claim in inside if not _is_a_plain_error(claim))
    return hidden


def only_sets_up(reading: Reading, test: Test) -> bool:
    """Playwright runs set-up as a test of a project of its own: `setup("sign in", ...)` in `auth.setup.ts`."""
    names = [test.term.chain[0].name, *reading.path.rpartition("/")[2].split(".")[-2:-1]]
    return test.term.kind == "call" and any(map(_SETS_UP.fullmatch, names))


def _is_all_that_is_checked(reading: Reading, handler: Handler) -> bool:
    if (test := reading.test_at(handler.term)) is None:
        return False
    return _checking_steps(reading, test.term) <= _checking_steps(reading, handler.guarded)


@remembered
def _checking_steps(reading: Reading, term: Term) -> int:
    return sum(
        isinstance(it, Claim) or asserts(it.reading, it.function.last) for it in steps_in(reading, term)
    )


def _is_a_plain_error(claim: Claim) -> bool:
    """`if (!reply.ok) throw new Error()` says that a step could not be taken."""
    return claim.term.kind == "throw" and "Assertion" not in claim.term.first.verb


def _is_in_a_chore(reading: Reading, term: Term) -> bool:
    for above in (term, *term.above()):
        if above.holder.kind == "try" and above is above.holder.last:
            return True
        if reading.is_a_test(above):
            return False
        if above.kind == "function" and not is_named_as_a_check(name := name_of(above)):
            is_hook = re.fullmatch(reading.dialect.hooks, name or above.holder.first.path)
            if is_hook or is_fixture(above) or _CHORE.fullmatch(name):
                return True
    return False
