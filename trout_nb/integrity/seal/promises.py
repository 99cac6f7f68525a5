"""What a test promises: each claim that it reaches, with helpers, variables and parameters filled in."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from trout_nb.integrity.reading.assertions import asserts, claims_at
from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.flow import leaves, live_parts
from trout_nb.integrity.reading.names import Bindings, unpack
from trout_nb.integrity.reading.parsed_file import Helper, ParsedFile, Test
from trout_nb.integrity.reading.refining import refine
from trout_nb.integrity.reading.tautologies import always_holds
from trout_nb.integrity.reading.timing import is_floating
from trout_nb.integrity.reading.tolerances import Tolerance
from trout_nb.integrity.seal.conditions import Fact, fact_of, facts_needed, may_be_passed_by, returns_quietly
from trout_nb.integrity.seal.hooks import hooks_of
from trout_nb.integrity.seal.rows import rows_of_loop, rows_of_test
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import truth_of

_MOST_PROMISES = 1000
"""Beyond those that are written out. Tables and loops multiply them."""
_DEEPEST_HELPER = 4


@dataclass(frozen=True, eq=False)
class Promise:
    parsed: ParsedFile
    test: Test
    site: Term
    """In the test's own file: the assertion, or the call of the helper that holds it."""
    written: Claim
    claim: Claim
    is_vacuous: bool = False
    conditions: tuple[Term, ...] = ()
    """Conditions without which nothing is asserted."""
    prior_actions: int = 0
    """A hash of the statements before it that assert nothing."""
    assertion_run: object = None
    """Shared by the promises that one assertion makes for one row of a table, or one call of its helper."""

    @cached_property
    def key(self) -> tuple[object, ...]:
        return _key(self.claim)

    @cached_property
    def written_key(self) -> tuple[object, ...]:
        return _key(self.written)

    @cached_property
    def pieces(self) -> set[str]:
        """What it looks at and what it expects. One that takes its place most likely shares some."""
        subjects = (
            part for it in (self.claim, self.written) for part in (*it.subject.chain, it.subject.last)
        )
        return {term.spelling for term in (*subjects, self.claim.expected)}


def promises_of(parsed: ParsedFile, test: Test) -> list[Promise]:
    """One that is made twice, with nothing done in between, counts once."""
    hooks = [hook for hook in hooks_of(parsed, test) if asserts(parsed, hook.last)]
    traces = (
        promise
        for row in rows_of_test(test, parsed.names)
        for function in (test.function, *hooks)
        for promise in _Trace(parsed, test).through(function.last, _Context(parsed, row))
    )
    most = _MOST_PROMISES + test.term.size
    return list({(it.key, it.prior_actions): it for it in islice(traces, most)}.values())


@dataclass(frozen=True)
class _Context:
    parsed: ParsedFile
    bindings: Bindings
    conditions: tuple[Term, ...] = ()
    callers: tuple[Term, ...] = ()

    def expand(self, term: Term) -> Term:
        return self.parsed.names.expand(term, self.bindings)

    def only_if(self, condition: Term) -> "_Context":
        return replace(self, conditions=(*self.conditions, condition))


@dataclass
class _Trace:
    parsed: ParsedFile
    test: Test
    prior_actions: int = 0
    facts: set[Fact] = field(default_factory=set)

    def through(self, term: Term, context: _Context) -> Iterator[Promise]:
        parsed = context.parsed
        if not asserts(parsed, term):
            return
        claims = claims_at(parsed, term)
        yield from (
            promise for claim in filter(_is_meant, claims) for promise in self._promises(claim, context)
        )
        if term.kind == "block":
            yield from self._statements(term, context)
        elif term.kind == "if":
            yield from self._branches(term, context)
        elif term.kind == "operator" and term.name in ("and", "or"):
            for at, side in enumerate(live_parts(term, parsed.names)):
                yield from self.through(
                    side, self._given(term.first, term.name == "and", context) if at else context
                )
        elif (rows := rows_of_loop(term, parsed.names, context.bindings)) is not None:
            for row in rows[:1] if _runs_once(parsed, term) else rows:
                yield from self.through(term.last, replace(context, bindings={**context.bindings, **row}))
        else:
            if _runs_once(parsed, term) or (term.kind == "catch" and may_be_passed_by(parsed, term)):
                context = context.only_if(term)
            for part in live_parts(term, parsed.names):
                yield from self.through(part, context)
            for helper in [] if claims else parsed.functions_for(term)[:1]:
                yield from self._helper(term, helper, context)

    def _statements(self, block: Term, context: _Context) -> Iterator[Promise]:
        parsed = context.parsed
        for statement in live_parts(block, parsed.names):
            if not asserts(parsed, statement):
                self.prior_actions = hash((self.prior_actions, context.expand(statement).spelling))
            elif not is_floating(parsed, statement):
                yield from self.through(statement, context)
            if returns_quietly(parsed, statement):
                if (truth := truth_of(context.expand(statement.first))) is True:
                    return
                context = self._given(statement.first, False, context) if truth is None else context

    def _branches(self, branch: Term, context: _Context) -> Iterator[Promise]:
        condition, *sides = live_parts(branch, context.parsed.names)
        yield from self.through(condition, context)
        if len(sides) == 2 and (truth := truth_of(context.expand(condition))) is not None:
            sides = [sides[not truth]]
        is_optional = len(sides) == 2 and not all(asserts(context.parsed, it) for it in sides)
        for side in sides:
            yield from self.through(
                side, self._given(condition, side is sides[0], context) if is_optional else context
            )

    def _given(self, condition: Term, holds: bool, context: _Context) -> _Context:
        """A condition that the test has already asserted only narrows a type."""
        return (
            context
            if facts_needed(context.expand(condition), holds) <= self.facts
            else context.only_if(condition)
        )

    def _helper(self, call: Term, helper: Helper, context: _Context) -> Iterator[Promise]:
        if len(context.callers) >= _DEEPEST_HELPER or any(it is call for it in context.callers):
            return
        parameters = [it for it in helper.function.parts[1].parts if it.name not in ("self", "cls")]
        bindings = (
            {**context.bindings}
            if helper.parsed is context.parsed and helper.function.enclosing("function")
            else {}
        )
        bindings |= {it.name: it.first for it in parameters if it.kind == "keyword"}
        for parameter, argument in zip(parameters, call.arguments, strict=False):
            bindings |= unpack(parameter, context.expand(argument))
        bindings |= {it.name: context.expand(it.first) for it in call.parts[1:] if it.kind == "keyword"}
        inside = _Context(helper.parsed, bindings, context.conditions, (*context.callers, call))
        yield from self.through(helper.function.last, inside)

    def _promises(self, written: Claim, context: _Context) -> Iterator[Promise]:
        filled = replace(
            written,
            subject=context.expand(written.subject),
            expected=context.expand(written.expected),
            tolerance=Tolerance(*map(context.expand, written.tolerance)),
        )
        site = context.callers[0] if context.callers else written.term
        conditions = tuple(
            condition for condition in context.conditions if condition is not written.condition
        )
        is_vacuous = always_holds(written, context.parsed.names)
        for claim in refine(filled):
            if not conditions:
                self.facts.add(fact_of(claim))
            yield Promise(
                self.parsed,
                self.test,
                site,
                written,
                claim,
                is_vacuous,
                (*conditions, *claim.filters),
                self.prior_actions,
                (written.term, site, tuple(context.bindings.values())),
            )


def _runs_once(parsed: ParsedFile, loop: Term) -> bool:
    return loop.kind == "for" and leaves(loop.last, parsed.names)


def _is_meant(claim: Claim) -> bool:
    """`getByText` can fail too, but as a step towards something else it promises nothing."""
    return not claim.is_implicit or (claim.relation != "fails" and claim.term.is_statement)


def _key(claim: Claim) -> tuple[object, ...]:
    sides = [claim.subject.spelling, claim.expected.spelling]
    verb = claim.verb if claim.relation == "other" else ""
    tolerance = tuple(term.spelling for term in claim.tolerance)
    return (
        claim.relation,
        claim.negated,
        verb,
        tolerance,
        *(sorted(sides) if claim.relation == "equal" else sides),
    )
