"""The names that a file spells: identifiers, properties and keys, the columns that it queries, and files."""

import re

from trout_nb.source.javascript.script import Script
from trout_nb.source.reading.phrases import Prose

_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte in b"_$" or byte > 127 else 32 for byte in range(256))
_QUOTED_KEY = re.compile(rb"""[{,;\n]\s*+["']([\w$. -]{1,60}+)["']\??\s*:""")
_QUOTED_INDEX = re.compile(rb"""[\w\])?.]\[["']([\w$. -]{1,60})["']\]""")
_SELECTION = re.compile(rb"""\.(?:select|order|eq|neq|in|is)\(\s*["'`]([^"'`]*)""")
_SUFFIX = rb"\.(?:avif|gif|ico|jpe?g|mp[34]|pdf|png|svg|web[mp])\b"
_FILE = re.compile(rb"""[/"'`(]([\w@.-]{1,80}%s)""" % _SUFFIX)
# A pattern that starts with one fixed byte is sought many times faster, and most files have neither of these.
_ANY_INDEX = re.compile(rb"""\[(?<=[\w\])?.]\[)["']""")
_ANY_SUFFIX = re.compile(_SUFFIX)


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
