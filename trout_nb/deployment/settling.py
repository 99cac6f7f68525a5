"""Decides when a page is ready. It does no input or output: it is fed one reading after another.

A quiet network is not enough: a splash screen makes no request, and a polling page never stops. A page
is settled when it holds still, for longer the more it looks as if something were yet to come.
"""

import re
from dataclasses import dataclass

from trout_nb.model.observation import CONTROLS, Observation

LIMIT = 30.0
"""Seconds that one page may take."""

HURRIED_MS = 3000
"""A timer up to this long is run early when the page is waiting for nothing else."""

_STILL = 0.35
_COMPLETE = 0.1
_DOUBTFUL = {False: 1.0, True: 3.0}
_SPINNING = {False: 2.0, True: 5.0}
_RESTLESS = 6.0
_TIMER_MS = {"complete": 600, "usual": HURRIED_MS, "doubtful": 10_000}


@dataclass(frozen=True)
class Reading:
    observation: Observation
    arrived_at: float
    """A busy page answers late, and the wait for its answer is no sign that it held still."""
    unfinished: bool
    timer_ms: float | None
    """The shortest timer that is set and has not run before."""
    ticking: bool

    def waits_on_timer(self, mood: str) -> bool:
        return self.timer_ms is not None and self.timer_ms <= _TIMER_MS[mood]


class Settling:
    def __init__(self, now: float) -> None:
        self._looks: object = None
        self._still_since = self._started = now
        self._readings = 0
        self._complete_since: float | None = None

    def restart(self, now: float) -> None:
        """Something was set off in the page, so it has to hold still anew."""
        self._still_since, self._readings, self._complete_since = now, 0, None

    def only_waits_on_timer(self, reading: Reading, now: float, moved_at: float) -> bool:
        """A failed request is left its pause: hurrying a retry would be hard on a server in trouble."""
        seen = reading.observation
        failing = any(e.is_call and not e.blocked and (e.status or 500) >= 429 for e in seen.exchanges)
        idle = self._readings >= 3 and now - max(moved_at, self._still_since) >= _COMPLETE
        return idle and reading.waits_on_timer("usual") and not failing

    def is_ready(self, reading: Reading, now: float, moved_at: float, complete: bool | None) -> bool:
        """`moved_at` is when a request last ended. `complete` is whether all that is expected is there."""
        seen = reading.observation
        looks = _looks(seen)
        if looks != self._looks or reading.unfinished:
            self._looks, self._still_since, self._readings = looks, reading.arrived_at, 0
        self._readings += 1
        quiet = now - max(moved_at, self._started)

        if not complete or reading.unfinished:
            self._complete_since = None
        elif self._complete_since is None:
            self._complete_since = now
        elif min(quiet, now - self._complete_since) >= _COMPLETE and not reading.waits_on_timer("complete"):
            return True

        bare = not any(element.role in CONTROLS and not element.covered for element in seen.elements)
        if quiet >= _RESTLESS * (2 if bare or seen.spinners else 1):
            return True
        if reading.waits_on_timer("doubtful" if bare or seen.spinners else "usual"):
            return False
        needed = _STILL
        if seen.spinners:
            needed = _SPINNING[reading.ticking]
        elif bare or complete is False:
            needed = _DOUBTFUL[reading.ticking]
        # Counting readings too keeps a starved machine from mistaking its own pause for stillness.
        return self._readings >= 3 and min(quiet, now - self._still_since) >= needed


def _looks(seen: Observation) -> object:
    """What must stop changing. Digits are left out: a clock or a counter never stops."""
    outline = [(element.role, element.disabled, element.covered) for element in seen.elements]
    loads = sum(exchange.resource == "document" for exchange in seen.exchanges)
    words = re.sub(r"[\d.,]+", "", "\n".join(seen.texts + seen.frame_texts))
    return seen.path, loads, outline, seen.spinners, words
