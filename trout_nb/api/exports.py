"""The baseline as tests for Playwright and Vitest, in the project's `tests/trout/`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from trout_nb.api.shown import Shown, frame
from trout_nb.api.workspace import Workspace
from trout_nb.model.errors import SetupError
from trout_nb.model.flat_check import flatten
from trout_nb.model.scenario import Scenario
from trout_nb.model.settings import Deployment
from trout_nb.report.panel import Code, Item, Panel, Section, count, some
from trout_nb.store.export import FOLDER, ExportFolder, settings_of

if TYPE_CHECKING:
    import pandas as pd

    from trout_nb.report.generated.omissions import Omission


class Export(Shown):
    """What `generate` wrote. `files` and `removed` are relative to the project's root.

    `not_exported` has the `scenario` and the `reason` of all that was left out. Its `kind` is that of the checks
    that a test lacks, and is empty when the scenario has no test.
    """

    def __init__(
        self,
        tests: Mapping[str, int],
        removed: Sequence[str],
        notes: Sequence[str],
        omitted: Sequence["Omission"] = (),
    ) -> None:
        self._tests = {f"{FOLDER}/{name}": number for name, number in sorted(tests.items())}
        self.files = list(self._tests)
        self.removed = [f"{FOLDER}/{name}" for name in removed]
        self.notes = list(notes)
        self.not_exported = [asdict(one) for one in omitted]

    def to_dict(self) -> dict[str, Any]:
        tests = sum(self._tests.values())
        return {
            "files": self.files,
            "tests": tests,
            "removed": self.removed,
            "notes": self.notes,
            "not_exported": self.not_exported,
        }

    def to_frame(self) -> "pd.DataFrame":
        """One row for each file, with the number of its tests."""
        return frame(({"file": file, "tests": n} for file, n in self._tests.items()), ["file", "tests"])

    def _panel(self, rich: bool = False) -> Panel:
        return Panel(
            "Export",
            f"{count(sum(self._tests.values()), 'test')} in {FOLDER}/",
            next_step="npm install -D @playwright/test vitest, then npx playwright test and npx vitest run",
            alerts=[Item(note, "warn") for note in self.notes],
            sections=[
                Section("Files", ("file", "tests"), [(Code(f), n) for f, n in self._tests.items() if n]),
                Section("Removed", ("file",), [(Code(file),) for file in self.removed]),
            ],
        )


def generate(workspace: Workspace) -> Export:
    """Writes the stored scenarios as tests, and removes the generated files that they no longer need."""
    if not (suite := workspace.folder.scenarios()):
        raise SetupError("no_baseline", "There is no baseline to export.", "Record one first: trout build")
    return _write(workspace, suite)


def refresh(workspace: Workspace) -> None:
    """Brings the export up to date, if the project has one."""
    if not ExportFolder(workspace.folder.root).generated():
        return
    try:
        _write(workspace, workspace.folder.scenarios())
    except SetupError as error:
        problem = f"The baseline is saved, but its export is out of date. {error.message}"
        raise SetupError(error.code, problem, f"{error.hint} Then: trout generate") from None


def _write(workspace: Workspace, suite: Sequence[Scenario]) -> Export:
    from trout_nb.baseline.checks.health import JUNK_PATTERNS
    from trout_nb.baseline.formats import FORMATS
    from trout_nb.baseline.targets import Doubts
    from trout_nb.deployment.script import source as script
    from trout_nb.report.generated import evidence, files, omissions
    from trout_nb.report.generated.acting import ActingRoutes

    folder, source = ExportFolder(workspace.folder.root), workspace.scan()
    exported, omitted = omissions.split(suite, ActingRoutes(source))
    # The export serves every deployment, so it counts on the permissions of none.
    doubts = Doubts(source, Deployment(name="", url=""))
    settings = {
        **settings_of(workspace.folder, workspace.trusting, source.route_prefix),
        **evidence.for_guard(source, suite, doubts.of_screen),
        "routes": _routes(suite),
        "patterns": {name: pattern.pattern for name, pattern in FORMATS.items()},
        "junk": JUNK_PATTERNS,
    }
    tests = {folder.free_name(name): found for name, found in files.tests_by_file(exported).items()}
    texts = files.support_files(settings, script)
    texts |= {name: files.text_of(scenarios, exported) for name, scenarios in tests.items()}
    removed = folder.replace(texts)
    return Export({name: len(tests.get(name, ())) for name in texts}, removed, _notes(omitted), omitted)


def _notes(omitted: Sequence["Omission"]) -> list[str]:
    """One for each reason that scenarios were left out, and one for all checks that were."""
    left: dict[str, list[str]] = {}
    for one in omitted:
        if not one.kind:
            left.setdefault(one.reason, []).append(one.scenario)
    notes = [f"Left out, because {reason}: {some(ids)}." for reason, ids in left.items()]
    if kinds := sorted({one.kind for one in omitted if one.kind}):
        scenarios = count(len({one.scenario for one in omitted if one.kind}), "scenario")
        notes.append(
            f"Not exported, in {scenarios}: the checks {', '.join(kinds)}. Only trout run makes them."
        )
    return notes


def _routes(suite: Sequence[Scenario]) -> list[str]:
    """Every route that the baseline names, so that `/orders/new` is not taken for an order."""
    linked = {route for s in suite for check in s.checks if (route := flatten(check).route).startswith("/")}
    return sorted(linked.union(scenario.target for scenario in suite if scenario.kind != "policy") - {"/*"})
