"""The names that a file spells: identifiers, properties and keys, the columns that it queries, and files."""

import re

from trout_nb.source.javascript.script import Script
from trout_nb.source.reading.phrases import Prose

_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte in b"_$" or byte > 127 else 32 for byte in range(256))
_QUOTED_KEY = re.compile(
    rb"""[{,;\n]\s*["']([\w$. -]{1,60})["']\??\s*:|[\w\])?.]\[["']([\w$. -]{1,60})["']\]"""
)
_SELECTION = re.compile(rb"""\.(?:select|order|eq|neq|in|is)\(\s*["'`]([^"'`]*)""")
_FILE = re.compile(rb"""[/"'`(]([\w@.-]{1,80}\.(?:avif|gif|ico|jpe?g|mp[34]|pdf|png|svg|web[mp]))\b""")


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
    words.update(key or index for key, index in _QUOTED_KEY.findall(data))
    words.update(_FILE.findall(data))
    return {word.decode(errors="replace") for word in words if not word.isdigit()}
