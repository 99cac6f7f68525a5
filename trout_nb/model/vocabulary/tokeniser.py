"""Splits names, texts and paths into words. `deployment/scripts/vocabulary.js` does the same in a page."""

import re
from unicodedata import normalize
from urllib.parse import unquote

STOP = "."
DOTS = "…"
# Thai, kana, Han and Hangul do not set words or their endings apart, so each character counts as a word.
UNSPACED = "\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"

# Accents, Arabic's vowel signs and its stretching stroke, and characters of no width.
_IGNORED = re.compile("[\u00ad\u0300-\u036f\u0640\u064b-\u065f\u0670\u200b-\u200f\u2060\ufeff]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[а-я])(?=[А-Я])")
_PLAIN = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ı": "i", "đ": "d", "ł": "l", "ς": "σ", "ى": "ي", "ة": "ه"}
)
_WORD = re.compile(rf"[0-9]+|[{UNSPACED}]|[^\W_0-9{UNSPACED}]+")
_SENTENCE_END = re.compile(r"[.:;!?|][ \n]|[。—–]| - |(?<=[^ -~])[:!?]")
_TRAILING_DOTS = re.compile(r"\.\.[ \n]*\Z")


def tokens(text: str) -> list[str]:
    """The words, in lower case and without accents: `/api/resetDb2` gives `api`, `reset`, `db` and `2`."""
    return _WORD.findall(_folded(text))


def tokenised(text: str) -> str:
    """What patterns run over: each word between spaces, `.` between sentences, and `…` for dots at the end."""
    folded = _folded(text)
    sentences = filter(None, (" ".join(_WORD.findall(part)) for part in _SENTENCE_END.split(folded)))
    dots = f"{DOTS} " if _TRAILING_DOTS.search(folded) else ""
    return f" {f' {STOP} '.join(sentences)} {dots}"


def _folded(text: str) -> str:
    text = unquote(text)
    if text.isascii():
        return _HUMP.sub(" ", text).lower()
    bare = normalize("NFC", _IGNORED.sub("", normalize("NFKD", text)))
    return _HUMP.sub(" ", bare).lower().translate(_PLAIN)
