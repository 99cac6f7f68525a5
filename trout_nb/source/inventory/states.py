"""The states of each screen that the source names."""

from collections.abc import Iterator
from functools import cache

from trout_nb.model.map import ScreenState
from trout_nb.source.app import App
from trout_nb.source.inventory.reach import Reach


def screen_states(app: App, reach: Reach) -> Iterator[ScreenState]:
    offering = cache(lambda file, line: reach.offering([(file, line)]))
    for file in app.loaded:
        module = app.code.module(file)
        for state in sorted(module.states, key=lambda one: one.line):
            for name in module.outline.names_at(state.line)[:1]:
                if screens := offering(file, module.outline.definitions[name].line):
                    yield ScreenState(
                        kind=state.kind,
                        labels=state.labels,
                        component=name,
                        file=file,
                        line=state.line,
                        screens=screens,
                    )
