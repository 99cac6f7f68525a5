"""Says what is ready to test, and the one fact that each blocked item waits for."""

from collections import defaultdict
from collections.abc import Iterator

from trout_nb.baseline import targets
from trout_nb.baseline.checks import privacy
from trout_nb.baseline.learn import Unlearnable, learn
from trout_nb.baseline.refusal import is_entrance, refusal, stayed
from trout_nb.baseline.survey import Probe, Survey
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map
from trout_nb.model.plan import Blocked, Fact, PlanRecord
from trout_nb.model.routes import parameters
from trout_nb.model.scenario import Kind, Subject
from trout_nb.model.visit import ANONYMOUS
from trout_nb.model.vocabulary import says

_HOW = {
    "deployment_url": "The address that the app opens at.",
    "api_url": "The address of the app's own API.",
    "account_primary": "An ordinary account that exists already, as EMAIL:PASSWORD or env:TROUT_NAME.",
    "account_secondary": "A second ordinary account, to check that one cannot see the other's data.",
    "account": "An account with that role, as EMAIL:PASSWORD or env:TROUT_NAME.",
    "sample": "A value that opens an existing row.",
}


def plan_without_url(source: Map) -> PlanRecord:
    waiting: list[tuple[str, Kind]] = [(screen.route, "screen") for screen in source.screens]
    waiting += [(endpoint.path, "endpoint") for endpoint in targets.readable_endpoints(source)]
    return PlanRecord(
        blocked=tuple(
            Blocked(target=target, kind=kind, reason="needs_url", needs="deployment_url")
            for target, kind in dict.fromkeys(waiting or [("/", "screen")])
        )
    )


def make_plan(source: Map, survey: Survey, app: AppIndex, has_api_url: bool) -> PlanRecord:
    by_target: dict[tuple[Kind, str], list[Probe]] = defaultdict(list)
    for probe in survey.sorted():
        by_target[probe.subject.kind, probe.subject.target].append(probe)
    ready: list[Subject] = []
    blocked: list[Blocked] = []
    for (kind, target), probes in by_target.items():
        usable = [probe for probe in probes if not unreachable(probe, app) and not is_blind(probe, app)]
        private = any(_turns_visitor_away(probe, app) for probe in probes)
        # A second ordinary account adds nothing on a screen that is open to everyone.
        ready += [probe.subject for probe in usable if private or probe.subject.role != "secondary"]
        if usable or target not in survey.linked_from:
            blocked += [
                item.model_copy(update={"kind": kind}) for item in _blocks(probes, usable, survey, app)
            ]
    ready += [probe.subject for probe in survey.on_other_devices]
    ready += [probe.subject for probe in survey.crossings if _guards_something(probe, app)]
    blocked += [
        Blocked(target=target, kind=kind, reason="may_write", detail=why)
        for (kind, target), why in sorted(survey.doubts.items())
    ]
    return PlanRecord(ready=tuple(ready), blocked=(*blocked, *_blocked_in_source(source, has_api_url)))


def unreachable(probe: Probe, app: AppIndex) -> str | None:
    """Why the deployment does not have what the source or a link promised."""
    seen, subject = probe.seen, probe.subject
    if seen.trouble:
        return seen.detail
    if subject.placeholder or subject.target == "/*" or refusal(seen, app):
        return None
    if seen.status and seen.status >= 400:
        return f"it answers {seen.status}"
    if subject.base:
        page = seen.exchanges and seen.exchanges[-1].content_type == "text/html"
        return "it answers with a page, not with data" if page else None
    return (
        "it shows the same as a path that does not exist"
        if subject.target != "/" and app.is_not_found(seen)
        else None
    )


def is_blind(probe: Probe, app: AppIndex) -> bool:
    """It had no real id, so all that it can tell is whether the role is turned away."""
    return probe.subject.placeholder and not refusal(probe.seen, app)


def _turns_visitor_away(probe: Probe, app: AppIndex) -> bool:
    return probe.subject.role == ANONYMOUS and refusal(probe.seen, app) is not None


def _blocks(probes: list[Probe], usable: list[Probe], survey: Survey, app: AppIndex) -> Iterator[Blocked]:
    target, visitor = probes[0].subject.target, probes[0]
    refused = _turns_visitor_away(visitor, app)
    denied = any(
        e.is_call and e.party == "supabase" and e.status in (401, 403) for e in visitor.seen.exchanges
    )
    let_in = [probe for probe in usable if not refusal(probe.seen, app)]
    if len(survey.roles) == 1 and (refused or (denied and not is_entrance(target))):
        detail = f"As a visitor, {refusal(visitor.seen, app) or 'its data is refused'}."
        yield Blocked(target=target, reason="needs_account", needs="account_primary", detail=detail)
    elif not let_in and any(is_blind(probe, app) for probe in probes):
        needs = f"sample_{parameters(target)[-1].lower()}"
        yield Blocked(
            target=target, reason="needs_sample", needs=needs, detail="No link or reply gave an id."
        )
    elif not let_in and (why := next(filter(None, (unreachable(p, app) for p in probes)), None)):
        yield Blocked(target=target, reason="unreachable", detail=f"{why[0].upper()}{why[1:]}.")
    elif not let_in and says(target, "admin") and "admin" not in survey.roles:
        yield Blocked(
            target=target, reason="needs_account", needs="account_admin", detail="Every role is refused."
        )
    elif refused and len(survey.roles) == 2 and any(stayed(probe.seen) for probe in let_in):
        needs = "account_primary" if "secondary" in survey.roles else "account_secondary"
        detail = "With a second account, it is checked that one cannot see the other's data."
        yield Blocked(target=target, reason="needs_two_roles", needs=needs, detail=detail)


def _blocked_in_source(source: Map, has_api_url: bool) -> Iterator[Blocked]:
    for endpoint in targets.readable_endpoints(source):
        if endpoint.base == "api" and not has_api_url:
            yield Blocked(target=endpoint.path, kind="endpoint", reason="needs_api_url", needs="api_url")
    for operation in source.data_operations:
        if operation.table is None and operation.in_browser:
            detail = "The table's name is only known at run time."
            yield Blocked(
                target=f"{operation.file}:{operation.line}", reason="unresolved_table", detail=detail
            )


def _guards_something(probe: Probe, app: AppIndex) -> bool:
    try:
        learn(probe.subject, [probe.seen], app)
    except Unlearnable:
        return False
    return True


def crossings(survey: Survey, app: AppIndex) -> Iterator[Subject]:
    """Visits to what an account sees and a visitor does not. A request that many screens make is tried on one."""
    public = {
        identity
        for probe in survey.sorted()
        if probe.subject.role == ANONYMOUS
        for exchange in probe.seen.exchanges
        for identity in privacy.identities(exchange)
    }
    for owner in survey.roles[1:]:
        covered: set[tuple[str, str]] = set()
        for probe in survey.sorted():
            subject, seen = probe.subject, probe.seen
            if subject.role != owner or subject.placeholder or not stayed(seen) or refusal(seen, app):
                continue
            visitor = survey.probes.get((subject.kind, subject.target, ANONYMOUS))
            closed = visitor is not None and _turns_visitor_away(visitor, app)
            replies = privacy.replayable(seen, app)
            own = {
                key for key, exchange in replies.items() if not privacy.identities(exchange) & public
            } - covered
            covered |= own
            if own or (closed and (subject.lead or not replies)):
                others = [role for role in survey.roles if role != owner and role in ("primary", "secondary")]
                for role in [*others, *([ANONYMOUS] if own and owner == survey.roles[1] else [])]:
                    yield subject.model_copy(update={"kind": "authorization", "role": role, "owner": owner})


def wanted_facts(plan: PlanRecord) -> tuple[Fact, ...]:
    """Only what is missing, with the fact that unlocks most first."""
    unlocks: dict[str, list[str]] = defaultdict(list)
    for item in plan.blocked:
        if item.needs:
            unlocks[item.needs].append(item.target)
    return tuple(
        Fact(name=name, given=False, unlocks=tuple(found), how=_HOW.get(name) or _HOW[name.partition("_")[0]])
        for name, found in sorted(unlocks.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    )
