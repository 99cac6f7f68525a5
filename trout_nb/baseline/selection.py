"""Which scenarios a change can affect, and why."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from trout_nb.baseline.checks.landing import Lands
from trout_nb.baseline.checks.replies import Reply
from trout_nb.baseline.refusal import is_entrance
from trout_nb.model.impact import Impact
from trout_nb.model.routes import match
from trout_nb.model.sandbox import BUCKET
from trout_nb.model.scenario import MIGRATIONS, IdSource, Scenario
from trout_nb.model.visit import ANONYMOUS
from trout_nb.model.vocabulary import says

_RELATION = re.compile(r"/rest/v1/(?:rpc/)?([^/]+)$")
_EMBEDDED = re.compile(r"(\w+)(?:![\w!]+)?\s*\(")


def matches(patterns: Iterable[str], *names: str) -> bool:
    """Whether one of the patterns that a person typed fits one of `names`."""
    return any(
        fnmatchcase(name.casefold(), pattern.strip().casefold()) for pattern in patterns for name in names
    )


def select(
    scenarios: Sequence[Scenario], impact: Impact, rewritten: Collection[str] = (), sign_in: str | None = None
) -> dict[str, str]:
    """A reason for each chosen scenario's id.

    `rewritten` are the ids whose own files changed, and `sign_in` is the sign-in screen if that is known.
    """
    reach = _Reach(scenarios, impact, sign_in)
    reasons = {
        scenario.id: "Its scenario file changed."
        if scenario.id in rewritten
        else impact.everything or next(reach.reasons(scenario), None)
        for scenario in scenarios
    }
    return {id_: reason for id_, reason in reasons.items() if reason}


class _Reach:
    def __init__(self, scenarios: Sequence[Scenario], impact: Impact, sign_in: str | None) -> None:
        self._impact = impact
        named = sorted(route for route in impact.mapped if says(route, "sign_in"))
        self._sign_in = [sign_in] if sign_in else named or sorted(impact.mapped)
        self._screens = dict(impact.routes)
        self._forwards: defaultdict[str, set[str]] = defaultdict(set)
        self._landings: defaultdict[str, set[str]] = defaultdict(set)
        for scenario in scenarios:
            if scenario.base or scenario.steps or scenario.refused or scenario.kind == "policy":
                continue
            # A scenario's checks leave out what another one already checks, so a screen's requests are shared.
            if used := next(self._uses(scenario), None):
                self._screens.setdefault(scenario.target, used[0])
            for route in _landings(scenario):
                self._forwards[route].add(scenario.target)
                self._landings[scenario.target].add(route)

    def reasons(self, scenario: Scenario) -> Iterator[str]:
        if scenario.kind == "policy":
            yield from (
                f"{cause} changed, and this tries {scenario.place}." for cause in self._of_policy(scenario)
            )
            return
        yield from (f"{cause} changed, and this uses {name}." for cause, name in self._uses(scenario))
        yield from (f"{cause} changed, and this reads {name}." for cause, name in self._in_sandbox(scenario))
        for route, how in self._passes(scenario):
            if cause := self._screens.get(route):
                yield f"{cause} changed, and this {how} {route}."
            elif route not in self._impact.mapped and (cause := self._any_cause()):
                yield f"{cause} changed, and what {route} shows is unknown."

    def _of_policy(self, scenario: Scenario) -> Iterator[str]:
        impact, target = self._impact, scenario.target
        name = "storage" if target.startswith(BUCKET) else target.rpartition(".")[2].lower()
        anything = min(impact.migrated.values(), default=None) if target == MIGRATIONS else None
        files = impact.relations.get("objects") if target.startswith(BUCKET) else None
        return filter(
            None, [impact.migrated.get(name), impact.relations.get(name), files, anything, impact.seed]
        )

    def _in_sandbox(self, scenario: Scenario) -> Iterator[tuple[str, str]]:
        impact = self._impact
        for name in scenario.seed:
            if (
                cause := impact.migrated.get(name.lower())
                or impact.relations.get(name.lower())
                or impact.seed
            ):
                yield cause, name

    def _any_cause(self) -> str | None:
        impact = self._impact
        return min(
            [*impact.routes.values(), *impact.endpoints.values(), *impact.relations.values()], default=None
        )

    def _uses(self, scenario: Scenario) -> Iterator[tuple[str, str]]:
        """Each changed table or endpoint that the scenario was seen to use, after the file that changed it."""
        requests = [
            *(getattr(c, "request", "") for c in scenario.checks),
            *(lead.request for lead in _leads(scenario)),
        ]
        paths = [request.partition(" ")[2] for request in requests if request]
        paths += [scenario.target] if scenario.base else []
        names = [found[1] for path in paths if (found := _RELATION.search(path))]
        names += [name for check in scenario.checks_of(Reply) for name in _EMBEDDED.findall(check.select)]
        for name in names:
            if cause := self._impact.relations.get(name.lower()):
                yield cause, name
        for endpoint, cause in self._impact.endpoints.items():
            if any(_serves(endpoint, path) for path in paths):
                yield cause, endpoint

    def _passes(self, scenario: Scenario) -> Iterator[tuple[str, str]]:
        """Each screen that the scenario's verdict depends on, and how."""
        if not scenario.base:
            yield scenario.target, "visits"
            yield from ((route, "goes through") for route in scenario.passes)
            for route in self._onward(scenario):
                yield route, "leads to"
        for lead in _leads(scenario):
            yield from ((route, "gets its ids from") for route in (lead.screen, *self._landings[lead.screen]))
        if scenario.role != ANONYMOUS or scenario.owner:
            yield from ((route, "signs in at") for route in self._sign_in)

    def _onward(self, scenario: Scenario) -> list[str]:
        """Where it ends up, and the screens that are known to forward there, which it may pass on the way."""
        landings = [route for route in _landings(scenario) if route.startswith("/")]
        if scenario.refused:
            return landings or [*self._sign_in, *({"/"} & self._impact.mapped)]
        if scenario.owner or scenario.steps:
            landings += sorted(self._landings[scenario.target])
        passed = (
            one for route in landings if not is_entrance(route) for one in sorted(self._forwards[route])
        )
        return [*landings, *(passed if landings else ())]


def _landings(scenario: Scenario) -> list[str]:
    return [c.route for c in scenario.checks_of(Lands) if c.route != scenario.target]


def _leads(scenario: Scenario) -> Iterator[IdSource]:
    lead = scenario.lead
    while lead:
        yield lead
        lead = lead.via


def _serves(endpoint: str, path: str) -> bool:
    """A request may have a base path before the endpoint, and an edge function also answers for paths below it."""
    pattern = f"{endpoint}/*" if endpoint.startswith("/functions/") else endpoint
    return any(match(pattern, path[at.start() :]) is not None for at in re.finditer("/", path))
