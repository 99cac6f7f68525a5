"""What a component shows only sometimes: its dialogs, forms, tabs and conditional branches."""

import html
import re
from collections.abc import Iterator

from tree_sitter import Node

from trout_nb.model.map import StateKind
from trout_nb.repository.syntax import FUNCTIONS, field, line, parts, text, unwrap
from trout_nb.source.javascript.literals import string_value
from trout_nb.source.javascript.script import Script
from trout_nb.source.reading.keys import KEY
from trout_nb.source.reading.module import State

_DIALOG = r"(?:Alert)?Dialog|dialog|Modal|Sheet|Drawer"
_TAB = r"TabsTrigger|Tabs\.Trigger|Tab"
_TITLE = r"h[1-3]|(?:Card|Dialog|AlertDialog|Sheet|Drawer|Modal)\.?Title|ModalHeader"
_BUTTON = r"button|Button|SubmitButton"
_CONTAINERS = re.compile(rf"<({_DIALOG}|{_TAB}|form)(?:\.Root)?[\s>]".encode())
_SIGNS = re.compile(rf"<({_TITLE}|{_BUTTON})[\s>]".encode())
_TRIGGERS = re.compile(rb"<(\w+\.?Trigger)[\s>]")
_ELEMENTS = ("jsx_element", "jsx_self_closing_element")
_LONGEST_LABEL = 60


def read_states(script: Script) -> Iterator[State]:
    if b"</" not in script.data:
        return
    containers = list(_elements(script, _CONTAINERS))
    for element in containers:
        yield from _container(element, script)
    branches: dict[Node, list[str]] = {}
    for sign in _elements(script, _SIGNS):
        if (branch := _branch_around(sign, script, containers)) and (labels := _labels(sign)):
            branches.setdefault(branch, []).extend(labels)
    yield from (State("branch", line(branch), tuple(labels)) for branch, labels in branches.items())


def _container(element: Node, script: Script) -> Iterator[State]:
    tag = _tag(element)
    signs = list(_elements(script, _SIGNS, element))
    buttons = [one for one in signs if re.fullmatch(_BUTTON, _tag(one))]
    kind: StateKind
    if tag == "form":
        senders = [one for one in buttons if _attribute(one, "type") == ["submit"]]
        kind, named = "form", senders or [one for one in buttons if not _attribute(one, "type")][-1:]
    elif re.fullmatch(_TAB, tag):
        kind, named = "tab", [] if _is_first_tab(element) else [element]
    else:
        openers = list(_elements(script, _TRIGGERS, element))[:1]
        kind, named = "dialog", [*(one for one in signs if one not in buttons), *openers]
    own = _attribute(element, "title") if kind == "dialog" else []
    labels = [*own, *(label for one in named for label in _labels(one))]
    if labels or (kind == "form" and buttons):
        yield State(kind, line(element), tuple(dict.fromkeys(labels)))


def _is_first_tab(tab: Node) -> bool:
    """It shows without a click."""
    return next((one for one in parts(tab.parent) if one.type in _ELEMENTS), None) == tab


def _branch_around(sign: Node, script: Script, containers: list[Node]) -> Node | None:
    """The nearest part of a component that a condition shows, if the sign is not a dialog's or a form's."""
    inner = sign
    for outer in script.around(sign):
        if outer.type in FUNCTIONS or outer in containers:
            return None
        is_guarded = outer.type == "binary_expression" and text(field(outer, "operator")) == "&&"
        if is_guarded or outer.type in ("ternary_expression", "if_statement"):
            return inner
        inner = outer
    return None


def _elements(script: Script, pattern: re.Pattern[bytes], within: Node | None = None) -> Iterator[Node]:
    for name in script.find(pattern, "identifier", "member_expression", within=within):
        if element := next((one for one in script.around(name)[:3] if one.type in _ELEMENTS), None):
            yield element


def _tag(element: Node) -> str:
    return text(field(field(element, "open_tag") or element, "name"))


def _attribute(element: Node, name: str) -> list[str]:
    tag = field(element, "open_tag") or element
    if name not in text(tag):
        return []
    given = map(parts, tag.children_by_field_name("attribute"))
    return [
        string_value(one[1]) for one in given if one[1:] and text(one[0]) == name and one[1].type == "string"
    ]


def _labels(element: Node) -> list[str]:
    """The fixed texts that may name an element. Of `busy ? "Saving" : "Save"`, the usual one comes first."""
    found = [*_attribute(element, "aria-label"), *_attribute(element, "label"), *_texts(element)]
    tidy = (" ".join(html.unescape(KEY.sub("", one).replace("()", "")).split()) for one in found)
    return [one for one in tidy if re.search(r"[^\W\d]", one) and len(one) <= _LONGEST_LABEL]


def _texts(node: Node | None) -> Iterator[str]:
    match node and node.type:
        case "string":
            yield string_value(node)
        case "jsx_element":
            inside = parts(node)
            yield "".join(text(one) for one in inside if one.type in ("jsx_text", "html_character_reference"))
            yield from (found for one in inside for found in _texts(one))
        case "jsx_expression":
            yield from (found for one in parts(node) for found in _texts(unwrap(one)))
        case "ternary_expression":
            for branch in ("alternative", "consequence"):
                yield from _texts(unwrap(field(node, branch)))
