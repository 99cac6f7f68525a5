"""The app does not begin to complain: in a toast or an alert, or by blocking what it loads itself."""

from collections.abc import Iterator
from typing import Self

from trout_nb.baseline.checks.health import Tolerant
from trout_nb.baseline.requests import INJECTED
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_ANY_PAGE, Blame, Check, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation
from trout_nb.model.vocabulary import says


def _complaints(seen: Observation) -> list[str]:
    earlier = seen.before.alerts if seen.before else ()
    return [a.text for a in seen.alerts if a not in earlier and (a.severe or says(a.text, "error"))]


def _violations(seen: Observation) -> set[str]:
    return {violation for violation in seen.violations if violation.partition(" ")[2] not in INJECTED}


class NoAlerts(Check):
    kind = "alerts"
    occasions = ON_ANY_PAGE | {Occasion.JOURNEY_STEP}
    blame = Blame.HEALTH + 3

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        if not any(map(_complaints, takes)):
            yield cls(expect="no error message", evidence=in_all(takes, "there was none"))

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if not (found := _complaints(seen)):
            return None
        quoted = ". ".join(part for part in found[0].split(". ") if app.today.spells(part))
        said = f'the screen shows the error "{quoted}"' if quoted else "the screen shows an error message"
        if any(exchange.blocked and exchange.party != "third" for exchange in seen.exchanges):
            return Miss(f"{said}, perhaps because the guard stopped a request", harmless=True)
        return Miss(said, cause=f"alert {quoted}" if quoted else "")


class ContentPolicy(Tolerant):
    kind = "content_policy"
    occasions = ON_ANY_PAGE
    blame = Blame.CAUSE + 1
    holds_when_stuck = True

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> list[Self]:
        found = set().union(*map(_violations, takes))
        return cls.tolerating("its content security policy to let it load what it did", found, takes)

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if new := sorted(_violations(seen) - set(self.tolerated)):
            directive, _, what = new[0].partition(" ")
            return Miss(f"the content security policy's {directive} blocks {what}", cause=f"policy {new[0]}")
        return None
