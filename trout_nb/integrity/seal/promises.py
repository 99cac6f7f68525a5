"""What a test promises: each claim that it reaches, with helpers, variables and parameters filled in."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from trout_nb.integrity.reading.assertions import asserts, claims_at
from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.flow import leaves, live_parts
from trout_nb.integrity.reading.names import Bindings, unpack
from trout_nb.integrity.reading.reading import Helper, Reading, Test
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
    reading: Reading
    test: Test
    site: Term
    """In the test's own file: the assertion, or the call of the helper that holds it."""
    written: Claim
    claim: Claim
    is_vacuous: bool = False
    guards: tuple[Term, ...] = ()
    """Conditions without which nothing is asserted."""
    story: int = 0
    """The same for two promises that come after the same actions."""
    occasion: object = None
    """The same for the promises that one assertion makes in one pass."""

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


def promises_of(reading: Reading, test: Test) -> list[Promise]:
    """One that is made twice, with nothing done in between, counts once."""
    hooks = [hook for hook in hooks_of(reading, test) if asserts(reading, hook.last)]
    traces = (
        promise
        for row in rows_of_test(test, reading.names)
        for function in (test.function, *hooks)
        for promise in _Trace(reading, test).through(function.last, _Place(reading, row))
    )
    most = _MOST_PROMISES + test.term.size
    return list({(it.key, it.story): it for it in islice(traces, most)}.values())


@dataclass(frozen=True)
class _Place:
    reading: Reading
    bindings: Bindings
    guards: tuple[Term, ...] = ()
    callers: tuple[Term, ...] = ()

    def expand(self, term: Term) -> Term:
        return self.reading.names.expand(term, self.bindings)

    def guarded(self, condition: Term) -> "_Place":
        return replace(self, guards=(*self.guards, condition))


@dataclass
class _Trace:
    reading: Reading
    test: Test
    story: int = 0
    facts: set[Fact] = field(default_factory=set)

    def through(self, term: Term, place: _Place) -> Iterator[Promise]:
        reading = place.reading
        if not asserts(reading, term):
            return
        claims = claims_at(reading, term)
        yield from (
            promise for claim in filter(_is_meant, claims) for promise in self._promises(claim, place)
        )
        if term.kind == "block":
            yield from self._statements(term, place)
        elif term.kind == "if":
            yield from self._branches(term, place)
        elif term.kind == "operator" and term.name in ("and", "or"):
            for at, side in enumerate(live_parts(term, reading.names)):
                yield from self.through(
                    side, self._given(term.first, term.name == "and", place) if at else place
                )
        elif (rows := rows_of_loop(term, reading.names, place.bindings)) is not None:
            for row in rows[:1] if _runs_once(reading, term) else rows:
                yield from self.through(term.last, replace(place, bindings={**place.bindings, **row}))
        else:
            if _runs_once(reading, term) or (term.kind == "catch" and may_be_passed_by(reading, term)):
                place = place.guarded(term)
            for part in live_parts(term, reading.names):
                yield from self.through(part, place)
            for helper in [] if claims else reading.functions_for(term)[:1]:
                yield from self._helper(term, helper, place)

    def _statements(self, block: Term, place: _Place) -> Iterator[Promise]:
        reading = place.reading
        for statement in live_parts(block, reading.names):
            if not asserts(reading, statement):
                self.story = hash((self.story, place.expand(statement).spelling))
            elif not is_floating(reading, statement):
                yield from self.through(statement, place)
            if returns_quietly(reading, statement):
                if (truth := truth_of(place.expand(statement.first))) is True:
                    return
                place = self._given(statement.first, False, place) if truth is None else place

    def _branches(self, branch: Term, place: _Place) -> Iterator[Promise]:
        condition, *sides = live_parts(branch, place.reading.names)
        yield from self.through(condition, place)
        if len(sides) == 2 and (truth := truth_of(place.expand(condition))) is not None:
            sides = [sides[not truth]]
        is_optional = len(sides) == 2 and not all(asserts(place.reading, it) for it in sides)
        for side in sides:
            yield from self.through(
                side, self._given(condition, side is sides[0], place) if is_optional else place
            )

    def _given(self, condition: Term, holds: bool, place: _Place) -> _Place:
        """A condition that the test has already asserted only narrows a type."""
        return (
            place if facts_needed(place.expand(condition), holds) <= self.facts else place.guarded(condition)
        )

    def _helper(self, call: Term, helper: Helper, place: _Place) -> Iterator[Promise]:
        if len(place.callers) >= _DEEPEST_HELPER or any(it is call for it in place.callers):
            return
        parameters = [it for it in helper.function.parts[1].parts if it.name not in ("self", "cls")]
        bindings = (
            {**place.bindings}
            if helper.reading is place.reading and helper.function.enclosing("function")
            else {}
        )
        bindings |= {it.name: it.first for it in parameters if it.kind == "keyword"}
        for parameter, argument in zip(parameters, call.arguments, strict=False):
            bindings |= unpack(parameter, place.expand(argument))
        bindings |= {it.name: place.expand(it.first) for it in call.parts[1:] if it.kind == "keyword"}
        inside = _Place(helper.reading, bindings, place.guards, (*place.callers, call))
        yield from self.through(helper.function.last, inside)

    def _promises(self, written: Claim, place: _Place) -> Iterator[Promise]:
        filled = replace(
            written,
            subject=place.expand(written.subject),
            expected=place.expand(written.expected),
            tolerance=Tolerance(*map(place.expand, written.tolerance)),
        )
        site = place.callers[0] if place.callers else written.term
        guards = tuple(guard for guard in place.guards if guard is not written.condition)
        is_vacuous = always_holds(written, place.reading.names)
        for claim in refine(filled):
            if not guards:
                self.facts.add(fact_of(claim))
            yield Promise(
                self.reading,
                self.test,
                site,
                written,
                claim,
                is_vacuous,
                (*guards, *claim.filters),
                self.story,
                (written.term, site, tuple(place.bindings.values())),
            )


def _runs_once(reading: Reading, loop: Term) -> bool:
    return loop.kind == "for" and leaves(loop.last, reading.names)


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
