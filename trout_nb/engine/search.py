"""Searches for journeys, in rounds of visits that each follow one lead."""

import contextlib
import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from trout_nb.baseline.journeys.exploring import exploring
from trout_nb.baseline.journeys.frontier import Frontier, Lead, Report, Start
from trout_nb.baseline.outline import Outline
from trout_nb.baseline.refusal import is_entrance, refusal, stayed
from trout_nb.engine.job import Job
from trout_nb.engine.visitor import Visitor
from trout_nb.model.debugging import debug
from trout_nb.model.events import Meter
from trout_nb.model.routes import parameters
from trout_nb.model.scenario import Subject
from trout_nb.model.verdict import Sent
from trout_nb.model.visit import ANONYMOUS, Visit

_ROWS = 6
"""How many of the seed's rows a route with an id is opened with, as a control may depend on the row."""


async def starts_among(job: Job, visitor: Visitor, screens: Sequence[Subject]) -> list[Start]:
    """Each screen as each role that it lets in, the first account first. On a deployment an id is someone's data."""
    found: dict[str, list[tuple[int, Start]]] = {}
    for screen in screens:
        has_id = bool(parameters(screen.target))
        if screen.kind != "screen" or screen.device != job.deployment.devices[0] or screen.target == "/*":
            continue
        if screen.placeholder or screen.role == "secondary" or (has_id and not job.sandbox):
            continue
        paths = await visitor.paths(screen)
        seen = await visitor.observe(screen, paths[0], reuse=True) if paths else None
        if seen and stayed(seen) and not (seen.trouble or refusal(seen, visitor.app)):
            first = ANONYMOUS if is_entrance(screen.target) else "primary"
            is_empty = bool(Outline(seen, visitor.app).empty_state())
            found.setdefault(screen.target, []).extend(
                (
                    row + (screen.role != first) + (screen.role == ANONYMOUS != first),
                    Start(screen.target, screen.role, path, 0, is_empty),
                )
                for row, path in enumerate(paths[: _ROWS if screen.role != ANONYMOUS else 1])
            )
    return [
        Start(start.route, start.role, start.path, rank, start.is_empty)
        for starts in found.values()
        for rank, (_, start) in enumerate(sorted(starts, key=lambda pair: pair[0]))
    ]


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
        await visitor.browser.observe(visit, guide=guide)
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
