"""How long the demo shop's baseline takes to build and to run, beside two other ways to make its visits.

python -m tests.benchmarks.speed
"""

import asyncio
import contextlib
import io
import os
import statistics
import tempfile
import time

from playwright.async_api import async_playwright

import trout_nb as trout
from notebooks.demo_shop import DemoShop
from tests.apps import exported
from trout_nb.api.workspace import WORKERS
from trout_nb.deployment import chromium
from trout_nb.deployment.browser import Browser
from trout_nb.deployment.readiness import LIMIT

ROUNDS = 5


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
    own = [e for e in seen.elements if e.region == "main" and e.pieces]
    return next((e.pieces[0] for e in reversed(own) if e.role in ("heading", "link", "button")), None)


async def bare_playwright(shop, visits):
    """Signs in and loads each visit in a reused tab. It has no guard, takes no step and checks nothing."""
    slots = asyncio.Semaphore(WORKERS)
    known = {(s.visit.role, s.visit.path): known_element(s) for s in visits if not s.visit.steps}

    async def signed_in(role):
        page = await (await browser.new_context(viewport={"width": 1280, "height": 900})).new_page()
        if role in shop.accounts:
            email, _, password = shop.accounts[role].partition(":")
            await page.goto(f"{shop.url}/auth")
            await page.fill("input[type=email]", email)
            await page.fill("input[type=password]", password)
            await page.click("button[type=submit]")
            await page.wait_for_url(f"{shop.url}/")
        return page.context, [page]

    async def load(seen):
        async with slots:
            context, idle = await sessions[seen.visit.role]
            page = idle.pop() if idle else await context.new_page()
            path = seen.visit.path
            await page.goto(path if "://" in path else shop.url + path, wait_until="commit")
            if text := known.get((seen.visit.role, path)):
                await page.get_by_text(text).filter(visible=True).first.wait_for()
            idle.append(page)

    async with async_playwright() as driver:
        browser = await chromium.launch(driver)
        sessions = {role: asyncio.create_task(signed_in(role)) for role in {s.visit.role for s in visits}}
        await asyncio.gather(*map(load, visits))
        await browser.close()


def against_the_floor(shop, app):
    """They take turns, so that both meet the same load. Gives the run's median seconds, and its visits."""
    ours, floors = [], []
    for _ in range(ROUNDS):
        seconds, visits, run = timed(app.run)
        run.raise_for_status()
        ours.append(seconds)
        floors.append(timed(lambda visits=visits: asyncio.run(bare_playwright(shop, visits)))[0])
        shop.repair()
    mine, floor = statistics.median(ours), statistics.median(floors)
    print(
        f"A run of {len(visits)} visits takes {mine:.1f} s, and bare Playwright {floor:.1f} s: {mine / floor:.2f}x"
    )
    return mine, visits


def against_the_export(shop, app, run_seconds):
    app.generate()
    exported.install(app.path)
    accounts = {f"TROUT_ACCOUNT_{role.upper()}": account for role, account in shop.accounts.items()}
    seconds, _, done = timed(lambda: exported.playwright_test(app.path, **accounts))
    assert done.returncode == 0, done.stdout
    print(f"npx playwright test takes {seconds:.1f} s: a run is {seconds / run_seconds:.1f}x faster")


def when_broken(shop, app):
    with shop.fault("route-removed"):
        _, _, run = timed(lambda: app.run(only="screen-about-anonymous"))
    slowest = run.failures[0].to_frame().seconds.max()
    print(f"A broken screen fails in {slowest:.1f} s, of a limit of {LIMIT:.0f} s")


def main():
    with tempfile.TemporaryDirectory() as home, DemoShop() as shop:
        os.environ["TROUT_HOME"] = home
        app = trout.Project(shop.folder, url=shop.url)
        app.facts().set(**{f"account_{role}": account for role, account in shop.accounts.items()})
        building, recorded, suite = timed(app.build)
        running, replayed = against_the_floor(shop, app)
        ratio = (building / len(recorded)) / (running / len(replayed))
        print(
            f"A build of {len(suite)} scenarios takes {building:.0f} s and {len(recorded) / len(suite):.1f} visits "
            f"for each. A visit in it costs {ratio:.2f}x one in a run"
        )
        against_the_export(shop, app, running)
        when_broken(shop, app)


if __name__ == "__main__":
    main()
