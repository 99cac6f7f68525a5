"""Makes run records without a browser, for tests of what is done with them."""

from datetime import UTC, datetime, timedelta

from trout_nb.api.run import Run
from trout_nb.api.workspace import Workspace
from trout_nb.baseline.causes import causes_of
from trout_nb.model.verdict import Attempt, Failure, Outcome, RunRecord, status_of

LETTERS = {".": "passed", "F": "assertion_failure", "~": "flake", "?": "environment_failure", "-": "skipped"}


def outcome(name, letter, message="", requests=(), **fields):
    verdict = LETTERS[letter]
    attempts = {"F": [verdict, verdict], "~": ["assertion_failure", "passed"]}.get(letter, [verdict])
    return Outcome(
        **{"kind": "screen", "target": f"/{name}", "role": "anonymous", **fields},
        id=name,
        classification=verdict,
        message=message,
        failures=[Failure(kind="element", expected=name, seen=message)] if letter == "F" else [],
        attempts=[
            Attempt(classification=one, seconds=0.3 + len(name) / 10, requests=requests) for one in attempts
        ],
    )


def run_record(results, day=0):
    return RunRecord(
        id=f"run-{day}",
        status=status_of(results),
        deployment="production",
        url="https://shop.example",
        started=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day),
        seconds=9,
        causes=causes_of(results),
        notes=(),
        results=results,
        blocked_requests=(),
    )


def runs_of(stories):
    """`stories` maps a scenario to one letter of `LETTERS` for each run."""
    days = zip(*stories.values(), strict=True)
    return [run_record(list(map(outcome, stories, letters)), day) for day, letters in enumerate(days)]


def as_run(record):
    return Run(Workspace.at("."), record)
