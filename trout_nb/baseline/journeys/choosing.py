"""Which of the search's finds become journeys, what they are called, and why the other writes were not reached."""

import re
from collections.abc import Collection, Iterable, Sequence

from trout_nb.baseline.checks.journey import GoesThrough
from trout_nb.baseline.checks.saves import Saves
from trout_nb.baseline.coverage import is_request_of
from trout_nb.baseline.journeys.frontier import Find, Frontier
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import Check
from trout_nb.model.map import Write
from trout_nb.model.observation import words
from trout_nb.model.scenario import Scenario, Subject, Where
from trout_nb.model.visit import Step

_VERBS = {"POST": "add", "PATCH": "change", "PUT": "change", "DELETE": "delete"}
_OF_AUTH = {"token": "sign-in", "signup": "sign-up", "logout": "sign-out", "user": "change-account"}
_STATE = re.compile(r"[a-z_]{1,20}")

Purpose = tuple[object, ...]


def purpose_of(journey: Scenario) -> Purpose:
    last = max((check.step or 0 for check in journey.checks_of(GoesThrough)), default=0)
    return _purpose([check for check in journey.checks if check.step == last], on_arrival=last == 1)


def _purpose(checks: Sequence[Check], on_arrival: bool) -> Purpose:
    """The same for two ways to one write. Approving and rejecting differ by the states that they leave."""
    sent = [check for check in checks if isinstance(check, GoesThrough)]
    states = {
        (check.table, name, value if _STATE.fullmatch(value) else "")
        for check in checks
        if isinstance(check, Saves)
        for row in (*check.added, *check.updated.values())
        for name, value in row.items()
        if check.updated or _STATE.fullmatch(value)
    }
    is_anywhere = on_arrival or all(one.request.endswith("/logout") for one in sent)
    return (
        "" if is_anywhere or not sent else sent[0].screen,
        frozenset(one.request for one in sent),
        frozenset(states),
    )


def shortest_finds(finds: Sequence[Find], app: AppIndex) -> dict[Purpose, Find]:
    """One for each purpose. A step that only leads to a screen which writes as it opens is none."""
    on_arrival = {sent.request for find in finds if len(find.steps) == 1 for sent in find.sent}
    chosen: dict[Purpose, Find] = {}
    for find in sorted(finds, key=lambda find: (len(find.steps), find.steps[-1].do == "fill")):
        if len(find.steps) == 1 or not {sent.request for sent in find.sent} <= on_arrival:
            checks = [*GoesThrough.learn([find.seen], app), *Saves.learn([find.seen], app)]
            chosen.setdefault(_purpose(checks, on_arrival=len(find.steps) == 1), find)
    return chosen


def subject_of(find: Find, where: Where, taken: Collection[str]) -> Subject:
    """Named after its write, such as `add-orders`, and after its control too if that name is `taken`."""
    method, _, path = next(
        (s for s in find.sent if "/rpc/" not in s.request), find.sent[0]
    ).request.partition(" ")
    last = path.rstrip("/*").rpartition("/")[2]
    doing = (
        ""
        if "/rpc/" in path
        else "upload"
        if "/storage/" in path and method != "DELETE"
        else _VERBS.get(method, "")
    )
    name = _slug(_OF_AUTH.get(last, last) if "/auth/v1/" in path else f"{doing} {last}")
    step = find.steps[-1]
    longer = _slug(f"{name} {words(step.entries[0].name if step.entries else step.name)[:30]}")
    names = (name, longer, *(f"{longer}-{number}" for number in range(2, len(taken) + 3)))
    return Subject(
        kind="journey",
        name=next(one for one in names if one not in taken),
        target=find.sent[0].screen,
        role=find.role,
        where=where,
        steps=(*find.steps, Step(do="reload")),
    )


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))


def why_unreached(write: Write, frontier: Frontier, opened: Iterable[str], in_sandbox: bool) -> str:
    if write.kind == "edge_function" or (in_sandbox and write.kind != "operation"):
        return (
            "it is server code, which the sandbox does not run"
            if in_sandbox
            else "no journey was seen to call it"
        )
    if write in frontier.reached:
        return "the search made it, and the journey could not be recorded"
    if not set(opened) & set(write.screens) and not any(key[0] in write.screens for key in frontier.met):
        return "no role could open its screen"
    setbacks = [one for one in frontier.setbacks if one.route in write.screens]
    if refused := next(
        (one for one in setbacks if one.request and is_request_of(write, one.route, one.request)), None
    ):
        return f'after "{refused.label}", {refused.request} {refused.reason}'
    if near := next((one for one in setbacks if words(one.label) in frontier.spelled_in(write)), None):
        return (
            f'it may lie behind "{near.label}", where {f"{near.request} " * bool(near.request)}{near.reason}'
        )
    if frontier.visits >= frontier.budget and any(lead.route in write.screens for lead in frontier.waiting):
        return f"the search had made all of its {frontier.budget} visits"
    return "none of the controls that the search found led to it"
