"""How long the demo shop's whole baseline takes, beside the first release's live desktop one.

    python -m tests.benchmarks.whole_build

The whole is `trout sandbox` and a cold `trout build`, with the phone, the sandbox's screens and its journeys. The
sandbox's packages, which are fetched once for a machine, are there already.
"""

import os
import tempfile
from pathlib import Path

from tests.benchmarks.apps import served
from tests.benchmarks.speed import FIRST_RELEASE, cold_build, first_release
from trout_nb.sandbox.lite import empty_image
from trout_nb.store import home


def main():
    with tempfile.TemporaryDirectory() as scratch, served(None) as app:
        os.environ["TROUT_HOME"] = f"{scratch}/home"
        empty_image(home.path(), lambda progress: None)
        _, before = cold_build(app, scratch, first_release(Path(scratch)))
        _, now = cold_build(app, scratch, sandbox=True)
        print(f"The whole build takes {now / before:.2f}x the time of {FIRST_RELEASE}'s")


if __name__ == "__main__":
    main()
