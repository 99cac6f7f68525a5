"""Why a scenario came out as it did, and accepting it if that was meant. Both start from its recording."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from trout_nb.api import exports
from trout_nb.api.shown import Shown, frame
from trout_nb.api.workspace import Workspace
from trout_nb.baseline.explanation import explained
from trout_nb.engine.decisions import as_ids, nearest
from trout_nb.model.errors import SetupError
from trout_nb.model.recording import ExplanationRecord, Recording, Trial
from trout_nb.model.verdict import Outcome, RunRecord
from trout_nb.report.panel import Panel
from trout_nb.report.views.run import explanation_panel
from trout_nb.store.recordings import Recordings

if TYPE_CHECKING:
    import pandas as pd


class Explanation(Shown):
    """Why a scenario came out as it did: each of its `checks`, and a `timeline` of the visit that decided."""

    def __init__(self, record: ExplanationRecord) -> None:
        self._record = record
        self.id = record.id
        self.checks = record.checks
        self.timeline = record.timeline

    def to_dict(self) -> dict[str, Any]:
        return self._record.model_dump(mode="json")

    def to_frame(self) -> "pd.DataFrame":
        """One row for each check."""
        return frame(self.to_dict()["checks"], ["kind", "expect", "step", "outcome", "seen"])

    def _panel(self, rich: bool = False) -> Panel:
        return explanation_panel(self._record)


def explain_result(workspace: Workspace, run_id: str, result: Outcome) -> Explanation:
    known = ExplanationRecord(id=result.id, of=run_id, outcome=result.classification, message=result.message)
    kept = Recordings(workspace.folder.root).of_run(run_id, result.id)
    return Explanation(explained(known, *kept) if kept else known)


def explain_latest(workspace: Workspace, typed: str) -> Explanation:
    """From the last run or the last build, whichever is later and has the scenario."""
    [name] = as_ids([typed])
    recordings = Recordings(workspace.folder.root, "sandbox" if name.endswith("-sandbox") else "live")
    run, built = recordings.last_run(), recordings.build_state()
    results = {result.id: result for result in run.results if result.selected} if run else {}
    run_is_later = run is not None and (built is None or run.started > (built.finished or built.started))
    trials = {} if run_is_later and name in results else _trials_by_id(workspace, recordings)
    if built and (trial := trials.get(name)):
        outcome = "recorded" if trial.scenario else "held back" if trial.held_back else "no effect"
        message = f"It was held back: {trial.held_back.reason}." if trial.held_back else ""
        known = ExplanationRecord(id=name, of="build", outcome=outcome, message=message)
        recording = recordings.of_trial(trial)
        return Explanation(explained(known, recording, built.source) if recording else known)
    if run and name in results:
        return explain_result(workspace, run.id, results[name])
    hint = nearest(name, [*results, *trials], "Run or build first. `trout scenarios` lists the ids.")
    raise SetupError(
        "no_such_scenario", f"Neither the last run nor the last build has a scenario {name!r}.", hint
    )


def _trials_by_id(workspace: Workspace, recordings: Recordings) -> dict[str, Trial]:
    ids = {scenario.key: scenario.id for scenario in workspace.folder.scenarios()}
    subjects = ((trial.scenario or trial.subject, trial) for trial in recordings.trials())
    return {ids.get(subject.key) or subject.make_id(): trial for subject, trial in subjects}


def accept_failures(workspace: Workspace, run: RunRecord | None, ids: Sequence[str]) -> list[str]:
    """With no `run`, the failures are those of the last one."""
    from trout_nb.engine.accept import accept

    recordings = Recordings(workspace.folder.root)
    if (run := run or recordings.last_run()) is None:
        raise SetupError("no_such_failure", "There is no run whose failures could be accepted.", "Run first.")
    if not (chosen := as_ids(ids)):
        raise SetupError(
            "usage", "No scenario was named.", "Give the id of each failure whose change was meant."
        )
    shown = [_shown(recordings, run, name) for name in chosen]
    named = (run.deployment, run.url) in ((e.name, e.url) for e in workspace.folder.config().entrypoints)
    workspace.perform(
        lambda job: accept(job, shown), run.deployment if named else run.url, visits=bool(run.url)
    )
    exports.refresh(workspace)
    return chosen


def _shown(recordings: Recordings, run: RunRecord, name: str) -> Recording:
    failed = [result.id for result in run.results if result.classification == "assertion_failure"]
    if name not in failed:
        hint = nearest(name, failed, "Only a failure can be accepted. For a draft, use approve.")
        raise SetupError("no_such_failure", f"{name!r} did not fail in the run {run.id}.", hint)
    if (kept := recordings.of_run(run.id, name)) is None:
        hint = "If it could not be visited, put that right or build again. Otherwise run it again first."
        raise SetupError("no_recording", f"There is no recording of {name} from the run {run.id}.", hint)
    return kept[0]
