"""Which paths Next.js middleware guards: those where it turns a visitor away, and not someone signed in."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import count

from tree_sitter import Node

from trout_nb.repository import syntax
from trout_nb.repository.syntax import arguments, field, parts, text, unwrap
from trout_nb.source.javascript.declarations import parameters
from trout_nb.source.javascript.scope import Scope
from trout_nb.source.javascript.values import Call, Function, Name, Record, Value, last_word
from trout_nb.source.linking.codebase import Codebase

_ALL_BUT = re.compile(r"/\(\(\?!(.*)\)\.[*+]\)")
_WORDS = re.compile(r"\(([\w|-]+)\)")
_REST = re.compile(r"/:\w+[*?]$")
_ANYTHING = re.compile(r"\(\.[*+]\)|:\w+[*+?]?")
_SOMEONE = re.compile(
    r"(?i)(?:^|[.\s])(?:is|has|current)?"
    r"(?:user(?:id)?|session(?:cookie)?|\w*token|claims|auth|(?:logged|signed)in|authenticated)$"
)
_MAX_DEPTH = 12
_MAX_STEPS = 2_000
_AUTHORIZED = re.compile(rb"\b(authorized)\s*[:(]")
_REFUSAL = re.compile(r"(?i)redirect\w*\(|\bstatus:\s*40[13]")
_PROTECT = re.compile(r"auth(?:\(\))?\.protect")
_ABOUT_PATHS = re.compile(r"(?i)path|route|public")
_LET_IN = ""


def covers(pattern: str, path: str) -> bool:
    if exceptions := _ALL_BUT.fullmatch(pattern):
        return not f"{path}$"[1:].startswith(tuple(filter(None, exceptions[1].split("|"))))
    if group := _WORDS.search(pattern):
        shapes = [pattern.replace(group[0], word) for word in group[1].split("|")]
    else:
        shapes = [pattern]
    shapes += [_REST.sub("", shape) or "/" for shape in shapes]
    return any(fnmatchcase(path, _ANYTHING.sub("*", shape)) for shape in shapes)


@dataclass(frozen=True)
class MiddlewareRequest:
    """A request for `path`, seen from one file. `bound` are the parameters whose text is known."""

    path: str
    signed_in: bool
    scope: Scope
    bound: Mapping[str, str] = dataclasses.field(default_factory=dict)
    entered: tuple[Function, ...] = ()
    depth: int = 0
    steps: Iterator[int] = dataclasses.field(default_factory=count)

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

    def entering(
        self, function: Value, given: Iterable[str | None] = ()
    ) -> tuple["MiddlewareRequest", Node | None]:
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
        home = self.scope.script.declaration_of(text(node), node) if node.type == "identifier" else None
        is_plain = home and home.declaration.is_constant and not home.declaration.binding.keys
        return home.declaration.value if home and is_plain else None

    def _is_spent(self) -> bool:
        return self.depth + len(self.entered) > _MAX_DEPTH or next(self.steps) > _MAX_STEPS

    def _deeper(self) -> "MiddlewareRequest":
        return replace(self, depth=self.depth + 1)


def _negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _any(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return True if True in found else None if None in found else False


class Middleware:
    """The middleware in `file`. A branch that only run time can decide is taken only if it may let this path in."""

    def __init__(self, code: Codebase, file: str) -> None:
        self._code, self._file = code, file
        force = code.evaluator.force
        exports = (code.export(file, name) for name in ("middleware", "proxy", "default"))
        main = force(next(filter(None, exports), None))
        given = map(force, main.arguments) if isinstance(main, Call) else [main]
        self._functions = [*self._callbacks(), *(one for one in given if isinstance(one, Function))]
        # NextAuth 4 asks for a session on every path, unless an `authorized` callback says otherwise.
        origin = main.callee if isinstance(main, Call) else main
        is_next_auth = isinstance(origin, Name) and origin.module == "next-auth/middleware"
        self._guards_all = is_next_auth and not self._callbacks()
        self._matchers = self._patterns(force(code.export(file, "config")))

    def guards(self, path: str) -> bool:
        if self._matchers and not any(covers(pattern, path) for pattern in self._matchers):
            return False
        scope = self._code.evaluator.scope(self._file)
        for function in self._functions:
            visitor, member = (
                _outcome_of(MiddlewareRequest(path, one, scope), function) for one in (False, True)
            )
            if visitor and visitor != member:
                return True
        return self._guards_all

    def _patterns(self, config: Value) -> list[str]:
        force = self._code.evaluator.force
        given = force(config.get("matcher")) if isinstance(config, Record) else None
        listed = map(force, given if isinstance(given, list) else [given])
        sources = (force(one.get("source")) if isinstance(one, Record) else one for one in listed)
        return [one for one in sources if isinstance(one, str)]

    def _callbacks(self) -> list[Value]:
        """NextAuth's `authorized`, wherever its settings are."""
        found = []
        for file in sorted(self._code.loaded_from([self._file])):
            if "authorized" in self._code.files.read(file):
                scope = self._code.evaluator.scope(file)
                for key in scope.script.find(_AUTHORIZED, "property_identifier"):
                    settings = scope.evaluate(key.parent.parent if key.parent else None)
                    found.append(scope.evaluator.force(scope.evaluator.member(settings, "authorized")))
        return [one for one in found if isinstance(one, Function)]


def _outcome_of(asking: MiddlewareRequest, function: Value) -> str | None:
    """The code that refuses the request, or `_LET_IN`, or None if the function ends without saying."""
    inside, body = asking.entering(function)
    return _outcome(inside, body) if body is None or body.type == "statement_block" else _answer(inside, body)


def _outcome(asking: MiddlewareRequest, statement: Node | None) -> str | None:
    if statement is None:
        return None
    match statement.type:
        case "statement_block" | "else_clause":
            return next((end for one in parts(statement) if (end := _outcome(asking, one)) is not None), None)
        case "try_statement":
            return _outcome(asking, field(statement, "body"))
        case "if_statement" if (holds := asking.holds(field(statement, "condition"))) is not None:
            return _outcome(asking, field(statement, "consequence" if holds else "alternative"))
        case "if_statement" if _ABOUT_PATHS.search(text(field(statement, "condition"))):
            return _LET_IN if _outcome(asking, field(statement, "consequence")) == _LET_IN else None
        case "return_statement":
            return _answer(asking, next(iter(parts(statement)), None))
        case "expression_statement" if _PROTECT.fullmatch(
            text(field(unwrap(parts(statement)[0]), "function"))
        ):
            return None if asking.signed_in else _place(statement)
        case "lexical_declaration":  # a response that another function made, to be returned later
            return _called(asking, field(parts(statement)[0], "value")) or None
    return None


def _answer(asking: MiddlewareRequest, returned: Node | None) -> str:
    if returned and (_REFUSAL.search(text(returned)) or asking.holds(returned) is False):
        return _place(returned)
    return _called(asking, returned) or _LET_IN


def _called(asking: MiddlewareRequest, expression: Node | None) -> str | None:
    """What comes of a call that is handed the request."""
    call = unwrap(expression)
    if not re.search(r"\breq(?:uest)?\b[,)]", text(field(call, "arguments"))):
        return None
    function = asking.scope.forced(field(call, "function"))
    return None if re.match("is|has", last_word(function)) else _outcome_of(asking, function)


def _place(node: Node) -> str:
    return f"{node.start_byte} {text(node)}"
