"""The cases of a parametrised test or a loop, where they are written out."""

import itertools
import re
from collections import ChainMap

from trout_nb.integrity.reading.names import Bindings, Names, unpack
from trout_nb.integrity.reading.parsed_file import Test
from trout_nb.integrity.seal.hooks import fixtures_of
from trout_nb.integrity.syntax.terms import NOTHING, Term
from trout_nb.integrity.syntax.values import items_of

_MOST_ROWS = 200


def rows_of_test(test: Test, names: Names) -> list[Bindings]:
    """A set of parameters for each run of `test`: its own, and those of the groups and loops around it."""
    rows: list[dict[str, Term]] = [{}]
    for term in reversed((test.term, *test.term.above())):
        rows = [{**row, **more} for row in rows for more in _rows_given_by(term, names, row)][:_MOST_ROWS]
    for fixture in fixtures_of(test, names):
        rows = [{**row, **more} for row in rows for more in _params_of(fixture, names)][:_MOST_ROWS]
    return list(rows)


def rows_of_loop(term: Term, names: Names, bindings: Bindings) -> list[Bindings] | None:
    """For `for x in [...]` and `[...].forEach(x => ...)`. None if `term` is neither, or its items are unknown."""
    if term.kind == "for":
        target, collection = term.first, term.parts[1]
    elif term.verb == "forEach" and term.argument(0).kind == "function":
        target, collection = term.argument(0).parts[1].first, term.receiver
    else:
        return None
    items = _items(names.expand(collection, bindings, largest=None))
    return None if items is None else [dict(unpack(target, item)) for item in items[:_MOST_ROWS]]


def _rows_given_by(term: Term, names: Names, outer: Bindings) -> list[Bindings]:
    if term.kind in ("function", "class"):
        marks = (
            mark for mark in map(names.value, term.first.parts) if mark.verb in ("parametrize", "expand")
        )
        combinations = itertools.product(*(_parametrized(mark, term, names) for mark in marks))
        return [ChainMap(*map(dict, rows)) for rows in itertools.islice(combinations, _MOST_ROWS)]
    if term.kind == "call" and term.first.kind == "call" and term.first.verb in ("each", "for"):
        return _each(term, names, outer)
    rows = rows_of_loop(term, names, outer)
    return [{}] if rows is None else rows


def _parametrized(mark: Term, function: Term, names: Names) -> list[Bindings]:
    """pytest's `parametrize` names its columns. `parameterized.expand` fills the parameters after `self`."""
    given = [
        *mark.arguments,
        *(mark.options[key] for key in ("argnames", "argvalues") if key in mark.options),
    ]
    if mark.verb == "expand":
        given.insert(
            0, Term("list", parts=tuple(Term("text", it.name) for it in function.parts[1].parts[1:]))
        )
    if len(given) < 2 or (items := _items(names.expand(given[1], largest=None))) is None:
        return [{}]
    heading = names.expand(given[0])
    columns = tuple(Term("name", name) for it in heading.walk() for name in re.findall(r"\w+", it.name))
    is_bare = len(columns) == 1 and heading.kind == "text"
    return [dict(unpack(Term("list", parts=columns), _row(item, is_bare))) for item in items]


def _params_of(fixture: Term, names: Names) -> list[Bindings]:
    """For a fixture that only hands on each of its `params`."""
    params = next(
        (mark.options["params"] for mark in fixture.first.parts if "params" in mark.options), NOTHING
    )
    items = _items(names.expand(params, largest=None))
    if not items or fixture.last.last.first.path != "request.param":
        return [{}]
    return [{fixture.name: _row(item, is_bare=True).first} for item in items]


def _row(item: Term, is_bare: bool) -> Term:
    if item.verb == "param":
        return Term("list", parts=tuple(item.arguments))
    return Term("list", parts=(item,)) if is_bare else item


def _each(call: Term, names: Names, outer: Bindings) -> list[Bindings]:
    table = names.expand(call.first.argument(0), outer, largest=None)
    callback = next((term for term in call.arguments if term.kind == "function"), None)
    items = _template_rows(table) if table.kind == "text" else _items(table)
    if items is None or callback is None:
        return [{}]
    parameters = callback.parts[1].parts
    is_spread = call.first.verb == "each" and all(item.kind == "list" for item in items)
    target = Term("list", parts=parameters) if is_spread else callback.parts[1].first
    return [dict(unpack(target, item)) for item in items]


def _template_rows(table: Term) -> list[Term] | None:
    """Jest's table in a template string: a line of headings, then a value for each cell."""
    columns = re.findall(r"\w+", table.name.partition("{}")[0])
    cells = [Term("keyword", column, (cell,)) for column, cell in zip(itertools.cycle(columns), table.parts)]
    return [
        Term("map", parts=tuple(cells[at : at + len(columns)]))
        for at in range(0, len(cells), len(columns) or 1)
    ] or None


def _items(collection: Term) -> list[Term] | None:
    whole = collection.receiver if collection.verb == "items" else collection.argument(0)
    if collection.verb in ("items", "entries") and whole.kind == "map":
        return [Term("list", parts=(Term("text", entry.name), entry.first)) for entry in whole.parts]
    return items_of(collection)
