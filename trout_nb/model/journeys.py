"""What is stored of journeys beside their scenarios: the steps that a person wrote, and what the search left."""

import hashlib
import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from trout_nb.model.record import Record
from trout_nb.model.scenario import Subject, Where, slug_of
from trout_nb.model.visit import Entry, Step

VERSION = 1
MAX_STEPS = 100

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


def journey_name(typed: str) -> str:
    """As it stands in an id and a file's name."""
    return slug_of(typed)[:60].strip("-")


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value) if isinstance(value, int | float) else value


class WrittenStep(Record):
    """It has one of `open`, `click` and `fill`. `row` is a text of the row in which to do that."""

    open: Name | None = None
    click: Name | None = None
    fill: dict[Name, Annotated[str, BeforeValidator(_as_text), StringConstraints(max_length=5000)]] | None = (
        None
    )
    row: Name | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.open, self.click, self.fill))) != 1:
            raise ValueError("Each step needs exactly one of `open`, `click` and `fill`")
        if self.open and re.search(r"^\w+:|^//|\\", self.open):
            raise ValueError("`open` takes a path of the app, such as /products, and not a URL")
        return self

    @property
    def step(self) -> Step:
        if self.open:
            return Step(do="open", name="/" + self.open.removeprefix("/"))
        entries = tuple(Entry(name=name, value=value) for name, value in (self.fill or {}).items())
        return Step(
            do="fill" if entries else "click", name=self.click or "", entries=entries, row=self.row or ""
        )


class WrittenJourney(Record):
    role: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*\w+\s*$")] = (
        "primary"
    )
    steps: tuple[WrittenStep, ...] = Field(min_length=1, max_length=MAX_STEPS)

    @model_validator(mode="after")
    def _begins_somewhere(self) -> Self:
        if not self.steps[0].open:
            raise ValueError("A journey's first step must be `open`")
        return self

    def subject(self, name: str, where: Where) -> Subject:
        """Its target is its first screen, until a visit has shown where it writes."""
        steps = (*(one.step for one in self.steps), Step(do="reload"))
        written = hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:8]
        return Subject(
            kind="journey",
            name=name,
            written=written,
            target=steps[0].name,
            role=self.role,
            where=where,
            steps=steps,
        )


class Unreached(Record):
    write: str
    file: str = ""
    line: int = 0
    reason: str


class Searched(Record):
    """What the search for journeys came to in one place."""

    screens: dict[str, str] = Field(default_factory=dict)
    """For each route that it began at, a digest of all that decided what it found there."""
    unreached: tuple[Unreached, ...] = ()


class SearchRecord(Record):
    sandbox: Searched = Searched()
    live: Searched = Searched()
