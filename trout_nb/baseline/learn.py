"""Turns several recordings of one visit into a scenario: what they agree on becomes its checks."""

import hashlib

from trout_nb.baseline import requests
from trout_nb.baseline.checks import RULES, finds, landing
from trout_nb.baseline.checks.rule import Recordings
from trout_nb.baseline.known import Known
from trout_nb.baseline.outline import Outline, fixed_parts
from trout_nb.baseline.refusal import refusal, stayed
from trout_nb.model.observation import ENDLESS_REDIRECTS
from trout_nb.model.scenario import Check, CheckKind, Scenario, Subject

RECORDINGS = 3

Kinds = tuple[CheckKind, ...]

_HEALTH: Kinds = ("errors", "requests", "loaded", "junk", "alerts", "content_policy")
_CONTENT: Kinds = ("element", "prose", "reply", "shown", "format", "figure", "value")
_SCREEN: Kinds = (
    "refused",
    "status",
    "lands",
    "title",
    "visible",
    "styled",
    *_HEALTH,
    *_CONTENT,
    "rows",
    "row_link",
    "only",
    "order",
    "mark",
    "total",
    "arrives",
)
_EFFECTS = frozenset({"lands", "element", "changes", "finds", "sends", "opens"})


class Unlearnable(Exception):
    """The recordings make no scenario. The message says why."""


def digest(path: str) -> str:
    """Long enough to know a row again among a few, and too short to tell which it is."""
    return hashlib.sha256(path.encode()).hexdigest()[:4]


def learn(subject: Subject, recordings: Recordings, known: Known) -> Scenario:
    _require_sound(recordings, known)
    checks = [
        check for kind in _kinds(subject, recordings, known) for check in RULES[kind].learn(recordings, known)
    ]
    if subject.kind == "authorization" and not checks:
        raise Unlearnable(
            "it holds nothing back" if subject.is_table else f"nothing on it is {subject.owner}'s alone"
        )
    idle = _EFFECTS.isdisjoint(check.kind for check in checks) and not all(map(finds.picks, recordings))
    if subject.steps and idle:
        raise Unlearnable("the form sent nothing" if subject.kind == "write" else "it has no steady effect")
    return Scenario(
        **{name: getattr(subject, name) for name in Subject.model_fields},
        id=subject.make_id(),
        checks=_distinct(checks),
        recorded_rows=tuple(dict.fromkeys(digest(seen.visit.path) for seen in recordings if subject.lead)),
        third_parties=tuple(sorted(set().union(*map(requests.third_parties, recordings)))),
        stopped=tuple(sorted(set().union(*(requests.stopped_gets(seen, known) for seen in recordings)))),
        ignores=_ignored(recordings, known) if subject.kind == "screen" and stayed(recordings[0]) else (),
    )


def _require_sound(recordings: Recordings, known: Known) -> None:
    for seen in recordings:
        if seen.trouble or seen.stuck:
            raise Unlearnable(seen.detail)
        if seen.status and (seen.status >= 500 or seen.status in (ENDLESS_REDIRECTS, 429)):
            raise Unlearnable(
                "it redirects for ever" if seen.status == ENDLESS_REDIRECTS else f"it answers {seen.status}"
            )
        if (
            seen.blank
            and stayed(seen)
            and not (seen.visit.base or seen.before or seen.owner or refusal(seen, known))
        ):
            raise Unlearnable("the screen is blank")
    calls = [exchange for seen in recordings for exchange in seen.exchanges if exchange.is_call]
    for party in {exchange.party for exchange in calls if (exchange.status or 0) >= 500}:
        if not any(exchange.ok for exchange in calls if exchange.party == party):
            raise Unlearnable("all of its data requests fail, and that must not become the baseline")
    if len({landing.route_landed(seen, known) for seen in recordings}) > 1:
        raise Unlearnable("it lands on different screens from one visit to the next")


def _kinds(subject: Subject, recordings: Recordings, known: Known) -> Kinds:
    """Which checks suit the visit. A screen that it is merely sent on to has a scenario of its own."""
    first = recordings[0]
    if subject.kind == "authorization":
        return ("private_table",) if subject.is_table else ("private_reply", "private_screen")
    if subject.kind == "write":
        return "steps", "sends", "columns"
    if first.before and first.path != first.before.path:
        return "steps", "lands", "finds" if subject.steps[-1].do == "search" else "opens", "errors"
    if first.before and finds.narrows(first):
        return "steps", "finds", "order", *_HEALTH
    if first.before:
        return "steps", "changes", "opens", "finds", "order", *_HEALTH, *_CONTENT
    if subject.kind == "endpoint":
        return ("refused",) if refusal(first, known) else ("status", "reply")
    return _SCREEN if stayed(first) and not first.blank else ("refused", "lands", "arrives")


def _distinct(checks: list[Check]) -> tuple[Check, ...]:
    """New controls say more than "something changed" does."""
    reveals = any(check.kind == "element" for check in checks)
    return tuple(
        check for check in checks if not (reveals and check.kind == "changes" and check.name == "differs")
    )


def _ignored(recordings: Recordings, known: Known) -> tuple[str, ...]:
    """What is left unasserted, described without quoting it."""
    takes = [set(fixed_parts(seen, known)) for seen in recordings]
    varying = {part.role for part in set.union(*takes) - set.intersection(*takes)}
    found = [f"a {role} that differs between recordings" for role in sorted(varying)]
    if any(seen.looks != recordings[0].looks for seen in recordings):
        found.append("text that differs between recordings")
    if Outline(recordings[0], known).data_rows or not recordings[0].values.isdisjoint(recordings[0].texts):
        found.append("the values of its data")
    return tuple(found)
