"""Brings a claim to its plainest form, so that two styles of saying the same come out alike."""

import re
from collections.abc import Iterator
from dataclasses import replace

from trout_nb.integrity.reading.claims import Claim, Relation
from trout_nb.integrity.reading.names import unpack
from trout_nb.integrity.reading.tolerances import Tolerance, tolerance_of, within_digits
from trout_nb.integrity.syntax.lowering import call
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import is_literal, items_of, number_of

_MIRRORED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE: dict[Relation, Relation] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_SIGNS: dict[str, tuple[Relation, bool]] = {
    **dict.fromkeys(("==", "===", "is"), ("equal", False)),
    **dict.fromkeys(("!=", "!==", "is not"), ("equal", True)),
    **{sign: (sign, False) for sign in _MIRRORED},
    "instanceof": ("type", False),
}
_CALL_LIST = re.compile(r"(.+)\.(call_args_list|await_args_list|mock\.calls)")
_CALL_COUNT = re.compile(r"(.+)\.(call_count|await_count|callCount|mock\.calls\.length)")
SEARCHES = ("re.search()", "re.match()", "re.fullmatch()")

_TEXT_TESTS = re.compile(r"includes|contains|has|starts_?with|ends_?with|match", re.I)
_IS_UNIVERSAL = {"all": True, "every": True, "any": False, "some": False}


def refine(claim: Claim) -> Iterator[Claim]:
    """The plainest claims that say the same: `assertTrue(a == b and c)` gives an equality and a truth."""
    if claim.subject.kind == "await":
        yield from refine(replace(claim, subject=claim.subject.first))
    elif simpler := for_each_item(claim) or _simpler(claim):
        for part in simpler:
            yield from refine(part)
    else:
        yield claim


def _simpler(claim: Claim) -> list[Claim]:
    if claim.relation == "truthy":
        is_operator = claim.subject.kind == "operator"
        return _from_operator(claim) if is_operator else about_an_item(claim) or from_predicate(claim)
    if claim.relation == "null" and claim.subject.path in SEARCHES:
        return [claim.about(claim.subject, "truthy", flip=True)]
    if (
        claim.relation in ("equal", *_MIRRORED)
        and _belongs_right(claim.subject)
        and not _belongs_right(claim.expected)
    ):
        return [claim.about(claim.expected, _MIRRORED.get(claim.relation, "equal"), claim.subject)]
    if claim.relation in _MIRRORED:
        return _from_bound(claim)
    if claim.relation == "contains" and claim.subject.kind == "list" and not is_literal(claim.expected):
        return [claim.about(claim.expected, "among", claim.subject)]
    return _from_equality(claim) if claim.relation == "equal" else []


def _from_operator(claim: Claim) -> list[Claim]:
    sign, left, right = claim.subject.name, claim.subject.first, claim.subject.last
    if sign == "not":
        return [claim.about(left, "truthy", flip=True)]
    if sign == ("or" if claim.negated else "and"):
        return [claim.about(side, "truthy") for side in claim.subject.parts]
    if sign in ("and", "or"):
        return [claim.about(claim.subject, "either")]
    if sign in ("in", "not in"):
        return [claim.about(right, "contains", left, flip=sign == "not in")]
    if sign in _SIGNS:
        relation, flip = _SIGNS[sign]
        return [replace(claim.about(left, relation, right, flip), verb=sign)]
    return []


def _from_equality(claim: Claim) -> list[Claim]:
    subject, expected = claim.subject, claim.expected
    if expected.kind == "constant" and expected.name in ("null", "undefined"):
        return [claim.about(subject, "null")]
    if expected.kind == "constant":
        condition = claim.about(subject, "truthy", flip=expected.name == "false")
        return _simpler(condition) if subject.name != "or" else []
    if expected.kind == "list" and (items := unrolled(subject)):
        return [replace(claim, subject=items)]
    if _is_approximate(expected):
        return [
            replace(claim.about(subject, "close", expected.argument(0)), tolerance=tolerance_of(expected))
        ]
    if expected.verb == "snapshot":
        return [claim.about(subject, "snapshot", expected.argument(0))]
    if expected.path in ("expect.objectContaining()", "expect.arrayContaining()"):
        return [claim.about(subject, "partial", expected.argument(0))]
    if expected.path in ("expect.stringContaining()", "expect.stringMatching()"):
        return [claim.about(subject, "contains", expected.argument(0))]
    if expected.path == "expect.anything()":
        return [claim.about(subject, "null", flip=True)]
    if subject.verb == "toFixed" and subject.arguments:
        rounded = claim.about(subject.receiver, "close", expected)
        return [replace(rounded, tolerance=within_digits(subject.argument(0)))]
    if subject.path == "round()" and subject.arguments:
        digits = subject.arguments[1:] or [Term("number", "0")]
        return [
            replace(claim.about(subject.argument(0), "close", expected), tolerance=within_digits(digits[0]))
        ]
    if subject.path == "type()" or (subject.kind == "operator" and subject.name == "typeof"):
        return [claim.about(subject.last, "type", expected)]
    if (
        subject.kind == expected.kind == "list"
        and len(subject.parts) == len(expected.parts)
        and not claim.negated
    ):
        return [
            claim.about(left, "equal", right)
            for left, right in zip(subject.parts, expected.parts, strict=True)
        ]
    return _from_a_mocks_record(claim)


def _from_a_mocks_record(claim: Claim) -> list[Claim]:
    subject, expected = claim.subject, claim.expected
    if counted := _CALL_COUNT.fullmatch(subject.path):
        return [claim.about(subject.chain[-2 - counted[2].count(".")], "called_times", expected)]
    listed = _CALL_LIST.fullmatch(subject.path)
    if not listed or expected.kind != "list" or claim.negated:
        return []
    mock = subject.chain[-2 - listed[2].count(".")]
    calls = (it.parts[1:] if it.kind == "call" else it.parts for it in expected.parts)
    return [
        claim.about(mock, "called_times", Term("number", str(len(expected.parts)))),
        *(claim.about(mock, "called_with", Term("list", parts=given)) for given in calls),
    ]


def _from_bound(claim: Claim) -> list[Claim]:
    if claim.negated:
        return [claim.about(claim.subject, _OPPOSITE[claim.relation], claim.expected, flip=True)]
    if claim.relation == ">=" and claim.subject.path == "set()" and claim.expected.kind == "list":
        return [claim.about(claim.subject.argument(0), "contains", item) for item in claim.expected.parts]
    difference = claim.subject.argument(0)
    if (
        claim.subject.verb.lower() in ("abs", "fabs")
        and difference.name == "-"
        and claim.relation in ("<", "<=")
    ):
        return [
            replace(
                claim.about(difference.first, "close", difference.last), tolerance=Tolerance(claim.expected)
            )
        ]
    if claim.relation == ">=" and claim.subject.verb == "length" and number_of(claim.expected) == 1:
        return [claim.about(claim.subject, ">", Term("number", "0"))]
    return []


def _is_approximate(term: Term) -> bool:
    return term.kind == "call" and term.verb in ("approx", "closeTo")


def _belongs_right(term: Term) -> bool:
    return is_literal(term) or _is_approximate(term) or term.path == "snapshot"


def from_predicate(claim: Claim) -> list[Claim]:
    subject, verb = claim.subject, claim.subject.verb
    first, second, receiver = subject.argument(0), subject.argument(1), subject.receiver
    if subject.kind == "member":
        return [claim.about(subject.first, "called")] if verb == "called" else []
    if subject.kind != "call":
        return []
    if subject.path in SEARCHES:
        return [replace(claim.about(second, "contains", first), verb=subject.first.path)]
    match verb:
        case "bool" | "Bool" | "Boolean":
            return [claim.about(first, "truthy")]
        case "isinstance":
            return [claim.about(first, "type", second)]
        case "isArray":
            return [claim.about(first, "type", Term("name", "Array"))]
        case "hasattr":
            return [claim.about(Term("member", second.name, (first,)), "null", flip=True)]
        case "is_some" | "isPresent" | "is_none":
            return [claim.about(receiver, "null", flip=verb != "is_none")]
        case "is_err":
            return [
                claim.about(Term("call", parts=(Term("member", "is_ok", (receiver,)),)), "truthy", flip=True)
            ]
        case "isclose" | "allclose":
            return [replace(claim.about(first, "close", second), tolerance=tolerance_of(subject))]
        case "DeepEqual" | "isDeepStrictEqual" | "array_equal":
            return [claim.about(first, "equal", second)]
        case "equals" if len(subject.arguments) == 1:
            return [claim.about(receiver, "equal", first)]
        case "Contains" if receiver.path == "strings":
            return [claim.about(first, "contains", second)]
        case "test" if receiver.kind == "other":
            return [claim.about(first, "contains", receiver)]
    is_about_text = _TEXT_TESTS.fullmatch(verb) and not receiver.is_empty
    return [claim.about(receiver, "contains", first)] if is_about_text else []


def about_an_item(claim: Claim) -> list[Claim]:
    """`all(x > 0 for x in xs)` says that each of `xs` is over 0, and `any` that some one is."""
    if claim.subject.path == "all()" and not claim.negated and (items := items_of(claim.subject.argument(0))):
        return [claim.about(item, "truthy") for item in items]
    if claim.subject.verb not in _IS_UNIVERSAL or not (found := _comprehension(claim.subject)):
        return []
    target, collection, condition, *filters = found
    is_universal = _IS_UNIVERSAL[claim.subject.verb] != claim.negated
    item = Term("other", "each" if is_universal else "some", (collection,))
    said = claim.about(_filled(condition, dict(unpack(target, item))), "truthy")
    return [replace(said, filters=(*claim.filters, *filters)) if is_universal else said]


def for_each_item(claim: Claim) -> list[Claim]:
    """A claim about each of a written-out list is a claim for each."""
    for each in (it for side in (claim.subject, claim.expected) for it in side.walk()):
        if each.name == "each" and each.kind == "other" and (items := items_of(each.first)):
            return [
                replace(
                    claim,
                    subject=_swapped(claim.subject, each, item),
                    expected=_swapped(claim.expected, each, item),
                )
                for item in items
            ]
    return []


def unrolled(term: Term) -> Term | None:
    """`[f(n) for n in (1, 2)]` and `[1, 2].map(f)` are both `[f(1), f(2)]`."""
    if term.verb == "map" and term.argument(0).kind == "name" and (items := items_of(term.receiver)):
        return Term("list", parts=tuple(Term("call", parts=(term.argument(0), item)) for item in items))
    is_mapping = term.verb == "map" or term.name == "list_comprehension"
    found = _comprehension(term if term.kind == "call" else call("list", term)) if is_mapping else ()
    if len(found) != 3 or not (items := items_of(found[1])):
        return None
    return Term("list", parts=tuple(_filled(found[2], dict(unpack(found[0], item))) for item in items))


def _comprehension(call: Term) -> tuple[Term, ...]:
    """Its target, collection and condition, and then what filters the collection."""
    given = call.argument(0)
    if given.kind == "function" and not call.receiver.is_empty and len(given.last.parts) > 0:
        is_block = given.last.kind == "block"
        if not is_block or [it.kind for it in given.last.parts] == ["return"]:
            return given.parts[1].first, call.receiver, given.last.first.first if is_block else given.last
    if given.name in ("generator_expression", "list_comprehension") and len(given.parts) > 1:
        condition, loop, *rest = given.parts
        if all(clause.name == "if_clause" for clause in rest):
            return loop.first, loop.last, condition, *(clause.first for clause in rest)
    return ()


def _filled(term: Term, values: dict[str, Term]) -> Term:
    if term.kind == "name":
        return values.get(term.name, term)
    return _rebuilt(term, tuple(_filled(part, values) for part in term.parts))


def _swapped(term: Term, old: Term, new: Term) -> Term:
    if term.spelling == old.spelling:
        return new
    return _rebuilt(term, tuple(_swapped(part, old, new) for part in term.parts))


def _rebuilt(term: Term, parts: tuple[Term, ...]) -> Term:
    """An unchanged term keeps its place in the file, by which its names are looked up."""
    return term if parts == term.parts else term.with_parts(*parts)
