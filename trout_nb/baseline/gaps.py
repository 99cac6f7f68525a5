"""Ranks what no scenario covers, by what it would cost a user if it broke."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from trout_nb.baseline import coverage, targets
from trout_nb.model.journeys import Unreached
from trout_nb.model.map import Map, Screen, ScreenState, Write
from trout_nb.model.plan import Gap, PlanRecord
from trout_nb.model.routes import is_mount
from trout_nb.model.scenario import Kind, Scenario
from trout_nb.model.vocabulary import Concept, says

_FILLER = re.compile(
    "about|and|are|but|can|cannot|for|from|has|have|important|matters?|most|must|never|not|our|should|that|the"
    "|their|them|they|this|very|what|when|where|which|who|with|works?|you|your"
)

_SENSITIVE: tuple[tuple[int, str, Concept], ...] = ((25, "money", "money"), (15, "personal data", "personal"))

Reason = tuple[int, str]


def rank_gaps(
    source: Map,
    plan: PlanRecord | None,
    suite: Sequence[Scenario],
    intent: Sequence[str],
    unreached: Sequence[Unreached] = (),
) -> list[Gap]:
    """A screen counts as covered only if some role is let in. Knowing that it refuses a visitor is not enough."""
    covered = {(s.kind, s.target) for s in suite if not s.refused}
    plan = plan or PlanRecord()
    needs = {item.target: item.needs for item in plan.blocked if item.reason != "needs_two_roles"}
    everywhere = _reached_by_most(source)
    screens = {screen.route: screen for screen in source.screens}
    candidates: list[tuple[Kind, str]] = [("screen", r) for r in screens if not is_mount(r, screens)]
    candidates += [("endpoint", endpoint.path) for endpoint in targets.readable_endpoints(source)]
    candidates += [
        (subject.kind, subject.target) for subject in plan.ready if subject.kind != "authorization"
    ]
    gaps = [
        _gap(
            kind,
            target,
            _reasons(screens.get(target, Screen(route=target)), source, everywhere, intent),
            needs,
        )
        for kind, target in set(candidates) - covered
    ]
    done, tried = (
        coverage.writes_among(source, coverage.sent_by(suite, succeeded=ok)) for ok in (True, False)
    )
    for write in source.writes:
        if write not in done:
            name = f"server action {write.name}" if write.kind == "server_action" else write.name
            alike = [one for one in unreached if (one.write, one.file) == (write.name, write.file or "")]
            nearest = min(alike, key=lambda one: abs(one.line - (write.line or 0)), default=None)
            gap = _gap("write", name, _write_reasons(write, write in tried and not nearest, intent), {})
            gaps.append(gap.model_copy(update={"why_unreached": nearest.reason if nearest else ""}))
    for state in coverage.states_unreached(source, suite):
        name = f'{state.kind} "{state.labels[0]}"' if state.labels else f"{state.kind} in {state.component}"
        gaps.append(_gap("interaction", name, _state_reasons(state, intent), {}))
    return sorted(gaps, key=lambda gap: (-gap.score, gap.target, gap.kind))


def _gap(kind: Kind, target: str, reasons: Iterable[Reason], needs: Mapping[str, str | None]) -> Gap:
    ordered = sorted(reasons, key=lambda reason: -reason[0]) or [(1, "is in the map")]
    score, said = sum(weight for weight, _ in ordered), tuple(text for _, text in ordered)
    return Gap(target=target, kind=kind, score=score, criticality_reasons=said, needs=needs.get(target))


def _write_reasons(write: Write, was_stopped: bool, intent: Sequence[str]) -> Iterator[Reason]:
    if wanted := [name for name in intent if name in (*write.screens, write.name.partition(" ")[2])]:
        yield 40, f"you said that it matters: {_some(wanted)}"
    yield from (
        (weight, f"is about {label}") for weight, label, concept in _SENSITIVE if says(write.name, concept)
    )
    place = f" ({write.file}:{write.line})" if write.file else ""
    yield (
        (10, f"is on {_some(write.screens)}{place}")
        if write.screens
        else (2, f"no screen was seen to call it{place}")
    )
    if was_stopped:
        yield 0, "a scenario tries it, and the guard stops it"


def _state_reasons(state: ScreenState, intent: Sequence[str]) -> Iterator[Reason]:
    if wanted := [name for name in intent if name in state.screens]:
        yield 20, f"you said that it matters: {_some(wanted)}"
    if any(says(label, "money") for label in state.labels):
        yield 10, "is about money"
    yield (
        {"form": 5, "branch": 1}.get(state.kind, 3),
        f"is on {_some(state.screens)} ({state.file}:{state.line})",
    )


def _reached_by_most(source: Map) -> set[str]:
    """A table that a shared header reads says nothing about any one screen."""
    counts: dict[str, int] = defaultdict(int)
    for screen in source.screens:
        for table in screen.reaches:
            counts[table] += 1
    return {table for table, count in counts.items() if count > max(3, len(source.screens) * 0.6)}


def _reasons(screen: Screen, source: Map, everywhere: set[str], intent: Sequence[str]) -> Iterator[Reason]:
    if screen.redirect:
        yield 1, "only redirects"
        return
    operations = [o for o in source.data_operations if o.file == screen.file and o.table]
    own = {o.table for o in operations}
    tables = [table for table in screen.reaches if table not in everywhere or table in own]
    columns = {t.name: [t.name, *(column.name for column in t.columns)] for t in source.tables}
    if wanted := [name for name in intent if name == screen.route or name in tables]:
        yield 100 if screen.route in wanted else 50, f"you said that it matters: {_some(wanted)}"
    for weight, label, concept in _SENSITIVE:
        if found := [one for one in tables if any(says(name, concept) for name in columns.get(one, [one]))]:
            yield weight, f"handles {label}: {_some(found)}"
    if says(screen.route, "money"):
        yield 15, "its path is about money"
    if written := sorted({str(o.table) for o in operations if o.operation not in ("select", "rpc")}):
        yield 20, f"writes to {_some(written)}"
    if screen.asks_password and not screen.guard:
        yield 30, "asks for a password"
    if screen.guard:
        yield 10, f"is behind sign-in ({screen.guard})"
    if screen.route == "/":
        yield 20, "is the first screen that people see"
    if tables:
        yield min(len(tables), 10) + 1, f"reaches {_some(tables)}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def match_intent(text: str, source: Map) -> tuple[list[str], list[str]]:
    """The screens and tables that the words of `text` name, and the words that name none."""
    names = {screen.route: f"{screen.route} {screen.component or ''}" for screen in source.screens}
    names |= {table.name: table.name for table in source.tables}
    stems = {name: set(map(_stem, _words(spelled))) for name, spelled in names.items()}
    said = [word for word in dict.fromkeys(_words(text)) if not _FILLER.fullmatch(word)]
    matched = sorted(name for name, own in stems.items() if own.intersection(map(_stem, said)))
    every = set().union(*stems.values())
    return matched, [word for word in said if _stem(word) not in every]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{3,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ings?|ies|es|ed|[eys])$", "", word)
