"""Signs that a screen is unwell. What was already wrong when it was recorded is tolerated."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from trout_nb.baseline import requests
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import NOT_FOUND, Known
from trout_nb.model.observation import Observation, words
from trout_nb.model.redaction import HIDDEN, redact
from trout_nb.model.scenario import Check

JUNK_PATTERNS = {
    "undefined": r"(?<![a-z])undefined\b",
    "NaN": r"NaN\b",
    "null": r"(?<![\w/-])null\b(?! and void)",
    "Invalid Date": r"Invalid Date",
    "Infinity": r"[$€£-]Infinity\b|\bInfinity ?%|^Infinity$|[$€£]∞",
    "[object Object]": r"\[object Object\]",
    # With a space in place of the T, only a zone or a fraction tells Postgres's own text from a chosen format.
    "a raw timestamp": r"\d{4}-\d\d-\d\d(T\d\d:\d\d| \d\d:\d\d:\d\d(\.\d{3}|[+-]\d\d(:\d\d)?(?![\d:])))",
    "an unrounded number": r"\d\.\d*(0{8}|9{8})\d",
    "an unfilled template": r"\{\{\s*\w+\s*\}\}|\$\{[\w.]+\}",
    "the year 1970": r"\b(1/1/|Jan(uary)? 1, |1 Jan(uary)? )1970\b",
}
"""The export uses these too, so they keep to the syntax that Python and JavaScript share."""

LOGGED = "logged: "

_REFUSED_CALL = re.compile(r"Failed to fetch(?! dynamically)|Network ?Error|WebSocket", re.I)
_BROWSER_CHATTER = re.compile(r"ResizeObserver loop|AbortError|Navigator ?LockManager")
_STOCK_MESSAGE = re.compile(
    r"Cannot (read|set|access|destructure|convert) |is not (a function|defined|iterable)"
    r"|Invalid time value|Minified React error"
)


def errors_of(seen: Observation, known: Known) -> set[str]:
    return set(_quotable(seen.errors, seen, known))


def caught_crashes(seen: Observation, known: Known) -> list[str]:
    """The crashes that the app caught and logged, as an `errors` check would list them under `known`."""
    # An error screen often prints the message, which does not make it a user's data.
    others = tuple(text for text in seen.texts if not _STOCK_MESSAGE.search(text))
    return [f"{LOGGED}{crash}" for crash in _quotable(seen.logged, replace(seen, texts=others), known)]


def _quotable(errors: Sequence[str], seen: Observation, known: Known) -> list[str]:
    """The app's own errors, without users' data and without the names that a minifier makes up."""
    stopped = any(exchange.blocked for exchange in seen.exchanges)
    shown = (text for text in (*seen.texts, *seen.frame_texts, *seen.entries) if not known.confirms(text))
    data = [value for value in (*seen.values, *shown) if len(value) > 3] if errors else []
    return [
        _steady(redact(error, data))
        for error in errors
        if not (stopped and _REFUSED_CALL.search(error)) and not _BROWSER_CHATTER.search(error)
    ]


def _steady(error: str) -> str:
    error = re.sub(r"https?://\S+", HIDDEN, error)
    error = re.sub(r"(?<![\w'])[\w$]{1,3}(?=\.\w| is not)|(?<=access ')[\w$]{1,3}(?=')", "_", error)
    return re.sub(r"(?<![#\d])\d+", "#", error)[:160]


def junk_in(seen: Observation, known: Known) -> set[str]:
    """What a value looks like once it is lost. A person who writes "undefined" in a review has lost nothing."""
    written = "\n".join(value for value in seen.values if " " in value and words(value))

    def is_meant(junk: str, text: str) -> bool:
        # The source vouches for a sentence's words, but not for the figures that are put into it.
        sourced = known.confirms(text) if words(junk) else known.spells(text)
        return (sourced and text.count(" ") > 2) or (" " in text and text.strip('"“”….')[:60] in written)

    found = {
        name
        for name, pattern in JUNK_PATTERNS.items()
        for text in (*seen.texts, *seen.frame_texts, *seen.entries, seen.title)
        if (junk := re.search(pattern, text)) and not is_meant(junk[0], text)
    }
    broken_links = any(re.search(r"/(undefined|null|NaN)(/|$)", element.to) for element in seen.elements)
    return found | ({"a link to undefined"} if broken_links else set())


def _tolerating(recordings: Recordings, known: set[str]) -> str:
    return "only those under `known` were seen" if known else in_all(recordings, "there was none")


def _learn_errors(recordings: Recordings, known: Known) -> Iterator[Check]:
    found = {
        error for seen in recordings for error in (*errors_of(seen, known), *caught_crashes(seen, known))
    }
    evidence = _tolerating(recordings, found)
    yield Check(kind="errors", expect="no new uncaught error", known=tuple(sorted(found)), evidence=evidence)


def _judge_errors(check: Check, seen: Observation, known: Known) -> Miss | None:
    if new := sorted(errors_of(seen, known) - set(check.known)):
        return Miss(f'it threw "{new[0]}"', cause=new[0])
    return None


def _learn_requests(recordings: Recordings, known: Known) -> Iterator[Check]:
    found = set().union(*(requests.failed(seen, known) for seen in recordings))
    expect, evidence = "no request of its own to fail", _tolerating(recordings, found)
    yield Check(kind="requests", expect=expect, known=tuple(sorted(found)), evidence=evidence)


def _judge_requests(check: Check, seen: Observation, known: Known) -> Miss | None:
    tolerated = {requests.without_owner(name, known) for name in check.known}
    for name, how in sorted(requests.failed(seen, known).items()):
        if name not in tolerated:
            return Miss(f"{name} {how}", cause=name, request=f"{name} {how}")
    return None


def _learn_visible(recordings: Recordings, known: Known) -> Iterator[Check]:
    yield Check(kind="visible", expect="the screen to show", evidence=in_all(recordings, "it had content"))


def _judge_visible(check: Check, seen: Observation, known: Known) -> Miss | None:
    if seen.blank:
        return Miss("it is blank", cause="blank")
    if seen.visit.target not in ("/", "/*") and known.is_not_found(seen):
        return Miss(NOT_FOUND, cause=NOT_FOUND)
    return None


def _learn_loaded(recordings: Recordings, known: Known) -> Iterator[Check]:
    if not any(seen.spinners for seen in recordings):
        yield Check(
            kind="loaded", expect="loading to end", evidence=in_all(recordings, "no spinner was left")
        )


def _judge_loaded(check: Check, seen: Observation, known: Known) -> Miss | None:
    return Miss("a spinner or placeholder never went away") if seen.spinners else None


def _learn_styled(recordings: Recordings, known: Known) -> Iterator[Check]:
    if all(seen.styled for seen in recordings):
        yield Check(
            kind="styled", expect="its styles", evidence=in_all(recordings, "it had a font of its own")
        )


def _judge_styled(check: Check, seen: Observation, known: Known) -> Miss | None:
    return None if seen.styled else Miss("it is drawn with the browser's defaults", cause="unstyled")


def _learn_junk(recordings: Recordings, known: Known) -> Iterator[Check]:
    found = set().union(*(junk_in(seen, known) for seen in recordings))
    expect, evidence = "no undefined, NaN or Invalid Date", _tolerating(recordings, found)
    yield Check(kind="junk", expect=expect, known=tuple(sorted(found)), evidence=evidence)


def _judge_junk(check: Check, seen: Observation, known: Known) -> Miss | None:
    new = sorted(junk_in(seen, known) - set(check.known))
    return Miss(f"it shows {new[0]}", cause=f"shows {new[0]}") if new else None


REQUESTS = Rule("requests", _learn_requests, _judge_requests)
ERRORS = Rule("errors", _learn_errors, _judge_errors)
VISIBLE = Rule("visible", _learn_visible, _judge_visible)
LOADED = Rule("loaded", _learn_loaded, _judge_loaded)
STYLED = Rule("styled", _learn_styled, _judge_styled)
JUNK = Rule("junk", _learn_junk, _judge_junk)
