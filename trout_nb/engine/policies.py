"""Records, replays and accepts the policy scenarios. They need the sandbox, and no browser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from trout_nb.baseline import drafts
from trout_nb.baseline.judge import judge, sentence
from trout_nb.baseline.policies import Policies
from trout_nb.engine.batch import Batch
from trout_nb.engine.job import Job
from trout_nb.engine.replay import outcome_of
from trout_nb.engine.sandbox import ProjectSandbox
from trout_nb.model.app_index import AppIndex
from trout_nb.model.errors import SetupError, TroutError
from trout_nb.model.recording import Recording
from trout_nb.model.sandbox import SandboxRecord
from trout_nb.model.scenario import MIGRATIONS, Draft, HeldBack, Scenario, Subject
from trout_nb.model.verdict import Outcome
from trout_nb.store.folder import Folder

OF_THE_SANDBOX = ("no_sandbox", "environment_failure")
"""The errors that keep the sandbox from being used, and leave live checks to go on."""


@dataclass
class RecordedPolicies:
    kept: list[Scenario] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    retired: list[Scenario] = field(default_factory=list)
    held_back: list[HeldBack] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def save(self, folder: Folder, baseline: Sequence[Scenario]) -> None:
        stored = {old.id: old for old in baseline}
        folder.save_scenarios(new for new in self.kept if new != stored.get(new.id))
        for scenario in (*self.kept, *self.retired):
            folder.remove("drafts", scenario.id)
        for scenario in self.retired:
            folder.remove("scenarios", scenario.id)
        for draft in self.drafts:
            folder.save_draft(draft)


async def record_policies(
    job: Job, baseline: Sequence[Scenario], wants: Callable[[Subject], bool]
) -> RecordedPolicies:
    """As with any scenario, one that now fails becomes a draft."""
    record, policies = await _tried(job, baseline)
    app, done = AppIndex(job.source), RecordedPolicies(notes=_notes(record))
    stored = {old.target: old for old in baseline if old.kind == "policy"}
    subjects = {subject.target: subject for subject in policies.subjects()}
    ids, waiting = {old.id for old in baseline}, set[str]()
    for target in dict.fromkeys([*subjects, *stored]):
        old, subject, seen = stored.get(target), subjects.get(target), policies.observe(target)
        failures = judge(old, seen, app).failures if old else ()
        if target == MIGRATIONS and failures and seen.sandbox:
            # A new table's own scenario would tolerate what is wrong with it, with no one's approval.
            waiting = {
                *(one.subject for one in seen.sandbox.hazards),
                *(one.table for one in seen.sandbox.failures),
            }
        if not wants(old or subjects[target]):
            continue
        new = policies.record(subject, app) if subject else None
        if old and failures:
            done.drafts.append(drafts.draft_of(old, new, failures))
        elif old and new:
            done.kept.append(drafts.inherit(new, old))
        elif old:
            done.retired.append(old)
            done.notes.append(f"{old.id} is retired: the sandbox no longer has the policies of {old.place}.")
        elif new and target in waiting:
            done.held_back.append(new.held_back(f"it waits for the draft of {stored[MIGRATIONS].id}"))
        elif new:
            done.kept.append(new.model_copy(update={"id": new.make_id(unique=new.id in ids)}))
            ids.add(done.kept[-1].id)
    return done


async def replay_policies(job: Job, suite: Sequence[Scenario], chosen: Sequence[Scenario]) -> Batch:
    if not chosen:
        return Batch()
    try:
        record, policies = await _tried(job, suite)
    except TroutError as error:
        if error.code not in OF_THE_SANDBOX:
            raise
        return Batch.unjudged(chosen, "environment_failure", str(error))
    app = AppIndex(job.source)
    recordings = {
        scenario.id: Recording.of(scenario, [policies.observe(scenario.target)], app) for scenario in chosen
    }
    outcomes = [_outcome(scenario, recordings[scenario.id], app) for scenario in chosen]
    return Batch(outcomes, recordings=recordings, notes=_notes(record))


async def accepted_policies(
    job: Job, suite: Sequence[Scenario], shown: Sequence[Recording]
) -> dict[str, Scenario | None]:
    """What each failing scenario becomes, by its id. None if its table is gone."""
    if not shown:
        return {}
    _, policies = await _tried(job, suite)
    app, subjects = AppIndex(job.source), {subject.target: subject for subject in policies.subjects()}
    accepted = {}
    for recording in shown:
        old = next(scenario for scenario in suite if scenario == recording.subject)
        if (
            judge(old, policies.observe(old.target), app).failures
            != judge(old, recording.visits[-1], app).failures
        ):
            problem = f"The migrations no longer do what the run showed for {old.id}."
            raise SetupError("changed_since_run", problem, "Run it again, and look at the result.")
        subject = subjects.get(old.target)
        accepted[old.id] = drafts.inherit(policies.record(subject, app), old) if subject else None
    return accepted


async def _tried(job: Job, suite: Sequence[Scenario]) -> tuple[SandboxRecord, Policies]:
    record = await ProjectSandbox(job.folder, job.source, job.listener).record()
    return record, Policies(record, job.source, [one.target for one in suite if one.kind == "policy"])


def _notes(record: SandboxRecord) -> list[str]:
    return [
        f"{one.message} {one.fix}" for one in record.warnings if one.code in ("bad_seed", "file_not_read")
    ]


def _outcome(scenario: Scenario, recording: Recording, app: AppIndex) -> Outcome:
    judgement = judge(scenario, recording.visits[-1], app)
    if not (failures := judgement.failures):
        return outcome_of(scenario, "passed", "").model_copy(update={"changes": judgement.changes})
    failed = outcome_of(scenario, "assertion_failure", sentence(scenario, failures[0], judgement.source))
    return failed.model_copy(
        update={"failures": failures, "changes": judgement.changes, "source": judgement.source}
    )
