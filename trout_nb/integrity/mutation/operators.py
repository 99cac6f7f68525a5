"""The bugs that can be planted, as a table for each language."""

import ast
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from trout_nb.integrity.conventions import language_of
from trout_nb.repository import syntax

Edits = Iterator[tuple[Node, str]]
"""Nodes, each with the text to put in its place."""


@dataclass(frozen=True)
class Operator:
    name: str
    node_types: tuple[str, ...]
    edits: Callable[[Node], Edits]


@dataclass(frozen=True)
class MutableLanguage:
    name: str
    parse: Callable[[str, bytes], Node]
    is_valid: Callable[[str, bytes], bool]
    operators: tuple[Operator, ...]
    types: frozenset[str]
    """Nodes that only describe types, which no test can observe."""
    unloadable: Callable[[bytes], bytes]
    """The source, changed so that loading it fails."""


def mutable_language_of(path: str) -> MutableLanguage | None:
    return {"python": PYTHON, "javascript": JAVASCRIPT, "typescript": JAVASCRIPT}.get(language_of(path) or "")


def _swap(*pairs: tuple[str, str]) -> Callable[[Node], Edits]:
    """Swaps an operator among the node's children, or the node itself if it is a single word."""
    others: Mapping[str, str] = {one: other for pair in pairs for one, other in (pair, pair[::-1])}

    def edits(node: Node) -> Edits:
        for token in [child for child in node.children if not child.is_named] or [node]:
            if other := others.get(syntax.text(token)):
                yield token, other

    return edits


def _plus_one(node: Node) -> Edits:
    written = syntax.text(node)
    digits = written.removesuffix("n")
    try:
        value = ast.literal_eval(digits)
    except SyntaxError:  # An octal in the old style.
        return
    if not isinstance(value, complex) and value != math.inf and value + 1 != value:
        yield node, f"{round(value + 1, 15)!r}{written[len(digits) :]}"


def _return(nothing: str, *alike: str) -> Callable[[Node], Edits]:
    def edits(node: Node) -> Edits:
        for value in syntax.parts(node):
            if value.type != "line_continuation" and syntax.text(value) not in (nothing, *alike):
                yield value, nothing

    return edits


def _flip_python(node: Node) -> Edits:
    condition = syntax.field(node, "condition") or syntax.parts(node)[1]
    if not syntax.text(condition).endswith("TYPE_CHECKING"):
        yield condition, f"not ({syntax.text(condition)})"


def _flip_javascript(node: Node) -> Edits:
    condition = syntax.field(node, "condition")
    for test in syntax.parts(condition) if node.type == "if_statement" else filter(None, [condition]):
        yield test, f"!({syntax.text(test)})"


def _parse_python(path: str, source: bytes) -> Node:
    return Parser(Language(tree_sitter_python.language())).parse(source).root_node


def _compiles(path: str, source: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


_BOUNDARY = _swap(("<", "<="), (">", ">="))
_EQUALITY = _swap(("==", "!="), ("===", "!=="))
_ARITHMETIC = _swap(("+", "-"), ("+=", "-="))

PYTHON = MutableLanguage(
    "Python",
    _parse_python,
    _compiles,
    (
        Operator("boundary", ("comparison_operator",), _BOUNDARY),
        Operator("equality", ("comparison_operator",), _EQUALITY),
        Operator("logic", ("boolean_operator",), _swap(("and", "or"))),
        Operator("arithmetic", ("binary_operator", "augmented_assignment"), _ARITHMETIC),
        Operator("boolean", ("true", "false"), _swap(("True", "False"))),
        Operator("number", ("integer", "float"), _plus_one),
        Operator("return", ("return_statement",), _return("None")),
        Operator("condition", ("if_statement", "elif_clause", "conditional_expression"), _flip_python),
    ),
    frozenset({"type"}),
    lambda source: b"raise SystemExit('made unloadable by trout mutate')\n",
)
JAVASCRIPT = MutableLanguage(
    "JavaScript",
    syntax.parse,
    lambda path, source: not syntax.parse(path, source).has_error,
    (
        Operator("boundary", ("binary_expression",), _BOUNDARY),
        Operator("equality", ("binary_expression",), _EQUALITY),
        Operator("logic", ("binary_expression",), _swap(("&&", "||"))),
        Operator("arithmetic", ("binary_expression", "augmented_assignment_expression"), _ARITHMETIC),
        Operator("boolean", ("true", "false"), _swap(("true", "false"))),
        Operator("number", ("number",), _plus_one),
        Operator("return", ("return_statement",), _return("null", "undefined")),
        Operator("condition", ("if_statement", "ternary_expression"), _flip_javascript),
    ),
    frozenset({"literal_type", "type_annotation", "predefined_type", "ambient_declaration"}),
    # The exports stay, so that only a test that runs the file fails, not one that mocks it by name.
    lambda source: source + b"\n;throw new Error('made unloadable by trout mutate');\n",
)
