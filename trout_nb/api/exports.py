"""The baseline as tests for Playwright and Vitest, in the project's `tests/trout/`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from trout_nb.api.shown import Shown, frame
from trout_nb.api.workspace import Workspace
from trout_nb.model.errors import SetupError
from trout_nb.model.scenario import Scenario
from trout_nb.report.panel import Code, Item, Panel, Section, count, some
from trout_nb.store.export import FOLDER, ExportFolder, settings_of

if TYPE_CHECKING:
    import pandas as pd

_PAGE_SCRIPTS = ("speculation", "timers", "elements", "overlays", "outline", "acting")


class Export(Shown):
    """What `generate` wrote. `files` and `removed` are relative to the project's root."""

    def __init__(self, tests: Mapping[str, int], removed: Sequence[str], notes: Sequence[str]) -> None:
        self._tests = {f"{FOLDER}/{name}": number for name, number in sorted(tests.items())}
        self.files = list(self._tests)
        self.removed = [f"{FOLDER}/{name}" for name in removed]
        self.notes = list(notes)

    def to_dict(self) -> dict[str, Any]:
        tests = sum(self._tests.values())
        return {"files": self.files, "tests": tests, "removed": self.removed, "notes": self.notes}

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
    from trout_nb.baseline.refusal import DENIAL
    from trout_nb.deployment.script import source
    from trout_nb.model import signs
    from trout_nb.report.generated import files

    folder = ExportFolder(workspace.folder.root)
    patterns = {"signIn": signs.SIGN_IN, "signUp": signs.SIGN_UP, "denial": DENIAL, **FORMATS}
    settings = {
        **settings_of(workspace.folder, workspace.trusting),
        "routes": _routes(suite),
        "patterns": {name: pattern.pattern for name, pattern in patterns.items()},
        "junk": JUNK_PATTERNS,
    }
    tests = {folder.free_name(name): found for name, found in files.tests_by_file(suite).items()}
    texts = files.support_files(settings, map(source, _PAGE_SCRIPTS))
    texts |= {name: files.text_of(scenarios, suite) for name, scenarios in tests.items()}
    removed = folder.replace(texts)
    exported = {scenario.id for scenarios in tests.values() for scenario in scenarios}
    left = [scenario.id for scenario in suite if scenario.id not in exported]
    notes = [f"Left out, with every check muted: {some(left)}."] if left else []
    return Export({name: len(tests.get(name, ())) for name in texts}, removed, notes)


def _routes(suite: Sequence[Scenario]) -> list[str]:
    """Every route that the baseline names, so that `/orders/new` is not taken for an order."""
    linked = {check.route for scenario in suite for check in scenario.checks if check.route.startswith("/")}
    return sorted(linked.union(scenario.target for scenario in suite) - {"/*"})
