"""What `--changed-since` selects for each of the demo shop's source regressions, without a browser.

    python -m tests.benchmarks.selection FOLDER

FOLDER is a copy of the shop that has its baseline. The scenarios of a case's `screens` stand in for those that
fail; the detection benchmark calls `dropped` with real failures.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import trout_nb as trout
from trout_nb.api.running import affected
from trout_nb.api.workspace import Workspace
from trout_nb.store.folder import Folder

HERE = Path(__file__).parent
NAMED = HERE.parents[1] / "notebooks/demo_app/faults.json"
MIGRATION = "supabase/migrations/29990101000000_case.sql"


def fault_of(case):
    return json.loads(NAMED.read_text(encoding="utf-8"))[case["named"]] if "named" in case else case


def is_in_source(case):
    """Whether a commit could hold the fault. One that is only in a server's replies changes no file."""
    return bool(fault_of(case).get("edits") or fault_of(case).get("sql"))


def apply(edits, folder):
    for edit in edits:
        text = (folder / edit["file"]).read_text(encoding="utf-8")
        assert text.count(edit["find"]) == 1, edit
        (folder / edit["file"]).write_text(text.replace(edit["find"], edit["replace"]), encoding="utf-8")


def selected(app, case):
    """The reason for each scenario that is chosen once the case's edits and SQL are in a git copy of the app."""
    fault = fault_of(case)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "shop"
        shutil.copytree(app.path, copy, ignore=shutil.ignore_patterns("node_modules", ".git"))
        for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Before"]):
            author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
            subprocess.run(["git", *author, *command], cwd=copy, check=True, capture_output=True)
        apply(fault.get("edits", ()), copy)
        if "sql" in fault:
            (copy / MIGRATION).write_text(fault["sql"], encoding="utf-8")
        folder = Folder(copy)
        return affected(Workspace(folder), folder.scenarios(), "HEAD")


def dropped(app, case, failed_ids):
    """The failed ids that selection would have left out, and the share of the suite that it selects.

    None for a case that changes no file.
    """
    if not is_in_source(case):
        return None
    chosen = selected(app, case)
    return sorted(set(failed_ids) - chosen.keys()), len(chosen) / len(Folder(app.path).scenarios())


def described(lost, share):
    return f"--changed-since selects {share:.0%}, and " + (
        f"DROPS {', '.join(lost)}" if lost else "drops none"
    )


def summary(selections):
    if not selections:
        return "No case changed a file, so selection was not measured."
    shares = [share for _, share in selections]
    return (
        f"Selection dropped a failing scenario in {sum(bool(lost) for lost, _ in selections)} of {len(shares)} "
        f"source regressions. It selected a median of {statistics.median(shares):.0%} of the suite, "
        f"a mean of {statistics.mean(shares):.0%}, and all of it in {shares.count(1)}."
    )


def main(folder):
    app, selections = trout.Project(folder), []
    scenarios = Folder(app.path).scenarios()
    for file in sorted((HERE / "cases").glob("*.json")):
        content = json.loads(file.read_text(encoding="utf-8"))
        for name, case in content["regressions"].items() if "app" not in content else ():
            if chosen := dropped(app, case, [one.id for one in scenarios if one.target in case["screens"]]):
                selections.append(chosen)
                print(f"{name}: {described(*chosen)}", flush=True)
    print(summary(selections))


if __name__ == "__main__":
    main(sys.argv[1])
