"""Finds ids for a route with parameters, in the links and replies of screens that were visited."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from trout_nb.baseline import requests
from trout_nb.baseline.learn import digest
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Observation
from trout_nb.model.payload import records_in
from trout_nb.model.routes import best_route, fill, match, parameters, segments, shape
from trout_nb.model.scenario import IdSource
from trout_nb.model.vocabulary import says, tokens


def paths_from(lead: IdSource, route: str, seen: Observation, app: AppIndex) -> list[str]:
    """The paths of `route` that a visit to the lead's screen offers, in an order that rows cannot reshuffle."""
    if not lead.request:
        links = filter(None, (seen.path_of(element.to) for element in seen.elements if element.to))
        alike = (path for path in links if shape(best_route(path, app.routes) or "") == shape(route))
        return sorted({path for path in alike if "/undefined" not in path and not _ends_in_act(route, path)})
    *outer, last = parameters(route)
    given = match(seen.visit.target, seen.path) or {}
    inherited = dict(zip(outer, given.values(), strict=False))
    if len(inherited) < len(outer):
        return []
    ids = {_id(row, lead.field) for row in _rows(seen, app).get(lead.request, [])}
    return sorted(fill(route, {**inherited, last: found}) for found in ids if found)


def _ends_in_act(route: str, path: str) -> bool:
    """`/users/3/ban` fits `/users/:id/:slug` as well as a profile's address does."""
    return any(
        len(tokens(value)) == 1 and says(value, "acts") for value in (match(route, path) or {}).values()
    )


def leads_to(
    route: str, reaches: Sequence[str], seen: Observation, app: AppIndex
) -> Iterator[tuple[int, IdSource]]:
    """The ways in which one screen may give ids for `route`, each with a rank. The lowest is the likeliest."""
    links = IdSource(screen=seen.visit.target)
    if paths_from(links, route, seen, app):
        yield 0, links
    if not parameters(route):
        return
    parameter = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", parameters(route)[-1]).lower()
    subject = [part for part in segments(route) if part[0] != ":"][-1:]
    nouns = {_singular(word) for word in (*subject, parameter.removesuffix("_id")) if word != "id"}
    for name, rows in _rows(seen, app).items():
        table = name.rpartition("/")[2]
        named = not nouns.isdisjoint(map(_singular, re.split(r"[_-]", table)))
        own = "id" if parameter.endswith("id") else parameter.rpartition("_")[2]
        for field in dict.fromkeys(
            [own, parameter] if named or table in reaches else [f"{n}_id" for n in nouns]
        ):
            if any(_id(row, field) for row in rows):
                rank = 1 if _singular(table) in nouns else 2 if named else 3
                yield rank, IdSource(screen=seen.visit.target, request=name, field=field)


def found_its_row(seen: Observation) -> bool:
    """The screen asked for the id in its address, and got something back."""
    ids = (match(seen.visit.target, seen.visit.path) or {}).values()
    asked = [
        e for e in seen.exchanges if e.is_call and not e.blocked and any(i in unquote(e.url) for i in ids)
    ]
    return any(exchange.ok and records_in(exchange.body) for exchange in asked) or not asked


def spread(paths: Sequence[str], count: int) -> list[str]:
    """`count` paths from across the list, so that what depends on one row shows itself as noise."""
    return [paths[take * (len(paths) - 1) // max(count - 1, 1)] for take in range(count)]


def recorded_first(paths: Sequence[str], recorded: Sequence[str]) -> list[str]:
    return sorted(paths, key=lambda path: digest(path) not in recorded)


def _rows(seen: Observation, app: AppIndex) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = {}
    for (name, _), group in sorted(requests.replies(seen, app).items()):
        found.setdefault(name, []).extend(row for e in group if e.ok for row in records_in(e.body))
    return found


def _id(row: dict[str, Any], field: str) -> str:
    value = row.get(field)
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""


def _singular(word: str) -> str:
    return re.sub(r"(ie|e)?s$|[ey]$", "", word.lower())
