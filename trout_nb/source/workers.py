"""Shares one job's items between this process and others, when there are enough to pay for starting them.

The workers are plain subprocesses: `multiprocessing` would either fork a notebook's threads or import the
user's script again. Each asks for a batch when it is ready for one, and this process takes batches too. So a
worker that starts late, or never, holds nothing up.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Generic, Self, TypeVar, cast

Item = TypeVar("Item")

SECONDS_PER_WORKER = 0.5
"""The work for which one more worker is started. Starting takes it about half of that."""

_SECONDS_PER_BATCH = 0.015
_MOST_CORES = 6
_READY = b"\x06"
# The worker takes this copy of trout-nb, wherever that was found, and nothing else from beside it.
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]); import trout_nb; del sys.path[0]; "
    f"from {__name__} import serve; serve()"
)


class Workers(Generic[Item]):
    """A context in which `job` is done for each item that is added. No process or thread outlasts it.

    The job and the items must pickle. An object that several items hold is sent to a worker only once.
    """

    def __init__(self, job: Callable[[Item], bytes], here: Callable[[Item], bytes] | None = None) -> None:
        """`here` stands in for `job` in this process, where it can use what is already at hand."""
        self._job = job
        self._here = here or job
        self._waiting: SimpleQueue[list[Item] | None] = SimpleQueue()
        self._batch: list[Item] = []
        self._seconds = self._batch_ends = 0.0
        self._workers: list[_Worker[Item]] = []
        self._may_start = min(cores(), _MOST_CORES) - 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the workers, and drops what is not done. More items may be added afterwards."""
        for worker in self._workers:
            worker.process.kill()
            self._waiting.put(None)
        while self._workers:
            self._workers.pop().close()
        self._waiting, self._batch = SimpleQueue(), []
        self._seconds = self._batch_ends = 0.0

    def add(self, item: Item, seconds: float) -> None:
        """Workers may begin on the item at once. `seconds` is a rough guess at how long it takes."""
        self._batch.append(item)
        self._seconds += seconds
        if self._seconds >= self._batch_ends:
            self._end_batch()
        if len(self._workers) < self._may_start and self._seconds > SECONDS_PER_WORKER * (
            len(self._workers) + 1
        ):
            try:
                self._workers.append(_Worker(self._job, self._waiting))
                self._workers[-1].start()
            except (OSError, RuntimeError):  # no such Python, or no more processes or threads
                self._may_start = 0

    def finish(self) -> Iterator[tuple[Item, bytes]]:
        """Does what the workers have not taken, then gives what they did. The order is not that of `add`."""
        self._end_batch()
        for count, batch in enumerate(iter(self._next_batch, None)):
            if count:
                _free_trees()
            yield from ((item, self._here(item)) for item in batch)
        for _ in self._workers:
            self._waiting.put(None)
        for worker in self._workers:
            results = worker.results()
            yield from zip(
                worker.taken, map(self._here, worker.taken) if results is None else results, strict=True
            )
        self.close()

    def _end_batch(self) -> None:
        if self._batch:
            self._waiting.put(self._batch)
        self._batch, self._batch_ends = [], self._seconds + _SECONDS_PER_BATCH

    def _next_batch(self) -> list[Item] | None:
        try:
            return self._waiting.get_nowait()
        except Empty:
            return None


class _Worker(Thread, Generic[Item]):
    """A process, and the thread that hands it batches until it meets a None among them."""

    def __init__(self, job: Callable[[Item], bytes], waiting: SimpleQueue[list[Item] | None]) -> None:
        super().__init__(name="trout-scan", daemon=True)
        self.taken: list[Item] = []
        self._job = pickle.dumps(job)
        self._waiting = waiting
        self._has_asked = False
        self._results: list[bytes] | None = None
        # -P keeps the current folder, which may be the scanned repository, off the worker's import path.
        self.process = subprocess.Popen(
            [sys.executable or "", "-P", "-c", _START, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._replies = cast(IO[bytes], self.process.stdout)

    def run(self) -> None:
        sender = pickle.Pickler(self._requests)
        with suppress(OSError, EOFError, ValueError, pickle.PickleError):
            self._requests.write(self._job)
            self._requests.flush()
            while self._replies.read(1) == _READY:
                self._has_asked = True
                batch = self._waiting.get()
                self.taken += batch or ()
                sender.dump(batch)
                self._requests.flush()
                if batch is None:
                    self._results = pickle.load(self._replies)
                    return

    def results(self) -> list[bytes] | None:
        """One for each item that it took, or None if it failed. Ask only once no batch is left."""
        while self._has_asked and self.is_alive():
            self.join(0.1)  # on Windows, a wait without a limit can't be interrupted
        return self._results

    def close(self) -> None:
        self.process.wait()
        if self.is_alive():
            self.join()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def serve() -> None:
    """A worker's life. If the scan dies, its pipes close, and the next use of them ends the worker."""
    gc.disable()
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    job, receiver = pickle.load(requests), pickle.Unpickler(requests)
    gc.freeze()
    results: list[bytes] = []

    def ask() -> None:
        replies.write(_READY)
        replies.flush()

    ask()
    while (batch := receiver.load()) is not None:
        ask()  # ahead of need, since the scan is busy and may be slow to answer
        results += map(job, batch)
        _free_trees()
    replies.write(pickle.dumps(results))
    replies.flush()


def _free_trees() -> None:
    """The collector is paused, and an evaluation leaves cycles that hold on to whole syntax trees."""
    gc.collect(0)
