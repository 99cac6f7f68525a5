"""A partial evaluator: it works out what it can of an expression, and leaves the rest Unknown."""

from collections.abc import Callable

from tree_sitter import Node

from trout_nb.repository.syntax import unwrap
from trout_nb.source.javascript import calls, expressions, variables
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.script import Script
from trout_nb.source.javascript.values import (
    UNKNOWN,
    Call,
    Frames,
    Function,
    Name,
    OneOf,
    Record,
    Text,
    Unknown,
    Value,
    concatenate,
    one_of,
)

_FUNCTION_METHODS = frozenset({"apply", "bind", "call"})
_MAX_DEPTH = 80
_MAX_STEPS = 200_000


class PartialEvaluator:
    """Imports and calls stay symbolic until `force` is asked for them, so most files are never opened.

    `open_script` gives a file's tree. `link` gives what an imported name stands for, or the name again.
    """

    def __init__(self, open_script: Callable[[str], Script], link: Callable[[Name], Value]) -> None:
        self.open_script = open_script
        self.link = link
        self._depth = 0
        self._steps = 0

    def scope(self, file: str, frames: Frames | None = None) -> Scope:
        return Scope(self, self.open_script(file), frames or {})

    def limited(self, work: Callable[[], Value]) -> Value:
        """Does `work` unless the question in hand has gone too deep or on too long, as a cycle does."""
        self._steps = self._steps + 1 if self._depth else 0
        if self._depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return UNKNOWN
        self._depth += 1
        try:
            return work()
        finally:
            self._depth -= 1

    def evaluate(self, node: Node | None, scope: Scope) -> Value:
        inner = unwrap(node)
        if inner is None or (rule := expressions.RULES.get(inner.type)) is None:
            return UNKNOWN
        return self.limited(lambda: rule(inner, scope))

    def force(self, value: Value) -> Value:
        if isinstance(value, Name | Call | Text | OneOf):
            return self.limited(lambda: self._force(value))
        return value

    def _force(self, value: Name | Call | Text | OneOf) -> Value:
        if isinstance(value, OneOf):
            return one_of([self.force(option) for option in value.options])
        if isinstance(value, Text):
            return _joined(self.spell(value))
        entered = self.link(value) if isinstance(value, Name) else calls.enter(value, self)
        return value if entered is value else self.force(entered)

    def spell(self, value: Value) -> Value:
        """A string as Text whose imported parts are filled in, but still apart."""
        pieces = value.parts if isinstance(value, Text) else (value,)
        return concatenate([self.force(piece) for piece in pieces])

    def member(self, value: Value, key: str) -> Value:
        match value:
            case Name(module, path, file):
                return Name(module, (*path, key), file)
            case Record():
                return value.get(key, Unknown(key) if value.is_open else None)
            case list() if key.isdecimal() and int(key) < len(value):
                return value[int(key)]
            case OneOf(options):
                return one_of([self.member(option, key) for option in options])
            case Function() if key not in _FUNCTION_METHODS:
                return self.limited(lambda: variables.static_member(value, key, self.scope(value.file)))
            case Call() if not isinstance(forced := self.force(value), Call):
                return self.limited(lambda: self.member(forced, key))
        return Unknown(key)

    def truth(self, value: Value) -> bool | None:
        forced = self.force(value)
        if isinstance(forced, Unknown | Name | Call | Text | OneOf):
            return None
        return forced not in (None, False, "")

    def apply(self, callee: Value, *arguments: Value) -> Value:
        function = self.force(callee)
        if not isinstance(function, Function):
            return UNKNOWN
        scope = self.scope(function.file, {**function.frames, function.span: arguments})
        return self.limited(lambda: calls.result_of(function, scope))


def local_scope(script: Script) -> Scope:
    """A scope that sees one file only: whatever it imports stays a Name."""
    return PartialEvaluator(lambda _: script, lambda name: name).scope(script.path)


def _joined(value: Value) -> Value:
    known = [part for part in value.parts if isinstance(part, str)] if isinstance(value, Text) else []
    if isinstance(value, Text) and len(known) == len(value.parts):
        return "".join(known) if sum(map(len, known)) < _MAX_STEPS else UNKNOWN
    return value
