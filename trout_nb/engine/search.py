"""Searches for journeys, in rounds of visits that each follow one lead."""

import contextlib
import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from trout_nb.baseline.journeys.exploring import exploring
from trout_nb.baseline.journeys.frontier import Frontier, Lead, Report
from trout_nb.baseline.journeys.starts import Start, starts_of
from trout_nb.engine.job import Job
from trout_nb.engine.visitor import Visitor
from trout_nb.model.debugging import debug
from trout_nb.model.events import Meter
from trout_nb.model.routes import parameters
from trout_nb.model.scenario import Subject
from trout_nb.model.verdict import Obstacle, Sent
from trout_nb.model.visit import Visit


async def starts_among(job: Job, visitor: Visitor, screens: Sequence[Subject]) -> list[Start]:
    """On a deployment an id is someone's data, so a route that has one is no start there."""
    shown = []
    for screen in screens:
        is_plain = (
            screen.kind == "screen" and screen.device == job.deployment.devices[0] and not screen.placeholder
        )
        if is_plain and screen.role != "secondary" and (job.sandbox or not parameters(screen.target)):
            paths = await visitor.paths(screen)
            shown += [(await visitor.observe(screen, paths[0], reuse=True), paths)] if paths else []
    return starts_of(shown, visitor.app, in_sandbox=bool(job.sandbox))


async def search(job: Job, visitor: Visitor, starts: Sequence[Start], sent: Sequence[Sent]) -> Frontier:
    """`sent` are the writes that journeys make already."""
    seed = job.sandbox.seed if job.sandbox else None
    today = (seed.settings.moment if seed else datetime.now(UTC)).date()
    frontier = Frontier(job.source, starts, seed.tables if seed else {}, today)
    frontier.note_reached(sent)
    account = job.deployment.accounts["primary"].identifier if job.sandbox else ""
    meter = Meter(frontier.budget)

    async def follow(lead: Lead) -> Report:
        report = Report()
        visit = Visit(
            lead.start.role,
            lead.start.route,
            lead.start.path,
            steps=lead.steps,
            device=job.deployment.devices[0],
        )
        guide = exploring(lead, frontier, report, visitor.app, visitor.own_word(), account)
        try:
            await visitor.browser.observe(visit, guide=guide)
        except Obstacle as obstacle:
            # A role that cannot sign in has nothing to find. The other roles may.
            if obstacle.classification not in ("auth_failure", "assertion_failure"):
                raise
        tried = [
            f"{one.offer.label or one.offer.step.role} ({one.manner.name})"
            for one in report.tried
            if one.offer
        ]
        debug(
            "learn",
            "From %s as %s, after %d steps, the search tried %s: %d writes",
            lead.start.route,
            lead.start.role,
            len(lead.steps) - 1,
            tried,
            len(report.finds),
        )
        for setback in report.setbacks if job.sandbox else ():
            debug(
                "learn",
                "After %s: %s %s",
                setback.label,
                setback.sent.request if setback.sent else "",
                setback.reason,
            )
        return report

    while leads := frontier.next_round():
        frontier.take_in(leads, await job.each("Searching for journeys", leads, follow, meter))
    return frontier


def digest_of(job: Job, route: str, journeys: Sequence[Subject]) -> str:
    """Of all that decides what a search finds from a route: its code, the seed, and the journeys that it has."""
    source, contents = job.source, []
    files = {screen.file for screen in source.screens if screen.route == route}
    files |= {file for write in source.writes if route in write.screens for file in write.callers}
    files |= {state.file for state in source.screen_states if route in state.screens}
    for file in sorted(filter(None, files)):
        with contextlib.suppress(OSError):
            contents.append((job.folder.root / file).read_bytes().split())
    backend = (job.sandbox.blueprint.migrations, job.sandbox.seed) if job.sandbox else job.deployment.roles
    names = sorted(journey.name for journey in journeys if journey.target == route)
    return hashlib.sha256(ascii((version("trout-nb"), contents, backend, names)).encode()).hexdigest()[:8]
