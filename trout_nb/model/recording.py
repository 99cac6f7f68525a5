"""What is kept of visits: enough to judge them again, and to say why they came out as they did."""

from dataclasses import dataclass, replace
from typing import Literal

from trout_nb.model.app_index import AppIndex, Surroundings
from trout_nb.model.observation import Observation
from trout_nb.model.record import Record
from trout_nb.model.scenario import HeldBack, Scenario, Subject
from trout_nb.model.visit import Step


@dataclass(frozen=True, repr=False)
class Recording:
    """The visits of one scenario in one run or build. It holds users' data."""

    subject: Scenario | Subject
    """As it was at the time. It has no checks if none could be learned."""
    visits: tuple[Observation, ...]
    """The last is the one that decided."""
    surroundings: Surroundings

    @classmethod
    def of(cls, subject: Subject, visits: list[Observation], app: AppIndex) -> "Recording":
        return cls(subject, tuple(map(_bare, visits)), app.surroundings)


def _bare(seen: Observation) -> Observation:
    """Without what no check reads. Only the home screen's scenario judges where signing in led."""
    return replace(
        seen,
        picture=None,
        sabotaged=None,
        spoiled={},
        menus=tuple(map(_bare, seen.menus)),
        arrival=seen.arrival if seen.visit.target == "/" else None,
        owner=seen.owner and _bare(seen.owner),
    )


class Offer(Record):
    """A step that is worth trying on a screen."""

    step: Step
    in_frame: bool = False
    leads_on: bool = False
    """It is the item by which a phone's menu shows that it leads somewhere."""


class Trial(Record):
    """What came of recording one screen or control. A later build uses it again while the app looks the same."""

    subject: Subject
    fingerprint: str = ""
    """A digest of what its first visit taught, and of its source."""
    build: str = ""
    scenario: Scenario | None = None
    held_back: HeldBack | None = None
    offers: tuple[Offer, ...] = ()
    opens_dialog: bool = False
    limit: str = ""
    """What was left out because there was too much of it."""
    looks: str = ""
    """A digest of what a screen shows, by which another route to the same screen is known."""


class CheckExplained(Record):
    kind: str
    expect: str
    step: int
    outcome: Literal["held", "failed", "changed", "muted", "not judged"]
    seen: str = ""


class Event(Record):
    seconds: float
    what: str


class ExplanationRecord(Record):
    """Why a scenario came out as it did. It holds no user's data."""

    id: str
    of: str
    """`build`, or the id of a run."""
    outcome: str
    message: str = ""
    visits: int = 0
    checks: tuple[CheckExplained, ...] = ()
    timeline: tuple[Event, ...] = ()
