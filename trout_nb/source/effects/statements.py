"""Follows statements, leaving out the branches that a known condition rules out."""

import re
from collections.abc import Sequence
from typing import Literal

from tree_sitter import Node

from trout_nb.repository.syntax import field, parts, text
from trout_nb.source.effects.protocol import Tracer
from trout_nb.source.effects.values import (
    DATA,
    NULL,
    UNSET,
    LexicalScope,
    Value,
    either,
    exactly,
    items_of,
    truth,
)
from trout_nb.source.javascript.declarations import CALLABLES, REST, Binding, bindings, declarations

Exit = Literal["return", "break"] | None
"""How a statement is sure to end, if it never goes on to the next."""

_LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})
_TYPES = frozenset({"type_alias_declaration", "interface_declaration", "ambient_declaration", "comment"})


class Body:
    """One run of a function's body. `returned` gathers what it may return."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self.returned: list[Value] = []

    def block(self, statements: Sequence[Node], scope: LexicalScope) -> Exit:
        for statement in statements:
            if statement.type in CALLABLES:
                scope.names[text(field(statement, "name"))] = self._tracer.evaluate(statement, scope)
        return next(filter(None, (self.run(statement, scope) for statement in statements)), None)

    def run(self, node: Node | None, scope: LexicalScope) -> Exit:
        if node is None or node.type in CALLABLES or node.type in _TYPES:
            return None
        match node.type:
            case "statement_block" | "else_clause" | "finally_clause":
                return self.block(parts(node), scope.inner())
            case "lexical_declaration" | "variable_declaration":
                self._declare(node, scope)
            case "return_statement":
                self.returned.append(self._tracer.evaluate(parts(node)[0], scope) if parts(node) else NULL)
                return "return"
            case "throw_statement":
                self._tracer.evaluate(parts(node)[0], scope)
                return "return"
            case "if_statement":
                return self._if(node, scope)
            case "switch_statement":
                return self._switch(node, scope.inner())
            case "try_statement":
                return self._try(node, scope)
            case "break_statement" | "continue_statement":
                return "break"
            case "labeled_statement":
                self.run(field(node, "body"), scope)
            case kind if kind in _LOOPS:
                self._loop(node, scope.inner())
            case _:
                self._tracer.evaluate(node, scope)
        return None

    def _declare(self, node: Node, scope: LexicalScope) -> None:
        values: dict[Node | None, Value] = {None: UNSET}
        for one in declarations(node):
            if one.value not in values:
                values[one.value] = self._tracer.evaluate(one.value, scope)
            value = destructured(self._tracer, values[one.value], one.binding, scope)
            name = one.binding.name
            scope.names[name] = value if one.is_constant else changeable(name, value, scope)

    def _if(self, node: Node, scope: LexicalScope) -> Exit:
        holds = truth(self._tracer.evaluate(field(node, "condition"), scope))
        branches = {True: ["consequence"], False: ["alternative"], None: ["consequence", "alternative"]}
        return _common([self.run(field(node, branch), scope) for branch in branches[holds]])

    def _switch(self, node: Node, scope: LexicalScope) -> Exit:
        subject = exactly(self._tracer.evaluate(field(node, "value"), scope))
        cases = parts(field(node, "body"))
        labels = [
            exactly(self._tracer.evaluate(label, scope)) if (label := field(case, "value")) else "default"
            for case in cases
        ]
        if subject is None or None in labels:
            for case in cases:
                self.block(case.children_by_field_name("body"), scope)
            return None
        start = next((labels.index(one) for one in (subject, "default") if one in labels), len(cases))
        statements = [one for case in cases[start:] for one in case.children_by_field_name("body")]
        may_break = any(b"break" in (one.text or b"") for one in statements if one.type == "if_statement")
        return "return" if self.block(statements, scope) == "return" and not may_break else None

    def _try(self, node: Node, scope: LexicalScope) -> Exit:
        exits = [self.run(field(node, "body"), scope)]
        if handler := field(node, "handler"):
            caught = {one.name: DATA for one in bindings(field(handler, "parameter"))}
            exits.append(self.run(field(handler, "body"), LexicalScope(scope.script, scope, caught)))
        return self.run(field(node, "finalizer"), scope) or _common(exits)

    def _loop(self, node: Node, scope: LexicalScope) -> None:
        if node.type == "for_in_statement":
            items = items_of(self._tracer.evaluate(field(node, "right"), scope))
            item = DATA if text(field(node, "operator")) == "in" else items
            for binding in bindings(field(node, "left")):
                scope.names[binding.name] = destructured(self._tracer, item, binding, scope)
        for part in ("initializer", "condition", "body", "increment"):
            self.run(field(node, part), scope)


def _common(exits: list[Exit]) -> Exit:
    return None if None in exits else "break" if "break" in exits else "return"


def destructured(tracer: Tracer, value: Value, binding: Binding, scope: LexicalScope) -> Value:
    for key in binding.keys:
        if key != REST:
            value = tracer.member(value, key)
    if binding.default is None:
        return value
    if value == NULL:
        return tracer.evaluate(binding.default, scope)
    return value if exactly(value) else either([value, tracer.evaluate(binding.default, scope)])


def changeable(name: str, value: Value, scope: LexicalScope) -> Value:
    """A variable's first value, which decides no condition if the file gives it another anywhere."""
    if exactly(value) is None:
        return value
    # With the name first and its boundary checked after it, the search is for fixed text, which is quicker.
    word = re.escape(name.encode())
    assigned = re.findall(rb"%s(?<=\b%s)\s*(?:[-+|&?]*=(?![=>])|\+\+|--)" % (word, word), scope.script.data)
    return value if len(assigned) == 1 else either([value, UNSET])
