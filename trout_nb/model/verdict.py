"""What came of replaying scenarios."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from trout_nb.model.record import Record
from trout_nb.model.scenario import CheckKind, Kind, Shard

Classification = Literal[
    "passed",
    "assertion_failure",
    "auth_failure",
    "environment_failure",
    "dependency_failure",
    "contract_mismatch",
    "timeout",
    "flake",
    "skipped",
    "inconclusive",
]
Status = Literal["pass", "warning", "fail", "inconclusive"]
Access = Literal["shown", "refused", "now shown", "now refused"]

HARNESS: frozenset[Classification] = frozenset(
    {"auth_failure", "environment_failure", "dependency_failure", "timeout", "inconclusive"}
)


class Failure(Record):
    """A check that did not hold."""

    kind: CheckKind
    expected: str
    seen: str
    cause: str = ""
    """Set when other screens can fail for the very same reason."""
    request: str = ""


class Attempt(Record):
    """One visit of one scenario, judged."""

    classification: Classification
    message: str = ""
    failures: tuple[Failure, ...] = ()
    seconds: float = 0
    requests: tuple[str, ...] = ()
    """The app's own requests that the visit was seen to make."""


class Evidence(Record):
    """What helps to fix a failure. The files are outside the repository."""

    before: str | None = None
    after: str | None = None
    request: str | None = None
    prompt: str


class Outcome(Record):
    """One scenario, judged over all its attempts."""

    id: str
    kind: Kind
    target: str
    role: str
    classification: Classification
    message: str = ""
    source: str = ""
    failures: tuple[Failure, ...] = ()
    changes: tuple[str, ...] = ()
    access: Access | None = None
    attempts: tuple[Attempt, ...] = ()
    evidence: Evidence | None = None
    selected_because: str = ""
    """The change that could affect it, in a run of what has changed."""
    also_on_base: bool = False
    """It failed, but no more than on the base, so it is skipped."""


class Cause(Record):
    """One thing that went wrong, and every scenario that it touched."""

    classification: Classification
    message: str
    scenarios: tuple[str, ...]
    targets: tuple[str, ...]


class BlockedRequest(Record):
    method: str
    url: str
    reason: Literal["write", "sign_out", "third_party", "socket", "unproven"]
    """`unproven` is a GET that was stopped because nothing shows that it only reads."""
    count: int = 1


class Covered(Record):
    """One part of the map, and whether a run was seen to exercise it."""

    kind: Literal["screen", "endpoint", "table", "operation", "policy"]
    name: str
    exercised: bool


class RunRecord(Record):
    id: str
    status: Status
    deployment: str
    url: str
    base: str | None = None
    shard: Shard | None = None
    started: datetime
    seconds: float
    causes: tuple[Cause, ...]
    notes: tuple[str, ...]
    results: tuple[Outcome, ...]
    blocked_requests: tuple[BlockedRequest, ...]


def summed(requests: Iterable[BlockedRequest]) -> tuple[BlockedRequest, ...]:
    """Each request once, with its counts added up."""
    counts: Counter[BlockedRequest] = Counter()
    for request in requests:
        counts[request.model_copy(update={"count": 1})] += request.count
    ordered = sorted(counts, key=lambda request: (request.method, request.url, request.reason))
    return tuple(request.model_copy(update={"count": counts[request]}) for request in ordered)


def status_of(results: Iterable[Outcome]) -> Status:
    seen = {r.classification for r in results if r.classification != "skipped" or r.also_on_base}
    if "assertion_failure" in seen:
        return "fail"
    if not seen or seen & HARNESS:
        return "inconclusive"
    return "pass" if seen == {"passed"} else "warning"


class Obstacle(Exception):
    """Something about the harness, not the app, keeps a visit from being made."""

    def __init__(self, classification: Classification, message: str, hint: str = "") -> None:
        super().__init__(classification, message, hint)
        self.classification = classification
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()
