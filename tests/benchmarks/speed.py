"""How long an app takes to build, to rebuild and to run, beside the first release and bare Playwright.

    python -m tests.benchmarks.speed [APP.json]

Without a file, the app is the demo shop. `tests/benchmarks/apps.py` says what the file holds.
"""

import asyncio
import contextlib
import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.async_api import async_playwright

import trout_nb as trout
from tests.benchmarks.apps import served
from trout_nb.api.workspace import WORKERS
from trout_nb.deployment import chromium
from trout_nb.deployment.browser import Browser

FIRST_RELEASE = "b2bc613"


@contextlib.contextmanager
def noting_visits():
    """Gives a list that fills with the observation of every visit that is made."""
    seen, observe = [], Browser.observe

    async def noted(*arguments):
        seen.append(await observe(*arguments))
        return seen[-1]

    Browser.observe = noted
    try:
        yield seen
    finally:
        Browser.observe = observe


def timed(work):
    started = time.perf_counter()
    with noting_visits() as visits, contextlib.redirect_stderr(io.StringIO()):
        result = work()
    return time.perf_counter() - started, visits, result


def known_element(seen):
    """The last heading or control of the screen's own. A reply that is no page has none."""
    own = [e for e in seen.elements if e.region == "main" and set(e.pieces[:1]) & set(seen.texts)]
    return next((e.pieces[0] for e in reversed(own) if e.role in ("heading", "link", "button")), None)


async def bare_playwright(app, visits):
    """Signs in and loads each visit in a reused tab. It has no guard, takes no step and checks nothing."""
    slots = asyncio.Semaphore(WORKERS)
    known = {(s.visit.role, s.visit.path): known_element(s) for s in visits if not s.visit.steps}

    async def signed_in(role):
        page = await (await browser.new_context(viewport={"width": 1280, "height": 900})).new_page()
        if role in app.accounts:
            email, _, password = app.accounts[role].partition(":")
            await page.goto(f"{app.url}/auth")
            await page.fill("input[type=email]", email)
            await page.fill("input[type=password]", password)
            await page.press("input[type=password]", "Enter")
            await page.wait_for_url(lambda url: "/auth" not in url)
        return page.context, [page]

    async def load(seen):
        async with slots:
            context, idle = await sessions[seen.visit.role]
            page = idle.pop() if idle else await context.new_page()
            path = seen.visit.path
            await page.goto(path if "://" in path else app.url + path, wait_until="commit")
            if text := known.get((seen.visit.role, path)):
                await page.get_by_text(text).filter(visible=True).first.wait_for()
            idle.append(page)

    async with async_playwright() as driver:
        # With no guard, this is what keeps it on loopback.
        browser = await chromium.launch(driver, ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
        sessions = {role: asyncio.create_task(signed_in(role)) for role in {s.visit.role for s in visits}}
        await asyncio.gather(*map(load, visits))
        await browser.close()


def cold_build(app, scratch, packages=None, devices=None, sandbox=False):
    """Builds a copy of the app by the command line, with no baseline and no cache. Gives the copy and the seconds."""
    folder = app.copy_to(Path(tempfile.mkdtemp(dir=scratch)) / "app")
    environment = os.environ | ({"PYTHONPATH": str(packages)} if packages else {})

    def command(*arguments):
        whole = [sys.executable, "-m", "trout_nb", *arguments, "--json"]
        return subprocess.run(whole, cwd=folder, env=environment, capture_output=True, check=True).stdout

    command("add", ".", "--url", app.url)
    if devices:
        with (folder / ".trout/config.yaml").open("a", encoding="utf-8") as config:
            config.write(f"devices: {devices}\n")
    command("facts", *(f"--set=account_{role}={account}" for role, account in app.accounts.items()))
    seconds, _, said = timed(lambda: [command(step) for step in ["sandbox"] * sandbox + ["build"]][-1])
    scenarios = json.loads(said)["scenarios"]
    checks = sum(len(scenario["checks"]) for scenario in scenarios)
    name = FIRST_RELEASE if packages else "this version"
    print(f"A cold build by {name}: {seconds:.0f} s, {len(scenarios)} scenarios, {checks} checks", flush=True)
    return trout.Project(folder), seconds


def first_release(scratch):
    source, packages = scratch / "source", scratch / "packages"
    subprocess.run(["git", "clone", "-q", "--no-checkout", Path(__file__).parents[2], source], check=True)
    subprocess.run(["git", "checkout", "-q", FIRST_RELEASE], cwd=source, check=True)
    pip = [sys.executable, "-m", "pip"]
    subprocess.run([*pip, "install", "-q", "--no-deps", "--target", packages, source], check=True)
    shutil.rmtree(source)
    return packages


def against_the_floor(app, project):
    """They take turns, so that both meet the same load. Gives the run's median seconds."""
    ours, floors = [], []
    for _ in range(app.rounds):
        seconds, visits, run = timed(project.run)
        run.raise_for_status()
        ours.append(seconds)
        floors.append(timed(lambda visits=visits: asyncio.run(bare_playwright(app, visits)))[0])
        app.restore()
    mine, floor = statistics.median(ours), statistics.median(floors)
    print(
        f"A run of {len(visits)} visits: {mine:.1f} s, and bare {floor:.1f} s: {mine / floor:.2f}x",
        flush=True,
    )
    return mine


def main(described):
    with tempfile.TemporaryDirectory() as scratch, served(described) as app:
        os.environ["TROUT_HOME"] = f"{scratch}/home"
        earlier, before = cold_build(app, scratch, first_release(Path(scratch)))
        project, now = cold_build(app, scratch, devices="desktop")
        print(f"A cold build is {before / now:.2f}x as fast", flush=True)
        running = against_the_floor(app, project)
        app.change_one_page(project.path)
        rebuilding, visits, _ = timed(project.build)
        app.restore()
        print(
            f"A rebuild of one page, in {len(visits)} visits: {rebuilding:.1f} s, {rebuilding / running:.2f}x a run"
        )
        run = timed(earlier.run)[2]
        print(f"The baseline of {FIRST_RELEASE}, run by this version: {run.status}")
        for cause in run.causes:
            print(f"  {cause.message}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
