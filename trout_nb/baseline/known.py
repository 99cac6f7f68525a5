"""What the source says about the app, as learning and judging need it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from zoneinfo import available_timezones

from trout_nb.model.map import Filter, Map
from trout_nb.model.observation import Observation, words
from trout_nb.model.routes import best_route, generalise, segments
from trout_nb.model.scenario import Scenario

NOT_FOUND = "it shows the same as a path that does not exist"


class Known:
    def __init__(self, source: Map, routes: Iterable[str] = ()) -> None:
        self.routes = sorted({*routes, *(screen.route for screen in source.screens)})
        self.endpoints = sorted({endpoint.path for endpoint in source.endpoints})
        self.redirects = {screen.route for screen in source.screens if screen.redirect}
        self.filters: defaultdict[str, set[Filter]] = defaultdict(set)
        """What the source's queries of each table filter by."""
        self._selects = [operation for operation in source.data_operations if operation.operation == "select"]
        for operation in self._selects:
            if operation.table:
                self.filters[operation.table].update(operation.filters)
        self._phrases = source.phrases
        self._names = source.names
        self._worded = {words(phrase) for phrase in source.phrases} - {""}
        paths = [phrase for phrase in source.phrases if phrase.startswith("/")]
        self._segments = {part for path in (*paths, *self.routes) for part in re.split("[/?#]", path)}
        # `/u/${handle}` leaves the phrase `/u/`.
        self._templates = {path for path in paths if path.endswith("/") and path != "/"}

        self.nowhere: Observation | None = None
        """A visit to a path that the app does not have, once one has been made."""
        self.recorded: set[str] = set()
        """The routes that the baseline has."""
        self.moved: dict[str, str] = {}
        """The routes that now send visitors on to the same screen at another, each with that other."""
        self.openings: dict[str, set[str]] = {}
        """The words of each screen's first heading in the baseline, with the routes that have it."""

    def note_baseline(self, suite: Iterable[Scenario]) -> None:
        for scenario in suite:
            self.recorded.add(scenario.target)
            own = (c for c in scenario.checks if c.kind == "element" and c.role == "heading" and not c.frame)
            if scenario.kind == "screen" and (first := next(own, None)):
                self.openings.setdefault(words(first.name), set()).add(scenario.target)

    def is_not_found(self, seen: Observation) -> bool:
        """The screen is the one that the app shows for a path that it does not have."""
        nowhere = self.nowhere
        same = nowhere is not None and nowhere.path == nowhere.visit.path and nowhere.looks == seen.looks
        return same if seen.texts else seen.status == 404

    @cached_property
    def zones(self) -> list[str]:
        """The time zones that the source names."""
        return sorted(self._phrases & available_timezones() - {"UTC"})

    def filters_on(self, route: str, table: str) -> set[Filter]:
        """What every query of `table` that the screen makes filters by."""
        own = [set(one.filters) for one in self._selects if one.table == table and route in one.screens]
        return set.intersection(*own) if own else set()

    def add_route(self, route: str) -> None:
        self.routes = sorted({*self.routes, route})

    def spells(self, text: str) -> bool:
        """The source has exactly `text`, digits and all."""
        return text in self._phrases

    def names(self, name: str) -> bool:
        """The source has `name` for a field or a file."""
        return name in self._names or name in self._phrases

    def confirms(self, text: str) -> bool:
        """The source has the words of `text`."""
        return words(text) in self._worded

    def is_data(self, text: str, seen: Observation) -> bool:
        """`text` has words, and they came in a reply or are not the source's."""
        return len(words(text)) > 1 and (text in seen.values or not self.confirms(text))

    def legible(self, seen: Observation) -> list[str]:
        """The texts that the source spells to the letter and that no reply brought."""
        return [
            text for text in (*seen.texts, *seen.frame_texts) if self.spells(text) and text not in seen.values
        ]

    def route_of(self, path: str, seen: Observation, in_row: bool = False) -> str:
        """`path` with users' data taken out. A link in a row of data ends in data, unless the source has it."""
        if not path.startswith("/"):
            return path
        parts = segments(path)
        listed = {part for part in parts[1:] if in_row and part not in self._segments}
        data = listed | self.handles_in(path, seen) | (seen.values - self._segments)
        return generalise(path, self.routes, frozenset(data))

    def handles_in(self, path: str, seen: Observation) -> set[str]:
        """The parts of `path` that the source lacks, and that it leaves room for or that the screen has as data."""
        parts = segments(path)
        strange = {
            index: part
            for index, part in enumerate(parts)
            if index and part not in self._segments and not self.confirms(part)
        }
        if not strange or best_route(path, self.routes):
            return set()
        if "data words" not in seen.memo:
            texts = (*seen.texts, *seen.frame_texts, *seen.entries, seen.title)
            seen.memo["data words"] = {
                w for text in texts if not self.confirms(text) for w in words(text).split()
            }
        return {
            part
            for index, part in strange.items()
            if f"/{'/'.join(parts[:index])}/" in self._templates
            or set(words(part).split()) <= seen.memo["data words"]
        }

    def path_without_data(self, path: str) -> str:
        """For a request whose screen is not at hand: past the first two parts, only what the source has is kept."""
        parts = segments(path)
        service = re.search(r"/(rest|auth|functions|realtime)/v1/", path)
        strange = (
            () if service else (p for p in parts[2:] if p not in self._segments and not self.confirms(p))
        )
        return generalise(path, [*self.routes, *self.endpoints], frozenset(strange))
