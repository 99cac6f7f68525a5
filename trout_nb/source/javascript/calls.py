"""Calls: the ones that React and the language define, and what the app's own functions return."""

import re

from tree_sitter import Node

from trout_nb.repository.syntax import field, line, parts, text, unwrap
from trout_nb.source.javascript import collections, methods
from trout_nb.source.javascript.declarations import CALLABLES, CLASSES
from trout_nb.source.javascript.scope import Evaluator, Scope
from trout_nb.source.javascript.values import (
    UNKNOWN,
    Call,
    Element,
    Function,
    Name,
    Record,
    Value,
    concatenate,
    last_word,
    one_of,
    options,
)

_PASS_THROUGH = frozenset({"memo", "forwardRef", "observer", "useCallback", "freeze", "String"})
_LOADER = re.compile(r"lazy|dynamic|loadable|retry", re.IGNORECASE)
# Routers redirect by throwing, so such a call ends a function as `return` does.
_REDIRECT = re.compile(r"(?:throw\s+)?(?:redirect|permanentRedirect)\(")
_DECORATOR = re.compile(r"with[A-Z]")


def call(node: Node, scope: Scope) -> Value:
    callee = unwrap(field(node, "function"))
    given = collections.array(field(node, "arguments") or node, scope)
    name = text(field(callee, "property") or callee)
    if name in ("import", "require") and given and isinstance(module := scope.evaluator.force(given[0]), str):
        return Name(module, (), scope.script.path)
    if callee and callee.type == "member_expression":
        receiver = scope.evaluate(field(callee, "object"))
        if (result := methods.call(name, receiver, given, scope.evaluator)) is not UNKNOWN:
            return result
        target = scope.evaluator.member(receiver, name)
    else:
        target = scope.evaluate(callee)
    if name == "createElement" and given:
        return _created_element(given, Record(scope.script.path, line(node)))
    return Call(name, target, tuple(given), scope.script.path, line(node))


def construction(node: Node, scope: Scope) -> Value:
    name = text(field(node, "constructor"))
    given = collections.array(listed, scope) if (listed := field(node, "arguments")) else []
    if name == "URL":
        return concatenate(given[1::-1])
    return Call(name, UNKNOWN, tuple(given), scope.script.path, line(node))


def _created_element(given: list[Value], props: Record) -> Element:
    if len(given) > 1 and isinstance(given[1], Record):
        props.entries |= given[1].entries
    if given[2:]:
        props.entries["children"] = given[2:]
    return Element(last_word(given[0]), given[0], props)


def entered(value: Value, evaluator: Evaluator) -> Value:
    return enter(value, evaluator) if isinstance(value, Call) else value


def enter(call: Call, evaluator: Evaluator) -> Value:
    """What the call returns, or the call itself if it is a package's or a decorator such as `withAuth`."""
    first = call.arguments[0] if call.arguments else None
    if call.name in _PASS_THROUGH:
        return first
    if call.name == "useMemo":
        return evaluator.apply(first)
    if _LOADER.search(call.name) and (component := _loaded(call, evaluator)):
        return component
    if _DECORATOR.match(call.name) or not isinstance(callee := evaluator.force(call.callee), Function):
        return call
    return evaluator.apply(callee, *call.arguments)


def _loaded(call: Call, evaluator: Evaluator) -> Value:
    """The component of `lazy(() => import("./Page"))`, and of an app's own variations on it."""
    loader = next((one for one in call.arguments if isinstance(one, Function)), None)
    for module in options(entered(evaluator.apply(loader), evaluator)):
        if isinstance(module, Record) and "default" in module:
            return module["default"]
        if isinstance(module, Name) and module.module:
            return module if module.path else _export(module, call, evaluator)
    return None


def _export(module: Name, call: Call, evaluator: Evaluator) -> Value:
    """The export that a string among the loader's arguments names, or else the default one."""
    named = (evaluator.force(evaluator.member(module, one)) for one in call.arguments if isinstance(one, str))
    return next((one for one in named if isinstance(one, Function)), evaluator.member(module, "default"))


def result_of(function: Function, scope: Scope) -> Value:
    """All that the function may return. For a class, that is what it renders."""
    node = scope.script.root.named_descendant_for_byte_range(*function.span)
    if node is None or node.type not in CALLABLES:
        return UNKNOWN
    if node.type in CLASSES:
        members = parts(field(node, "body"))
        node = next((one for one in members if text(field(one, "name")) == "render"), None)
    body = field(node, "body")
    if body is None or body.type != "statement_block":
        return scope.evaluate(body)
    results: list[Value] = []
    _collect_returns(body, scope, results)
    return one_of(results)


def _collect_returns(node: Node | None, scope: Scope, results: list[Value]) -> bool:
    """Adds what the statement may return, and says whether it always returns."""
    if node is None or node.type.endswith("declaration"):
        return False
    if node.type in ("expression_statement", "throw_statement") and not _REDIRECT.match(text(node)):
        return False
    if node.type in ("return_statement", "expression_statement", "throw_statement"):
        results.append(scope.evaluate(parts(node)[0]) if parts(node) else None)
        return True
    if node.type == "if_statement":
        truth = scope.evaluator.truth(scope.evaluate(field(node, "condition")))
        taken = [
            name for name, when in (("consequence", True), ("alternative", False)) if truth in (when, None)
        ]
        endings = [_collect_returns(field(node, name), scope, results) for name in taken]
        return all(endings)
    if node.type in ("statement_block", "else_clause"):
        return any(_collect_returns(child, scope, results) for child in parts(node))
    for child in parts(node):
        if not child.type.endswith("expression"):
            _collect_returns(child, scope, results)
    return False
