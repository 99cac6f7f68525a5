"""Which wrong values the demo shop's baseline catches once it has a sandbox.

    python -m tests.benchmarks.values [PATTERN...]

The sandbox's part of each run, and a second build, are made a day later and in Tokyo. That needs `faketime`. A
regression counts as caught only if a scenario of one of its `screens` fails there. A harmless change must also
pass live.
"""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from notebooks.demo_shop import DemoShop
from tests.benchmarks.detection import baseline_of
from tests.benchmarks.tally import Tally
from tests.sandbox.acting import stored

CASES = Path(__file__).with_name("value_cases.json")
LATER = {"TZ": "Asia/Tokyo", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0"}


def a_day_later(app, *arguments):
    command = [
        "faketime",
        "-f",
        "+1d",
        sys.executable,
        "-m",
        "trout_nb",
        *arguments,
        "--sandbox=only",
        "--json",
    ]
    return json.loads(
        subprocess.run(command, cwd=app.path, env=os.environ | LATER, capture_output=True).stdout
    )


def judged(app, group, case):
    run = a_day_later(app, "run")
    said = (
        f"{run['status']}, {len(run['causes'])} causes, first: {run['causes'][0]['message']}"
        if run["causes"]
        else ""
    )
    if group == "regressions":
        failing = {one["target"] for one in run["results"] if one["classification"] == "assertion_failure"}
        return not failing.isdisjoint(case["screens"]), said
    live = app.run(sandbox="off")
    return run["status"] == live.status == "pass", said + "".join(
        f" Live: {c.message}" for c in live.causes[:1]
    )


def main(patterns):
    with (
        tempfile.TemporaryDirectory() as scratch,
        DemoShop() as shop,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        os.environ.setdefault("TROUT_HOME", f"{scratch}/home")
        app = baseline_of(shop, [], Path(scratch) / "shop")
        app.sandbox()
        app.build(sandbox="only")
        first = stored(app)
        a_day_later(app, "build", "--full")
        print(f"A second build wrote {'the same' if stored(app) == first else 'OTHER'} bytes.", flush=True)
        tally = Tally()
        for group, cases in json.loads(CASES.read_bytes()).items():
            for name in (name for name in cases if any(fnmatch(name, one) for one in patterns or "*")):
                with shop.fault({"edits": cases[name]["edits"]}):
                    verdict, said = judged(app, group, cases[name])
                tally.add(group, name, verdict, said)
        tally.sum_up()
        print(f"The servers received {len(shop.writes())} writes.")


if __name__ == "__main__":
    main(sys.argv[1:])
