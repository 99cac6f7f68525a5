"""Runs what `trout generate` wrote under the real Playwright Test and Vitest."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from filelock import FileLock

import trout_nb as trout
from tests.apps.checks import a_check
from trout_nb.model.scenario import Scenario
from trout_nb.store.folder import Folder

RUNNERS = Path(__file__).parent / "export_runners"


def install(project):
    """Gives the folder `project` the pinned runners, as its `node_modules`."""
    packages = RUNNERS / "node_modules"
    with FileLock(RUNNERS / "install.lock"):
        if not (packages / ".package-lock.json").exists():
            subprocess.run(["npm", "ci", "--include=dev", "--ignore-scripts"], cwd=RUNNERS, check=True)
    if not (project / "node_modules").exists():
        (project / "node_modules").mkdir()
        for package in packages.iterdir():
            (project / "node_modules" / package.name).symlink_to(package)


def npx(project, *arguments, **environment):
    install(project)
    inherited = {name: value for name, value in os.environ.items() if name != "CI"}
    return subprocess.run(
        ["npx", "--no-install", *arguments],
        cwd=project,
        env={**inherited, "NO_COLOR": "1", **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
    )


def playwright_test(project, *arguments, **environment):
    """`npx playwright test` in the folder `project`, with default settings. Gives the finished process."""
    return npx(project, "playwright", "test", *arguments, **environment)


def vitest_run(project, *arguments, **environment):
    """`npx vitest run`, likewise."""
    return npx(project, "vitest", "run", *arguments, **environment)


def verdicts(runner, project, *arguments, **environment):
    """Runs `playwright_test` or `vitest_run`. Gives each test's name with "passed", "skipped" or its failure."""
    report = project / "verdicts.xml"
    report.unlink(missing_ok=True)
    where = [f"--outputFile={report}"] if runner is vitest_run else []
    environment["PLAYWRIGHT_JUNIT_OUTPUT_FILE"] = str(report)
    done = runner(project, "--reporter=junit", *where, *arguments, **environment)
    assert report.exists(), done.stdout
    found = {}
    for case in ElementTree.parse(report).iter("testcase"):
        failure = next((part.get("message") for part in case if part.tag in ("failure", "error")), None)
        found[case.get("name").split()[-1]] = failure or (
            "passed" if case.find("skipped") is None else "skipped"
        )
    assert bool(done.returncode) == bool(set(found.values()) - {"passed", "skipped"}), done.stdout
    return found


def configure(project, **settings):
    """Gives the project a Playwright configuration of its own."""
    (project / "playwright.config.mjs").write_text(f"export default {json.dumps(settings)};")


def scenario(name, target, *checks, **fields):
    """A scenario written by hand. Each check is the fields of a `Check`."""
    made = [a_check(**{"expect": check["kind"], "evidence": "it was so", **check}) for check in checks]
    return Scenario(**{"kind": "screen", "role": "anonymous", **fields}, id=name, target=target, checks=made)


def project_with(folder, url, *scenarios, **entrypoint):
    """A project whose baseline is `scenarios`, made without a browser."""
    store = Folder(folder)
    store.set_entrypoint("production", url=url, **entrypoint)
    store.save_scenarios(scenarios)
    return trout.Project(folder)
