"""What the code takes a column to hold, from how it reads, writes and declares properties of that name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from trout_nb.model.blueprint import Shape
from trout_nb.model.vocabulary import tokens
from trout_nb.repository.files import Files
from trout_nb.repository.syntax import FUNCTIONS, TRANSPARENT, arguments, field, parse, parts, text, unwrap
from trout_nb.source.app import is_source, is_test

_DEPTH = 5
_FEW_FILES = 12
_WORD = re.compile(r"\w+")
_LABEL = re.compile(r"[^\W\d][\w -]{0,29}")
_VISITS = frozenset({"map", "forEach", "filter", "find", "findIndex", "some", "every", "flatMap", "sort"})
_KEEPS = frozenset({"filter", "sort", "slice", "reverse"})
_OF_ARRAYS = _VISITS | {"join", "push", "reduce", "reverse"}
_OF_TEXT = frozenset(
    {"toLowerCase", "toUpperCase", "trim", "split", "replace", "charAt", "startsWith", "substring"}
)
_ARITHMETIC = frozenset({"*", "/", "-", "<", ">", "<=", ">="})
_EQUALITY = frozenset({"===", "==", "!==", "!="})


class Shapes:
    def __init__(self, files: Files, root: str) -> None:
        self._files = files
        self._root = root
        self._trees: dict[str, Node] = {}

    def of(self, table: str, column: str) -> Shape:
        """Files that name the table speak for it. So do the others, if few know a property of this name."""
        naming = self._naming.get(column, [])
        near = set(self._naming.get(table, ()))
        shape = Shape()
        for path in naming:
            if path in near or len(naming) <= _FEW_FILES:
                self._read(path, column, shape)
        for name in self._lists.get(_stem(tokens(column)[-1] if tokens(column) else ""), ()):
            if not near.isdisjoint(self._naming[name]):
                for path in self._naming[name][:_FEW_FILES]:
                    _offered(self._tree(path), name, shape)
        return shape

    @cached_property
    def _lists(self) -> dict[str, list[str]]:
        """Names such as `CATEGORIES` and `statusOptions`, by each word in them."""
        found = defaultdict(list)
        for name in sorted(self._naming):
            for word in dict.fromkeys(map(_stem, tokens(name))) if name[-1] in "sS" else ():
                found[word].append(name)
        return found

    @cached_property
    def _naming(self) -> dict[str, list[str]]:
        """The files that have each word."""
        found = defaultdict(list)
        for path in self._files.paths:
            if is_source(path) and not is_test(path, self._root):
                source = self._files.read(path)
                # Generated types name every table, and say nothing of any shape.
                for word in () if "Relationships: [" in source else set(_WORD.findall(source)):
                    found[word].append(path)
        return found

    def _tree(self, path: str) -> Node:
        if path not in self._trees:
            self._trees[path] = parse(path, self._files.read(path).encode())
        return self._trees[path]

    def _read(self, path: str, column: str, shape: Shape) -> None:
        for name in _named(self._tree(path), column):
            _property(name, shape, _DEPTH)


def _stem(word: str) -> str:
    return re.sub(r"(ies|es|s|y|e)$", "", word).removesuffix("s")


def _offered(file: Node, name: str, shape: Shape) -> None:
    """The choices of a list that the file declares: its texts, or the `value` of each of its objects."""
    for use in _named(file, name):
        listed = unwrap(field(use.parent, "value")) if use == field(use.parent, "name") else None
        for item in parts(listed) if listed and listed.type == "array" and shape.kind in ("", "text") else ():
            values = (field(pair, "value") for pair in parts(item) if text(field(pair, "key")) == "value")
            if (
                (choice := next(values, item))
                and choice.type == "string"
                and text(choice)[1:-1].lower() != "all"
            ):
                _written(choice, shape, _DEPTH)


def _named(within: Node, name: str) -> Iterator[Node]:
    for found in re.finditer(rb"\b%s\b" % re.escape(name.encode()), within.text or b""):
        start = within.start_byte + found.start()
        if node := within.descendant_for_byte_range(start, start + len(found[0])):
            yield node


def _property(name: Node, shape: Shape, depth: int) -> None:
    if (holder := name.parent) is None:
        return
    if holder.type == "member_expression" and name == field(holder, "property"):
        _used(holder, shape, depth)
    elif holder.type == "pair" and name == field(holder, "key"):
        _written(field(holder, "value"), shape, depth)
    elif holder.type == "property_signature" and name == field(holder, "name"):
        _declared(field(holder, "type"), shape, depth)
    elif name.type == "shorthand_property_identifier_pattern":
        _bound(name, shape, depth)


def _used(value: Node, shape: Shape, depth: int) -> None:
    """`value` is an expression whose value has the shape."""
    if (outer := value.parent) is None or depth < 0:
        return
    operator = text(field(outer, "operator"))
    other = next((part for part in parts(outer) if part != value), None)
    if outer.type in TRANSPARENT:
        _declared(other, shape, depth)
        _used(outer, shape, depth)
    elif operator in ("||", "??") or operator in _EQUALITY:
        _written(other, shape, depth)
        if operator not in _EQUALITY:
            _used(outer, shape, depth)
    elif operator in _ARITHMETIC:
        shape.is_a("number")
    elif outer.type == "member_expression" and value == field(outer, "object"):
        _member(outer, text(field(outer, "property")), shape, depth - 1)
    elif outer.type == "subscript_expression" and value == field(outer, "object") and other:
        if other.type in ("number", "string"):
            _used(
                outer, shape.element() if other.type == "number" else shape.key(text(other)[1:-1]), depth - 1
            )
    elif outer.type == "variable_declarator" and value == field(outer, "value"):
        _declared(field(outer, "type"), shape, depth)
        _bound(field(outer, "name"), shape, depth - 1)
    elif outer.type == "for_in_statement" and operator == "of" and value == field(outer, "right"):
        _bound(field(outer, "left"), shape.element(), depth - 1)
    elif outer.type == "switch_statement":
        for case in parts(field(outer, "body")):
            _written(field(case, "value"), shape, depth)


def _member(member: Node, name: str, shape: Shape, depth: int) -> None:
    call = member.parent
    if not (call and call.type == "call_expression" and member == field(call, "function")):
        if name != "length":
            _used(member, shape.key(name), depth)
        elif shape.kind != "text":
            shape.element()
        return
    if name in _OF_TEXT or name == "toFixed":
        shape.is_a("number" if name == "toFixed" else "text")
    elif name in _OF_ARRAYS:
        item, visitor = shape.element(), next(iter(arguments(call)), None)
        given = [*parts(field(visitor, "parameters")), field(visitor, "parameter"), None]
        if name in _VISITS or name == "reduce":
            parameter = given[name == "reduce"]
            _declared(field(parameter, "type"), item, depth)
            _bound(field(parameter, "pattern") or parameter, item, depth)
    if name in _KEEPS:
        _used(call, shape, depth)


def _bound(pattern: Node | None, shape: Shape, depth: int) -> None:
    """`pattern` is a name, or a destructuring, that takes a value of the shape."""
    if pattern is None or depth < 0:
        return
    if pattern.type == "object_pattern":
        for part in parts(pattern):
            name = field(part, "key") or field(part, "left") or part
            if part.type != "rest_pattern":
                _bound(field(part, "value") or name, shape.key(text(name)), depth - 1)
    elif pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        scope = pattern
        while scope.parent and scope.type not in FUNCTIONS | {"statement_block", "for_in_statement"}:
            scope = scope.parent
        for use in _named(scope, text(pattern)):
            if use.type == "identifier" and use != pattern:
                _used(use, shape, depth)


def _written(value: Node | None, shape: Shape, depth: int) -> None:
    if (value := unwrap(value)) is None or depth < 0:
        return
    if value.type == "string":
        shape.may_be(word if _LABEL.fullmatch(word := text(value)[1:-1]) else "")
    elif value.type in ("number", "true", "false"):
        shape.is_a("number" if value.type == "number" else "boolean")
    elif value.type == "array":
        _written(next(iter(parts(value)), None), shape.element(), depth - 1)
    elif value.type == "object":
        shape.is_a("object")
        for part in parts(value):
            if (name := field(part, "key") or part).type.endswith("property_identifier"):
                _written(field(part, "value"), shape.key(text(name)), depth - 1)


def _declared(kind: Node | None, shape: Shape, depth: int) -> None:
    """`kind` is a TypeScript type."""
    if kind is None or depth < 0:
        return
    if kind.type in ("type_annotation", "union_type", "parenthesized_type"):
        for option in parts(kind):
            _declared(option, shape, depth)
    elif kind.type == "literal_type":
        _written(parts(kind)[0], shape, depth)
    elif text(kind) in ("string", "number", "boolean"):
        shape.is_a("text" if text(kind) == "string" else "number" if text(kind) == "number" else "boolean")
    elif kind.type == "array_type" or text(field(kind, "name")) == "Array":
        _declared(parts(field(kind, "type_arguments") or kind)[0], shape.element(), depth - 1)
    elif kind.type in ("object_type", "interface_body"):
        for member in parts(kind):
            if member.type == "property_signature":
                _declared(
                    field(member, "type"), shape.key(text(field(member, "name")).strip("\"'")), depth - 1
                )
    elif kind.type == "type_identifier":
        _declared(_definition(kind), shape, depth - 1)


def _definition(name: Node) -> Node | None:
    """What a type's name stands for, if its own file says."""
    root = name
    while root.parent:
        root = root.parent
    declarations = (field(statement, "declaration") or statement for statement in parts(root))
    found = next((one for one in declarations if text(field(one, "name")) == text(name)), None)
    return field(found, "value") or field(found, "body")
