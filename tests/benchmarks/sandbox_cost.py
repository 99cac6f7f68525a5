"""What the sandbox costs on the demo shop: to start, to reset, and in memory.

python -m tests.benchmarks.sandbox_cost
"""

import contextlib
import io
import os
import statistics
import subprocess
import tempfile
import time

from playwright._impl._driver import compute_driver_executable

import trout_nb as trout
from notebooks.demo_shop import DemoShop
from tests.apps.processes import Command, memory_of
from trout_nb.sandbox.lite import Lite, empty_image
from trout_nb.store import home

ROUNDS = 3
EMPTY_PGLITE = """import { PGlite } from "@electric-sql/pglite";
await new PGlite().query("select 1");
process.exit(0);"""
WRITES = "update orders set status = 'cancelled'; delete from order_items; update products set stock = 0"


def seconds(work):
    began = time.monotonic()
    work()
    return time.monotonic() - began


def starts_and_resets(app):
    empty, recipe = empty_image(home.path(), print), app._workspace.job(print).at("sandbox").sandbox
    bare = [compute_driver_executable()[0], "--input-type=module", "--eval", EMPTY_PGLITE]

    def start():
        recipe.start(lite, empty, print)
        assert lite.fetch("GET", "/rest/v1/products").status == 200

    for _ in range(ROUNDS):
        with Lite(empty.parent) as lite:
            ours = seconds(start)
            lite.execute(WRITES)
            reset = seconds(lite.reset)
        yield ours, seconds(lambda: subprocess.run(bare, cwd=empty.parent, check=True)), reset


def peak_of_a_run(app):
    command, peak = Command(app, "run", "--workers=4"), 0
    while command.process.poll() is None:
        peak = max(peak, memory_of(command.part("trout")))
        with contextlib.suppress(subprocess.TimeoutExpired):
            command.process.communicate(timeout=0.5)
    return peak, command.finish()[1]


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        DemoShop() as shop,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        os.environ.setdefault("TROUT_HOME", f"{scratch}/home")
        app = trout.Project(shop.folder, url=shop.url)
        app.sandbox()
        app.build(sandbox="only")
        ours, bare, reset = map(statistics.median, zip(*starts_and_resets(app), strict=True))
        peak, run = peak_of_a_run(app)
    visits = [one["attempts"][0]["seconds"] for one in run["results"] if one["kind"] == "screen"]
    print(f"A start takes {ours:.2f} s, and an empty PGlite {bare:.2f} s: {ours / bare:.2f}x")
    print(f"A reset takes {reset:.3f} s, and a visit {statistics.median(visits):.3f} s")
    print(
        f"A run of 4 workers ({run['status']}, {len(run['results'])} scenarios) held {peak / 1e6:.0f} MB at most"
    )


if __name__ == "__main__":
    main()
