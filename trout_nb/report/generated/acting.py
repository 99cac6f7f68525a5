"""The routes whose server code is seen to write when it answers a GET."""

from collections.abc import Sequence

from trout_nb.model import routes
from trout_nb.model.map import Effect, Map


class ActingRoutes:
    def __init__(self, source: Map) -> None:
        # A path that the app only calls may be served by a route with parameters, so it says nothing.
        served = [(one.base, one.path, one.effects) for one in source.endpoints if one.effects is not None]
        screens = [("site", one.route, one.effects or ()) for one in source.screens]
        self._screens = {one.route for one in source.screens}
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

    def for_guard(self) -> list[dict[str, object]]:
        """Each route with the narrower ones that take paths from it, as `/orders/new` does from `/orders/:id`."""
        return [
            {
                "base": base,
                "route": route,
                "screen": base == "site" and route in self._screens,
                "except": self._narrower(base, route),
            }
            for base, route in sorted(self._effects)
        ]

    def _narrower(self, base: str, route: str) -> list[str]:
        return sorted(
            other
            for its_base, other in self._served
            if its_base == base
            and routes.match(route, routes.placeholder(other)) is not None
            and _looseness(other) < _looseness(route)
        )


def _looseness(route: str) -> tuple[bool, Sequence[bool]]:
    return "*" in route, [part.startswith((":", "*")) for part in routes.segments(route)]
