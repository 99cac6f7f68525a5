"""What every kind of check is made of. The kinds themselves are in `baseline/checks`, a class each."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import cache
from importlib.metadata import entry_points
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    SerializeAsAny,
    SerializerFunctionWrapHandler,
    StringConstraints,
    model_serializer,
)

from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Observation, Part
from trout_nb.model.record import Record
from trout_nb.model.visit import Sabotage

Takes = Sequence[Observation]
"""What several visits of one scenario saw."""


class Occasion(Enum):
    """What a visit or a step turned out to do. That decides which kinds of check are learned from it."""

    SCREEN = auto()
    FORWARDED = auto()
    """The screen sent the visit elsewhere, or refused it."""
    ENDPOINT = auto()
    REFUSED_ENDPOINT = auto()
    TABLE = auto()
    OTHER_ROLE = auto()
    """One role asked for what another sees."""
    WRITE = auto()
    NAVIGATION = auto()
    SEARCH_ELSEWHERE = auto()
    """A search led to another screen."""
    NARROWING = auto()
    REVEALING = auto()
    """A step changed the screen in any other way."""
    EARLIER_STEP = auto()
    POLICY = auto()
    """Each role tried a table of the sandbox."""
    JOURNEY_STEP = auto()
    """Any step of a journey but its first."""
    JOURNEY_WRITE = auto()
    JOURNEY_END = auto()
    """The page was loaded again after a journey's last write."""


ON_CONTENT = frozenset({Occasion.SCREEN, Occasion.REVEALING})
ON_ANY_PAGE = ON_CONTENT | {Occasion.NARROWING}
ON_A_RESULT = frozenset({Occasion.JOURNEY_WRITE, Occasion.JOURNEY_END})


class Blame(IntEnum):
    """The order in which failures are told, so that a cause comes before what follows from it."""

    EXPOSURE = 10
    CAUSE = 20
    ARRIVAL = 30
    HEALTH = 40
    EFFECT = 50
    LAYOUT = 55
    INTERFACE = 60
    VALUES = 65
    DATA = 70
    DETAIL = 90


@dataclass(frozen=True)
class Miss:
    """A check does not hold."""

    statement: str
    """What a person would say, such as `the button "Export" is gone`."""
    cause: str = ""
    """Set when other screens can fail for the very same reason."""
    request: str = ""
    harmless: bool = False
    """A user would not call it broken, so it is listed as a change."""
    exposes: bool = False
    """What was kept from this role is now shown to it."""
    on_recorded_data: bool = False
    """The check held with this very data, so a row with other data cannot excuse it."""
    source: str = ""
    """The file and line to look at, if the check knows better than the scenario."""
    about: Part | None = field(default=None, compare=False)
    """The part of the observation that the picture is to point at."""


@dataclass(frozen=True)
class Fault:
    """A break with which a check shows that it can fail. It is made in the browser, or else in the recording."""

    name: str
    inject: Sabotage | Callable[[Observation], Observation]
    group: str = ""
    """Of the faults in one group, a scenario tries only the first."""
    suffices: bool = True
    """False if it could be made in the frame alone. Catching it then shows nothing of the screen's own."""


class Check(Record, ABC):
    """One assertion about a visit. A subclass that sets `kind` can be learned, stored and judged."""

    kind: ClassVar[str]
    occasions: ClassVar[frozenset[Occasion]]
    blame: ClassVar[int]
    fault: ClassVar[Fault | None] = None
    varies_by_row: ClassVar[bool] = False
    """It may hold for one row's screen and not for another's."""
    reads_whole_page: ClassVar[bool] = False
    """It fails when something is absent, so it says nothing of a page that was too large to read."""
    holds_when_stuck: ClassVar[bool] = False
    """It is judged even if a step could not be taken."""
    is_effect: ClassVar[bool] = False
    """A step that it is learned from does something."""
    expects_refusal: ClassVar[bool] = False
    for_live_data: ClassVar[bool] = False
    """It makes do with data that keeps changing. The sandbox compares values exactly instead."""

    expect: str
    """What it expects, in words. Those are for people, and no logic reads them."""
    step: Annotated[int, Field(ge=1)] | None = None
    """The step after which it is judged, if that is not the last."""
    evidence: str = ""
    provenance: Literal["observed"] = "observed"
    muted: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    """A person's reason for switching this check off."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            _KINDS[cls.kind] = cls

    @classmethod
    @abstractmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterable[Self]:
        """The checks of this kind that all of `takes` bear out."""

    @abstractmethod
    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        """None if it holds."""

    def reconsider(self, miss: Miss, others: Sequence["Check"], seen: Observation, app: AppIndex) -> Miss:
        """`miss`, in the light of all the checks of its step."""
        return miss

    def faults(self, seen: Observation, app: AppIndex) -> Iterable[Fault]:
        """The breaks of a healthy visit that it should catch."""
        return [self.fault] if self.fault else []

    def subject(self) -> tuple[object, ...]:
        """What tells it from other checks of its kind, and stays the same when it is learned again."""
        return ()

    def is_looser_than(self, earlier: Self) -> bool:
        """Whether it accepts something that `earlier` refused. Unless a kind knows better, any change does."""
        return self.differs_from(earlier)

    def differs_from(self, earlier: Self, ignoring: Iterable[str] = ()) -> bool:
        own = type(self).model_fields.keys() - Check.model_fields.keys() - set(ignoring)
        return any(getattr(self, name) != getattr(earlier, name) for name in own)

    def as_addition(self) -> str:
        """Its line in a draft."""
        return self.expect

    @property
    def identity(self) -> str:
        return hashlib.sha256(ascii((self.kind, self.step, self.subject())).encode()).hexdigest()[:8]

    @model_serializer(mode="wrap")
    def _in_reading_order(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        content = dump(self)
        last = {name: content.pop(name) for name in ("evidence", "muted") if name in content}
        return {"expect": self.expect, "kind": self.kind, **content, **last, "provenance": self.provenance}


_KINDS: dict[str, type[Check]] = {}


def kinds() -> dict[str, type[Check]]:
    """Every kind of check by its name, in the order of blame."""
    _load_kinds()
    return dict(sorted(_KINDS.items(), key=lambda item: (item[1].blame, item[0])))


@cache
def _load_kinds() -> None:
    # The store and the seal read checks too, and may not import the layer that defines them.
    for point in entry_points(group="trout_nb.checks"):
        point.load()


def _as_its_kind(content: Any) -> Any:
    if isinstance(content, Check):
        return content
    _load_kinds()
    if not isinstance(content, dict) or (kind := _KINDS.get(str(content.get("kind")))) is None:
        raise ValueError(f"Each check needs a `kind`, which is one of {', '.join(sorted(_KINDS))}")
    return kind.model_validate({name: value for name, value in content.items() if name != "kind"})


AnyCheck = Annotated[SerializeAsAny[Check], BeforeValidator(_as_its_kind)]


def in_all(takes: Takes, what: str) -> str:
    """A check's evidence."""
    return f"{what} in {'both' if len(takes) == 2 else f'all {len(takes)}'} recordings"
