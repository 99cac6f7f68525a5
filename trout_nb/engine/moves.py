"""Finds the screens that have moved to another address, so that the links to them may follow."""

import asyncio
from collections.abc import Sequence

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
            scenario.target: scenario
            for scenario in suite
            if scenario.kind == "screen" and not scenario.refused and not parameters(scenario.target)
        }
        self._turn = asyncio.Lock()

    async def note(self, scenario: Scenario, seen: Observation) -> None:
        """Visits each route that `seen` should link to and does not. It has moved if it passes elsewhere."""
        known = self._visitor.known
        routes = {check.route for check in scenario.checks if check.kind == "element" and check.route}
        for route in sorted(routes):
            if any(leads_to(element, route, seen) for element in seen.elements):
                continue
            async with self._turn:
                if (screen := self._unasked.pop(route, None)) and not self._visitor.doubts.of_screen(route):
                    there = await self._visitor.observe(screen, route)
                    if not (there.trouble or stayed(there) or judge(screen, there, known).failures):
                        known.moved[route] = known.route_of(there.path, there)
