"""The build: records the plan, and merges it into the baseline without overwriting what now fails."""

from collections.abc import Sequence
from functools import partial

from trout_nb.baseline import drafts
from trout_nb.baseline.gaps import rank_gaps
from trout_nb.baseline.judge import ROW_DEPENDENT, judge
from trout_nb.baseline.notices import ALREADY_WRONG
from trout_nb.baseline.refusal import stayed
from trout_nb.baseline.soundness import ONE_PAGE, OTHER_SOURCE
from trout_nb.engine import explore
from trout_nb.engine.job import Job, obstacles_as_errors
from trout_nb.engine.look import look_with, notes
from trout_nb.engine.record import Recorded, record
from trout_nb.engine.replay import Replayer
from trout_nb.engine.visitor import Visitor
from trout_nb.model.errors import InconclusiveError
from trout_nb.model.observation import Observation, words
from trout_nb.model.plan import LookRecord
from trout_nb.model.scenario import Draft, HeldBack, Scenario, Subject, SuiteRecord
from trout_nb.model.verdict import Failure
from trout_nb.model.visit import Step
from trout_nb.store.evidence import EvidenceFolder


async def build(job: Job, looked: LookRecord | None = None) -> SuiteRecord:
    """Nothing is written until everything is recorded, so a build that stops halfway changes nothing."""
    with job.folder.changing_baseline(), obstacles_as_errors():
        baseline = {scenario.key: scenario for scenario in job.folder.scenarios()}
        await job.reset()
        async with job.visiting(screen.route for screen in (looked.map.screens if looked else ())) as visitor:
            looked = looked or await look_with(job, visitor)
            if closed := next((notice for notice in looked.warnings if notice.code == ONE_PAGE), None):
                raise InconclusiveError(
                    closed.code, f"{closed.message} Nothing was changed.", closed.fix or ""
                )
            builder = Builder(job, visitor, baseline)
            await builder.record(looked.plan.ready)
            await builder.review_the_rest()
            said = [*notes(job, visitor), *builder.limits]
        if not (builder.kept or baseline):
            why = builder.held_back[0].reason if builder.held_back else "no screen is ready"
            raise InconclusiveError(
                "nothing_recorded",
                f"Nothing could be recorded: {why}.",
                f"See `trout look`.{job.address_hint}",
            )
        builder.save()
    failed = [notice for notice in looked.warnings if notice.code == "sign_in_failed"]
    said += [f"{notice.message} {notice.fix}" for notice in looked.warnings if notice.code == OTHER_SOURCE]
    if tolerated := sum(notice.code in ALREADY_WRONG for notice in looked.warnings):
        said.append(f"The baseline tolerates what is wrong already: `trout look` lists {tolerated}.")
    return SuiteRecord(
        scenarios=tuple(job.folder.scenarios()),
        drafts=tuple(job.folder.drafts()),
        held_back=tuple(builder.held_back),
        notes=(*(f"{notice.message} {notice.fix or ''}".strip() for notice in failed), *said),
        shut_out=tuple(notice.subject for notice in failed),
    )


async def propose(job: Job, count: int) -> SuiteRecord:
    """Drafts for the highest-ranked gaps that are ready."""
    with job.folder.changing_baseline(), obstacles_as_errors():
        baseline = {scenario.key: scenario for scenario in job.folder.scenarios()}
        async with job.visiting() as visitor:
            plan = (await look_with(job, visitor)).plan
            gaps = rank_gaps(job.source, plan, list(baseline.values()), job.folder.facts().intent)
            # The role that sees most of a screen: the first account, or else the visitor.
            ready = sorted(plan.ready, key=lambda subject: subject.role == "primary")
            best = {(s.kind, s.target): s for s in ready if s.key not in baseline and s.role != "secondary"}
            chosen = [
                best[gap.kind, gap.target] for gap in gaps if (gap.kind, gap.target) in best and not gap.needs
            ]
            builder = Builder(job, visitor, baseline)
            await builder.record(chosen[:count], explore_controls=False)
        proposals = [drafts.proposal(recorded.scenario) for recorded in builder.kept]
        builder.drafts, builder.kept = list(zip(proposals, builder.kept, strict=True)), []
        builder.save()
    return SuiteRecord(drafts=tuple(proposals), held_back=tuple(builder.held_back))


class Builder:
    def __init__(self, job: Job, visitor: Visitor, baseline: dict[tuple[object, ...], Scenario]) -> None:
        self.kept: list[Recorded] = []
        self.drafts: list[tuple[Draft, Recorded | None]] = []
        self.held_back: list[HeldBack] = []
        self.limits: list[str] = []
        self._job = job
        self._visitor = visitor
        self._unreviewed = dict(baseline)
        self._ids = {scenario.id for scenario in baseline.values()}
        self._still_hold: list[str] = []
        self._baseline = list(baseline.values())
        visitor.note_baseline(self._baseline)

    async def record(self, ready: Sequence[Subject], explore_controls: bool = True) -> None:
        job, visitor = self._job, self._visitor
        await visitor.see_nowhere()
        self._take(_without_twins(await job.each("Recording", ready, partial(record, visitor))))
        if not explore_controls:
            return
        pending = explore.trials(self.kept, visitor.known)
        self.limits = explore.limits(self.kept, visitor.known)
        forms: list[Subject] = []
        while pending:
            forms += [subject for subject in pending if subject.kind == "write"]
            clicks = [subject for subject in pending if subject.kind != "write"]
            tried = await job.each("Trying controls", clicks, partial(explore.try_out, visitor))
            self._take([outcome for outcome, _ in tried if outcome])
            pending = [subject for _, further in tried for subject in further]
        # Forms come last: on a disposable deployment they change the data that everything else reads.
        self._take(await job.each("Trying forms", forms, partial(record, visitor)))

    async def review_the_rest(self) -> None:
        """A scenario that could not be recorded again stays. If it fails too, a draft offers to retire it."""
        rest = list(self._unreviewed.values())
        replayer = Replayer(self._job, self._visitor, self._baseline)
        for old, outcome in zip(
            rest, await self._job.each("Checking the rest", rest, replayer.replay), strict=True
        ):
            if outcome.classification == "assertion_failure" and outcome.failures[0].kind != "sign_in":
                self.drafts.append((drafts.draft_of(old, None, outcome.failures), None))
            elif outcome.classification == "passed":
                self._still_hold.append(old.id)
                self._hand_over(old, replayer.followed.get(old.id, ()))

    def _hand_over(self, old: Scenario, steps: tuple[Step, ...]) -> None:
        """A scenario whose control was renamed has been recorded under the new name, and takes the old one's id."""
        for index, kept in enumerate(self.kept if steps else ()):
            new = kept.scenario
            if (new.target, new.role, _names(new.steps)) == (old.target, old.role, _names(steps)):
                self.kept[index] = Recorded(drafts.inherit(new, old), kept.takes, kept.fresh)

    def save(self) -> None:
        folder, evidence = self._job.folder, EvidenceFolder(self._job.folder.root)
        folder.save_scenarios(recorded.scenario for recorded in self.kept)
        for scenario_id in (*self._still_hold, *(recorded.scenario.id for recorded in self.kept)):
            folder.remove("drafts", scenario_id)
        for kept in self.kept:
            evidence.keep_picture(kept.scenario.id, kept.fresh.picture)
        for draft, recorded in self.drafts:
            folder.save_draft(draft)
            evidence.keep_picture(draft.scenario.id, recorded.fresh.picture if recorded else None, draft=True)

    def _take(self, outcomes: Sequence[Recorded | HeldBack]) -> None:
        for outcome in outcomes:
            if isinstance(outcome, HeldBack):
                self.held_back.append(outcome)
                continue
            new = outcome.scenario
            if (old := self._unreviewed.pop(new.key, None)) is None:
                new = new.model_copy(update={"id": new.make_id(unique=new.id in self._ids)})
                self._ids.add(new.id)
            elif failures := self._failures(old, outcome.takes):
                self.drafts.append((drafts.draft_of(old, new, failures), outcome))
                continue
            self.kept.append(Recorded(drafts.inherit(new, old) if old else new, outcome.takes, outcome.fresh))

    def _failures(self, old: Scenario, takes: Sequence[Observation]) -> tuple[Failure, ...]:
        """Every recording is judged, or what is wrong in one would be tolerated from now on.

        Rows may rightly differ in what they show, as long as one has it all and none is unwell.
        """
        judged = [judge(old, seen, self._visitor.known).failures for seen in takes]
        differing = len({seen.visit.path for seen in takes}) > 1 and not all(judged)
        failing = (found for found in judged if found and not (differing and _of_the_row(found)))
        return next(failing, ())


def _of_the_row(failures: Sequence[Failure]) -> bool:
    return all(failure.kind in ROW_DEPENDENT for failure in failures)


def _names(steps: tuple[Step, ...]) -> list[tuple[str, str]]:
    return [(step.do, words(step.name)) for step in steps]


def _without_twins(outcomes: Sequence[Recorded | HeldBack]) -> list[Recorded | HeldBack]:
    """Routes that all show the same thing are one screen. Keeping each would pass for coverage."""
    first: dict[object, str] = {}
    found: list[Recorded | HeldBack] = []
    for outcome in outcomes:
        if isinstance(outcome, Recorded) and outcome.scenario.kind == "screen":
            scenario, seen = outcome.scenario, outcome.takes[0]
            own = stayed(seen) and not scenario.refused and not scenario.lead
            twin = first.setdefault((scenario.role, seen.texts, seen.looks), scenario.target) if own else None
            if twin not in (None, scenario.target):
                reason = f"it looks the same as {twin}"
                outcome = HeldBack(target=scenario.target, role=scenario.role, kind="screen", reason=reason)
        found.append(outcome)
    return found
