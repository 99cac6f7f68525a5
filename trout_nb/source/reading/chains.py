"""Chains of method calls, such as `db.from("a").select().eq("b", 1)`, read from the inside out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from trout_nb.repository.syntax import TRANSPARENT, arguments, field, line, text, unwrap
from trout_nb.source.javascript.script import Script


@dataclass(frozen=True, slots=True)
class Link:
    """One `.method(arguments)` of a chain. `above` are the nodes that use its result, the nearest first."""

    method: str
    line: int
    receiver: Node | None
    call: Node
    above: list[Node]

    def argument(self, index: int) -> Node | None:
        given = arguments(self.call)
        return given[index] if index < len(given) else None


def method_pattern(*names: str) -> re.Pattern[bytes]:
    return re.compile(rb"\.\s*(%s)\b" % "|".join(names).encode())


def links(script: Script, pattern: re.Pattern[bytes]) -> Iterator[Link]:
    """Each call of a method that the pattern finds."""
    for name in script.find(pattern, "property_identifier"):
        if link := _link(_users(name, script)):
            yield link


def call_of(callee: Node, script: Script) -> Node | None:
    """The call in which this node is the function, through any casts."""
    return _call(callee, _users(callee, script))


def chain_after(start: Link) -> list[Link]:
    """The methods that are called on the link's result, in order."""
    return _chain(start.call, start.above)


def chains_on_holder(last: Link, script: Script) -> list[list[Link]]:
    """The chains that start from the variable, or the one-line function, that holds the link's result."""
    is_function = last.above[0].type == "arrow_function"
    holder = last.above[1 if is_function else 0]
    name = field(holder, "name") or field(holder, "left")
    if (
        name is None
        or name.type != "identifier"
        or (declared := script.declaration_of(text(name), name)) is None
    ):
        return []
    uses = [
        use
        for use in script.mentions(text(name), declared.scope)
        if script.declaration_of(text(name), use) == declared
    ]
    starts = [call_of(use, script) for use in uses] if is_function else list(uses)
    return [chain for start in starts if start and (chain := _chain(start, _users(start, script)))]


def chains_from(start: Link, script: Script) -> list[list[Link]]:
    """What is called on the link's result: at once, or else wherever the variable that holds it is used."""
    return [direct] if (direct := chain_after(start)) else chains_on_holder(start, script)


def _users(node: Node, script: Script) -> list[Node]:
    return [one for one in script.around(node) if one.type not in TRANSPARENT]


def _chain(node: Node, above: list[Node]) -> list[Link]:
    chain = []
    while (link := _link(above)) and link.receiver == node:
        chain.append(link)
        node, above = link.call, link.above
    return chain


def _call(callee: Node, above: list[Node]) -> Node | None:
    return above[0] if above and unwrap(field(above[0], "function")) == callee else None


def _link(above: list[Node]) -> Link | None:
    """The link whose member expression is the first of these nodes."""
    member = above[0]
    if (name := field(member, "property")) and (call := _call(member, above[1:])) and above[2:]:
        return Link(text(name), line(name), unwrap(field(member, "object")), call, above[2:])
    return None
