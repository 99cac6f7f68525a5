"""The one rule by which a page is ready, for looking, recording, proving and running alike.

A page is ready when none of its requests is in flight, it has done nothing for two frames, and no timer is due
within its virtual time. The rule never asks what a scenario expects. `scripts/clock.js` keeps the page's time,
and `scripts/readiness.js` tells what the page is doing.
"""

from dataclasses import dataclass

from trout_nb.model.observation import CONTROLS, Observation

LIMIT = 30.0
"""Seconds by the wall clock that one page may take."""

GRACE = 1.0
"""Seconds by the wall clock for which a page that looks unfinished may wait for something that cannot be seen."""


@dataclass(frozen=True)
class PageState:
    """The page's answer to one turn of the waiting."""

    url: str
    waits_for: str
    timer_due: bool
    milliseconds_run: float


def looks_unfinished(seen: Observation) -> bool:
    """A spinner, a splash screen, or a frame with nothing in it. Such a page gets all of its virtual time."""
    usable = any(element.role in CONTROLS and not element.covered for element in seen.elements)
    return bool(seen.spinners) or not usable or not seen.texts
