"""Turns several recordings of one visit into a scenario: what they agree on becomes its checks."""

import hashlib
from collections.abc import Iterator

from trout_nb.baseline import requests
from trout_nb.baseline.checks import finds, landing
from trout_nb.baseline.checks.effects import Changes
from trout_nb.baseline.checks.interface import HasElement
from trout_nb.baseline.checks.journey import GoesThrough
from trout_nb.baseline.judge import varying
from trout_nb.baseline.outline import Outline, fixed_parts
from trout_nb.baseline.refusal import refusal, stayed
from trout_nb.baseline.writes import writes_made
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Check, Occasion, Takes, kinds
from trout_nb.model.observation import ENDLESS_REDIRECTS, Observation
from trout_nb.model.scenario import Scenario, Subject

RECORDINGS = 3


class Unlearnable(Exception):
    """The recordings make no scenario. The message says why."""


class NothingToCheck(Unlearnable):
    """The app is well, and no longer has, or never had, what the scenario would be about."""


def digest(path: str) -> str:
    """Long enough to know a row again among a few, and too short to tell which it is."""
    return hashlib.sha256(path.encode()).hexdigest()[:4]


def learn(subject: Subject, takes: Takes, app: AppIndex) -> Scenario:
    if subject.kind != "policy":
        _require_sound(takes, app)
    is_journey = subject.kind == "journey"
    last = (
        {Occasion.JOURNEY_STEP, Occasion.JOURNEY_END} if is_journey else {_occasion(subject, takes[0], app)}
    )
    checks = _learned(last, takes, app)
    earlier = [
        check.model_copy(update={"step": step})
        for step, after in enumerate(zip(*(seen.earlier for seen in takes), strict=True), 1)
        for check in _learned(set(_on_the_way(subject, step, after, app)), after, app)
    ]
    if subject.kind == "authorization" and not checks:
        raise NothingToCheck(
            "it holds nothing back" if subject.is_table else f"nothing on it is {subject.owner}'s alone"
        )
    if is_journey and not subject.written and not any(isinstance(check, GoesThrough) for check in earlier):
        raise NothingToCheck("it wrote nothing")
    has_effect = is_journey or any(check.is_effect for check in checks)
    if subject.steps and not has_effect and not all(map(finds.picks, takes)):
        raise NothingToCheck(
            "the form sent nothing" if subject.kind == "write" else "it has no steady effect"
        )
    return Scenario(
        **dict(subject.without_checks),
        id=subject.make_id(),
        checks=(*earlier, *checks),
        recorded_rows=tuple(dict.fromkeys(digest(seen.visit.path) for seen in takes if subject.lead)),
        third_parties=tuple(sorted(set().union(*map(requests.third_parties, takes)))),
        stopped=tuple(
            sorted(set().union(*(requests.stopped_gets(seen, app) for seen in takes if seen.seed is None)))
        ),
        lacks=tuple(
            sorted(set().union(*(requests.lacking(seen, app) for seen in takes if seen.seed is not None)))
        ),
        seed=takes[0].seed or {},
        passes=tuple(dict.fromkeys(app.route_of(one.path, one) for one in takes[0].earlier if is_journey)),
        ignores=_ignored(takes, app) if subject.kind == "screen" and stayed(takes[0]) else (),
    )


def _require_sound(takes: Takes, app: AppIndex) -> None:
    for seen in takes:
        if seen.trouble or seen.stuck:
            raise (NothingToCheck if seen.stuck else Unlearnable)(seen.detail)
        if seen.status and (seen.status >= 500 or seen.status in (ENDLESS_REDIRECTS, 429)):
            raise Unlearnable(
                "it redirects for ever" if seen.status == ENDLESS_REDIRECTS else f"it answers {seen.status}"
            )
        if (
            seen.blank
            and stayed(seen)
            and not (seen.visit.base or seen.before or seen.owner or refusal(seen, app))
        ):
            raise Unlearnable("the screen is blank")
    calls = [exchange for seen in takes for exchange in seen.exchanges if exchange.is_call]
    for party in {exchange.party for exchange in calls if (exchange.status or 0) >= 500}:
        if not any(exchange.ok for exchange in calls if exchange.party == party):
            raise Unlearnable("all of its data requests fail, and that must not become the baseline")
    if len({landing.route_landed(seen, app) for seen in takes}) > 1:
        raise Unlearnable("it lands on different screens from one visit to the next")


def _occasion(subject: Subject, seen: Observation, app: AppIndex) -> Occasion:
    """A screen that the visit is merely sent on to has a scenario of its own."""
    if subject.kind == "authorization":
        return Occasion.TABLE if subject.is_table else Occasion.OTHER_ROLE
    if subject.kind == "policy":
        return Occasion.POLICY
    if subject.kind == "write":
        return Occasion.WRITE
    if subject.kind == "endpoint":
        return Occasion.REFUSED_ENDPOINT if refusal(seen, app) else Occasion.ENDPOINT
    if seen.before is None:
        return Occasion.SCREEN if stayed(seen) and not seen.blank else Occasion.FORWARDED
    if seen.path != seen.before.path:
        return Occasion.SEARCH_ELSEWHERE if subject.steps[-1].do == "search" else Occasion.NAVIGATION
    return Occasion.NARROWING if finds.narrows(seen) else Occasion.REVEALING


def _on_the_way(subject: Subject, step: int, takes: Takes, app: AppIndex) -> Iterator[Occasion]:
    """A journey's first screen has a scenario of its own, and so has what that writes as it opens."""
    if subject.kind != "journey" or step == 1:
        yield Occasion.EARLIER_STEP
    else:
        yield Occasion.JOURNEY_STEP
    is_its_own = step > 1 or len(subject.steps) == 2
    if subject.kind == "journey" and is_its_own and all(writes_made(seen, app) for seen in takes):
        yield Occasion.JOURNEY_WRITE


def _learned(occasions: set[Occasion], takes: Takes, app: AppIndex) -> list[Check]:
    live = takes[0].seed is None
    fitting = (
        kind for kind in kinds().values() if occasions & kind.occasions and (live or not kind.for_live_data)
    )
    checks = [check for kind in fitting for check in kind.learn(takes, app)]
    # New controls say more than "something changed" does.
    reveals = any(isinstance(check, HasElement) for check in checks)
    return [check for check in checks if not (reveals and isinstance(check, Changes) and not check.adds)]


def _ignored(takes: Takes, app: AppIndex) -> tuple[str, ...]:
    """What is left unasserted, described without quoting it."""
    parts = [set(fixed_parts(seen, app)) for seen in takes]
    roles = {part.role for part in set.union(*parts) - set.intersection(*parts)}
    found = list(map(varying, sorted(roles)))
    if any(seen.looks != takes[0].looks for seen in takes):
        found.append("text that differs between recordings")
    has_data = Outline(takes[0], app).data_rows or not takes[0].values.isdisjoint(takes[0].texts)
    if has_data and takes[0].seed is None:
        found.append("the values of its data")
    return tuple(found)
