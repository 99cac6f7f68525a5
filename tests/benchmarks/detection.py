"""What a baseline of the demo shop catches, and what it leaves alone.

    python -m tests.benchmarks.detection [PATTERN...]

It builds a baseline, then serves each case in turn and runs the whole suite. A regression counts as caught only if a
scenario of one of its `screens` fails. Patterns choose cases by name, by group or by file. A file's `app` has edits
that make another edition of the shop, which gets a baseline of its own.
"""

import contextlib
import io
import json
import os
import sys
import tempfile
from collections import Counter, defaultdict
from fnmatch import fnmatch
from pathlib import Path

import trout_nb as trout
from notebooks.demo_shop import DemoShop
from tests.benchmarks import selection

UNCHANGED_RUNS = 20
GROUPS = ("harmless", "harness", "regressions")


def editions(patterns):
    """The edits that make each edition, with its cases that the patterns choose."""
    found = defaultdict(list)
    for file in sorted((Path(__file__).parent / "cases").glob("*.json")):
        content = json.loads(file.read_text(encoding="utf-8"))
        found[json.dumps(content.get("app", {}).get("edits", []))] += [
            (group, file.stem, name, case) for group in GROUPS for name, case in content[group].items()
        ]
    found["[]"] += [("unchanged", "", f"run-{number + 1}", {}) for number in range(UNCHANGED_RUNS)]
    for edits, cases in found.items():
        if chosen := [
            c for c in cases if any(fnmatch(label, one) for label in c[:3] for one in patterns or "*")
        ]:
            yield json.loads(edits), chosen


def baseline_of(shop, edits, folder):
    selection.apply(edits, shop.copy_source(folder))
    app = trout.Project(folder, url=shop.url)
    app.facts().set(account_primary=shop.accounts["primary"], account_secondary=shop.accounts["secondary"])
    with shop.fault({"edits": edits}), contextlib.redirect_stderr(io.StringIO()):
        print(app.build(), flush=True)
    return app


def is_right(group, case, run):
    if group == "regressions":
        return any(failure.target in case["screens"] for failure in run.failures)
    return run.status == ("inconclusive" if group == "harness" else "pass")


def measure(shop, app, edits, cases, right, total, selections):
    for group, origin, name, case in cases:
        fault = case.get("named") or {key: value for key, value in case.items() if key != "screens"}
        fault = {**fault, "edits": [*edits, *fault.get("edits", ())]} if edits else fault
        with shop.fault(fault), contextlib.redirect_stderr(io.StringIO()):
            run = app.run()
        verdict = is_right(group, case, run)
        right[group, origin] += verdict
        total[group, origin] += 1
        said = f"{len(run.causes)} causes, first: {run.causes[0].message}" if run.causes else ""
        print(f"{'ok   ' if verdict else 'WRONG'} {group} {name}: {run.status} {said}", flush=True)
        if group == "regressions" and (chosen := selection.dropped(app, case, [f.id for f in run.failures])):
            selections.append(chosen)
            print(f"      {selection.described(*chosen)}", flush=True)


def main(patterns):
    with tempfile.TemporaryDirectory() as scratch, DemoShop() as shop:
        os.environ["TROUT_HOME"] = f"{scratch}/home"
        right, total, selections = Counter(), Counter(), []
        for number, (edits, cases) in enumerate(editions(patterns)):
            app = baseline_of(shop, edits, Path(scratch) / f"shop-{number}")
            measure(shop, app, edits, cases, right, total, selections)
        print()
        for group, origin in sorted(total):
            print(f"{group} {origin}: {right[group, origin]} of {total[group, origin]} right")
        print(selection.summary(selections))
        print(
            f"The servers received {len(shop.writes())} writes and {len(shop.third_party_calls())} third-party calls."
        )


if __name__ == "__main__":
    main(sys.argv[1:])
