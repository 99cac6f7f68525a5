"""Tries one screen or control in a build. What an earlier or a stopped build made of it is used while it still fits."""

import contextlib
import hashlib
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from importlib.metadata import version

from trout_nb.baseline import exploration, samples
from trout_nb.baseline.in_sandbox import Repeat
from trout_nb.baseline.judge import judge
from trout_nb.baseline.learn import RECORDINGS, Unlearnable
from trout_nb.baseline.refusal import stayed
from trout_nb.engine.job import Job
from trout_nb.engine.record import Recorded, record
from trout_nb.engine.visitor import Visitor
from trout_nb.model.check import kinds
from trout_nb.model.debugging import debug
from trout_nb.model.observation import Observation
from trout_nb.model.recording import Recording, Trial
from trout_nb.model.scenario import Scenario, Subject
from trout_nb.model.verdict import Failure
from trout_nb.store.recordings import BuildState, Recordings

RESUMABLE = timedelta(hours=6)


@dataclass(frozen=True)
class Tried:
    trial: Trial
    unchanged: bool = False
    """It is an earlier build's."""
    failures: tuple[Failure, ...] = ()
    """Of the baseline's scenario for the same visit."""


class Trials:
    def __init__(
        self, job: Job, visitor: Visitor, baseline: Mapping[tuple[object, ...], Scenario], anew: bool
    ) -> None:
        """With `anew`, nothing is used again but what this build made before it was stopped."""
        self.recordings = Recordings(job.folder.root, job.where)
        self.subjects: list[Subject] = []
        self._job = job
        self._visitor = visitor
        self._baseline = baseline
        self._anew = anew
        self._source_of = cache(self._read_source)
        self._state = self._begin()

    def finish(self) -> None:
        self.recordings.save_build_state(self._state.model_copy(update={"finished": datetime.now(UTC)}))
        self.recordings.prune()

    async def glance(self, subject: Subject) -> Trial:
        """The controls that a screen offers, from the look's visit alone."""
        paths = await self._visitor.paths(subject) if subject.kind == "screen" else []
        takes = [await self._visitor.observe(subject, path, reuse=True) for path in paths[:1]]
        return Trial(
            subject=subject, offers=exploration.offers(subject, takes, self._visitor.app) if takes else ()
        )

    async def make(self, subject: Subject, on_unchanged_screen: bool = False) -> Tried:
        self.subjects.append(subject)
        earlier = self.recordings.trial(subject)
        if earlier and (earlier.subject != subject or earlier.held_back or not earlier.fingerprint):
            earlier = None
        resumed = earlier is not None and earlier.build == self._state.id
        if self._anew and not resumed:
            earlier = None
        # A control that did nothing is left alone. One that has a scenario is visited, as a run would.
        if earlier and on_unchanged_screen and (resumed or not earlier.scenario):
            return Tried(earlier, unchanged=True)
        if not (paths := await self._visitor.paths(subject)):
            held = (
                None
                if subject.kind == "interaction"
                else subject.held_back("no row was found to open it with")
            )
            return Tried(Trial(subject=subject, held_back=held))
        first = await self._visitor.observe(subject, paths[0], reuse=True)
        worth, taught = self._appraise(subject, first)
        fingerprint = partial(self._fingerprint, subject, first, taught)
        if (
            earlier
            and earlier.fingerprint == fingerprint(earlier.scenario)
            and await self._still_holds(earlier, first, paths)
        ):
            debug("learn", "%s is as the last build found it", subject.make_id())
            return Tried(earlier, unchanged=True)
        if worth and worth.kind != subject.kind:
            first = await self._visitor.observe(worth, paths[0], reuse=True)
        recorded = await record(self._visitor, worth, paths, first) if worth else None
        return self._keep(subject, fingerprint, first, recorded)

    async def _still_holds(self, earlier: Trial, first: Observation, paths: Sequence[str]) -> bool:
        """A screen with an id may have broken for one row only, so each row that it is recorded with is visited."""
        subject, rows = earlier.subject, samples.spread(paths, RECORDINGS)
        others = {
            path: take for take, path in enumerate(rows) if path != paths[0] and subject.kind == "screen"
        }
        takes = [
            await self._visitor.observe(subject, path, take=take, reuse=True) for path, take in others.items()
        ]
        return not self._failures(earlier.scenario, [first, *takes])

    def _appraise(self, subject: Subject, first: Observation) -> tuple[Subject | None, Scenario | None]:
        """What is to be recorded, which is nothing for a control with no effect, and what `first` alone teaches."""
        app, control = self._visitor.app, subject.kind == "interaction" and not first.trouble
        worth = exploration.as_recorded(subject, first, app) if control else subject
        try:
            return worth, self._visitor.learn(worth, [first]) if worth else None
        except Repeat:
            return None, None
        except Unlearnable:
            return None if control else worth, None

    def _fingerprint(
        self, subject: Subject, first: Observation, taught: Scenario | None, kept: Scenario | None
    ) -> str:
        """The particulars of a check that was not `kept` are noise."""
        steady = {check.identity for check in kept.checks} if kept else set()
        checks = [c if c.identity in steady else c.identity for c in taught.checks] if taught else []
        rest = taught and taught.model_dump(exclude={"checks"})
        offers = exploration.offers(subject, [first], self._visitor.app)
        return _digest(self._state.settings, self._source_of(subject.target), checks, rest, offers)

    def _keep(
        self,
        subject: Subject,
        fingerprint: Callable[[Scenario | None], str],
        first: Observation,
        recorded: Recorded | None,
    ) -> Tried:
        app = self._visitor.app
        takes, outcome = (recorded.takes, recorded.outcome) if recorded else ([first], None)
        scenario = outcome if isinstance(outcome, Scenario) else None
        failures = self._failures(scenario, takes)
        distinct = (
            scenario
            and scenario.kind == "screen"
            and stayed(first)
            and not (scenario.refused or scenario.lead or scenario.path)
        )
        is_held_back = isinstance(outcome, Unlearnable) and not isinstance(outcome, Repeat)
        trial = Trial(
            subject=subject,
            # What differs from the baseline is recorded again each time, so that its draft says what is true today.
            fingerprint="" if failures else fingerprint(scenario),
            build=self._state.id,
            scenario=scenario,
            held_back=subject.held_back(str(outcome)) if is_held_back else None,
            offers=exploration.offers(subject, takes, app) if scenario or subject.steps or first.seed else (),
            opens_dialog=bool(scenario) and exploration.opens_dialog(first),
            limit=exploration.limit_on(subject, first, app) if scenario else "",
            looks=_digest(subject.role, subject.device, first.texts, sorted(first.looks)) if distinct else "",
        )
        said = f"{len(scenario.checks)} checks" if scenario else outcome or "no effect"
        debug("learn", "%s, from %d visits: %s", subject.make_id(), len(takes), said)
        recording = Recording.of(scenario or subject, takes, app)
        self.recordings.save_trial(trial, recording, recorded.picture if recorded else None)
        return Tried(trial, failures=failures)

    def _failures(self, new: Scenario | None, takes: Sequence[Observation]) -> tuple[Failure, ...]:
        """Every recording is judged, or what is wrong in one would be tolerated from now on.

        Rows may rightly differ in what they show, as long as one has it all and none is unwell.
        """
        if new is None or (old := self._baseline.get(new.key)) is None or len(old.steps) != len(new.steps):
            return ()
        judged = [judge(old, seen, self._visitor.as_recorded) for seen in takes]
        differing = len({seen.visit.path for seen in takes}) > 1 and not all(one.failures for one in judged)
        return next(
            (one.failures for one in judged if one.failures and not (differing and one.may_be_the_rows)), ()
        )

    def _read_source(self, route: str) -> str:
        """A digest of the screen's own file, and of the dialogs, forms and writes that the scan says it has."""
        source, files = self._job.source, []
        for file in (screen.file for screen in source.screens if screen.route == route and screen.file):
            with contextlib.suppress(OSError):
                files.append((self._job.folder.root / file).read_bytes())
        states = [(state.kind, state.labels) for state in source.screen_states if route in state.screens]
        return _digest(files, states, [write.request for write in source.writes if route in write.screens])

    def _begin(self) -> BuildState:
        """Goes on with the last build, if that was stopped not long ago and nothing has changed since."""
        deployment, now = self._job.deployment, datetime.now(UTC)
        permissions = deployment.reads, deployment.disposable, deployment.third_parties
        settings = _digest(version("trout-nb"), list(kinds()), deployment.url, deployment.roles, permissions)
        state = BuildState(
            id=uuid.uuid4().hex, started=now, settings=settings, source=self._visitor.app.source
        )
        last = self.recordings.build_state()
        if last and not last.finished and now - last.started < RESUMABLE:
            state = last if (last.settings, last.source) == (settings, state.source) else state
        self.recordings.save_build_state(state)
        return state


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
