"""Arrays, objects, enums and JSX elements."""

from functools import partial

from tree_sitter import Node

from trout_nb.repository.syntax import field, line, parts, text
from trout_nb.source.javascript.literals import key_name
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.values import MAX_SIZE, UNKNOWN, Element, Record, Value, options

_JSX_CHILDREN = ("jsx_element", "jsx_self_closing_element", "jsx_expression")


def array(node: Node, scope: Scope) -> list[Value]:
    """The items of an array or of a call's arguments. A conditional spread adds all that it might."""
    items: list[Value] = []
    for part in parts(node):
        if part.type == "spread_element":
            for spread in options(_spread(part, scope)):
                items += spread if isinstance(spread, list) else [spread]
        else:
            items.append(scope.evaluate(part))
    return items[:MAX_SIZE]


def record(node: Node, scope: Scope) -> Value:
    found = Record(scope.script.path, line(node))
    for part in parts(node):
        if part.type == "spread_element":
            _merge(found, _spread(part, scope))
        elif part.type == "pair":
            found.entries[_key(field(part, "key"), scope)] = partial(scope.evaluate, field(part, "value"))
        else:
            found.entries[text(field(part, "name") or part)] = partial(scope.evaluate, part)
    return found


def enumeration(node: Node, scope: Scope) -> Value:
    found = Record(scope.script.path, line(node))
    for member in parts(field(node, "body")):
        found.entries[key_name(field(member, "name") or member)] = scope.evaluate(field(member, "value"))
    return found


def element(node: Node, scope: Scope) -> Value:
    opening = field(node, "open_tag") or node
    props = Record(scope.script.path, line(node))
    for attribute in opening.children_by_field_name("attribute"):
        match parts(attribute):
            case [spread] if spread.type == "spread_element":
                _merge(props, _spread(spread, scope))
            case [key]:
                props.entries[text(key)] = True
            case [key, value]:
                props.entries[text(key)] = partial(scope.evaluate, value)
    if children := [child for child in parts(node) if child.type in _JSX_CHILDREN]:
        props.entries["children"] = lambda: [scope.evaluate(child) for child in children]
    tag = field(opening, "name")
    name = text(tag).rpartition(".")[2]
    is_markup = tag is None or (tag.type == "identifier" and name[:1].islower())
    return Element(name, name if is_markup else scope.evaluate(tag), props)


def _spread(node: Node, scope: Scope) -> Value:
    return scope.forced(parts(node)[0]) if parts(node) else UNKNOWN


def _merge(into: Record, spread: Value) -> None:
    for option in options(spread):
        if isinstance(option, Record):
            into.entries |= option.entries
        into.is_open |= option.is_open if isinstance(option, Record) else bool(option)


def _key(node: Node | None, scope: Scope) -> str:
    if node and node.type == "computed_property_name" and isinstance(key := _spread(node, scope), str):
        return key
    return key_name(node)
