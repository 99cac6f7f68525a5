"""The build: the sandbox's scenarios and the live ones, as one change of the baseline."""

from collections.abc import Sequence

from trout_nb.baseline import drafts
from trout_nb.baseline.gaps import rank_gaps
from trout_nb.baseline.notices import ALREADY_WRONG
from trout_nb.baseline.selection import matches
from trout_nb.engine.builder import Builder
from trout_nb.engine.job import Job, obstacles_as_errors
from trout_nb.engine.look import look_with, notes
from trout_nb.engine.policies import OF_THE_SANDBOX, RecordedPolicies, record_policies
from trout_nb.model.errors import InconclusiveError, SetupError, TroutError
from trout_nb.model.map import WarningCode
from trout_nb.model.plan import LookRecord
from trout_nb.model.scenario import Scenario, Subject, SuiteRecord, Where


async def build(
    job: Job,
    looked: LookRecord | None = None,
    only: Sequence[str] = (),
    full: bool = False,
    places: tuple[Where, ...] = ("live",),
) -> SuiteRecord:
    """The baseline is written once everything is recorded, so a build that stops halfway changes none of it."""
    with job.folder.changing_baseline(), obstacles_as_errors():
        baseline, policies, live = job.folder.scenarios(), RecordedPolicies(), SuiteRecord()
        if "sandbox" in places:
            try:
                policies = await record_policies(job, baseline, lambda subject: _named(only, subject))
            except TroutError as error:
                if error.code not in OF_THE_SANDBOX or "live" not in places:
                    raise
                policies.notes.append(f"The sandbox's scenarios were not recorded. {error}")
        matched = bool(policies.kept or policies.drafts or policies.retired)
        if "live" in places:
            live = await _build_live(
                job, [old for old in baseline if old.where == "live"], looked, only, full, matched
            )
        elif only and not matched:
            raise _no_match(only)
        policies.save(job.folder, baseline)
    now = {scenario.id: scenario for scenario in (*baseline, *live.scenarios, *policies.kept)}
    return live.model_copy(
        update={
            "scenarios": tuple(
                now[name] for name in sorted(now.keys() - {old.id for old in policies.retired})
            ),
            "drafts": tuple(job.folder.drafts()),
            "held_back": (*live.held_back, *policies.held_back),
            "notes": (*live.notes, *policies.notes),
        }
    )


async def _build_live(
    job: Job,
    baseline: Sequence[Scenario],
    looked: LookRecord | None,
    only: Sequence[str],
    full: bool,
    matched: bool,
) -> SuiteRecord:
    """`matched` tells that `only` has matched something elsewhere."""
    await job.reset()
    async with job.visiting(screen.route for screen in (looked.map.screens if looked else ())) as visitor:
        looked = looked or await look_with(job, visitor)
        for notice in looked.warnings:
            if notice.code == WarningCode.ONE_PAGE_FOR_ALL:
                raise InconclusiveError(
                    notice.code, f"{notice.message} Nothing was changed.", notice.fix or ""
                )
        builder = Builder(job, visitor, baseline, only, anew=full or bool(only))
        await builder.record(looked.plan.ready)
        reviewed = await builder.review_the_rest()
        said = [*notes(job, visitor), *builder.notes]
    if only and not (builder.tried or reviewed):
        if matched:
            return SuiteRecord()
        raise _no_match(only)
    if not (builder.kept or baseline):
        why = builder.held_back[0].reason if builder.held_back else "no screen is ready"
        hint = f"See `trout look`.{job.address_hint}"
        raise InconclusiveError("nothing_recorded", f"Nothing could be recorded: {why}.", hint)
    builder.save(whole=not only)
    failed = [notice for notice in looked.warnings if notice.code == WarningCode.SIGN_IN_FAILED]
    said += [f"{n.message} {n.fix}" for n in looked.warnings if n.code == WarningCode.SOURCE_LACKS_WORDS]
    if tolerated := sum(notice.code in ALREADY_WRONG for notice in looked.warnings):
        said.append(f"The baseline tolerates what is wrong already: `trout look` lists {tolerated}.")
    return SuiteRecord(
        scenarios=builder.baseline_now,
        held_back=tuple(builder.held_back),
        notes=(*(f"{notice.message} {notice.fix or ''}".strip() for notice in failed), *said),
        shut_out=tuple(notice.subject for notice in failed),
        unchanged=sum(bool(tried.unchanged and tried.trial.scenario) for tried in builder.tried),
    )


def _named(only: Sequence[str], subject: Subject) -> bool:
    return not only or matches(only, subject.target, getattr(subject, "id", subject.make_id()))


def _no_match(only: Sequence[str]) -> SetupError:
    problem = f"No screen, endpoint or scenario matches {', '.join(only)}."
    return SetupError("no_such_scenario", problem, "`trout plan` and `trout scenarios` list them.")


async def propose(job: Job, count: int) -> SuiteRecord:
    """Drafts for the highest-ranked gaps that are ready."""
    with job.folder.changing_baseline(), obstacles_as_errors():
        baseline = [old for old in job.folder.scenarios() if old.where == "live"]
        covered = {scenario.key for scenario in baseline}
        async with job.visiting() as visitor:
            plan = (await look_with(job, visitor)).plan
            gaps = rank_gaps(job.source, plan, baseline, job.folder.facts().intent)
            # The role that sees most of a screen: the first account, or else the visitor.
            ready = [subject for subject in plan.ready if subject.is_on(job.deployment.devices[:1])]
            ready.sort(key=lambda subject: subject.role == "primary")
            best = {(s.kind, s.target): s for s in ready if s.key not in covered and s.role != "secondary"}
            chosen = [
                best[gap.kind, gap.target] for gap in gaps if (gap.kind, gap.target) in best and not gap.needs
            ]
            builder = Builder(job, visitor, baseline, anew=True)
            await builder.record_screens(chosen[:count])
        builder.drafts, builder.kept = [(drafts.proposal(new), trial) for new, trial in builder.kept], []
        builder.save(whole=False)
    return SuiteRecord(drafts=tuple(draft for draft, _ in builder.drafts), held_back=tuple(builder.held_back))
