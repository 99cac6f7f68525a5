"""Helpers that run the code they are given: a decorator, a context manager, or one that takes a callback."""

from collections.abc import Iterator

from trout_nb.integrity.reading.assertions import asserts
from trout_nb.integrity.reading.names import name_of
from trout_nb.integrity.reading.reading import Reading
from trout_nb.integrity.syntax.terms import Term


def wrapped_by(reading: Reading, part: Term) -> Iterator[Term]:
    """The asserting code that runs inside `part` of a helper, for each use of that helper in the file."""
    for term in part.walk():
        given = reading.names.definition(term.first) if term.kind == "call" else None
        if given and given.is_open and given.source.kind == "function":
            yield from (it for it in _callbacks(reading, given.source) if asserts(reading, it))
        elif (term.kind, term.name) == ("other", "yield") and (helper := term.enclosing("function")):
            blocks = (use.whole.holder.holder for use in _uses(reading, helper))
            yield from (it.last for it in blocks if it.kind == "with" and asserts(reading, it.last))


def _callbacks(reading: Reading, helper: Term) -> Iterator[Term]:
    for use in _uses(reading, helper):
        decorated = use.holder.holder
        if decorated.kind == "function" and use.holder is decorated.first:
            yield decorated.last
        elif use.is_link:
            yield from use.holder.arguments


def _uses(reading: Reading, helper: Term) -> list[Term]:
    return reading.names.uses_in(_home(reading, helper)).get(name_of(helper), [])


def _home(reading: Reading, helper: Term) -> Term:
    """A helper that is defined in a test is used only there."""
    test = reading.test_at(helper)
    return test.term if test else reading.root
