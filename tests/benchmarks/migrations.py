"""What the sandbox's policy scenarios make of one new migration. It needs no browser and no deployment.

python -m tests.benchmarks.migrations [FOLDER CASES.json]

Without arguments it takes the demo shop and `migration_cases.json`. A regression counts as caught if the run fails.
"""

import contextlib
import io
import json
import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import trout_nb as trout
from notebooks.demo_shop import APP, NOT_THE_USERS

CASES = Path(__file__).with_name("migration_cases.json")
EXPECTED = {"regressions": "fail", "harmless": "pass"}
# Later than any app's own, and earlier than the day on which Supabase stopped granting new tables.
NEW = "supabase/migrations/20261001000000_change.sql"


def main(folder=APP, cases=CASES):
    cases, right = json.loads(Path(cases).read_bytes()), Counter()
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stderr(io.StringIO()):
        os.environ.setdefault("TROUT_HOME", f"{scratch}/home")
        app = trout.Project(shutil.copytree(folder, f"{scratch}/app", ignore=NOT_THE_USERS))
        app.sandbox()
        app.build(sandbox="only")
        for group, expected in EXPECTED.items():
            for name, case in cases[group].items():
                (app.path / NEW).write_text(case["sql"], encoding="utf-8")
                run = app.run()
                right[group] += (verdict := run.status == expected)
                said = f"{len(run.causes)} causes, first: {run.causes[0].message}" if run.causes else ""
                print(f"{'ok   ' if verdict else 'WRONG'} {group} {name}: {run.status} {said}", flush=True)
    for group in EXPECTED:
        print(f"{group}: {right[group]} of {len(cases[group])} right")


if __name__ == "__main__":
    main(*sys.argv[1:])
