"""All that the rule for one kind of expression is given: where it is, and whom to ask about its parts."""

from dataclasses import dataclass, field
from typing import Protocol

from tree_sitter import Node

from trout_nb.source.javascript.script import Script
from trout_nb.source.javascript.values import Frames, Value


class Evaluator(Protocol):
    """The questions that can be asked about an expression or a value."""

    def scope(self, file: str, frames: Frames | None = None) -> "Scope":
        """Where to evaluate that file's expressions."""

    def evaluate(self, node: Node | None, scope: "Scope") -> Value:
        """The expression's value, in which imports and calls are still symbolic."""

    def force(self, value: Value) -> Value:
        """The value behind imports and calls. What comes from a package stays a Name or a Call."""

    def member(self, value: Value, key: str) -> Value:
        """`value[key]`."""

    def truth(self, value: Value) -> bool | None:
        """Whether the value is truthy, or None if only run time can tell."""

    def apply(self, callee: Value, *arguments: Value) -> Value:
        """What calling `callee` may return."""


@dataclass(frozen=True, slots=True)
class Scope:
    """A file, and the arguments of the calls that the evaluation is inside."""

    evaluator: Evaluator
    script: Script
    frames: Frames
    variables: dict[tuple[int, str], Value] = field(default_factory=dict)

    def evaluate(self, node: Node | None) -> Value:
        return self.evaluator.evaluate(node, self)

    def forced(self, node: Node | None) -> Value:
        return self.evaluator.force(self.evaluate(node))
