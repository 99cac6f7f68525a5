"""Which of the methods of one name a call means, going by what it is called on."""

import posixpath
import re
from typing import TYPE_CHECKING

from trout_nb.integrity.reading.names import is_fixture, name_of, parameter_names
from trout_nb.integrity.syntax.terms import Term

if TYPE_CHECKING:
    from trout_nb.integrity.reading.reading import Helper, Reading

_BUILT_IN = re.compile(
    r"goto|reload|goBack|close|(dbl)?click|tap|fill|type|press|hover|focus|(un)?check|selectOption|setInputFiles"
    r"|waitFor(URL|Selector|LoadState|Timeout|Response|Request|Event|Function)?|is(Visible|Hidden|Enabled|Checked)"
    r"|screenshot|evaluate|locator|count|first|last|title|url|text|json|dispose|step|log|error|then|catch"
    r"|get|set|post|put|patch|delete|fetch|add|clear|has|push|find|filter|map|sort|search|replace|match|test"
)
"""What the language's and Playwright's own objects can do too."""


def meant_by(reading: "Reading", callee: Term, methods: "list[Helper]") -> "list[Helper]":
    """Those of the receiver's class. If that can't be told, all of them, unless the name is an everyday one."""
    receiver = callee.first
    if not methods or receiver.path in ("this", "super", "self", "super()"):
        return methods
    made = reading.names.qualified(receiver).removesuffix("()").rpartition(".")[2]
    names = {receiver.verb, made, _fixture_renamed_to(reading, receiver)} - {"", "?"}
    for _ in range(4):  # From a fixture to its class, and on to the classes that it extends.
        wanted = set(map(_plain, names))
        if own := [it for it in methods if wanted & _owners(it)]:
            return own
        names = {
            kind
            for file in (reading, *reading.support())
            for name in names
            for kind in file.classes_of.get(name, ())
        }
    is_a_module = receiver.kind == "name" and reading.names.origin(receiver) is not None
    if _BUILT_IN.fullmatch(callee.name):
        return [it for it in methods if is_a_module and not it.function.enclosing("class", "function")]
    return methods


def classes_in(reading: "Reading") -> dict[str, set[str]]:
    """For a fixture or a property, the classes or factories that make it. For a class, those that it extends."""
    found: dict[str, set[str]] = {}
    for term in reading.terms:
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


def _fixture_renamed_to(reading: "Reading", receiver: Term) -> str:
    """`cart`, for the `mine` of `async ({ cart: mine }) => {}`."""
    given = reading.names.definition(receiver)
    if given is None or given.source.kind != "function":
        return ""
    asked = given.source.parts[1].first.parts
    return next((it.name for it in asked if it.kind == "keyword" and it.last.name == receiver.name), "")


def _owners(method: "Helper") -> set[str]:
    """The class, or else the object, factory and file, that it is written in."""
    if owner := method.function.enclosing("class"):
        return {_plain(owner.name)}
    around = (name_of(it) for it in method.function.above() if it.kind in ("map", "function"))
    return set(map(_plain, [*around, posixpath.basename(method.reading.path).rpartition(".")[0]]))


def _plain(name: str) -> str:
    return re.sub(r"^(create|make)|[\W_]", "", name).lower()
