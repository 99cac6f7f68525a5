"""JavaScript and TypeScript syntax trees, and the moves on them that every reader needs."""

import re
from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

SOURCE_SUFFIXES = (".tsx", ".ts", ".jsx", ".js", ".mjs", ".mts", ".cjs", ".cts")
FUNCTIONS = frozenset(
    {"arrow_function", "function_declaration", "function_expression", "method_definition"}
    | {"generator_function", "generator_function_declaration"}
)
TSX = Language(tree_sitter_typescript.language_tsx())
TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())

TRANSPARENT = frozenset(
    {"as_expression", "await_expression", "non_null_expression", "parenthesized_expression"}
    | {"satisfies_expression", "type_assertion"}
)
_LONE_AMPERSAND = re.compile(rb"&(?<!&&)(?!&)")
_MODULE_TYPE = re.compile(rb"import\((?<=<typeof import\()['\"][\w@~./:-]+['\"]\)(?=>)")


def language_of(path: str) -> Language:
    """Plain TypeScript has `<T>x` casts, so it is the one kind of file that can't be read as JSX."""
    return TYPESCRIPT if path.endswith((".ts", ".mts", ".cts")) else TSX


def parse(path: str, source: bytes) -> Node:
    """The root of the file's tree. A syntax error leaves an error node in it, and the rest intact."""
    # The grammar rejects a bare `&` in JSX text. `|` is legal wherever `&` is, so parse that instead, then
    # put the real bytes back in the buffer from which nodes take their text.
    # It also rejects `f<typeof import("x")>()`, where a name of the same length will do.
    buffer = bytearray(_MODULE_TYPE.sub(lambda it: b"_" * len(it[0]), _LONE_AMPERSAND.sub(b"|", source)))
    tree = Parser(language_of(path)).parse(buffer)
    buffer[:] = source
    return tree.root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def arguments(call: Node) -> list[Node]:
    return parts(field(call, "arguments"))


def ancestors(node: Node) -> Iterator[Node]:
    while (parent := node.parent) is not None:
        yield (node := parent)


def unwrap(node: Node | None) -> Node | None:
    """The expression inside casts, brackets and `await`."""
    while node and node.type in TRANSPARENT and (inner := parts(node)):
        node = inner[-1 if node.type == "type_assertion" else 0]
    return node


def first_error(root: Node) -> Node | None:
    """The innermost node of the first syntax error."""
    node = root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node if root.has_error else None
