"""Whether a visit was turned away."""

from collections.abc import Iterable

from trout_nb.model.app_index import AppIndex
from trout_nb.model.observation import Observation
from trout_nb.model.routes import match
from trout_nb.model.visit import ANONYMOUS
from trout_nb.model.vocabulary import says

_SHORT_PAGE = 10


def stayed(seen: Observation) -> bool:
    """The visit is still at the route that it asked for."""
    visit = seen.visit
    if visit.target == "/*":
        return seen.path == visit.path
    return seen.path.startswith("/") and match(visit.target, seen.path) is not None


def restricted_roles(visits: Iterable[Observation], app: AppIndex) -> set[str]:
    """The accounts that are kept from a screen which lets the first one in, as a tenant is from a landlord's."""
    let_in = {
        (seen.visit.role, seen.visit.target): stayed(seen) and not refusal(seen, app) for seen in visits
    }
    kept_out = (
        role for (role, route), is_in in let_in.items() if not is_in and let_in.get(("primary", route))
    )
    return set(kept_out) - {ANONYMOUS}


def is_entrance(route: str) -> bool:
    """The route is there to sign in, sign up or reset a password."""
    return says(route, "sign_in", "sign_up", "password") or "/auth/" in route


def sent_to_sign_in(seen: Observation) -> bool:
    if is_entrance(seen.visit.target):
        return False
    if stayed(seen):
        return seen.status == 401
    return seen.asks_password or says(seen.path, "sign_in") or not seen.path.startswith("/")


def refusal(seen: Observation, app: AppIndex) -> str | None:
    """How the visit was refused, as in "it is sent to /auth". None if it was let in."""
    visit = seen.visit
    if seen.status in (401, 403):
        return f"it is answered {seen.status}"
    if is_entrance(visit.target) or visit.target == "/*":
        return None
    if not stayed(seen):
        away = seen.path == "/" or says(seen.path, "denial") or says(visit.target, "admin")
        inward = seen.path.startswith(visit.target.rstrip("/*") + "/")
        if sent_to_sign_in(seen) or (away and not inward and visit.target not in app.source.redirects):
            return f"it is sent to {app.route_of(seen.path, seen)}"
        return None
    if visit.role == ANONYMOUS and seen.asks_password:
        return "it is asked for a password"
    if len(seen.texts) <= _SHORT_PAGE and any(says(text, "denial") for text in seen.texts):
        return "it is told that it may not see this"
    return None
