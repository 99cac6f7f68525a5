"""Which broken flows the demo shop's journeys catch, and whether they pass in any order on a busy machine.

    python -m tests.benchmarks.flows [PATTERN...]

A regression counts as caught only if a journey fails. A harmless change must pass the whole suite. The pattern
`unchanged` chooses 20 runs of the journeys beside two busy loops, each in another order and with 1 to 8 workers.
"""

import contextlib
import io
import json
import os
import random
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from unittest import mock

from notebooks.demo_shop import DemoShop
from tests.benchmarks.detection import baseline_of
from tests.benchmarks.steadiness import busy
from tests.benchmarks.tally import Tally
from trout_nb.store.folder import Folder

CASES = Path(__file__).with_name("flow_cases.json")
UNCHANGED_RUNS = 20
WORKERS = (1, 2, 4, 8)


def judged(shop, app, group, case):
    with shop.fault({"edits": case["edits"]}):
        run = app.run(only="journey-*" if group == "regressions" else ())
    said = f"{len(run.causes)} causes, first: {run.causes[0].message}" if run.causes else ""
    return run.status == ("fail" if group == "regressions" else "pass"), said


def unchanged(app, number):
    stored = Folder(app.path).scenarios()
    with (
        mock.patch.object(Folder, "scenarios", lambda _: random.Random(number).sample(stored, len(stored))),
        busy(2),
    ):
        run = app.run(only="journey-*", workers=WORKERS[number % len(WORKERS)])
    return run.status == "pass", f"{run.status} {''.join(cause.message for cause in run.causes[:1])}"


def main(patterns):
    cases = json.loads(CASES.read_bytes()) | {"unchanged": {f"run-{n + 1}": n for n in range(UNCHANGED_RUNS)}}
    with (
        tempfile.TemporaryDirectory() as scratch,
        DemoShop() as shop,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        os.environ.setdefault("TROUT_HOME", f"{scratch}/home")
        app = baseline_of(shop, [], Path(scratch) / "shop")
        app.sandbox()
        print(app.build(sandbox="only").gaps.coverage, flush=True)
        tally = Tally()
        for group, named in cases.items():
            for name in (n for n in named if any(fnmatch(n, one) or one == group for one in patterns or "*")):
                case = named[name]
                verdict, said = (
                    unchanged(app, case) if group == "unchanged" else judged(shop, app, group, case)
                )
                tally.add(group, name, verdict, said)
        tally.sum_up()
        print(f"The servers received {len(shop.writes())} writes.")


if __name__ == "__main__":
    main(sys.argv[1:])
