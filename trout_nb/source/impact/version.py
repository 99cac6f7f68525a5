"""The app in one state of its repository, linked backwards: from a file to those that load it."""

import re
from collections import defaultdict
from functools import cached_property

from trout_nb.model.map import Endpoint
from trout_nb.repository.files import folders_above
from trout_nb.source.discovery import find_app
from trout_nb.source.frameworks.protocol import Handler, Route, installed_frameworks
from trout_nb.source.linking.codebase import Codebase, closure
from trout_nb.source.linking.manifests import split_package

_MDX_IMPORT = re.compile(r"""^import\b[^"']*["']([^"']+)""", re.MULTILINE)
_SERVER = re.compile(r"(?:^|/)(?:servers?|backend|(?<!src/)api)/")
_ELSEWHERE = re.compile(r"\w+:|next/|react(?:-dom)?/")


class AppVersion:
    def __init__(self, code: Codebase, root: str) -> None:
        frameworks = installed_frameworks().values()
        self.code = code
        self.app, _ = find_app(code, root, frameworks)
        findings = [found for framework in frameworks for found in framework.survey(self.app)]
        self.routes = [found for found in findings if isinstance(found, Route)]
        self.endpoints = [found for found in findings if isinstance(found, Endpoint)]
        self.endpoints += [found.endpoint for found in findings if isinstance(found, Handler)]
        self.entries = {entry.file for entry in self.app.entries} | {e.file for e in self.endpoints if e.file}
        self.loaded = code.loaded_from(self.entries)

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(route.path for route in self.routes)

    @cached_property
    def eager(self) -> set[str]:
        """The files that are loaded without an `import()`."""
        return closure(self.entries, self._static_loads)

    @cached_property
    def importers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file in sorted(self.loaded):
            for target in dict.fromkeys(self.code.loads(file)):
                found[target].append(file)
        return found

    def beneath(self, path: str) -> set[str]:
        """The route at `path`, and every route under it."""
        stem = path.removesuffix("*").rstrip("/")
        return {one for one in self.paths if f"{one}/".startswith(f"{stem}/")}

    def is_unmapped_server(self, file: str) -> bool:
        """Whether the file may belong to a server of the project's own, such as Express."""
        return file not in self.loaded and bool(_SERVER.search(file.removeprefix(self.app.root)))

    def unseen_importer(self, file: str) -> str | None:
        """A file that may import this one: it asks for that name in a way that the scan cannot follow."""
        return self._unfollowed.get(_last_name(file))

    @cached_property
    def _unfollowed(self) -> dict[str, str]:
        code, found = self.code, dict[str, str]()
        for file in sorted(self.loaded):
            lost = [one for one in code.module(file).outline.loads if self._is_lost(file, one)]
            in_prose = _MDX_IMPORT.findall(code.files.read(file)) if file.endswith(".mdx") else []
            found |= {_last_name(specifier): file for specifier in (*lost, *in_prose)}
        return found

    def _is_lost(self, file: str, specifier: str) -> bool:
        if "/" not in specifier or _ELSEWHERE.match(specifier) or self.code.resolver.expand(file, specifier):
            return False
        package, _ = split_package(specifier)
        return not any(self.code.manifests.depends_on(folder, package) for folder in folders_above(file))

    def _static_loads(self, file: str) -> list[str]:
        outline = self.code.module(file).outline
        lazy = {specifier for one in outline.definitions.values() for specifier in one.loads}
        static = (outline.loads.keys() - lazy) | {name.module for name in outline.imports.values()}
        return [target for specifier in static for target in self.code.resolver.expand(file, specifier)]


def _last_name(path: str) -> str:
    """What a file and an import of it have in common: `cart`, for `lib/cart.ts` and `lib/cart/index.ts`."""
    return re.sub(r"(?:/index)?(?:\.\w+)?$", "", path, count=1).rpartition("/")[2]
