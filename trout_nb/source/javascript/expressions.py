"""One rule for each kind of expression."""

from collections.abc import Callable

from tree_sitter import Node

from trout_nb.repository.syntax import field, line, parts, text
from trout_nb.source.javascript import calls, collections, variables
from trout_nb.source.javascript.declarations import CALLABLES, name_of
from trout_nb.source.javascript.literals import string_value, template_pieces
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.values import UNKNOWN, Function, Name, Unknown, Value, concatenate, one_of

_EQUALITY = {"===": True, "==": True, "!==": False, "!=": False}


def _template(node: Node, scope: Scope) -> Value:
    pieces = template_pieces(node)
    return concatenate([one if isinstance(one, str) else _piece(one, scope) for one in pieces])


def _piece(node: Node | None, scope: Scope) -> Value:
    """A part of a string. Text cannot hold a call, so a call is entered now."""
    value = scope.evaluate(node)
    return value if isinstance(value, Name) else calls.entered(value, scope.evaluator)


def _member(node: Node, scope: Scope) -> Value:
    return scope.evaluator.member(scope.evaluate(field(node, "object")), text(field(node, "property")))


def _subscript(node: Node, scope: Scope) -> Value:
    index = field(node, "index")
    key = text(index) if index and index.type == "number" else scope.forced(index)
    if not isinstance(key, str):
        return UNKNOWN
    return scope.evaluator.member(scope.evaluate(field(node, "object")), key)


def _ternary(node: Node, scope: Scope) -> Value:
    truth = scope.evaluator.truth(scope.evaluate(field(node, "condition")))
    branches = {True: ["consequence"], False: ["alternative"], None: ["consequence", "alternative"]}[truth]
    return one_of([scope.evaluate(field(node, branch)) for branch in branches])


def _binary(node: Node, scope: Scope) -> Value:
    operator, left, right = text(field(node, "operator")), field(node, "left"), field(node, "right")
    if operator == "+":
        return concatenate([_piece(left, scope), _piece(right, scope)])
    if operator in _EQUALITY:
        sides = [scope.forced(left), scope.forced(right)]
        known = all(isinstance(side, str | bool | None) for side in sides)
        return (sides[0] == sides[1]) == _EQUALITY[operator] if known else UNKNOWN
    if operator in ("&&", "||", "??"):
        return _logical(operator, scope.evaluate(left), right, scope)
    return UNKNOWN


def _logical(operator: str, left: Value, right: Node | None, scope: Scope) -> Value:
    truth = scope.evaluator.truth(left)
    if truth is None:
        return one_of([False if operator == "&&" else left, scope.evaluate(right)])
    takes_right = {"&&": truth, "||": not truth, "??": left is None}[operator]
    return scope.evaluate(right) if takes_right else left


def _unary(node: Node, scope: Scope) -> Value:
    if text(field(node, "operator")) != "!":
        return UNKNOWN
    truth = scope.evaluator.truth(scope.evaluate(field(node, "argument")))
    return UNKNOWN if truth is None else not truth


def _function(node: Node, scope: Scope) -> Value:
    return Function(scope.script.path, name_of(node), line(node), node.byte_range, scope.frames)


def _last_part(node: Node, scope: Scope) -> Value:
    inner = parts(node)
    return scope.evaluate(inner[-1]) if inner else None


RULES: dict[str, Callable[[Node, Scope], Value]] = {
    "string": lambda node, _: string_value(node),
    "true": lambda *_: True,
    "false": lambda *_: False,
    "null": lambda *_: None,
    "undefined": lambda *_: None,
    "this": lambda *_: Unknown("this"),
    "meta_property": lambda node, _: Name("", (text(node),)),
    "template_string": _template,
    "template_substitution": _last_part,
    "jsx_expression": _last_part,
    "sequence_expression": _last_part,
    "identifier": variables.variable,
    "shorthand_property_identifier": variables.variable,
    "member_expression": _member,
    "subscript_expression": _subscript,
    "ternary_expression": _ternary,
    "binary_expression": _binary,
    "unary_expression": _unary,
    "call_expression": calls.call,
    "new_expression": calls.construction,
    "array": collections.array,
    "object": collections.record,
    "enum_declaration": collections.enumeration,
    "jsx_element": collections.element,
    "jsx_self_closing_element": collections.element,
    **dict.fromkeys(CALLABLES, _function),
}
