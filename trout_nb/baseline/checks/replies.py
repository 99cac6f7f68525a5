"""The status and JSON shape of what a screen or an endpoint fetches. New fields are fine."""

import re
from collections.abc import Iterator
from typing import Any

from trout_nb.baseline import requests
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.payload import fields_in, rows_in, type_of
from trout_nb.model.scenario import Check

NOT_FETCHED = "it is no longer fetched"

_ENVELOPES = frozenset({"data", "result", "meta", "user", "pagination"})


def answers(check: Check, seen: Observation, known: Known) -> list[Exchange]:
    """The replies that `check` is about. A query that gained or lost a filter is still the same query."""
    found = requests.replies(seen, known)
    if exact := found.get((check.request, check.query)):
        return exact
    # Another query that fails says nothing of this one, and may have failed all along.
    return [e for (name, _), group in found.items() if name == check.request for e in group if e.ok]


def steady_replies(recordings: Recordings, known: Known) -> Iterator[tuple[str, str, list[list[Exchange]]]]:
    """The name and query of each call that every recording made with success, and each one's replies."""
    takes = [requests.replies(seen, known) for seen in recordings]
    before = recordings[0].before
    polled = {exchange.url for exchange in before.exchanges} if before else set()
    for key in sorted(takes[0]):
        groups = [[e for e in take.get(key, []) if e.ok and e.url not in polled] for take in takes]
        if all(groups) and key[0].startswith(("GET", "HEAD", "POST")):
            yield *key, groups


def _has_rows(group: list[Exchange]) -> bool | None:
    lists = [rows for exchange in group if (rows := rows_in(exchange.body)) is not None]
    return any(lists) if lists else None


def _objects(values: list[Any]) -> list[dict[str, Any]]:
    flat = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in flat if isinstance(item, dict)]


def is_field(field: str, group: list[Exchange], seen: Observation, known: Known) -> bool:
    """Whether each key on the way to `field` is a name in code. `{"alice": 12}` has a person for its key."""
    if (key := ("fields", *map(id, group))) not in seen.memo:
        seen.memo[key] = fields_in([exchange.body for exchange in group])
    found, parts = seen.memo[key], field.split(".")
    selected = set(re.findall(r"\w+", requests.select_of(group[0])))
    for depth, part in enumerate(parts):
        column = depth == 0 and re.search(r"/rest/v1/[^/]+$", group[0].path) is not None
        recurs = len(found.get(".".join(parts[: depth + 1]), ())) > len(group) and part not in seen.texts
        if not (
            column or recurs or part in selected or part in _ENVELOPES or part == "id" or known.names(part)
        ):
            return False
    return True


def _shape(group: list[Exchange]) -> dict[str, str]:
    """The fields that every row has, with their types. The keys inside a JSON column are users' data."""
    bodies = [exchange.body for exchange in group]
    found = fields_in(bodies)
    selected = _ENVELOPES.union(re.findall(r"(\w+)[:!\w]*\(", requests.select_of(group[0])))
    shape: dict[str, str] = {}
    for field, values in found.items():
        parent = field.rpartition(".")[0]
        holders = found[parent] if parent else bodies
        listed = group[0].party != "supabase" and all(isinstance(holder, list) for holder in holders)
        named = not parent or (parent in shape and (listed or parent.rpartition(".")[2] in selected))
        if named and len(values) == len(_objects(holders)):
            types = set(map(type_of, values)) - {"null"}
            shape[field] = types.pop() if len(types) == 1 else "any"
    return shape


def _learn(recordings: Recordings, known: Known) -> Iterator[Check]:
    for name, query, groups in steady_replies(recordings, known):
        shapes = list(map(_shape, groups))
        fields = {
            field: kind if all(shape[field] == kind for shape in shapes) else "any"
            for field, kind in sorted(shapes[0].items())
            if all(field in shape for shape in shapes) and is_field(field, groups[0], recordings[0], known)
        }
        filled = set(map(_has_rows, groups))
        rows = filled.pop() if len(filled) == 1 else None
        status = groups[0][0].status
        yield Check(
            kind="reply",
            expect=f"{name} to answer{' with rows' if rows else ''}{' in the same shape' if fields else ''}",
            request=name,
            query=query,
            select=requests.select_of(groups[0][0]),
            status=status,
            rows=rows,
            fields=fields,
            evidence=in_all(recordings, "it answered so"),
        )


def _judge(check: Check, seen: Observation, known: Known) -> Miss | None:
    group = answers(check, seen, known)
    if not group:
        return Miss(NOT_FETCHED, harmless=True)
    good = [exchange for exchange in group if exchange.ok]
    if not good:
        how = f"answered {group[-1].status}"
        return Miss(f"it {how}", cause=check.request, request=f"{check.request} {how}")
    if (check.fields or check.rows) and not any("json" in exchange.content_type for exchange in good):
        return _miss(check, "it is no longer JSON")
    if check.rows and _has_rows(good) is False:
        return _miss(check, "it has none")
    if any(requests.select_of(exchange) != check.select for exchange in good):
        # The code itself asks for other fields now. Whether the screen still shows them is another check.
        return None
    return _judge_fields(check, [exchange.body for exchange in good])


def _judge_fields(check: Check, bodies: list[Any]) -> Miss | None:
    found = fields_in(bodies)
    for field, kind in check.fields.items():
        parent = field.rpartition(".")[0]
        if field not in found and _objects(found.get(parent, []) if parent else bodies):
            return _miss(check, f"the field {field} is missing")
        types = set(map(type_of, found.get(field, []))) - {"null"}
        if types and kind != "any" and kind not in types:
            return _miss(check, f"the field {field} is {types.pop()}, not {kind}")
    return None


def _miss(check: Check, seen: str) -> Miss:
    return Miss(seen, cause=check.request, request=f"{check.request}: {seen}")


REPLY = Rule("reply", _learn, _judge)
