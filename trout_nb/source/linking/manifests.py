"""`package.json` and `tsconfig.json` files, and the workspace packages that they describe."""

import json
import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import json5

from trout_nb.model.map import Notice
from trout_nb.repository.files import Files, join
from trout_nb.source.reading.text import json_strings

Manifest = dict[str, Any]


class Manifests:
    """Reads each once. One that is malformed reads as empty, and is listed in `problems`."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._read: dict[str, Manifest] = {}
        self.problems: list[Notice] = []

    def read(self, path: str) -> Manifest:
        if path not in self._read:
            self._read[path] = self._parse(path)
        return self._read[path]

    def package(self, folder: str) -> Manifest:
        return self.read(join(folder, "package.json"))

    def depends_on(self, folder: str, package: str) -> bool:
        return any(
            package in section(self.package(folder), key) for key in ("dependencies", "devDependencies")
        )

    @cached_property
    def workspace(self) -> dict[str, str]:
        """The folder of each package in the repository, by its name."""
        folders = [posixpath.dirname(path) for path in self._files.paths if path.endswith("/package.json")]
        return {str(self.package(folder).get("name")): folder for folder in reversed(folders)}

    def workspace_targets(self, specifier: str) -> Iterator[str]:
        """The paths that a specifier may name inside a workspace package."""
        name, subpath = split_package(specifier)
        if (folder := self.workspace.get(name)) is None:
            return
        package = self.package(folder)
        exports = section(package, "exports")
        mapping = exports if any(key.startswith(".") for key in exports) else {".": package.get("exports")}
        targets = list(mapped(mapping, f"./{subpath}".rstrip("/")))
        if not subpath:
            targets += json_strings([package.get("main"), package.get("module")])
        yield from (join(folder, target) for target in (*targets, subpath, f"src/{subpath}"))

    def _parse(self, path: str) -> Manifest:
        loads = json.loads if path.endswith("package.json") else json5.loads
        try:
            found = loads(self._files.read(path).strip() or "{}")
        except (ValueError, RecursionError):
            message = "This is not valid JSON, so the aliases and packages that it defines are not known."
            self.problems.append(
                Notice(code="syntax_error", subject=path, message=message, file=path, line=1)
            )
            return {}
        return found if isinstance(found, dict) else {}


def section(manifest: Manifest, key: str) -> Manifest:
    found = manifest.get(key)
    return found if isinstance(found, dict) else {}


def split_package(specifier: str) -> tuple[str, str]:
    """`@scope/name/a/b` is the package `@scope/name` and the path `a/b`."""
    steps = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(steps[:length]), "/".join(steps[length:])


def mapped(patterns: Manifest, specifier: str) -> Iterator[str]:
    """The targets of each pattern that matches, the most specific first. A `*` stands for the same text."""
    for pattern in sorted(patterns, key=lambda one: ("*" in one, -one.find("*"))):
        before, star, after = pattern.partition("*")
        if specifier.startswith(before) and specifier.endswith(after) if star else specifier == pattern:
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in json_strings(patterns[pattern]))
