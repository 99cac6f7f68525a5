"""What each name in a file stands for."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import Any

from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import NOTHING, Term
from trout_nb.integrity.syntax.values import UNKNOWN, number_of, value_of

Bindings = Mapping[str, Term]
"""Values for parameters and loop variables."""

_DEEPEST = 5
_LARGEST = 200
_SET_UP = re.compile(r"@?(async)?(set_?up|before)", re.I)


@dataclass(frozen=True)
class Definition:
    source: Term
    """The assignment, import, loop or function that gives the name."""
    value: Term = NOTHING
    is_open: bool = False
    """A parameter or a loop variable."""


class Names:
    def __init__(self, root: Term, copies_values: bool = False) -> None:
        self._root = root
        self._copies_values = copies_values
        self._given: defaultdict[tuple[Term, str], list[Definition]] = defaultdict(list)
        self._qualified: dict[Term, str] = {}
        self._changes: Counter[tuple[Term, str]] = Counter()
        self.answers: dict[Hashable, Any] = {}
        for term in root.walk():
            self._define(term)
        for definitions in self._given.values():
            definitions.sort(key=lambda it: it.source.start)
        self._known = {name for _, name in self._given}

    def definition(self, use: Term) -> Definition | None:
        """The nearest one that is visible from `use`."""
        if use.kind not in ("name", "member") or use.parent is None or use.path not in self._known:
            return None
        return self._nearest(use)

    @remembered
    def uses_in(self, scope: Term) -> Mapping[str, list[Term]]:
        """Each name that is written in `scope`, with its places in source order."""
        found = defaultdict(list)
        for term in scope.walk():
            if term.kind == "name":
                found[term.name].append(term)
        return dict(found)

    def value(self, term: Term) -> Term:
        """What was assigned to `term`, through any aliases; else `term` itself."""
        for _ in range(_DEEPEST):
            given = self.definition(term)
            if given is None or given.source.kind != "assign" or given.value.is_empty:
                break
            term = given.value.first if given.value.kind == "await" else given.value
        return term

    def fixed(self, term: Term) -> Term:
        """`term`, with each name that is only ever given one number, text or other name put in its place."""
        if term.kind == "operator":
            return term.with_parts(*map(self.fixed, term.parts))
        given = self.definition(term) if term.kind == "name" else None
        if given is None or given.source.kind != "assign" or not self._is_assigned_once(term, given):
            return term
        if given.value.kind == "name":
            aliased = self.definition(given.value)
            is_steady = aliased is not None and self._is_assigned_once(given.value, aliased)
            if self._copies_values and self._is_touched_since(given.source):
                return term
            return self.fixed(given.value) if is_steady and aliased != given else term
        return given.value if given.value.kind != "list" and value_of(given.value) is not UNKNOWN else term

    def qualified(self, term: Term) -> str:
        """The path of `term` with imports and variables resolved: `requests.Session().get` for `s.get`."""
        if term not in self._qualified:
            self._qualified[term] = "?"
            self._qualified[term] = self._qualify(term)
        return self._qualified[term]

    def origin(self, term: Term) -> str | None:
        """The module that the first name of a chain is imported from."""
        given = self.definition(term.chain[0])
        return given.source.last.name if given and given.source.kind == "import" else None

    def expand(
        self, term: Term, bindings: Bindings | None = None, largest: int | None = _LARGEST, depth: int = 0
    ) -> Term:
        """`term` with each variable replaced by its value, so that what a variable is called doesn't matter."""
        if (given := self.definition(term)) is not None:
            if given.is_open and bindings and term.path in bindings:
                return bindings[term.path]
            if (
                not given.value.is_empty
                and depth < _DEEPEST
                and given.value.size <= (largest or given.value.size)
            ):
                value = self.expand(given.value, bindings, depth=depth + 1)
                if value.size <= (largest or value.size):
                    return value
        parts = [self.expand(part, bindings, depth=depth) for part in term.parts]
        return parts[0] if term.kind == "await" else _folded(term.with_parts(*parts)) if parts else term

    @remembered
    def _nearest(self, use: Term) -> Definition | None:
        """The last one before `use` that gives a value; else the last of all."""
        for depth, scope in enumerate(self._scopes(use)):
            given = self._given.get((scope, use.path), [])
            split = bisect_left(given, use.start, key=lambda it: it.source.start)
            earlier = (given[at] for at in reversed(range(split)))
            later = (given[at] for at in reversed(range(split, len(given))))
            for side in (earlier, later):
                visible = (it for it in side if _is_visible(it, use, depth > 0))
                if last := next(visible, None):
                    return next((it for it in chain([last], visible) if not _is_bare(it)), last)
        return None

    def _is_touched_since(self, copying: Term) -> bool:
        """Whether the copy or its original is named more than the once that comparing them takes."""
        uses = (self.uses_in(copying.holder).get(side.name, []) for side in copying.parts)
        return any(len(places) > 1 and places[-2].line > copying.last_line for places in uses)

    def _count_change(self, change: Term, name: str) -> None:
        self._changes.update((scope, name) for scope in self._scopes(change))

    def _qualify(self, term: Term) -> str:
        given = self.definition(term)
        if given and not given.is_open and not given.value.is_empty:
            return self.qualified(given.value)
        if given and (given.source.kind != "assign" and term.holder.kind == "call" and term.is_link):
            return "?"  # A local function or a parameter, whatever it is called.
        match term.kind:
            case "member":
                return f"{self.qualified(term.first)}.{term.name}"
            case "call":
                return f"{self.qualified(term.first)}()"
            case "await" | "operator" if term.name in ("", "&") and len(term.parts) == 1:
                return self.qualified(term.first)
        return term.path

    def _is_assigned_once(self, use: Term, given: Definition) -> bool:
        scope = next(self._scopes(given.source))
        if scope.kind == "class" or _is_set_up(scope) or given.source.holder.holder.kind == "if":
            return False
        return self._changes[scope, use.name] == 1

    def _scopes(self, term: Term) -> Iterator[Term]:
        yield from (above for above in term.above() if above.kind in ("function", "class"))
        yield self._root

    def _define(self, term: Term) -> None:
        match term.kind:
            case "assign":
                value = Term("operator", term.name, term.parts) if term.name else term.last
                for name, part in unpack(term.first, value):
                    self._count_change(term, name)
                    self._add(term, name, Definition(term, part))
            case "operator" if term.name == "&":
                self._count_change(term, term.last.path)  # Whatever is given the address may write to it.
            case "import":
                self._add(term, term.name, Definition(term, _dotted(term.first.name)))
            case "for":
                for name, part in unpack(term.first, Term("other", "each", (term.parts[1],))):
                    self._add(term, name, Definition(term, part, is_open=True))
            case "function":
                if term.name and term.holder.holder.kind != "class" and term.holder.kind != "map":
                    self._add(term, term.name, Definition(term))
                for name in parameter_names(term):
                    self._given[term, name].append(Definition(term, is_open=True))

    def _add(self, source: Term, name: str, given: Definition) -> None:
        scope, outer = [*self._scopes(source), self._root][:2]
        self._given[scope, name].append(given)
        if scope.kind == "class":
            self._given[scope, f"self.{name}"].append(given)
        elif _is_set_up(scope) and source.kind == "assign":
            self._given[outer, name].append(given)


def unpack(target: Term, value: Term) -> Iterator[tuple[str, Term]]:
    """Each name in a pattern such as `a, b` or `{a, b}`, with its share of `value`."""
    if target.kind == "list":
        for position, part in enumerate(target.parts):
            yield from unpack(part, _folded(Term("index", parts=(value, Term("number", str(position))))))
    elif target.kind == "map":
        for entry in target.parts:
            yield from unpack(entry.first, _folded(Term("member", entry.name, (value,))))
    elif target.kind == "keyword":
        yield target.name, value
    elif "?" not in target.path:
        yield target.path, value


def parameter_names(function: Term) -> list[str]:
    return [name for parameter in function.parts[1].parts for name, _ in unpack(parameter, NOTHING)]


def is_fixture(function: Term) -> bool:
    """pytest marks one, and Playwright hands it `use`."""
    return "fixture" in function.first.spelling or function.parts[1].last.name == "use"


def name_of(function: Term) -> str:
    """Its own name, or that of the variable or key that holds it."""
    holder = function.holder
    return function.name or {"assign": holder.first.verb, "keyword": holder.name}.get(holder.kind, "")


def _folded(term: Term) -> Term:
    """One spelling for each way to reach into a value, and the item itself if the value is written out."""
    whole, key = term.first, term.last
    match term.kind, whole.kind:
        case "call", "name" if whole.name == "len" and len(term.parts) == 2:
            return Term("member", "length", (key,))
        case "index", _ if key.kind == "text" and not key.parts:
            return _folded(Term("member", key.name, (whole,)))
        case "index", "list":
            return next((item for at, item in enumerate(whole.parts) if at == number_of(key)), term)
        case "member", "map":
            return next(
                (it.first for it in whole.parts if (it.kind, it.name) == ("keyword", term.name)), term
            )
    return term


def _dotted(qualified: str) -> Term:
    head, *rest = qualified.split(".")
    return reduce(lambda whole, name: Term("member", name, (whole,)), rest, Term("name", head))


def _is_visible(given: Definition, use: Term, is_outer: bool) -> bool:
    """An outer scope has run to its end by the time that a test runs, so order matters only in the inner."""
    source = given.source
    if use.is_within(source):
        return given.is_open and use.is_within(source.last)
    return is_outer or source.kind == "function" or source.start < use.start


def _is_bare(given: Definition) -> bool:
    return given.source.kind == "assign" and given.value.is_empty


def _is_set_up(scope: Term) -> bool:
    names = (scope.name, scope.holder.verb, *(mark.verb for mark in scope.first.parts))
    return scope.kind == "function" and any(map(_SET_UP.match, names))
