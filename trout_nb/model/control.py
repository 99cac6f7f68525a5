"""What a journey can press or fill in, and the moves by which it does."""

from dataclasses import dataclass
from typing import Literal

FIELDS = frozenset({"text", "list", "picker", "toggle", "radio", "slider", "file"})
"""The roles of fields. A `list` is the browser's own, and a `picker` opens its options or a calendar."""


@dataclass(frozen=True, repr=False)
class Control:
    """Something on the uppermost layer of a page. A `card` is any plain element that takes a click."""

    id: int
    """The same for as long as the page keeps the element."""
    role: str
    pieces: tuple[str, ...] = ()
    """The runs of text that its name is made of."""
    key: str = ""
    """Its icon or, for a field, its name in the markup."""
    in_frame: bool = False
    rows: tuple[int, ...] = ()
    """The rows that it stands in, as indexes into `Observation.rows`, the outermost first."""
    disabled: bool = False
    selected: bool = False
    hidden: bool = False
    """A file input that a button or a label stands for."""
    to: str = ""
    opens: bool = False
    """It says that it opens a menu or a dialog."""
    submits: bool = False
    fields: tuple[int, ...] = ()
    """For a button, the ids of its form's fields, or else of those nearest to it. For a radio, those of its group."""
    type: str = ""
    """Of a text: the input's type, or `textarea`. Of a file: what it accepts.

    Of an option: `day` in a calendar, or `days` if that takes a range.
    """
    value: str = ""
    placeholder: str = ""
    low: str = ""
    high: str = ""
    step: str = ""
    pattern: str = ""
    shortest: int = 0
    longest: int = 0
    options: tuple[str, ...] = ()
    complaint: str = ""
    """What the browser or the form has against its value."""
    takes_enter: bool = False
    """Enter makes something of its text, such as a tag."""

    @property
    def name(self) -> str:
        return " ".join(self.pieces)

    @property
    def is_field(self) -> bool:
        return self.role in FIELDS


@dataclass(frozen=True, repr=False)
class Move:
    """The least that the browser does between two readings of the page. `end_step` only takes a picture."""

    do: Literal["open", "reload", "press", "enter", "escape", "end_step"]
    control: int = 0
    values: tuple[tuple[int, str], ...] = ()
    """The id of each field to enter something into, and what."""
    path: str = ""
    may_write: bool = True
