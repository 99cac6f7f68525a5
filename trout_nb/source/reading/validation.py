"""What a zod or yup schema asks of each field of a form."""

from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from trout_nb.model.map import FieldRule
from trout_nb.repository.syntax import arguments, field, parts, text, unwrap
from trout_nb.source.javascript.literals import key_name
from trout_nb.source.javascript.script import Script
from trout_nb.source.reading.chains import links, method_pattern

_OBJECTS = method_pattern("object", "shape")
_BOUNDS = {
    "min": ("low",),
    "gte": ("low",),
    "max": ("high",),
    "lte": ("high",),
    "length": ("low", "high"),
}


def read_field_rules(script: Script) -> Iterator[FieldRule]:
    if b"zod" not in script.data and b"yup" not in script.data:
        return
    for link in links(script, _OBJECTS):
        for pair in parts(unwrap(link.argument(0))):
            name = key_name(field(pair, "key")) if pair.type == "pair" else None
            if name and (asked := dict(_asked(field(pair, "value")))):
                yield FieldRule(file=script.path, name=name, **asked)


def _asked(value: Node | None) -> Iterator[tuple[str, Any]]:
    """Goes down a chain such as `z.string().min(3)` from its last call."""
    while (call := unwrap(value)) and call.type == "call_expression":
        callee = field(call, "function")
        method, first = text(field(callee, "property")), next(iter(arguments(call)), None)
        if method in ("number", "email", "url"):
            yield "kind", method
        elif method in ("regex", "matches") and first and first.type == "regex":
            yield "pattern", text(field(first, "pattern"))
        elif text(first).replace(".", "", 1).isdecimal():
            yield from ((bound, float(text(first))) for bound in _BOUNDS.get(method, ()))
        value = field(callee, "object")
