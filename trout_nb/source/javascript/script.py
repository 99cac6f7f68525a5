"""One parsed file: where a pattern occurs in its code, and where a name is declared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from trout_nb.repository.syntax import FUNCTIONS, field, line, parse, text
from trout_nb.source.javascript.declarations import (
    Declaration,
    bindings,
    declarations,
    parameters,
    read_import,
)
from trout_nb.source.javascript.values import Name

_BLOCKS = frozenset({"program", "statement_block", "switch_case", "switch_default", "for_statement", "ERROR"})
_RUN_TIME_BINDERS = {"for_in_statement": "left", "catch_clause": "parameter"}
_SCOPES = _BLOCKS | FUNCTIONS | set(_RUN_TIME_BINDERS)


@dataclass(frozen=True, slots=True)
class ScopedDeclaration:
    """A declaration, and the block or function that it belongs to."""

    scope: Node
    declaration: Declaration


class Script:
    """A source file and its tree. `statements` are those at the top level, without the imports."""

    def __init__(self, path: str, source: str) -> None:
        self.path = path
        self.data = source.encode()
        self.root = parse(path, self.data)
        self.imports: dict[str, Name] = {}
        self.imported_modules: dict[str, int] = {}
        self.statements: list[Node] = []
        self._declared: dict[int, dict[str, Declaration]] = {}
        for statement in self.root.named_children:
            if statement.type == "import_statement":
                self._import(statement)
            else:
                self.statements.append(statement)

    def _import(self, statement: Node) -> None:
        module, names = read_import(self.data[slice(*statement.byte_range)].decode(), self.path)
        self.imports |= names
        if module:
            self.imported_modules.setdefault(module, line(statement))

    def find(self, pattern: re.Pattern[bytes], *kinds: str, within: Node | None = None) -> Iterator[Node]:
        """The node at each match's first group, if it is of one of these kinds, so never in a comment.

        Searching the bytes is many times faster than walking the tree.
        """
        for match in pattern.finditer(self.data, *(within.byte_range if within else ())):
            node = self.root.named_descendant_for_byte_range(*match.span(1))
            if node and node.type in kinds:
                yield node

    def mentions(self, name: str, within: Node) -> Iterator[Node]:
        """Each use of a variable's name within a node."""
        pattern = re.compile(b"(%s)" % re.escape(name.encode()))
        return (node for node in self.find(pattern, "identifier", within=within) if text(node) == name)

    def references(self, name: str) -> Iterator[Node]:
        """Each place in the file where the name is a variable's, in `{ name }` too."""
        pattern = re.compile(b"(%s)" % re.escape(name.encode()))
        nodes = self.find(pattern, "identifier", "shorthand_property_identifier")
        return (node for node in nodes if text(node) == name)

    def around(self, inner: Node) -> list[Node]:
        """The nodes that hold `inner`, the nearest first, for the cost of asking for one parent."""
        path: list[Node] = []
        node: Node | None = self.root
        while node is not None and node != inner:
            path.append(node)
            node = node.child_with_descendant(inner)
        return path[::-1]

    def declaration_of(self, name: str, use: Node) -> ScopedDeclaration | None:
        """The declaration that `name` refers to at `use`. Imports and globals have none."""
        for scope in self.around(use):
            if scope.type in _SCOPES and (declaration := self.declared_in(scope).get(name)):
                return ScopedDeclaration(scope, declaration)
        return None

    def declared_in(self, scope: Node) -> dict[str, Declaration]:
        if scope.id not in self._declared:
            self._declared[scope.id] = {one.binding.name: one for one in _declarations_of(scope)}
        return self._declared[scope.id]


def _declarations_of(scope: Node) -> Iterator[Declaration]:
    if scope.type in FUNCTIONS:
        return (Declaration(binding, None) for binding in parameters(scope))
    if binder := _RUN_TIME_BINDERS.get(scope.type):
        return (Declaration(binding, None) for binding in bindings(field(scope, binder)))
    return (one for statement in scope.named_children for one in declarations(statement))
