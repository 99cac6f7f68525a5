"""Which of the methods of one name a call means, going by what it is called on."""

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from trout_nb.integrity.reading.names import Names, is_fixture, name_of, parameter_names
from trout_nb.integrity.syntax.terms import Term

_BUILT_IN = re.compile(
    r"goto|reload|goBack|close|(dbl)?click|tap|fill|type|press|hover|focus|(un)?check|selectOption|setInputFiles"
    r"|waitFor(URL|Selector|LoadState|Timeout|Response|Request|Event|Function)?|is(Visible|Hidden|Enabled|Checked)"
    r"|screenshot|evaluate|locator|count|first|last|title|url|text|json|dispose|step|log|error|then|catch"
    r"|get|set|post|put|patch|delete|fetch|add|clear|has|push|find|filter|map|sort|search|replace|match|test"
)
"""What the language's and Playwright's own objects can do too."""


class _Written(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def function(self) -> Term: ...


Method = TypeVar("Method", bound=_Written)


def meant_by(
    callee: Term, methods: list[Method], names: Names, classes_behind: Callable[[str], set[str]]
) -> list[Method]:
    """Those of the receiver's class. If that can't be told, all of them, unless the name is an everyday one.

    `classes_behind` gives what `classes_in` finds for a name, in all the files that the caller can see.
    """
    receiver = callee.first
    if not methods or receiver.path in ("this", "super", "self", "super()"):
        return methods
    made = names.qualified(receiver).removesuffix("()").rpartition(".")[2]
    kinds = {receiver.verb, made, _fixture_renamed_to(names, receiver)} - {"", "?"}
    for _ in range(4):  # From a fixture to its class, and on to the classes that it extends.
        wanted = set(map(_plain, kinds))
        if own := [it for it in methods if wanted & _owners(it)]:
            return own
        kinds = {kind for name in kinds for kind in classes_behind(name)}
    is_a_module = receiver.kind == "name" and names.origin(receiver) is not None
    if _BUILT_IN.fullmatch(callee.name):
        return [it for it in methods if is_a_module and not it.function.enclosing("class", "function")]
    return methods


def classes_in(terms: Iterable[Term]) -> dict[str, set[str]]:
    """For a fixture or a property, the classes or factories that make it. For a class, those that it extends."""
    found: dict[str, set[str]] = {}
    for term in terms:
        if term.kind == "class":
            bases = (it.name for it in term.parts[1].walk() if it.kind == "name")
            found.setdefault(term.name, set()).update(bases)
        elif term.kind == "call" and term.verb[:1].isupper() and not term.is_link:
            fixture = term.enclosing("function")
            names = [term.holder.first.verb if term.holder.kind == "assign" else term.holder.name]
            for name in filter(None, [*names, name_of(fixture) if fixture else ""]):
                found.setdefault(name, set()).add(term.verb)
        elif term.kind == "function" and is_fixture(term) and (name := _fixture_name(term)):
            makers = {it.chain[0].name for it in term.last.walk() if it.kind == "call"}
            found.setdefault(name, set()).update(makers.difference(parameter_names(term)))
    return found


def _fixture_name(function: Term) -> str:
    """One that has options is written in a list with them."""
    return function.holder.holder.name if function.holder.kind == "list" else name_of(function)


def _fixture_renamed_to(names: Names, receiver: Term) -> str:
    """`cart`, for the `mine` of `async ({ cart: mine }) => {}`."""
    given = names.definition(receiver)
    if given is None or given.source.kind != "function":
        return ""
    asked = given.source.parts[1].first.parts
    return next((it.name for it in asked if it.kind == "keyword" and it.last.name == receiver.name), "")


def _owners(method: _Written) -> set[str]:
    """The class, or else the object, factory and file, that it is written in."""
    if owner := method.function.enclosing("class"):
        return {_plain(owner.name)}
    around = (name_of(it) for it in method.function.above() if it.kind in ("map", "function"))
    return set(map(_plain, [*around, posixpath.basename(method.path).rpartition(".")[0]]))


def _plain(name: str) -> str:
    return re.sub(r"^(create|make)|[\W_]", "", name).lower()
