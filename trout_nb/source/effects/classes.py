"""The project's own classes, and their instances."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from trout_nb.repository.syntax import field, parts, text
from trout_nb.source.effects.protocol import Tracer
from trout_nb.source.effects.values import UNSET, Closure, Container, LexicalScope, Value, either
from trout_nb.source.javascript.declarations import CLASSES
from trout_nb.source.javascript.literals import key_name


def definition(node: Node, scope: LexicalScope, tracer: Tracer) -> Value:
    made = Closure(node, scope.inner())
    made.scope.names[text(field(node, "name"))] = (made,)
    for parent in _parents(made, tracer):
        made.fields |= parent.fields if isinstance(parent, Closure) else {}
    made.fields |= _members(node, made.scope.inner(this=(made,)), tracer, static=True, methods=True)
    made.fields.update(_members(node, made.scope.inner(this=(made,)), tracer, static=True, methods=False))
    return (made,)


def construct(made: Closure, given: Sequence[Value], instance: Container, tracer: Tracer) -> None:
    """Gives the instance its members, and runs the constructors. A parent's gets the same arguments."""
    if made.node.type not in CLASSES:
        tracer.enter(Closure(made.node, made.scope.inner(this=(instance,))), given)
        return
    own = made.scope.inner(this=(instance,))
    inherited = Container()
    for parent in _parents(made, tracer):
        if isinstance(parent, Closure):
            construct(parent, given, instance, tracer)
        else:
            instance.rest = inherited.rest = (parent,)
    inherited.fields |= instance.fields
    own.names["super"] = (inherited,)
    instance.fields |= _members(made.node, own, tracer, static=False, methods=True)
    instance.fields.update(_members(made.node, own, tracer, static=False, methods=False))
    methods = parts(field(made.node, "body"))
    if constructor := next((one for one in methods if text(field(one, "name")) == "constructor"), None):
        tracer.enter(Closure(constructor, own), given)


def _parents(made: Closure, tracer: Tracer) -> Value:
    clauses = (one for part in parts(made.node) if part.type == "class_heritage" for one in parts(part))
    return either(tracer.evaluate(parent, made.scope) for one in clauses if (parent := field(one, "value")))


def _members(
    node: Node, scope: LexicalScope, tracer: Tracer, *, static: bool, methods: bool
) -> Iterator[tuple[str, Value]]:
    for member in parts(field(node, "body")):
        if any(child.type == "static" for child in member.children) != static:
            continue
        name = key_name(field(member, "name"))
        if methods and member.type == "method_definition":
            yield name, (Closure(member, scope),)
        elif not methods and member.type == "public_field_definition" and (value := field(member, "value")):
            yield name, either([UNSET, tracer.evaluate(value, scope)])
