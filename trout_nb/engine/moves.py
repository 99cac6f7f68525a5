"""Finds the screens that have moved to another address, so that the links to them may follow."""

import asyncio
from collections.abc import Sequence

from trout_nb.baseline.checks.interface import HasElement
from trout_nb.baseline.judge import judge
from trout_nb.baseline.refusal import stayed
from trout_nb.baseline.replacements import leads_to
from trout_nb.engine.visitor import Visitor
from trout_nb.model.observation import Observation
from trout_nb.model.routes import parameters
from trout_nb.model.scenario import Scenario


class Moves:
    def __init__(self, visitor: Visitor, suite: Sequence[Scenario]) -> None:
        self._visitor = visitor
        self._unasked = {
            (scenario.target, scenario.role): scenario
            for scenario in sorted(suite, key=lambda scenario: scenario.device == "desktop")
            if scenario.kind == "screen" and not scenario.refused and not parameters(scenario.target)
        }
        self._turn = asyncio.Lock()

    async def note(self, scenario: Scenario, seen: Observation) -> None:
        """Visits the old route of each link that now leads elsewhere. It has moved if it passes where it lands."""
        app = self._visitor.as_recorded
        for route in sorted(
            {check.route for check in scenario.checks_of(HasElement) if _leads_elsewhere(check, seen)}
        ):
            async with self._turn:
                screen = self._unasked.pop((route, scenario.role), None)
                if screen and not self._visitor.doubts.of_screen(route):
                    there = await self._visitor.observe(screen, route)
                    if not (there.trouble or stayed(there) or judge(screen, there, app).failures):
                        app.moved[route] = app.route_of(there.path, there)


def _leads_elsewhere(check: HasElement, seen: Observation) -> bool:
    links = [
        element for element in seen.elements if element.answers_to(check.role, check.name, check.partial)
    ]
    return bool(links) and not any(leads_to(link, check.route, seen) for link in links)
