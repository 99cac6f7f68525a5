"""Reads and writes the versioned YAML files of `.trout/`, with errors that say where and what to fix."""

import contextlib
import difflib
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML

from trout_nb.model.errors import SetupError
from trout_nb.model.redaction import printable
from trout_nb.model.scenario import VERSION
from trout_nb.store.writing import write
from trout_nb.store.yaml_limits import MAX_BYTES, excess

CONFIG_VERSION = 1
PLAN_VERSION = 2
"""Of plan.yaml and facts.yaml. It only adds keys to version 1. `VERSION` is that of scenarios and drafts."""

Model = TypeVar("Model", bound=BaseModel)

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WIDTH = 1000
_DEPTH_OF_A_COLUMN = 3
_TAG = "tag:yaml.org,2002:"
_SPOILERS = (
    (r"^(<{7}|={7}|>{7})", "has merge-conflict markers.", "Resolve the conflict."),
    (r"[\udc80-\udcff]", "is not UTF-8.", "Save it as UTF-8."),
    (r"^```", "is inside a Markdown code fence.", "Delete the lines with the backticks."),
)


@dataclass(frozen=True)
class Document:
    """A parsed file. A key with no value is left out of `content`, and a number is the text that was typed."""

    path: Path
    content: dict[str, Any]
    tree: yaml.Node | None = None
    version: str | None = None

    def as_a(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.content)
        except ValidationError as error:
            if not self.content:
                raise _error(self.path, None, "is empty.", "Restore it from git, or delete it.") from None
            first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
            raise self.error_at(first["loc"], *_explain(first, model)) from None

    def error_at(self, location: tuple[int | str, ...], problem: str, hint: str) -> SetupError:
        return _error(self.path, _line(self.tree, location), problem, hint)


def load(path: Path, keep_as_typed: Callable[[yaml.Node | None], None] | None = None) -> Document:
    """A file that is not there is an empty one. `keep_as_typed` says which values stay text, if not the usual ones."""
    if not path.exists():
        return Document(path, {})
    tree, content = _parse(path, keep_as_typed or _keep_as_typed)
    version = content.pop("version", None)
    if version is not None and not re.fullmatch(rf"[1-{VERSION}](\.0)?", str(version).strip()):
        problem = f"has format version {version}, and this trout-nb reads up to version {VERSION}."
        raise _error(path, None, problem, "Upgrade trout-nb.")
    return Document(path, content, tree, version)


def save(path: Path, content: dict[str, Any], heading: str, version: int) -> None:
    text = yaml.safe_dump({"version": version, **content}, sort_keys=False, allow_unicode=True, width=_WIDTH)
    write(path, f"# {heading}\n{text}")


def rows_as_typed(node: yaml.Node | None, depth: int = 0) -> None:
    """For a file of `rows`. A column's single value is text or null, and what is nested in one is JSON."""
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            key.tag = key.tag if key.value == "<<" else f"{_TAG}str"
            rows_as_typed(value, depth + 1)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            rows_as_typed(item, depth + 1)
    elif (
        node and node.tag != f"{_TAG}null" and (depth <= _DEPTH_OF_A_COLUMN or node.tag == f"{_TAG}timestamp")
    ):
        node.tag = f"{_TAG}str"


def edit(path: Path, change: Callable[[Any], None], as_saved: bool = False) -> None:
    """Changes a file that a person also edits, keeping their comments. `as_saved` lays it out as `save` does."""
    editor = YAML()
    editor.preserve_quotes = True
    if as_saved:
        editor.width = _WIDTH
    else:
        editor.indent(sequence=4, offset=2)
    content = editor.load(_text(path)) or {"version": CONFIG_VERSION}
    change(content)
    editor.dump(content, text := io.StringIO())
    write(path, text.getvalue())


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _error(path, None, f"is larger than {MAX_BYTES:,} bytes.", "Restore it from git.")
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise _error(path, None, f"cannot be read: {error.strerror}.", "Check its permissions.") from None
    for pattern, problem, hint in _SPOILERS:
        if found := re.search(pattern, text, re.M):
            raise _error(path, text.count("\n", 0, found.start()) + 1, problem, hint)
    # Text copied from a web page is laid out with no-break spaces.
    return re.sub(r"(?m)^[ \xa0-]*([\w-]+:\xa0+)?", lambda found: found[0].replace("\xa0", " "), text)


def _parse(
    path: Path, keep_as_typed: Callable[[yaml.Node | None], None]
) -> tuple[yaml.Node | None, dict[Any, Any]]:
    text = _text(path)
    try:
        if problem := excess(yaml.parse(text, _Loader)):
            raise _error(path, None, problem, "Remove its aliases, or restore it from git.")
        loader = _Loader(text)
        tree = loader.get_single_node()
        for node in _walk(tree):
            _require_distinct_keys(path, node)
        keep_as_typed(tree)
        content = loader.construct_document(tree) if tree else {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"is not valid YAML: {getattr(error, 'problem', None) or getattr(error, 'reason', error)}."
        hint = "Indent with spaces, and quote a value that starts with * or holds a colon."
        if mark and re.match(r" *\t", "".join(text.split("\n")[mark.line : mark.line + 1])):
            problem = "is not valid YAML: it is indented with a tab."
        raise _error(path, mark and mark.line + 1, problem, hint) from None
    if not isinstance(content, dict):
        raise _error(path, 1, "must be a set of `key: value` lines.", "Restore it from git, or delete it.")
    return tree, content


def _walk(tree: yaml.Node | None) -> Iterator[yaml.Node]:
    pending = [tree] if tree else []
    while pending:
        yield (node := pending.pop())
        if isinstance(node, yaml.MappingNode):
            pending.extend(value for _, value in node.value)
        elif isinstance(node, yaml.SequenceNode):
            pending.extend(node.value)


def _require_distinct_keys(path: Path, node: yaml.Node) -> None:
    seen = set()
    for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
        if str(key.value) in seen:
            raise _error(path, key.start_mark.line + 1, f"has the key `{key.value}` twice.", "Keep one.")
        seen.add(str(key.value))


def _keep_as_typed(node: yaml.Node | None, free_form: bool = False) -> None:
    """YAML reads the id 0123 as 83, and 12:30 as 750. Only the model knows which values are numbers."""
    if isinstance(node, yaml.MappingNode):
        node.value = [pair for pair in node.value if free_form or pair[1].tag != f"{_TAG}null"]
        for key, value in node.value:
            key.tag = key.tag if key.value == "<<" else f"{_TAG}str"
            _keep_as_typed(value, free_form or key.value == "body")
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _keep_as_typed(item, free_form)
    elif node and node.tag.removeprefix(_TAG) in ("timestamp", *(() if free_form else ("int", "float"))):
        node.tag = f"{_TAG}str"


def _line(tree: yaml.Node | None, location: tuple[int | str, ...]) -> int:
    line = 0
    for part in location:
        with contextlib.suppress(IndexError, StopIteration):
            if isinstance(tree, yaml.MappingNode):
                key, tree = next(pair for pair in tree.value if pair[0].value == part)
                line = key.start_mark.line
            elif isinstance(tree, yaml.SequenceNode) and isinstance(part, int):
                tree = tree.value[part]
                line = tree.start_mark.line
    return line + 1


def _explain(error: ErrorDetails, model: type[BaseModel]) -> tuple[str, str]:
    *parents, key = [part for part in error["loc"] if isinstance(part, str)] or [""]
    if error["type"] == "missing":
        return f"lacks the key `{key}`.", "Add it."
    if error["type"] == "string_type":
        return f"has a bad `{key}`.", "It must be text. Put it in quotes."
    if error["type"] != "extra_forbidden":
        return f"has a bad `{key}`.", error["msg"].removeprefix("Value error, ").rstrip(".") + "."
    for parent in parents:
        model = next(_models_in(model.model_fields[parent].annotation), model)
    valid = [*model.model_fields, *([] if parents else ["version"])]
    nearest = difflib.get_close_matches(key.lower(), valid, n=1, cutoff=0.5)
    hint = f"Did you mean `{nearest[0]}`?" if nearest else f"The valid keys are {', '.join(valid)}."
    return f"has the unknown key `{key}`.", hint


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _error(path: Path, line: int | None, problem: str, hint: str) -> SetupError:
    name = ".trout" + path.as_posix().rpartition("/.trout")[2]
    return SetupError("bad_file", printable(f"{name}{f', line {line},' if line else ''} {problem}"), hint)
