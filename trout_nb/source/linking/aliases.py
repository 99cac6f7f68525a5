"""The import aliases that hold in a folder, from `tsconfig.json`, Vite's configuration and `package.json`."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from trout_nb.repository.files import Files, join
from trout_nb.repository.syntax import field, parts, text, unwrap
from trout_nb.source.javascript.literals import key_name
from trout_nb.source.javascript.script import Script
from trout_nb.source.linking.manifests import Manifests, section
from trout_nb.source.reading.text import json_strings

Aliases = dict[str, list[str]]

_ALIAS = re.compile(rb"\b(alias)\b")
_ROOT = re.compile(rb"\b(root)\s*:")
_QUOTED = re.compile(r"""["'`](?:\$\{[^}]*\})?([^"'`]*)["'`]""")


def aliases_in(folder: str, files: Files, manifests: Manifests) -> Aliases:
    """Each pattern, such as `@/*`, and the repository paths that it stands for."""
    imports = section(manifests.package(folder), "imports")
    sources = [
        *(_typescript(join(folder, name), files, manifests) for name in ("tsconfig.json", "jsconfig.json")),
        _vite(folder, files),
        {key: [join(folder, one) for one in json_strings(value)] for key, value in imports.items()},
    ]
    merged: Aliases = {}
    for source in sources:
        for pattern, targets in source.items():
            merged.setdefault(pattern, []).extend(targets)
    return merged


def vite_root(folder: str, files: Files) -> str:
    """The folder that Vite serves, and in which it looks for `index.html`."""
    roots = [join(folder, _path(value)) for value in _vite_settings(folder, files, _ROOT)]
    return next((root for root in roots if join(root, "index.html") in files), folder)


def _typescript(path: str, files: Files, manifests: Manifests) -> Aliases:
    references = [
        join(posixpath.dirname(path), one) for one in json_strings(manifests.read(path).get("references"))
    ]
    aliases: Aliases = {}
    for config in (*reversed(references), path):
        base: str | None = None
        paths, home = {}, ""
        for link in _extension_chain(config, files, manifests, ()):
            options = section(manifests.read(link), "compilerOptions")
            if "baseUrl" in options:
                base = join(posixpath.dirname(link), str(options["baseUrl"]))
            if "paths" in options:
                paths, home = section(options, "paths"), posixpath.dirname(link)
        start = home if base is None else base
        aliases |= {} if base is None else {"*": [join(base, "*")]}
        aliases |= {key: [join(start, one) for one in json_strings(value)] for key, value in paths.items()}
    return aliases


def _extension_chain(path: str, files: Files, manifests: Manifests, seen: tuple[str, ...]) -> Iterator[str]:
    """The files that a configuration extends, and last the file itself."""
    found = next((one for one in (path, f"{path}.json", join(path, "tsconfig.json")) if one in files), None)
    if found is None or found in seen:
        return
    for parent in json_strings(manifests.read(found).get("extends")):
        for target in (join(posixpath.dirname(found), parent), *manifests.workspace_targets(parent)):
            yield from _extension_chain(target, files, manifests, (*seen, found))
    yield found


def _vite(folder: str, files: Files) -> Aliases:
    aliases: Aliases = {}
    for listed in _vite_settings(folder, files, _ALIAS):
        for entry in parts(listed):
            pairs = {key_name(field(pair, "key")): field(pair, "value") for pair in parts(entry)}
            name = key_name(pairs.get("find") or field(entry, "key")).rstrip("/")
            if target := _path(pairs.get("replacement") or field(entry, "value")):
                aliases |= {name: [join(folder, target)], f"{name}/*": [join(folder, target, "*")]}
    return aliases


def _vite_settings(folder: str, files: Files, pattern: re.Pattern[bytes]) -> Iterator[Node]:
    for suffix in ("ts", "js", "mts", "mjs"):
        if (path := join(folder, f"vite.config.{suffix}")) in files:
            for key in Script(path, files.read(path)).find(pattern, "property_identifier"):
                if value := unwrap(field(key.parent, "value")):
                    yield value


def _path(node: Node | None) -> str:
    """The path in `path.resolve(__dirname, "client", "src")` and its like: the strings, joined."""
    return "/".join(_QUOTED.findall(text(node))).lstrip("/")
