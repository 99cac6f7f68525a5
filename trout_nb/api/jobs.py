"""Runs steps one after another in the background, so that buttons, Stop among them, keep working."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from trout_nb.api.progress import watcher
from trout_nb.api.shown import Shown, panel_of
from trout_nb.model.errors import TroutError
from trout_nb.model.events import JobRecord, Progress
from trout_nb.model.redaction import redact
from trout_nb.store.jobs import JobLog
from trout_nb.widgets.monitor import Monitor


class _Stopped(Exception):
    pass


class Jobs:
    def __init__(self) -> None:
        self.log = JobLog()
        self.monitor = Monitor(self.stop)
        self.changed: Callable[[], None] = lambda: None
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="trout-nb-jobs")
        self._stop = threading.Event()

    def submit(
        self, name: str, project: Path, step: Callable[[], Shown], then: Callable[[Shown], None]
    ) -> "Future[JobRecord]":
        """Queues `step`, and returns at once. `then` gets its result."""
        job, stop = self.log.add(name, str(project)), self._stop
        self.changed()
        return self._thread.submit(self._perform, job, step, then, stop)

    def stop(self) -> None:
        """Stops the job that is running and those that wait."""
        self._stop.set()
        self._stop = threading.Event()

    def _perform(
        self, job: JobRecord, step: Callable[[], Shown], then: Callable[[Shown], None], stop: threading.Event
    ) -> JobRecord:
        def watch(progress: Progress) -> None:
            if stop.is_set():
                raise _Stopped
            self.monitor.show(job.name, progress)

        watcher.set(watch)
        try:
            watch(Progress("Starting"))
            job = self.log.update(job, state="running")
            self.changed()
            then(result := step())
            panel = panel_of(result)
            state, outcome = "done", f"{panel.badge}: {panel.summary}" if panel.badge else panel.summary
        except _Stopped:
            state, outcome = "stopped", "Nothing was changed."
        except TroutError as error:
            state, outcome = "failed", str(error)
        except Exception as error:
            # Nobody is waiting on this thread, so an error that is not shown here is lost.
            state, outcome = "failed", redact(f"{type(error).__name__}: {error}")
        job = self.log.update(job, state=state, outcome=outcome)
        self.monitor.finish(job)
        self.changed()
        return job
