"""A text that a regular expression matches, for a check such as `code ~ '^[A-Z]{3}-\\d+$'`."""

import re
import string
from collections.abc import Iterable
from random import Random
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_POSIX = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "lower": "a-z",
    "upper": "A-Z",
    "space": r"\s",
}
_CHARACTERS = (string.ascii_lowercase, string.digits, string.ascii_uppercase, string.punctuation + " ")
_CATEGORIES = {
    "DIGIT": r"\d",
    "WORD": r"\w",
    "SPACE": r"\s",
    "NOT_DIGIT": r"\D",
    "NOT_WORD": r"\W",
    "NOT_SPACE": r"\S",
}
_USUAL_REPEATS = 4
_MOST_REPEATS = 255


def example(pattern: str, random: Random) -> str | None:
    """None if Python cannot read the pattern. Look-arounds and back references are left out."""
    try:
        return _text(
            _parser.parse(re.sub(r"\[:(\w+):\]", lambda name: _POSIX.get(name[1], ""), pattern)), random
        )
    except (re.error, OverflowError):
        return None


def _text(parts: Iterable[tuple[Any, Any]], random: Random) -> str:
    return "".join(_part(kind.name, given, random) for kind, given in parts)


def _part(kind: str, given: Any, random: Random) -> str:
    match kind:
        case "LITERAL":
            return chr(given)
        case "SUBPATTERN":
            return _text(given[-1], random)
        case "BRANCH":
            return _text(random.choice(given[1]), random)
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, body = given
            times = min(max(least, min(most, _USUAL_REPEATS)), _MOST_REPEATS)
            return "".join(_text(body, random) for _ in range(times))
        case "ANY" | "NOT_LITERAL" | "IN":
            fitting = ([one for one in group if _fits(one, kind, given)] for group in _CHARACTERS)
            return random.choice(next(filter(None, fitting), [""]))
    return ""


def _fits(character: str, kind: str, given: Any) -> bool:
    match kind:
        case "LITERAL" | "NOT_LITERAL":
            return (ord(character) == given) is (kind == "LITERAL")
        case "RANGE":
            return bool(given[0] <= ord(character) <= given[1])
        case "CATEGORY":
            return bool(re.match(_CATEGORIES[given.name.removeprefix("CATEGORY_")], character))
        case "IN":
            negated = given[0][0].name == "NEGATE"
            return any(_fits(character, one.name, inner) for one, inner in given[negated:]) is not negated
    return True
