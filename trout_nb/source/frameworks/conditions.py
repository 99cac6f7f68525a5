"""Whether a condition in middleware holds for one request. None is the answer if only run time can tell."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from tree_sitter import Node

from trout_nb.repository import syntax
from trout_nb.repository.syntax import arguments, parts, text, unwrap
from trout_nb.source.frameworks.matchers import covers
from trout_nb.source.javascript.declarations import parameters
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.values import Call, Function, Value

_SOMEONE = re.compile(
    r"(?i)(?:^|[.\s])(?:is|has|current)?"
    r"(?:user(?:id)?|session(?:cookie)?|\w*token|claims|auth|(?:logged|signed)in|authenticated)$"
)
_MAX_DEPTH = 12
_MAX_STEPS = 2_000


@dataclass(frozen=True)
class Asking:
    """A request for `path`, seen from one file. `bound` are the parameters whose text is known."""

    path: str
    signed_in: bool
    scope: Scope
    bound: Mapping[str, str] = field(default_factory=dict)
    entered: tuple[Function, ...] = ()
    depth: int = 0
    steps: Iterator[int] = field(default_factory=count)

    def holds(self, condition: Node | None) -> bool | None:
        node = unwrap(condition)
        if node is None or self._is_spent():
            return None
        match node.type:
            case "true" | "false":
                return node.type == "true"
            case "unary_expression" if text(node).startswith("!"):
                return _negated(self.holds(syntax.field(node, "argument")))
            case "binary_expression":
                return self._operation(node)
            case "call_expression":
                return self._call(node)
            case "identifier" | "member_expression" if _SOMEONE.search(text(node)):
                return self.signed_in
        return self._deeper().holds(self._definition(node))

    def entering(self, function: Value, given: Iterable[str | None] = ()) -> tuple["Asking", Node | None]:
        """The body of a function of the project's own, and this request as that sees it."""
        if not isinstance(function, Function) or function in self.entered or self._is_spent():
            return self, None
        scope = self.scope.evaluator.scope(function.file)
        node = scope.script.root.named_descendant_for_byte_range(*function.span)
        names = (one.name for one in parameters(node)) if node else ()
        bound = {name: value for name, value in zip(names, given, strict=False) if value is not None}
        inside = replace(self, scope=scope, bound={**self.bound, **bound}, entered=(*self.entered, function))
        return inside, syntax.field(node, "body")

    def _operation(self, node: Node) -> bool | None:
        left, operator, right = (syntax.field(node, name) for name in ("left", "operator", "right"))
        if text(operator) == "||":
            return _any(map(self.holds, (left, right)))
        if text(operator) == "&&":
            return _negated(_any(_negated(self.holds(side)) for side in (left, right)))
        first, second = self._text(left), self._text(right)
        if first is None or second is None or text(operator) not in ("==", "===", "!=", "!=="):
            return None
        return (first == second) == text(operator).startswith("=")

    def _call(self, call: Node) -> bool | None:
        callee, given = syntax.field(call, "function"), arguments(call)
        owner, method = syntax.field(callee, "object"), text(syntax.field(callee, "property"))
        first = self._text(given[0]) if given else None
        if owner is None:
            function = self.scope.forced(callee)
            if isinstance(function, Call) and function.name == "createRouteMatcher" and function.arguments:
                return any(covers(one, self.path) for one in self._texts(function.arguments[0]) or ())
            return self._result(function, first)
        if (whole := self._text(owner)) is not None and first is not None:
            return {"startsWith": whole.startswith(first), "includes": first in whole}.get(method)
        if not given or (listed := self._texts(self.scope.evaluate(owner))) is None:
            return None
        if method in ("some", "find"):
            return _any(self._result(self.scope.forced(given[0]), one) for one in listed)
        return first in listed if method in ("includes", "has") and first is not None else None

    def _result(self, function: Value, argument: str | None) -> bool | None:
        inside, body = self.entering(function, [argument])
        if body and body.type == "statement_block":
            returned = parts(body)[0] if len(parts(body)) == 1 else None
            body = next(iter(parts(returned)), None)
        return inside.holds(body)

    def _text(self, expression: Node | None) -> str | None:
        node = unwrap(expression)
        if node is None or self._is_spent():
            return None
        if text(node) in self.bound:
            return self.bound[text(node)]
        if text(node).endswith("pathname"):
            return self.path
        if node.type in ("template_string", "binary_expression"):
            pieces = [self._piece(one) for one in parts(node)]
            return None if None in pieces else "".join(map(str, pieces))
        value = self.scope.forced(node)
        return value if isinstance(value, str) else self._deeper()._text(self._definition(node))

    def _piece(self, node: Node) -> str | None:
        if node.type == "string_fragment":
            return text(node)
        return self._text(parts(node)[0] if node.type == "template_substitution" else node)

    def _texts(self, value: Value) -> list[str] | None:
        force = self.scope.evaluator.force
        listed = force(value)
        if isinstance(listed, Call) and listed.name == "Set" and listed.arguments:
            listed = force(listed.arguments[0])
        texts = [force(one) for one in (listed if isinstance(listed, list) else [listed])]
        return [str(one) for one in texts] if all(isinstance(one, str) for one in texts) else None

    def _definition(self, node: Node) -> Node | None:
        home = self.scope.script.home_of(text(node), node) if node.type == "identifier" else None
        is_plain = home and home.declaration.is_constant and not home.declaration.binding.keys
        return home.declaration.value if home and is_plain else None

    def _is_spent(self) -> bool:
        return self.depth + len(self.entered) > _MAX_DEPTH or next(self.steps) > _MAX_STEPS

    def _deeper(self) -> "Asking":
        return replace(self, depth=self.depth + 1)


def _negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _any(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return True if True in found else None if None in found else False
