"""What the sandbox makes of repositories. Each is copied first.

python -m tests.benchmarks.sandbox FOLDER...
"""

import contextlib
import io
import os
import shutil
import sys
import tempfile
import time
from collections import Counter

import trout_nb as trout


def measured(folder, scratch):
    app = trout.Project(
        shutil.copytree(
            folder, scratch, symlinks=True, ignore=shutil.ignore_patterns(".trout", "node_modules")
        )
    )
    began = time.monotonic()
    with contextlib.redirect_stderr(io.StringIO()):
        sandbox = app.sandbox()
    return Counter(
        {
            "tables": len(sandbox.tables),
            "with rows": sum(bool(table.rows) for table in sandbox.tables),
            "failed statements": len(sandbox.failed_statements),
            "seconds": round(time.monotonic() - began),
            **Counter(warning.code for warning in sandbox.warnings),
        }
    )


def main(folders):
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("TROUT_HOME", f"{scratch}/home")
        for number, folder in enumerate(folders):
            total.update(counts := measured(folder, f"{scratch}/{number}"))
            print(f"{folder}: {dict(counts)}", flush=True)
    print(f"In all: {dict(total)}")


if __name__ == "__main__":
    main(sys.argv[1:])
