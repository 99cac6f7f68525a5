"""Turns what a scenario visits into visits: it finds ids afresh, and plays both roles of an authorization."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from trout_nb.baseline import samples
from trout_nb.baseline.checks import effects, privacy
from trout_nb.baseline.known import Known
from trout_nb.baseline.targets import Doubts
from trout_nb.deployment.browser import Browser
from trout_nb.deployment.tab import Legible, Until
from trout_nb.engine.database import DatabaseReader
from trout_nb.model import routes
from trout_nb.model.map import Map
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.scenario import Lead, Scenario, Subject
from trout_nb.model.settings import Deployment
from trout_nb.model.visit import ANONYMOUS, Fault, Visit


class Visitor:
    def __init__(self, browser: Browser, known: Known, deployment: Deployment, source: Map) -> None:
        self.doubts = Doubts(source, deployment)
        self.database = DatabaseReader(browser, source)
        self.browser = browser
        self.known = known
        self._samples = deployment.samples
        self._offers: dict[tuple[str, str], Observation] = {}
        self._turns: dict[tuple[str, str], asyncio.Lock] = {}
        self._passed: dict[Visit, Observation] = {}

    def safe_routes(self) -> list[str]:
        return [route for route in self.known.routes if not self.doubts.of_screen(route)]

    def note_baseline(self, suite: Sequence[Scenario]) -> None:
        """What screens fetched by themselves when they were recorded is known to be read."""
        self.known.note_baseline(suite)
        for check in (check for scenario in suite if scenario.kind == "screen" for check in scenario.checks):
            if check.kind == "reply" and check.request.startswith("GET "):
                self.browser.gets.vouch_for(check.request[4:], check.query.split())

    def vouch_for(self, seen: Observation) -> None:
        """Keeps a screen that passed, so that an authorization with `reuse` need not load it again."""
        self._passed[replace(seen.visit, may_write=False)] = seen

    def remember(self, seen: Observation) -> None:
        """Keeps a screen that gives ids, so that it need not be visited again for them."""
        self._offers[seen.visit.role, seen.visit.target] = replace(seen, picture=None)

    def offer_to(self, subject: Subject) -> Observation | None:
        """The screen in which ids for `subject` were last looked for."""
        return (
            self._offers.get((subject.owner or subject.role, subject.lead.screen)) if subject.lead else None
        )

    async def paths(self, subject: Subject) -> list[str]:
        """The paths at which `subject` can be visited now. Empty if there is no row for it."""
        if subject.is_table:
            return await self.database.hidden_rows(subject)
        if subject.placeholder:
            return [routes.placeholder(subject.target)]
        return await self._paths(subject.target, subject.owner or subject.role, subject.lead)

    async def observe(
        self,
        subject: Subject,
        path: str,
        *,
        take: int = 0,
        fault: Fault | None = None,
        until: Until | None = None,
        picture: bool = False,
        reuse: bool = False,
        row: int = 0,
    ) -> Observation:
        # A click can do anything, so only loading a screen and sending a form ever write, even where that is allowed.
        may_write = subject.steps[-1].do == "submit" if subject.steps else subject.kind == "screen"
        checks = subject.checks if isinstance(subject, Scenario) else ()
        search_by = next((check.by for check in checks if check.kind == "finds"), "")
        visit = Visit(subject.role, subject.target, path, subject.base, subject.steps, take, fault, may_write)
        visit = replace(visit, row=row, search_by=search_by)
        legible = self.known.legible if picture else None
        if subject.owner:
            return await self._cross(subject.owner, visit, legible, self._passed if reuse else {})
        stored = await self.database.behind(subject, afresh=picture)
        seen = await self.browser.observe(visit, until and (lambda seen: until(stored(seen))), legible)
        seen = stored(seen)
        reads = effects.column_reads(seen, self.known) if subject.kind == "write" else []
        return replace(seen, replays=await self._replay(subject.role, reads, {})) if reads else seen

    async def see_nowhere(self) -> None:
        """Learns what the app shows for a path that it does not have."""
        async with self._turns.setdefault((ANONYMOUS, routes.NOWHERE), asyncio.Lock()):
            if self.known.nowhere is None:
                self.known.nowhere = await self.browser.observe(Visit(ANONYMOUS, "/*", routes.NOWHERE))

    async def _cross(
        self, owner_role: str, visit: Visit, legible: Legible | None, made: dict[Visit, Observation]
    ) -> Observation:
        """The owner's visit, then the other role's, which also sends the owner's GETs. The fault is to be the owner."""
        owners = replace(visit, role=owner_role, fault=None, take=0)
        others = owners if visit.fault else replace(owners, role=visit.role)
        owner = made.get(owners) or await self.browser.observe(owners)
        seen = made.get(others) or await self.browser.observe(others, None, legible)
        replays = await self._replay(others.role, list(privacy.replayable(owner, self.known).values()), made)
        return replace(seen, visit=visit, owner=owner, replays=replays, seconds=seen.seconds + owner.seconds)

    async def _replay(
        self, role: str, reads: list[Exchange], made: dict[Visit, Observation]
    ) -> tuple[Exchange, ...]:
        answers = []
        for read in reads:
            visit = Visit(role, "/", read.url, base="api")
            seen = made[visit] = made.get(visit) or await self.browser.observe(visit)
            answers += [replace(answer, url=read.url, party=read.party) for answer in seen.exchanges[-1:]]
        return tuple(answers)

    async def _paths(self, target: str, role: str, lead: Lead | None) -> list[str]:
        offer = await self._offer(role, lead) if lead else None
        if lead and offer and (found := samples.paths_from(lead, target, offer, self.known)):
            return found
        if lead and offer and lead.request:
            # The request that gave the ids may have moved to a view or an RPC.
            for _, other in sorted(samples.leads_to(target, (), offer, self.known), key=lambda pair: pair[0]):
                if found := samples.paths_from(other, target, offer, self.known):
                    return found
        given = {name: self._samples.get(name.lower()) for name in routes.parameters(target)}
        return (
            [routes.fill(target, {name: str(v) for name, v in given.items()})] if all(given.values()) else []
        )

    async def _offer(self, role: str, lead: Lead) -> Observation | None:
        key = role, lead.screen
        async with self._turns.setdefault(key, asyncio.Lock()):
            if key not in self._offers and (paths := await self._paths(lead.screen, role, lead.via)):
                self.remember(await self.browser.observe(Visit(role, lead.screen, paths[0])))
        return self._offers.get(key)
