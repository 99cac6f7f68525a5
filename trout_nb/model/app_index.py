"""What is known of the app beside one observation: from its source, its baseline and other visits."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from trout_nb.model.map import Filter, Map
from trout_nb.model.observation import Observation, words
from trout_nb.model.routes import best_route, generalise, segments
from trout_nb.model.source_index import Sort, SourceIndex


@dataclass(frozen=True, repr=False)
class Surroundings:
    """What judging reads of the baseline and of other visits."""

    routes: tuple[str, ...]
    nowhere: Observation | None
    recorded: tuple[str, ...]
    moved: dict[str, str]
    openings: dict[str, tuple[str, ...]]


class AppIndex:
    def __init__(self, source: Map, routes: Iterable[str] = ()) -> None:
        self.source = SourceIndex.of(source)
        self.today = self
        """The index of the folder as it is now. It may word a message, and never decides a verdict."""
        self.asked: set[tuple[Sort, str]] = set()
        """The texts that were looked for in the source, and found."""
        self.nowhere: Observation | None = None
        """A visit to a path that the app does not have, once one has been made."""
        self.recorded: set[str] = set()
        """The routes that the baseline has."""
        self.moved: dict[str, str] = {}
        """The routes that now send visitors on to the same screen at another, each with that other."""
        self.openings: dict[str, set[str]] = {}
        """The words of each screen's first heading in the baseline, with the routes that have it."""
        self._selects = [operation for operation in source.data_operations if operation.operation == "select"]
        self._other_routes = set(routes)
        self.routes = sorted({*self._other_routes, *self.source.routes})

    @classmethod
    def restored(cls, source: SourceIndex, surroundings: Surroundings) -> "AppIndex":
        """The index as it was when a recording was made."""
        app = cls(Map(), surroundings.routes).using(source)
        app.today, app.nowhere = app, surroundings.nowhere
        app.recorded, app.moved = set(surroundings.recorded), dict(surroundings.moved)
        app.openings = {heading: set(routes) for heading, routes in surroundings.openings.items()}
        return app

    @property
    def surroundings(self) -> Surroundings:
        return Surroundings(
            tuple(sorted(self._other_routes)),
            self.nowhere and replace(self.nowhere, exchanges=(), timeline=()),
            tuple(sorted(self.recorded)),
            dict(self.moved),
            {heading: tuple(sorted(routes)) for heading, routes in self.openings.items()},
        )

    def using(self, source: SourceIndex) -> "AppIndex":
        """The same knowledge, with the source as it was at another time."""
        if source is self.source:
            return self
        earlier = copy.copy(self)
        earlier.source, earlier.asked = source, set()
        earlier.routes = sorted({*self._other_routes, *source.routes})
        return earlier

    def memo(self, seen: Observation) -> dict[object, Any]:
        """What has been worked out from `seen` with this source. Every check reads the same observation."""
        found: dict[object, Any] = seen.memo.setdefault(id(self.source), {})
        return found

    def is_not_found(self, seen: Observation) -> bool:
        """The screen is the one that the app shows for a path that it does not have."""
        nowhere = self.nowhere
        same = nowhere is not None and nowhere.path == nowhere.visit.path and nowhere.looks == seen.looks
        return same if seen.texts else seen.status == 404

    @property
    def filters(self) -> dict[str, set[Filter]]:
        """What the source's queries of each table filter by."""
        found: dict[str, set[Filter]] = defaultdict(set)
        for operation in self._selects:
            if operation.table:
                found[operation.table].update(operation.filters)
        return found

    def filters_on(self, route: str, table: str) -> set[Filter]:
        """What every query of `table` that the screen makes filters by."""
        own = [set(one.filters) for one in self._selects if one.table == table and route in one.screens]
        return set.intersection(*own) if own else set()

    def add_route(self, route: str) -> None:
        self._other_routes.add(route)
        self.routes = sorted({*self.routes, route})

    def spells(self, text: str) -> bool:
        """The source has exactly `text`, digits and all."""
        return self._has("phrase", text)

    def names(self, name: str) -> bool:
        """The source has `name` for a field or a file."""
        return self._has("name", name) or self._has("phrase", name)

    def confirms(self, text: str) -> bool:
        """The source has the words of `text`."""
        return self._has("wording", words(text))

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
        fetched = {*parts, *map(unquote, parts)} & seen.values
        suspects = {*(parts[1:] if in_row else ()), *fetched}
        data = {part for part in suspects if not self._is_segment(part)} | self.handles_in(path, seen)
        return generalise(path, self.routes, frozenset(data))

    def handles_in(self, path: str, seen: Observation) -> set[str]:
        """The parts of `path` that the source lacks, and that it leaves room for or that the screen has as data."""
        parts = segments(path)
        strange = {
            index: part
            for index, part in enumerate(parts)
            if index and not self._is_segment(part) and not self.confirms(part)
        }
        if not strange or best_route(path, self.routes):
            return set()
        if "data words" not in (memo := self.memo(seen)):
            texts = (*seen.texts, *seen.frame_texts, *seen.entries, seen.title)
            memo["data words"] = {w for text in texts if not self.confirms(text) for w in words(text).split()}
        return {
            part
            for index, part in strange.items()
            if self._has("template", f"/{'/'.join(parts[:index])}/")
            or set(words(part).split()) <= memo["data words"]
        }

    def path_without_data(self, path: str) -> str:
        """For a request whose screen is not at hand: past the first two parts, only what the source has is kept."""
        parts = segments(path)
        service = re.search(r"/(rest|auth|functions|realtime)/v1/", path)
        strange = (
            () if service else (p for p in parts[2:] if not self._is_segment(p) and not self.confirms(p))
        )
        return generalise(path, [*self.routes, *self.source.endpoints], frozenset(strange))

    def _is_segment(self, part: str) -> bool:
        return self._has("segment", part) or any(part in segments(route) for route in self.routes)

    def _has(self, sort: Sort, text: str) -> bool:
        if found := self.source.has(sort, text):
            self.asked.add((sort, text))
        return found
