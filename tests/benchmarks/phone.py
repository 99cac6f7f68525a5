"""How much longer a run takes with the phone than on the desktop alone.

python -m tests.benchmarks.phone [APP.json]
"""

import os
import statistics
import sys
import tempfile

from tests.benchmarks.apps import served
from tests.benchmarks.speed import cold_build, timed


def main(described):
    with tempfile.TemporaryDirectory() as scratch, served(described) as app:
        os.environ["TROUT_HOME"] = f"{scratch}/home"
        projects = [
            cold_build(app, scratch, devices=devices)[0] for devices in ("desktop", "[desktop, phone]")
        ]
        seconds = [[], []]
        # They take turns, so that both meet the same load.
        for _ in range(max(app.rounds, 3)):
            for project, taken in zip(projects, seconds, strict=True):
                took, _, run = timed(project.run)
                run.raise_for_status()
                taken.append(took)
        alone, both = map(statistics.median, seconds)
        print(
            f"A run takes {alone:.1f} s on the desktop, and {both:.1f} s with the phone: {both / alone:.2f}x"
        )


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
