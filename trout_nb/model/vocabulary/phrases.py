"""Turns phrases into regular expressions over `tokenised` text, in the syntax that Python and JavaScript share.

A phrase is whole words with spaces between them. It also matches them run together, as paths have them, and
`ö` also matches `oe`.

| Notation | Matches |
|---|---|
| `log|sign in` | either word |
| `go-back|return` | `-` and `'` join the words of one choice |
| `load more results?` | with or without the word |
| `envoy*`, `*passwort` | the word with any ending, or any beginning |
| `no * yet` | one to four words of the same sentence; `*?` also none |
| `page #` | a number |
| `^next`, `auth$` | at the start of the text, at its end |
| `^error .` | at the end of a sentence |
| `^loading * ...` | with dots at the end of the text |
"""

import re
from collections.abc import Sequence

from trout_nb.model.vocabulary.tokeniser import DOTS, STOP, UNSPACED, tokens

_UMLAUT = re.compile("(?<=[äöü])")
# A letter of no phrase, which carries the optional e of an umlaut through the tokeniser.
_OPTIONAL_E = "ǝ"
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_GAP_IN_WORDS, _GAP_IN_CHARACTERS = 4, 16
_WORD_END = "(?= )"
_MARKS = {"#": " [0-9]+", ".": f"(?: [{STOP}{DOTS}]|(?= $))", "...": f" {DOTS}"}


def pattern_of(phrases: Sequence[str], unless: Sequence[str] = ()) -> str:
    """Finds any of the phrases, in a text that holds none of `unless`."""
    return f"^(?!.*?{_any_of(unless)}).*?{_any_of(phrases)}" if unless else _any_of(phrases)


def _any_of(phrases: Sequence[str]) -> str:
    distinct = dict.fromkeys(phrases)
    anchored = "|".join(_phrase(phrase) for phrase in distinct if phrase.startswith("^"))
    # With their first space taken out, these are tried only where a word begins.
    floating = "|".join(_phrase(phrase).removeprefix(" ?") for phrase in distinct if phrase[:1] != "^")
    choices = [anchored and f"^(?:{anchored})", floating and f" (?:{floating})"]
    return f"(?:{'|'.join(filter(None, choices)) or '(?!)'}){_WORD_END}"


def _phrase(phrase: str) -> str:
    slots = phrase.removeprefix("^").removesuffix("$").split()
    if not slots or (phrase[0] != "^" and (slots[0].endswith("?") or slots[0] in ("*", *_MARKS))):
        raise ValueError(f"The phrase {phrase!r} must begin with ^ or with a word that is not optional.")
    gap = _GAP_IN_CHARACTERS if _HAS_UNSPACED.search(phrase) else _GAP_IN_WORDS
    end = f"(?= (?:{DOTS} )?$)" if phrase.endswith("$") else ""
    return "".join(_slot(slot, gap) for slot in slots) + end


def _slot(slot: str, gap: int) -> str:
    if slot.endswith("?"):
        return f"(?:{_slot(slot[:-1], gap)})?"
    if slot == "*":
        return f"(?: [^ {STOP}{DOTS}]+){{1,{gap}}}{_WORD_END}"
    if slot in _MARKS:
        return _MARKS[slot]
    choices = "|".join(map(_choice, slot.split("|")))
    return f" ?(?:{choices})" if "|" in slot else f" ?{choices}"


def _choice(choice: str) -> str:
    if not tokens(choice) or re.search(r"[$?#^]|.\*.", choice):
        raise ValueError(f"{choice!r} is no word. Only * may stand at its beginning or its end.")
    spelt = " ?".join(tokens(_UMLAUT.sub(_OPTIONAL_E, choice))).replace(_OPTIONAL_E, "e?")
    # An open beginning starts a word, or it would swallow the rest of the word before.
    before = "(?<= )[^ ]*" if choice.startswith("*") else ""
    after = f"[^ ]*{_WORD_END}" if choice.endswith("*") else ""
    return before + spelt + after
