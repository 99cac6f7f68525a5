"""The phrases that a file could put on a screen, and the names that it spells."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import attrgetter

from tree_sitter import Language, Node, Query, QueryCursor

from trout_nb.repository.syntax import TSX, language_of
from trout_nb.source.javascript.literals import template_pieces, unescape
from trout_nb.source.javascript.script import Script
from trout_nb.source.reading.keys import KEY

_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|%?\{[\w\s,.:$-]*\}|</?\w[^<>]*>|%[sd]\b|\$t\([^()]*\)")
_PLURAL = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select\w*)\s*,")
_PLURAL_SYNTAX = re.compile(rf"(?:{_PLURAL.pattern}|\}})\s*[\w=]+\s*\{{|\{{\w+\}}|[{{}}#]")
_NEEDS_WORK = re.compile(r"[{<%&]|\$t|eyJ|sb_")
_JSX_SPACE = re.compile(rb"""\s*\{["'] ["']\}\s*""")
_SPAN = attrgetter("byte_range")
_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte in b"_$" or byte > 127 else 32 for byte in range(256))
_QUOTED_KEY = re.compile(rb"""[{,;\n]\s*+["']([\w$. -]{1,60}+)["']\??\s*:""")
_QUOTED_INDEX = re.compile(rb"""[\w\])?.]\[["']([\w$. -]{1,60})["']\]""")
_SELECTION = re.compile(rb"""\.(?:select|order|eq|neq|in|is)\(\s*["'`]([^"'`]*)""")
_SUFFIX = rb"\.(?:avif|gif|ico|jpe?g|mp[34]|pdf|png|svg|web[mp])\b"
_FILE = re.compile(rb"""[/"'`(]([\w@.-]{1,80}%s)""" % _SUFFIX)
# A pattern that starts with one fixed byte is sought many times faster, and most files have neither of these.
_ANY_INDEX = re.compile(rb"""\[(?<=[\w\])?.]\[)["']""")
_ANY_SUFFIX = re.compile(_SUFFIX)

Prose = dict[str, list[Node]]


def phrases_in(texts: Iterable[str]) -> set[str]:
    """Each text with its white space collapsed, and the pieces of it around placeholders and tags."""
    pieces = set(texts)
    for text in list(filter(_NEEDS_WORK.search, pieces)):
        pieces.discard(text)
        pieces.update(_readings(text))
    return set(map(" ".join, map(str.split, pieces))) - {""}


def prose_of(script: Script) -> Prose:
    """The nodes that are not code: each `string`, `template`, `markup` and `comment`."""
    return QueryCursor(_query(language_of(script.path))).captures(script.root)


def script_phrases(script: Script, found: Prose) -> set[str]:
    data = script.data
    strings = {data[start + 1 : end - 1] for start, end in map(_SPAN, found.get("string", ()))}
    chunks = [
        one for node in found.get("template", ()) for one in template_pieces(node) if isinstance(one, str)
    ]
    spans = list(map(_SPAN, found.get("markup", ())))
    markup = {data[start:end] for start, end in spans}
    if b'{" "}' in data or b"{' '}" in data:
        markup.update(_joined_texts(sorted(spans), data))
    return phrases_in([*_decoded(strings, unescape), *chunks, *_decoded(markup, html.unescape)])


def _decoded(texts: set[bytes], decode_escapes: Callable[[str], str]) -> list[str]:
    """All at once, which is quicker than one by one. No source holds the NUL that separates them."""
    return decode_escapes(b"\0".join(texts).decode(errors="replace")).split("\0")


def json_strings(document: object) -> Iterator[str]:
    pending = [document]
    while pending:
        match pending.pop():
            case str() as found:
                yield found
            case dict() as found:
                pending += reversed(found.values())
            case list() as found:
                pending += reversed(found)


@cache
def _query(language: Language) -> Query:
    markup = "(jsx_text) @markup" if language == TSX else ""
    return Query(language, f"(string) @string (template_string) @template (comment) @comment {markup}")


def _joined_texts(spans: list[tuple[int, int]], data: bytes) -> Iterator[bytes]:
    """Each run of JSX texts that only `{" "}` separates."""
    run, previous_end = b"", 0
    for start, end in spans:
        run = run + b" " if _JSX_SPACE.fullmatch(data, previous_end, start) else b""
        yield (run := run + data[start:end])
        previous_end = end


def _readings(text: str) -> Iterator[str]:
    keyless = KEY.sub("", text)
    for reading in {keyless, html.unescape(keyless)}:
        yield reading
        yield from _PLACEHOLDER.split(reading)
        if _PLURAL.search(reading):
            yield from _PLURAL_SYNTAX.split(reading)


def script_names(script: Script, prose: Prose) -> set[str]:
    """A word that is only in a comment, a string or a page's text is not a name."""
    data = script.data
    spans = [node.byte_range for kind, nodes in prose.items() if kind != "template" for node in nodes]
    chunks = (one for node in prose.get("template", ()) for one in node.named_children)
    spans += [one.byte_range for one in chunks if one.type == "string_fragment"]
    code, position = _SELECTION.findall(data), 0
    for start, end in sorted(spans):
        code.append(data[position:start])
        position = end
    words = set(b" ".join([*code, data[position:]]).translate(_WORDS_ONLY).split())
    words.update(_QUOTED_KEY.findall(data))
    words.update(_QUOTED_INDEX.findall(data) if _ANY_INDEX.search(data) else ())
    words.update(_FILE.findall(data) if _ANY_SUFFIX.search(data) else ())
    return {word.decode(errors="replace") for word in words if not word.isdigit()}
