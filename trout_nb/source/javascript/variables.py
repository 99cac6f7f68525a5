"""What a variable holds."""

from tree_sitter import Node

from trout_nb.repository.syntax import FUNCTIONS, arguments, field, text
from trout_nb.source.javascript.declarations import REST, Binding
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.script import Home
from trout_nb.source.javascript.values import Function, Name, Record, Unknown, Value, one_of


def variable(use: Node, scope: Scope) -> Value:
    name = text(use)
    if home := scope.script.home_of(name, use):
        return value_at(home, scope)
    return scope.script.imports.get(name) or Name("", (name,))


def value_at(home: Home, scope: Scope) -> Value:
    name = home.declaration.binding.name
    key = (home.scope.id, name)
    if key not in scope.variables:
        scope.variables[key] = Unknown(name)  # what a definition sees if it refers to itself
        value = _parameter(home, scope) if home.scope.type in FUNCTIONS else _declared(home, scope)
        scope.variables[key] = Unknown(name) if isinstance(value, Unknown) else value
    return scope.variables[key]


def static_member(function: Function, key: str, scope: Scope) -> Value:
    """What `Page.path = "/page"` puts on a function."""
    for statement in scope.script.statements:
        assignment = statement.children[0] if statement.type == "expression_statement" else None
        if text(field(assignment, "left")) == f"{function.name}.{key}":
            return scope.evaluate(field(assignment, "right"))
    return Unknown(key)


def _parameter(home: Home, scope: Scope) -> Value:
    binding = home.declaration.binding
    given = scope.frames.get(home.scope.byte_range) or _awaited(home.scope, scope)
    if given is None:
        return None if home.scope.byte_range in scope.frames and not binding.default else Unknown()
    padded: list[Value] = [*given, *[None] * (int(binding.keys[0]) + 1)]
    return _destructure(padded, binding, scope)


def _awaited(function: Node, scope: Scope) -> tuple[Value] | None:
    """The argument of a callback in `promise.then(callback)`."""
    callee = field(function.parent.parent if function.parent else None, "function")
    is_callback = text(field(callee, "property")) == "then"
    return (scope.evaluate(field(callee, "object")),) if is_callback else None


def _declared(home: Home, scope: Scope) -> Value:
    declaration = home.declaration
    first = _destructure(scope.evaluate(declaration.value), declaration.binding, scope)
    if isinstance(first, list):
        return first + _pushed(home, scope)
    if declaration.is_constant:
        return first
    later = _assigned(home, scope)
    return one_of([first, *later] if declaration.value or not later else later)


def _destructure(value: Value, binding: Binding, scope: Scope) -> Value:
    for key in binding.keys:
        if key != REST:
            value = scope.evaluator.member(value, key)
        elif not isinstance(value, Record):
            return Unknown()
    return scope.evaluate(binding.default) if value is None and binding.default else value


def _users(home: Home, scope: Scope) -> list[Node]:
    name = home.declaration.binding.name
    return [use.parent for use in scope.script.mentions(name, home.scope) if use.parent]


def _assigned(home: Home, scope: Scope) -> list[Value]:
    name = home.declaration.binding.name
    return [
        scope.evaluate(field(user, "right")) if user.type == "assignment_expression" else Unknown(name)
        for user in _users(home, scope)
        if user.type.endswith("assignment_expression") and text(field(user, "left")) == name
    ]


def _pushed(home: Home, scope: Scope) -> list[Value]:
    pushes = (user.parent for user in _users(home, scope) if text(field(user, "property")) == "push")
    return [scope.evaluate(item) for push in pushes if push for item in arguments(push)]
