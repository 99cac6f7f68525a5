"""What the server does besides reading when it answers a GET for a screen or an endpoint."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pydantic import TypeAdapter

from trout_nb.model.map import Effect, Function
from trout_nb.model.routes import match
from trout_nb.model.vocabulary import says
from trout_nb.source.cache import Cache
from trout_nb.source.effects import entries
from trout_nb.source.effects.tracer import ServerTracer, Trace
from trout_nb.source.effects.values import HOLE
from trout_nb.source.frameworks.protocol import Handler, ServerCode
from trout_nb.source.linking.codebase import Codebase, closure
from trout_nb.source.schema.writing import by_name

_TRACE = TypeAdapter(Trace)


class Effects:
    """`handlers` are the app's own endpoints, whose effects are also those of the code that fetches them."""

    def __init__(
        self, code: Codebase, functions: Iterable[Function], handlers: Sequence[Handler], results: Cache
    ) -> None:
        self._code = code
        self._database = by_name(functions)
        self._handlers = handlers
        self._results = results
        self._traced = cache(self._trace)
        self._digest = cache(lambda file: hashlib.sha256(code.files.read(file).encode()).hexdigest())

    def of(self, server: Sequence[ServerCode]) -> tuple[Effect, ...] | None:
        """The writes first, then the doubts. None if there is no server code."""
        fetched = closure(server, self._fetched_by) - set(server)
        found: dict[tuple[str, str | None], Effect] = {}
        for trace in map(self._traced, (*server, *sorted(fetched))):
            for effect in (*trace.effects, *self._doubtful_fetches(trace)):
                found.setdefault((effect.what, effect.file), effect)
        return tuple(sorted(found.values(), key=lambda effect: not effect.certain)) if server else None

    def _fetched_by(self, entry: ServerCode) -> Iterator[ServerCode]:
        for url, _, _ in self._traced(entry).fetches:
            yield from (one for handler in self._answering(url) for one in handler.server)

    def _answering(self, url: str) -> list[Handler]:
        return [one for one in self._handlers if match(one.endpoint.path, _path(url)) is not None]

    def _doubtful_fetches(self, trace: Trace) -> Iterator[Effect]:
        """Another server's code can't be read, so a GET is trusted to read unless its path says otherwise."""
        for url, file, line in trace.fetches:
            if not self._answering(url) and says(_path(url), "acts", "sign_out"):
                yield Effect(what="fetches a URL that may act", certain=False, file=file, line=line)

    def _trace(self, entry: ServerCode) -> Trace:
        files = sorted(self._code.loaded_from([entry.file]))
        inputs = (repr(entry), repr(self._database), *files, *map(self._digest, files))
        if (trace := self._results.recall(_TRACE, inputs)) is None:
            tracer = ServerTracer(self._code, self._database)
            trace = tracer.trace(entry.file, lambda: entries.run(entry, tracer))
            self._results.keep(inputs, _TRACE.dump_json(trace))
        return trace


def _path(url: str) -> str:
    return "/" + url.removeprefix("//").partition("/")[2].replace(HOLE, "-")
