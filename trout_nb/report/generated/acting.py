"""The routes whose server code is seen to write when it answers a GET."""

from collections.abc import Sequence

from trout_nb.model import routes
from trout_nb.model.map import Effect, Map


class ActingRoutes:
    def __init__(self, source: Map) -> None:
        # A path that the app only calls may be served by a route with parameters, so it says nothing.
        served = [(one.base, one.path, one.effects) for one in source.endpoints if one.effects is not None]
        screens = [("site", one.route, one.effects or ()) for one in source.screens]
        self._served = {(base, route) for base, route, _ in (*served, *screens)}
        self._effects: dict[tuple[str, str], Effect] = {
            (base, route): effect
            for base, route, effects in (*served, *screens)
            for effect in reversed(effects)
            if effect.certain
        }

    def effect_of(self, base: str, target: str) -> Effect | None:
        """What a GET of the route `target` does, if the guard would refuse it."""
        path = routes.placeholder(target)
        for (its_base, route), effect in self._effects.items():
            serves = its_base == base and routes.match(route, path) is not None
            if serves and routes.best_route(path, self._narrower(base, route)) is None:
                return effect
        return None

    def _narrower(self, base: str, route: str) -> list[str]:
        """The routes that take paths from `route`, as `/orders/new` does from `/orders/:id`."""
        return sorted(
            other
            for its_base, other in self._served
            if its_base == base
            and routes.match(route, routes.placeholder(other)) is not None
            and looseness(other) < looseness(route)
        )


def looseness(route: str) -> tuple[bool, Sequence[bool]]:
    return "*" in route, [part.startswith(":") for part in routes.segments(route)]
