"""A visit: who goes where, does what, and under which conditions."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

from trout_nb.model.record import Record

ANONYMOUS = "anonymous"

Base = Literal["site", "api", "supabase"]

Device = Literal["desktop", "phone"]
DEVICES: tuple[Device, ...] = ("desktop", "phone")


class Sabotage(StrEnum):
    """A break that is made inside the browser. The server is never told."""

    CONTENT_REMOVED = auto()
    CONTROLS_DEAD = auto()
    SCRIPT_MISSING = auto()
    REDIRECT_DROPPED = auto()

    @property
    def needs_own_visit(self) -> bool:
        """The others are made in a page that has loaded, and spoil nothing that is recorded there."""
        return self in (Sabotage.SCRIPT_MISSING, Sabotage.REDIRECT_DROPPED)


class Step(Record):
    """One thing that a person does on a screen. The control is known by its role and name."""

    do: Literal["click", "choose", "search", "open_row", "submit"]
    role: str = ""
    name: str = ""
    partial: bool = False

    @property
    def may_write(self) -> bool:
        """Where writes are allowed, those of this step go through. A click could do anything, so its never do."""
        return self.do == "submit"

    def __str__(self) -> str:
        return {
            "click": f'clicking "{self.name}"',
            "choose": f'choosing another "{self.name}"',
            "search": f'searching in "{self.name}"',
            "open_row": "opening a row",
            "submit": f'filling in the form and pressing "{self.name}"',
        }[self.do]


@dataclass(frozen=True)
class Visit:
    """`path` may hold a row's id, so only `target` is ever shown or stored."""

    role: str
    target: str
    path: str = field(repr=False)
    base: Base | None = None
    """Where the endpoint is served. None for a screen."""
    steps: tuple[Step, ...] = ()
    take: int = 0
    """Which recording this is. Each has its own random seed and clock, so that noise shows itself."""
    sabotage: Sabotage | None = None
    may_write: bool = False
    """What the screen writes as it loads goes through, if the deployment is disposable."""
    row: int = 0
    """Which row's control its first step uses, where several rows have it."""
    search_by: str = ""
    """The fetched field that a search takes its term from."""
    device: Device = "desktop"
