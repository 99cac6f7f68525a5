"""What a variable holds."""

from tree_sitter import Node

from trout_nb.repository.syntax import FUNCTIONS, arguments, field, text
from trout_nb.source.javascript.declarations import REST, Binding
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.script import ScopedDeclaration
from trout_nb.source.javascript.values import Function, Name, Record, Unknown, Value, one_of


def variable(use: Node, scope: Scope) -> Value:
    name = text(use)
    if declared := scope.script.declaration_of(name, use):
        return value_at(declared, scope)
    return scope.script.imports.get(name) or Name("", (name,))


def value_at(declared: ScopedDeclaration, scope: Scope) -> Value:
    name = declared.declaration.binding.name
    key = (declared.scope.id, name)
    if key not in scope.variables:
        scope.variables[key] = Unknown(name)  # what a definition sees if it refers to itself
        value = (
            _parameter(declared, scope) if declared.scope.type in FUNCTIONS else _declared(declared, scope)
        )
        scope.variables[key] = Unknown(name) if isinstance(value, Unknown) else value
    return scope.variables[key]


def static_member(function: Function, key: str, scope: Scope) -> Value:
    """What `Page.path = "/page"` puts on a function."""
    for statement in scope.script.statements:
        assignment = statement.children[0] if statement.type == "expression_statement" else None
        if text(field(assignment, "left")) == f"{function.name}.{key}":
            return scope.evaluate(field(assignment, "right"))
    return Unknown(key)


def _parameter(declared: ScopedDeclaration, scope: Scope) -> Value:
    binding = declared.declaration.binding
    given = scope.frames.get(declared.scope.byte_range) or _awaited(declared.scope, scope)
    if given is None:
        return None if declared.scope.byte_range in scope.frames and not binding.default else Unknown()
    padded: list[Value] = [*given, *[None] * (int(binding.keys[0]) + 1)]
    return _destructure(padded, binding, scope)


def _awaited(function: Node, scope: Scope) -> tuple[Value] | None:
    """The argument of a callback in `promise.then(callback)`."""
    callee = field(function.parent.parent if function.parent else None, "function")
    is_callback = text(field(callee, "property")) == "then"
    return (scope.evaluate(field(callee, "object")),) if is_callback else None


def _declared(declared: ScopedDeclaration, scope: Scope) -> Value:
    declaration = declared.declaration
    first = _destructure(scope.evaluate(declaration.value), declaration.binding, scope)
    if isinstance(first, list):
        return first + _pushed(declared, scope)
    if declaration.is_constant:
        return first
    later = _assigned(declared, scope)
    return one_of([first, *later] if declaration.value or not later else later)


def _destructure(value: Value, binding: Binding, scope: Scope) -> Value:
    for key in binding.keys:
        if key != REST:
            value = scope.evaluator.member(value, key)
        elif not isinstance(value, Record):
            return Unknown()
    return scope.evaluate(binding.default) if value is None and binding.default else value


def _users(declared: ScopedDeclaration, scope: Scope) -> list[Node]:
    name = declared.declaration.binding.name
    return [use.parent for use in scope.script.mentions(name, declared.scope) if use.parent]


def _assigned(declared: ScopedDeclaration, scope: Scope) -> list[Value]:
    name = declared.declaration.binding.name
    return [
        scope.evaluate(field(user, "right")) if user.type == "assignment_expression" else Unknown(name)
        for user in _users(declared, scope)
        if user.type.endswith("assignment_expression") and text(field(user, "left")) == name
    ]


def _pushed(declared: ScopedDeclaration, scope: Scope) -> list[Value]:
    pushes = (user.parent for user in _users(declared, scope) if text(field(user, "property")) == "push")
    return [scope.evaluate(item) for push in pushes if push for item in arguments(push)]
