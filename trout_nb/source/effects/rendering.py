"""Rendering on the server: a server component runs, but not a client component, nor a function in a prop."""

from tree_sitter import Node

from trout_nb.repository.syntax import field, parts, text
from trout_nb.source.effects import classes, packages
from trout_nb.source.effects.protocol import Tracer
from trout_nb.source.effects.values import (
    DATA,
    Closure,
    Container,
    Foreign,
    LexicalScope,
    Namespace,
    Value,
    constant,
    doubt,
    either,
    spread,
)
from trout_nb.source.javascript.declarations import CLASSES


def element(node: Node, scope: LexicalScope, tracer: Tracer) -> Value:
    tag = field(node, "open_tag") or node
    props = _props(tag, scope, tracer)
    children = [one for one in parts(node) if tag != node and one.type in ("jsx_expression", *_ELEMENTS)]
    if children:
        props.fields["children"] = either([tracer.evaluate(child, scope) for child in children])
    name = field(tag, "name")
    if name and (name.type == "member_expression" or not text(name)[:1].islower()):
        component = tracer.evaluate(name, scope)
        with tracer.at(node, scope):
            render(component, (props,), tracer)
    return DATA


_ELEMENTS = ("jsx_element", "jsx_self_closing_element")


def render(component: Value, props: Value, tracer: Tracer) -> None:
    for one in component:
        match one:
            case Closure() if tracer.is_client(one.scope.script.path):
                pass
            case Closure() if one.node.type in CLASSES:
                classes.construct(one, [props], instance := Container({"props": props}), tracer)
                tracer.call(instance.fields.get("render", ()), [])
            case Closure():
                render(_components(tracer.enter(one, [props])), props, tracer)
            case Namespace():
                render(tracer.member((one,), "default"), props, tracer)
            case Foreign() if packages.is_missing(one.package):
                tracer.note(doubt(f"renders {one.package}, for which no file was found"))
            case Foreign():
                render(tuple(held for held in one.held if isinstance(held, Closure)), props, tracer)


def _components(result: Value) -> Value:
    """What the loader of a lazy component gave."""
    defaults = (one.fields.get("default", ()) for one in result if isinstance(one, Container))
    return either([tuple(one for one in result if isinstance(one, Closure | Namespace)), *defaults])


def _props(tag: Node, scope: LexicalScope, tracer: Tracer) -> Container:
    props = Container()
    for attribute in tag.children_by_field_name("attribute"):
        if attribute.type == "jsx_attribute":
            name, *value = parts(attribute)
            props.fields[text(name)] = tracer.evaluate(value[0], scope) if value else constant(True)
        else:
            spread(tracer.evaluate(attribute, scope), props)
    return props
