"""Scenarios and their checks: the baseline, as it is stored."""

import hashlib
import re
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from trout_nb.model.record import Record
from trout_nb.model.visit import Base, Step

Kind = Literal["screen", "endpoint", "interaction", "write", "authorization"]

CheckKind = Literal[
    "refused",
    "private_reply",
    "private_screen",
    "private_table",
    "steps",
    "status",
    "lands",
    "requests",
    "reply",
    "errors",
    "content_policy",
    "alerts",
    "visible",
    "loaded",
    "styled",
    "sends",
    "columns",
    "changes",
    "opens",
    "finds",
    "junk",
    "element",
    "row_link",
    "rows",
    "shown",
    "value",
    "mark",
    "only",
    "order",
    "total",
    "format",
    "figure",
    "prose",
    "title",
    "arrives",
]

AppPath = Annotated[str, StringConstraints(pattern=r"^/")]


class Check(Record):
    """One assertion. `expect` says it in plain words; the fields that its kind uses hold the particulars."""

    expect: str
    kind: CheckKind
    role: str = ""
    name: str = ""
    partial: bool = False
    frame: bool = False
    usable: bool = False
    route: str = ""
    request: str = ""
    query: str = ""
    select: str = ""
    status: int | None = None
    rows: bool | None = None
    fields: dict[str, str] = Field(default_factory=dict)
    known: tuple[str, ...] = ()
    count: int = 0
    by: str = ""
    """The field whose text shows which row of the screen is which record."""
    form: str = ""
    """How a value is shown, or which way a list is sorted."""
    provenance: Literal["observed"] = "observed"
    evidence: str = ""
    muted: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    """A person's reason for switching this check off."""

    @property
    def identity(self) -> tuple[object, ...]:
        """What stays the same when the check is learned again."""
        route = self.route if self.kind in ("row_link", "element") else ""
        query = "" if self.kind in ("total", "finds", "mark") else self.query
        manner = (self.form, self.rows) if self.kind == "value" else ()
        return self.kind, self.role, self.name, self.frame, self.request, query, route, *manner


class Lead(Record):
    """Where the ids for a route with parameters are found, afresh on every run."""

    screen: AppPath
    request: str = ""
    """The reply that holds them. Empty when the screen's links do."""
    field: str = ""
    via: "Lead | None" = None
    """How to get to `screen`, when that has parameters too."""


class Subject(Record):
    """What a scenario visits, and as whom."""

    kind: Kind
    target: AppPath
    role: str
    owner: str = ""
    """For authorization: the role whose data must stay out of sight."""
    base: Base | None = None
    steps: tuple[Step, ...] = ()
    lead: Lead | None = None
    placeholder: bool = False
    """The visit is refused whatever the id, so it needs no real one."""
    source: str = ""
    hidden: str = ""
    """For a table: the PostgREST filter of the rows that this role must not get. `:me` is the role's own id."""

    @property
    def key(self) -> tuple[object, ...]:
        return self.kind, self.target, self.role, self.owner, self.steps, *filter(None, [self.hidden])

    @property
    def is_table(self) -> bool:
        """It asks the database itself what it holds back, with no screen in between."""
        return self.kind == "authorization" and (not self.owner or self.base == "supabase")

    @property
    def place(self) -> str:
        """Such as `/orders as primary, after clicking "Export"`."""
        who = "a visitor" if self.role == "anonymous" else self.role
        after = f", after {' and '.join(map(str, self.steps))}" if self.steps else ""
        return f"{self.target} as {who}{after}"

    def make_id(self, unique: bool = False) -> str:
        """A readable id, such as `screen-orders-primary`. `unique` tells apart two that read alike."""
        target = {"/": "home", "/*": "not-found"}.get(self.target, self.target)
        doing = [step.name or step.do for step in self.steps]
        owner = f"of {self.owner}" if self.owner else ""
        slug = "-".join(re.findall(r"[^\W_]+", " ".join([target, *doing, owner]).lower()))
        if unique or len(slug.encode()) > 120:
            slug = f"{slug[:30]}-{hashlib.sha256(repr(self.key).encode()).hexdigest()[:6]}"
        return f"{self.kind}-{slug}-{self.role}"


class Scenario(Subject):
    """A visit and its checks."""

    id: Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")]
    checks: tuple[Check, ...] = Field(min_length=1)
    recorded_rows: tuple[str, ...] = ()
    """Short digests of the paths that were recorded, so that a run can prefer the same rows."""
    third_parties: tuple[str, ...] = ()
    stopped: tuple[str, ...] = ()
    """The GETs that the guard stopped when it was recorded, because they may do more than read."""
    ignores: tuple[str, ...] = ()
    catches: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()

    @property
    def refused(self) -> bool:
        return any(check.kind == "refused" for check in self.checks)


class Draft(Record):
    """A scenario that waits for a person's approval, and how it differs from the baseline."""

    difference: tuple[str, ...]
    retire: bool = False
    """Approving takes the scenario out of the baseline, because nothing could be recorded in its place."""
    scenario: Scenario

    @property
    def id(self) -> str:
        return self.scenario.id


class Shard(Record):
    """One of the parts that a run is split into. Parts fit together only if their `split` is the same."""

    index: int
    count: int
    split: str


class Choice(Record):
    """The scenarios that a run replays."""

    reasons: dict[str, str]
    """Their ids, each with why it was chosen, if there is more to say than that it was asked for."""
    shard: Shard | None = None
    notes: tuple[str, ...] = ()


class HeldBack(Record):
    target: str
    role: str
    kind: Kind
    reason: str


class SuiteRecord(Record):
    """The baseline, and what the build that made it had to say."""

    scenarios: tuple[Scenario, ...] = ()
    drafts: tuple[Draft, ...] = ()
    held_back: tuple[HeldBack, ...] = ()
    notes: tuple[str, ...] = ()
    shut_out: tuple[str, ...] = ()
    """The roles that could not sign in."""
