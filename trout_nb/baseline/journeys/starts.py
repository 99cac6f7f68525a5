"""Where the search for journeys begins: each screen, as each role that it lets in, with a few of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from trout_nb.baseline.outline import Outline
from trout_nb.baseline.refusal import is_entrance, refusal, restricted_roles, stayed
from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Observation
from trout_nb.model.routes import best_route, parameters
from trout_nb.model.seed import NEWCOMER
from trout_nb.model.visit import ANONYMOUS

_ROWS = 8
"""How many rows a route with an id is opened with. A control may be there only for one's own row, or a pending one."""

Shown = tuple[Observation, Sequence[str]]
"""A visit to a screen, and the paths at which its role could open it."""


@dataclass(frozen=True)
class Start:
    route: str
    role: str
    path: str
    rank: int = 0
    """How many of its route's starts come before it."""
    is_empty: bool = False
    """It says that it has nothing to show, as a cart does."""
    is_restricted: bool = False
    """Its role has a part of the app to itself, so what the first account does is no evidence of what this one can."""


def starts_of(screens: Sequence[Shown], app: AppIndex, in_sandbox: bool) -> list[Start]:
    """The first account comes first, except where the screen is for signing in. The sandbox's newcomer comes last."""
    let_in = [
        (seen, paths) for seen, paths in screens if stayed(seen) and not (seen.trouble or refusal(seen, app))
    ]
    found: dict[str, list[tuple[int, str, str]]] = {}
    for route in (route for route in app.routes if route != "/*" and (in_sandbox or not parameters(route))):
        first = ANONYMOUS if is_entrance(route) else "primary"
        for role in dict.fromkeys(seen.visit.role for seen, _ in screens):
            paths = list(dict.fromkeys(_paths(route, role, let_in, app)))[: _ROWS if role == "primary" else 2]
            later = (role != first) + (role == ANONYMOUS != first)
            found.setdefault(route, []).extend((row + later, role, path) for row, path in enumerate(paths))
        if in_sandbox and not parameters(route):
            found.setdefault(route, []).extend(
                (_ROWS, NEWCOMER, path) for path in _paths(route, "primary", let_in, app)
            )
    restricted = restricted_roles((seen for seen, _ in screens), app)
    empty = {
        seen.visit.target
        for seen, _ in let_in
        if seen.visit.role == "primary" and Outline(seen, app).empty_state()
    }
    return [
        Start(route, role, path, rank, route in empty, role in restricted)
        for route, starts in found.items()
        for rank, (_, role, path) in enumerate(sorted(starts, key=lambda start: start[0]))
    ]


def _paths(route: str, role: str, let_in: Sequence[Shown], app: AppIndex) -> Iterator[str]:
    """In turn from the role's own rows, from those of other roles, and from each screen's links."""
    own = [paths for seen, paths in let_in if (seen.visit.target, seen.visit.role) == (route, role)]
    if not parameters(route):
        yield from (paths[0] for paths in own)
        return
    lists = [*own, *(paths for seen, paths in let_in if own and seen.visit.target == route)]
    for seen in (seen for seen, _ in let_in if seen.visit.role == role):
        linked = filter(None, (seen.path_of(one.to) for one in seen.elements if one.to.startswith("http")))
        lists.append([path for path in dict.fromkeys(linked) if best_route(path, app.routes) == route])
    yield from (path for turn in zip_longest(*lists) for path in turn if path)
