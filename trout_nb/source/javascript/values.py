"""What an expression can amount to when nothing is run. `None` is both `null` and `undefined`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Unknown:
    """A value that only exists at run time. `hint` is what the source calls it."""

    hint: str = ""


@dataclass(frozen=True, slots=True)
class Name:
    """Something from outside the file: `path` within what `file` imports as `module`, or a global."""

    module: str
    path: tuple[str, ...]
    file: str = ""


Part: TypeAlias = str | Name | Unknown


@dataclass(frozen=True, slots=True)
class Text:
    """A string put together from parts, not all of which need be known."""

    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Function:
    """A function or a class at a span of bytes, with the arguments of the calls that enclose it."""

    file: str
    name: str
    line: int
    span: tuple[int, int]
    frames: Frames = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A call that has not been entered. `name` is the last word of the callee as it is written."""

    name: str
    callee: Value
    arguments: tuple[Value, ...]
    file: str
    line: int


class Record(Mapping[str, "Value"]):
    """An object and where it is written. An open one may have keys that are not known.

    A value can be given as a function, to be worked out only if it is asked for: often the keys are enough.
    """

    def __init__(self, file: str = "", line: int = 0, *, is_open: bool = False) -> None:
        self.file = file
        self.line = line
        self.is_open = is_open
        self.entries: dict[str, Value | Callable[[], Value]] = {}

    def __getitem__(self, key: str) -> Value:
        entry = self.entries[key]
        if callable(entry):
            self.entries[key] = Unknown(key)  # what a value sees if it refers to itself
            self.entries[key] = entry = entry()
        return entry

    def __contains__(self, key: object) -> bool:
        return key in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __eq__(self, other: object) -> bool:
        return self is other


@dataclass(frozen=True, slots=True, eq=False)
class Element:
    """A JSX element. Its children are the list `props["children"]`."""

    name: str
    tag: Value
    props: Record


@dataclass(frozen=True, slots=True, eq=False)
class OneOf:
    """One of several values, by a condition that only run time decides."""

    options: tuple[Value, ...]


Value: TypeAlias = "Part | Text | Function | Call | Record | Element | OneOf | list[Value] | bool | None"
Frames: TypeAlias = Mapping[tuple[int, int], tuple[Value, ...]]

UNKNOWN = Unknown()
MAX_SIZE = 10_000


def one_of(values: list[Value]) -> Value:
    """The only value, or a flat OneOf of them."""
    flat = {id(option): option for value in values for option in options(value)}
    found = tuple(flat.values())[:MAX_SIZE]
    return OneOf(found) if len(found) > 1 else next(iter(found), None)


def options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, OneOf) else (value,)


def concatenate(values: list[Value]) -> Value:
    pieces = tuple(part for value in values for part in parts_of(value) if part != "")
    return Text(pieces) if len(pieces) < MAX_SIZE else UNKNOWN


def parts_of(value: Value) -> Iterator[Part]:
    """The value as the pieces of a string. A setting with a default, `env.URL || "…"`, is the setting."""
    match value:
        case str() | Name() | Unknown():
            yield value
        case Text(pieces):
            yield from pieces
        case OneOf((Name() as setting, *_)):
            yield setting
        case Call(name=name):
            yield Unknown(name)
        case _:
            yield UNKNOWN


def last_word(value: Value) -> str:
    """What the value is called: `Route` for `Router.Route`."""
    match value:
        case Name(path=(*_, word)) | Function(name=word) | Call(name=word) | Unknown(word):
            return word
    return ""
