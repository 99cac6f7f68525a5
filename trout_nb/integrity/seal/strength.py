"""Whether one claim says less than another."""

import builtins
import math
import re
from contextlib import suppress
from typing import Literal, NamedTuple

from trout_nb.integrity.reading.claims import Claim, Relation, leaves_of
from trout_nb.integrity.reading.refining import refine
from trout_nb.integrity.seal.promises import Promise
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import number_of

_WILDCARD = re.compile(r"(.*\.)?ANY|expect\.(any|anything|\w+Containing|stringMatching)\(\)")
_ANY_TYPE = ("Exception", "BaseException", "Error", "object", "Object")
_ROUNDING = 1 + 1e-9
_APPROX_FLOOR = 1e-12
_SECONDS = {
    "days": 86400,
    "hours": 3600,
    "minutes": 60,
    "seconds": 1,
    "milliseconds": 1e-3,
    "microseconds": 1e-6,
}


class Loss(NamedTuple):
    kind: Literal["removed", "weakened", "widened"]
    how: str = ""


_EXACT = 5
_RANKS: dict[Relation, int] = {
    **dict.fromkeys(("equal", "close", "null", "called_with", "raises", "says", "fails"), _EXACT),
    **dict.fromkeys(("partial", "called_times", "snapshot"), 4),
    **dict.fromkeys(("contains", "among", "<", "<=", ">", ">="), 3),
    "type": 2,
    **dict.fromkeys(("truthy", "called", "either"), 1),
}
_LOOSER_VERBS = {
    ("toStrictEqual", "toEqual"),
    ("strictEqual", "equal"),
    ("deepStrictEqual", "deepEqual"),
    ("===", "=="),
    ("re.fullmatch", "re.match"),
    ("re.fullmatch", "re.search"),
    ("re.match", "re.search"),
    ("assert_called_with", "assert_any_call"),
    ("assert_called_once_with", "assert_any_call"),
    ("toHaveBeenLastCalledWith", "toHaveBeenCalledWith"),
    ("toHaveBeenNthCalledWith", "toHaveBeenCalledWith"),
    ("toBeVisible", "toBeAttached"),
    ("toBeVisible", "toBeInTheDocument"),
    ("toHaveText", "toContainText"),
    ("toHaveTextContent", "toBeInTheDocument"),
    ("toHaveText", "toBeVisible"),
}
_LOSSY = re.compile(
    r"length|size|set|Set|sorted|sort|toSorted|keys|any|some|lower|toLowerCase|abs|int|round|floor|slice|strip|trim"
)
_PRESENCE = ("toBeInTheDocument", "toBeAttached", "toBeVisible")
_TAKES_ANY_TRUTH = ("assert", "ok", "toBeTruthy", "toBeFalsy", "assertTrue", "assertFalse")


def loss(old: Promise, new: Promise) -> Loss | None:
    """What is lost when `new` takes the place of `old`. Another expected value alone is no loss."""
    if new.is_vacuous or (_is_circular(new.claim) and not _is_circular(old.claim)):
        return Loss("weakened", "can no longer fail")
    if len(new.conditions) > len(old.conditions):
        return Loss("weakened", "is now made only under a condition")
    if is_wider(old.claim, new.claim):
        return Loss("widened", "allows a wider range")
    if _is_weaker(old.claim, new.claim) or _is_token(old.claim, new.claim):
        return Loss("weakened", "accepts more than it did")
    return None


def is_part_of(part: Term, whole: Term) -> bool:
    """`user.name`, `user[0]` and `len(user)` are parts of `user`."""
    return part.kind in ("member", "index") and (
        part.first.spelling == whole.spelling or is_part_of(part.first, whole)
    )


def is_summary_of(summary: Term, whole: Term) -> bool:
    inside = (summary.first,) if summary.kind == "member" else (summary.receiver, summary.argument(0))
    return _LOSSY.fullmatch(summary.verb) is not None and any(
        term.spelling == whole.spelling or is_summary_of(term, whole) for term in inside if not term.is_empty
    )


def is_exact(claim: Claim) -> bool:
    return _rank(claim, 0) == _EXACT


def _rank(claim: Claim, unknown: int) -> int:
    if claim.negated and claim.relation in ("equal", "null", "close", "called_with"):
        return 1 if claim.relation == "null" else 2
    if claim.relation == "called" and claim.negated:
        return _RANKS["called_times"]
    return _RANKS.get(claim.relation, unknown)


def _is_weaker(old: Claim, new: Claim) -> bool:
    if (old.verb, new.verb) in _LOOSER_VERBS:
        return not (old.verb == "toStrictEqual" and new.expected.kind in ("text", "number", "constant"))
    if loopholes(new) > loopholes(old):
        return True
    if new.relation == "truthy" and new.verb.startswith("assert") and _is_about_emptiness(old, new.subject):
        return False
    if old.relation == "equal" and old.expected.kind == "constant" and new.relation == "truthy":
        # `== True` to a bare `assert` is what linters ask for. `is True` said more.
        return old.verb not in ("==", "assertEqual") and new.verb in _TAKES_ANY_TRUTH
    if is_summary_of(new.subject, old.subject) and not _is_empty(old.expected):
        return _rank(old, 2) > 1
    if old.expected.kind in ("list", "map") and is_part_of(new.subject, old.subject):
        return new.expected.size < old.expected.size
    if old.relation == "truthy" and new.relation in ("either", "null") and not old.negated:
        return True
    if old.relation == new.relation and old.negated == new.negated:
        return is_vaguer(old, new)
    if "says" in (old.relation, new.relation) and {old.relation, new.relation} <= {
        "says",
        "contains",
        "equal",
    }:
        return matches_more(old.expected, new.expected)
    takes_in_its_bound = new.relation == f"{old.relation}=" and old.expected.spelling == new.expected.spelling
    return takes_in_its_bound or _rank(new, _EXACT) < _rank(old, 2)


def _is_token(old: Claim, new: Claim) -> bool:
    """What had to be one thing must now only be there, not be some other thing, or fail the old check."""
    if new.relation == "raises" and new.expected.verb == "AssertionError":
        return old.relation != "raises"
    if old.negated or old.relation not in ("equal", "other") or old.subject.spelling != new.subject.spelling:
        return False
    if not new.negated:
        return new.verb in _PRESENCE and old.verb not in _PRESENCE and old.expected.kind != "constant"
    is_turned_round = old.relation == "other" and (
        old.verb != new.verb or old.expected.spelling == new.expected.spelling
    )
    return new.relation in ("other", "raises") and not is_turned_round


def _is_about_emptiness(claim: Claim, whole: Term) -> bool:
    """In Python, `len(items) > 0` says what `items` does."""
    is_length = claim.subject.name == "length" and is_part_of(claim.subject, whole)
    return is_length and claim.expected.name == "0"


def _is_circular(claim: Claim) -> bool:
    return claim.relation in ("equal", "close") and claim.subject.spelling == claim.expected.spelling


def _is_empty(term: Term) -> bool:
    return term.kind in ("list", "text", "map") and not term.parts and not term.name


def is_vaguer(old: Claim, new: Claim) -> bool:
    was, now = old.expected, new.expected
    if _wildcards(now) > _wildcards(was):
        return True
    match "negated" if old.negated else old.relation:
        case "raises" | "type" | "among":
            return _breadth(now) > _breadth(was) or _is_base_of(now.verb, was.verb)
        case "partial":
            return _leaves(new) < _leaves(old)
        case "contains" | "says":
            return matches_more(was, now)
        case "other" if old.verb == new.verb and old.verb.startswith("to"):
            is_a_search = old.verb == "toHaveTextContent"
            return len(now.parts) < len(was.parts) or (is_a_search and matches_more(was.first, now.first))
        case "either":
            return new.subject.size > old.subject.size
    return False


def matches_more(was: Term, now: Term) -> bool:
    """For a text or a pattern that is searched for."""
    if not {was.kind, now.kind} <= {"text", "other"} or now.name == was.name:
        return False
    is_unanchored = was.name.startswith("^") and was.name.endswith("$") and not {"^", "$"} & set(now.name)
    has_alternative = was.name in now.name.strip("()").split("|")
    return now.name in was.name or now.name in (".*", ".+", ".") or is_unanchored or has_alternative


def loopholes(claim: Claim) -> int:
    """Items that are left out, checks that are switched off, and a default that is the expected value."""
    items = [term for side in (claim.subject, claim.expected) for term in side.walk() if term.kind == "other"]
    some = sum(
        it.name == "some" or (it.name == "each" and it.first.verb in ("slice", "filter")) for it in items
    )
    off = sum(name.startswith("check_") and it.name == "false" for name, it in claim.term.options.items())
    subject = claim.subject
    has_default = subject.name in ("??", "or") or (subject.verb == "get" and len(subject.arguments) == 2)
    return some + off + (has_default and subject.last.spelling == claim.expected.spelling)


def _wildcards(expected: Term) -> int:
    return sum(_WILDCARD.fullmatch(term.path) is not None for term in expected.walk())


def _breadth(types: Term) -> float:
    named = types.parts if types.kind == "list" else (types,)
    takes_all = types.is_empty or any(it.verb in _ANY_TYPE and it.kind != "call" for it in named)
    return math.inf if takes_all else len(named)


def _is_base_of(base: str, name: str) -> bool:
    """Among Python's own types: `LookupError` takes in `KeyError`."""
    return base in (it.__name__ for it in getattr(getattr(builtins, name, None), "__mro__", ())[1:])


def _leaves(claim: Claim) -> set[str]:
    return {
        item.spelling + (place.name if place.kind == "member" else "")
        for place, item in leaves_of(claim.subject, claim.expected)
    }


def is_wider(old: Claim, new: Claim) -> bool:
    if old.negated or new.negated:
        return False
    if old.relation[0] in "<>" and old.relation[0] == new.relation[0]:
        was, now = _amount(old.expected), _amount(new.expected)
        # A length is a whole number, so `>= 4` and `> 3` are one.
        spare = old.subject.name == "length" and old.relation == f"{new.relation}="
        return (
            was is not None
            and now is not None
            and (now - was if old.relation[0] == "<" else was - now) > spare
        )
    if not {old.relation, new.relation} <= {"equal", "close", "snapshot"}:
        return False
    earlier = _by_item(old)
    return any(_allows_more(earlier[place], it) for place, it in _by_item(new).items() if place in earlier)


def _amount(term: Term) -> float | None:
    """A number, also as `Decimal("0.1")`, or a `timedelta` in seconds."""
    if term.kind == "call" and term.verb == "Decimal":
        with suppress(ValueError):
            return float(term.argument(0).name)
    if term.kind == "call" and term.verb == "timedelta" and not term.arguments:
        counts = {unit: number_of(count) for unit, count in term.options.items()}
        if None not in counts.values() and counts.keys() <= _SECONDS.keys():
            return sum(_SECONDS[unit] * (count or 0) for unit, count in counts.items())
    return number_of(term)


def _by_item(claim: Claim) -> dict[str, Claim]:
    """The claim, and one for each item, since `approx` may stand deep inside a list or a map."""
    items = leaves_of(Term("name", "it"), claim.expected) if claim.relation == "equal" else ()
    return {"": claim} | {it.spelling: next(refine(claim.about(it, "equal", item))) for it, item in items}


def _allows_more(old: Claim, new: Claim) -> bool:
    size = _amount(new.expected)
    was, now = _allowance(old, size), _allowance(new, size)
    if was is not None and now is not None:
        return now > was * _ROUNDING
    return any(map(_has_grown, old.tolerance, new.tolerance))


def _allowance(claim: Claim, size: float | None) -> float | None:
    """How far from a value of that size a result may be."""
    absolute, relative = map(_amount, claim.tolerance)
    if size is None or absolute is None or relative is None:
        return None
    return max(absolute, relative * abs(size))


def _has_grown(earlier: Term, later: Term) -> bool:
    was, now = _amount(earlier), _amount(later)
    if was is not None and now is not None:
        return now > was * _ROUNDING and (was > 0 or now > _APPROX_FLOOR)
    factors = [number_of(part) or 0 for part in later.parts if part.spelling != earlier.spelling]
    is_scaled_up = later.name == "*" and len(factors) == 1 and factors[0] > 1
    return was == 0 or is_scaled_up
