"""A visit: who goes where, does what, and under which conditions."""

from dataclasses import dataclass, field
from typing import Literal

from trout_nb.model.record import Record

ANONYMOUS = "anonymous"

Base = Literal["site", "api", "supabase"]


class Step(Record):
    """One thing that a person does on a screen. The control is known by its role and name."""

    do: Literal["click", "choose", "search", "open_row", "submit"]
    role: str = ""
    name: str = ""
    partial: bool = False

    def __str__(self) -> str:
        return {
            "click": f'clicking "{self.name}"',
            "choose": f'choosing another "{self.name}"',
            "search": f'searching in "{self.name}"',
            "open_row": "opening a row",
            "submit": f'filling in the form and pressing "{self.name}"',
        }[self.do]


@dataclass(frozen=True)
class Fault:
    """A break that is injected inside the browser, to prove that a scenario can fail."""

    kind: Literal[
        "reply_error",
        "reply_emptied",
        "field_stripped",
        "script_missing",
        "content_removed",
        "redirect_dropped",
        "controls_dead",
        "session_leaked",
        "row_leaked",
    ]
    request: str = ""
    field: str = ""

    def __str__(self) -> str:
        return {
            "reply_error": f"{self.request} answering 500",
            "reply_emptied": f"{self.request} answering with no rows",
            "field_stripped": f"{self.request} losing the field {self.field}",
            "script_missing": "a missing script",
            "content_removed": "the screen's own content removed",
            "redirect_dropped": "the server letting the visit through",
            "controls_dead": "controls that do nothing",
            "session_leaked": "the owner's data being served",
            "row_leaked": "a hidden row being served",
        }[self.kind]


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
    fault: Fault | None = None
    may_write: bool = False
    """Its writes go through, if the deployment is disposable."""
    row: int = 0
    """Which row's control its first step uses, where several rows have it."""
    search_by: str = ""
    """The fetched field that a search takes its term from."""
