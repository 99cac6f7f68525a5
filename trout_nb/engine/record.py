"""Makes one scenario: record, learn, repeat, prove."""

import asyncio
from dataclasses import dataclass

from trout_nb.baseline import harness, samples
from trout_nb.baseline.judge import judge
from trout_nb.baseline.learn import RECORDINGS, Unlearnable, learn
from trout_nb.baseline.proof import faults_for
from trout_nb.engine.visitor import Visitor
from trout_nb.model.observation import Observation
from trout_nb.model.scenario import HeldBack, Scenario, Subject
from trout_nb.model.visit import Fault


@dataclass(frozen=True)
class Recorded:
    scenario: Scenario
    takes: list[Observation]
    fresh: Observation
    """A later visit that the scenario passed."""


async def record(visitor: Visitor, subject: Subject, first: Observation | None = None) -> Recorded | HeldBack:
    """`first` is a recording that has been made already."""
    try:
        if not (paths := await visitor.paths(subject)):
            raise Unlearnable("no row was found to open it with")
        chosen = samples.spread(paths, RECORDINGS)
        visits = [
            visitor.observe(subject, path, take=take) for take, path in enumerate(chosen) if take or not first
        ]
        takes = [*filter(None, [first]), *await asyncio.gather(*visits)]
        scenario, fresh = await _repeat(visitor, subject, takes)
        return Recorded(await _prove(visitor, scenario, fresh), takes, fresh)
    except Unlearnable as reason:
        return held_back(subject, str(reason))


def held_back(subject: Subject, reason: str) -> HeldBack:
    after = f"after {' and '.join(map(str, subject.steps))}, " if subject.steps else ""
    return HeldBack(target=subject.target, role=subject.role, kind=subject.kind, reason=f"{after}{reason}")


async def _repeat(
    visitor: Visitor, subject: Subject, takes: list[Observation]
) -> tuple[Scenario, Observation]:
    """A fresh visit that disagrees is taken as one more recording, once. After that the screen is too unsteady."""
    for _ in range(2):
        if obstacle := next(filter(None, map(harness.excuse, takes)), None):
            raise Unlearnable(obstacle.message[0].lower() + obstacle.message[1:].rstrip("."))
        scenario = learn(subject, takes, visitor.known)
        fresh = await _replay(visitor, scenario, takes[0].visit.path)
        if not (failures := judge(scenario, fresh, visitor.known).failures):
            return scenario, fresh
        takes.append(fresh)
    raise Unlearnable(f"it does not repeat: expected {failures[0].expected}, but {failures[0].seen}")


async def _replay(visitor: Visitor, scenario: Scenario, path: str) -> Observation:
    def complete(seen: Observation) -> bool:
        return judge(scenario, seen, visitor.known).complete

    return await visitor.observe(scenario, path, until=complete, picture=True)


async def _prove(visitor: Visitor, scenario: Scenario, fresh: Observation) -> Scenario:
    faults = faults_for(scenario, fresh)
    caught = await asyncio.gather(*(_catches(visitor, scenario, fresh.visit.path, fault) for fault in faults))
    if not any(caught):
        raise Unlearnable(f"it could not fail: it still passed with {' or '.join(map(str, faults))}")
    outcomes = list(zip(map(str, faults), caught, strict=True))
    return scenario.model_copy(
        update={
            "catches": tuple(name for name, failed in outcomes if failed),
            "misses": tuple(name for name, failed in outcomes if not failed),
        }
    )


async def _catches(visitor: Visitor, scenario: Scenario, path: str, fault: Fault) -> bool:
    def beyond_repair(seen: Observation) -> bool:
        # A reply that is wrong stays wrong, so there is no need to wait out the app's retries.
        return any(failure.kind == "reply" for failure in judge(scenario, seen, visitor.known).failures)

    seen = await visitor.observe(scenario, path, fault=fault, until=beyond_repair if fault.request else None)
    return not seen.trouble and bool(judge(scenario, seen, visitor.known).failures)
