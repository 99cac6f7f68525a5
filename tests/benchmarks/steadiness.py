"""Whether an app that has not changed passes, run after run, on a machine that is kept busy.

python -m tests.benchmarks.steadiness RUNS [APP.json]
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections import Counter

from tests.benchmarks.apps import served
from tests.benchmarks.speed import cold_build, timed

BUSY_LOOPS = 3


@contextlib.contextmanager
def busy(count=BUSY_LOOPS):
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()


def main(runs, described):
    with tempfile.TemporaryDirectory() as scratch, served(described) as app:
        os.environ["TROUT_HOME"] = f"{scratch}/home"
        project, _ = cold_build(app, scratch)
        visits, outcomes = 0, Counter()
        with busy():
            for number in range(1, runs + 1):
                seconds, made, run = timed(project.run)
                visits += len(made)
                outcomes.update(result.classification for result in run)
                said = "".join(f"\n  {cause.message}" for cause in run.causes)
                print(f"Run {number}: {run.status} in {seconds:.0f} s{said}", flush=True)
        print(f"{runs} runs of {visits} visits in all: {dict(outcomes)}")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2] if sys.argv[2:] else None)
