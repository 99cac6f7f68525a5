"""Where a visit ends up."""

from collections.abc import Iterator
from typing import Self

from trout_nb.baseline import faults
from trout_nb.baseline.outline import fixed_words
from trout_nb.baseline.refusal import refusal, stayed
from trout_nb.baseline.replacements import is_wording
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Blame, Check, Fault, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import ENDLESS_REDIRECTS, Observation, words
from trout_nb.model.routes import best_route, match
from trout_nb.model.verdict import BLANK
from trout_nb.model.visit import ANONYMOUS
from trout_nb.model.vocabulary import says

IS_BLANK = Miss("the screen is blank", cause=BLANK)
NOT_FOUND = Miss("the screen shows the same as a path that does not exist", cause="not found")


def route_landed(seen: Observation, app: AppIndex) -> str:
    return seen.visit.target if stayed(seen) else app.route_of(seen.path, seen)


class Refused(Check):
    kind = "refused"
    occasions = frozenset({Occasion.SCREEN, Occasion.FORWARDED, Occasion.REFUSED_ENDPOINT})
    blame = Blame.EXPOSURE
    expects_refusal = True

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        if all(ways := [refusal(seen, app) for seen in takes]):
            yield cls(expect="to be turned away", evidence=in_all(takes, str(ways[0])))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if refusal(seen, app):
            return None
        if seen.status and seen.status >= 400:
            return Miss(f"it answered {seen.status}, where it used to turn the visit away")
        if not stayed(seen):
            return Miss(f"it landed on {route_landed(seen, app)}, where it used to turn the visit away")
        if not seen.visit.base and seen.blank:
            return IS_BLANK
        if app.is_not_found(seen):
            return NOT_FOUND
        if not seen.visit.base and not any(len(words(text)) > 1 for text in seen.texts[seen.spinners :]):
            return Miss("the visit is left on an empty screen, where it used to be turned away")
        who = "a visitor" if seen.visit.role == ANONYMOUS else seen.visit.role
        return Miss(f"{who} now sees it, and used to be turned away", exposes=True)

    def faults(self, seen: Observation, app: AppIndex) -> Iterator[Fault]:
        # A refusal that is the screen's own text goes with the rest of its content.
        if seen.visit.base or seen.blank or not stayed(seen):
            yield faults.not_sent_on(seen)


class Status(Check):
    kind = "status"
    occasions = frozenset({Occasion.SCREEN, Occasion.ENDPOINT})
    blame = Blame.CAUSE

    status: int | None = None

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        if len(statuses := {seen.status for seen in takes}) == 1 and (status := statuses.pop()):
            yield cls(
                expect=f"status {status}", status=status, evidence=in_all(takes, f"it answered {status}")
            )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if seen.status in (self.status, 304) or (self.status or 0) >= 400 > (seen.status or 400):
            return None
        if seen.status == ENDLESS_REDIRECTS:
            return Miss("it redirects for ever")
        return Miss(
            f"it answered {seen.status}, not {self.status}" if seen.status else f"it was sent to {seen.path}"
        )

    def faults(self, seen: Observation, app: AppIndex) -> Iterator[Fault]:
        if seen.visit.base:
            yield faults.answering_500(f"GET {seen.visit.target}", app)


class Lands(Check):
    kind = "lands"
    occasions = frozenset(
        {
            Occasion.SCREEN,
            Occasion.FORWARDED,
            Occasion.NAVIGATION,
            Occasion.SEARCH_ELSEWHERE,
            Occasion.JOURNEY_WRITE,
        }
    )
    blame = Blame.ARRIVAL + 1
    is_effect = True

    route: str

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        if len(routes := {route_landed(seen, app) for seen in takes}) == 1:
            route = routes.pop()
            yield cls(expect=f"to land on {route}", route=route, evidence=in_all(takes, "it ended there"))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if self._is_there(seen):
            if (end := seen.path.rpartition("/")[2]) in ("undefined", "null", "NaN"):
                return Miss(f"it landed on an address that ends in {end}")
            return NOT_FOUND if seen.before and seen.visit.target != "/*" and app.is_not_found(seen) else None
        if stayed(seen) and not seen.visit.base and seen.blank:
            return IS_BLANK
        landed = route_landed(seen, app)
        how = f"stayed on {landed} and did not go on to" if stayed(seen) else f"landed on {landed}, not on"
        return Miss(f"it {how} {self.route}", cause=f"lands on {landed}")

    def faults(self, seen: Observation, app: AppIndex) -> Iterator[Fault]:
        if seen.blank or not stayed(seen):
            yield faults.not_sent_on(seen)

    def _is_there(self, seen: Observation) -> bool:
        if self.route == seen.visit.target:
            return stayed(seen)
        return seen.path == self.route or (seen.path[0] == "/" and match(self.route, seen.path) is not None)


def _bad_arrival(seen: Observation, app: AppIndex) -> str:
    """What is wrong with the screen that signing in led to."""
    if (arrival := seen.arrival) is None or arrival.trouble or not arrival.path.startswith("/"):
        return ""
    lost = not best_route(arrival.path, app.routes) and any(says(text, "not_found") for text in arrival.texts)
    if lost or arrival.status == 404:
        return f"signing in leads to {app.route_of(arrival.path, arrival)}, which is not found"
    return (
        f"signing in leads to a screen that answers {arrival.status}" if (arrival.status or 0) >= 500 else ""
    )


class Arrives(Check):
    """A role signs in once, so the home screen alone carries this."""

    kind = "arrives"
    occasions = frozenset({Occasion.SCREEN, Occasion.FORWARDED})
    blame = Blame.DETAIL + 2

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        first = takes[0]
        if first.visit.target == "/" and first.arrival and not _bad_arrival(first, app):
            yield cls(expect="signing in to lead to a screen that is there", evidence="it did")

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        return Miss(wrong, cause="arrival") if (wrong := _bad_arrival(seen, app)) else None


class Title(Check):
    kind = "title"
    occasions = frozenset({Occasion.SCREEN})
    blame = Blame.DETAIL + 1

    name: str
    partial: bool = False

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        titles = {None if seen.title in seen.values else fixed_words((seen.title,), app) for seen in takes}
        if len(titles) == 1 and (title := titles.pop()):
            name, partial = title
            expect = f'the title "{name}{"…" if partial else ""}"'
            yield cls(expect=expect, name=name, partial=partial, evidence=in_all(takes, "in the source, and"))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if words(self.name) in words(seen.title):
            return None
        now = fixed_words((seen.title,), app.today)
        fate = "gone" if not seen.title else f'now "{now[0]}"' if now else "now another"
        return Miss(f"{self.expect} is {fate}", cause=f"title {self.name}", harmless=is_wording(seen.title))

    def subject(self) -> tuple[object, ...]:
        return (self.name,)

    def is_looser_than(self, earlier: Self) -> bool:
        return self.differs_from(earlier, ignoring=["partial"])
