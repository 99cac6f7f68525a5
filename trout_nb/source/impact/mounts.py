"""Which routes a piece of code belongs to: by the route that is declared around it, or by its file's place."""

import posixpath
from collections import defaultdict

from tree_sitter import Node

from trout_nb.repository.files import is_under
from trout_nb.repository.syntax import field, line, parts, text
from trout_nb.source.frameworks.next import is_next
from trout_nb.source.impact.statements import is_used_at_once
from trout_nb.source.impact.version import AppVersion
from trout_nb.source.javascript.literals import key_name

_ROUTE_KEYS = frozenset({"path", "index", "element", "Component", "component", "lazy"})
_SHOWING_KEYS = frozenset({"element", "Component", "component", "page"})
_NEXT_WRAPPERS = ("layout", "template", "loading", "error", "forbidden", "unauthorized")


class Mounts:
    def __init__(self, version: AppVersion) -> None:
        self._version = version
        self.is_next = is_next(version.code, version.app.folder)
        self._inside: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        self._own: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        for route in version.routes:
            self._own[route.file, route.line].add(route.path)
            for place in route.within:
                self._inside[place].add(route.path)

    def around(self, file: str, mention: Node, above: list[Node]) -> set[str]:
        """The routes of the nearest declaration around a mention, and those that it holds.

        What is called while the routes are being declared runs on every screen, so it belongs to none.
        """
        for depth, node in enumerate(above):
            if _declares_route(node) and not is_used_at_once(mention, above[: depth + 1]):
                found = self._inside.get((file, line(node))) or self._listed(file, node)
                if found:
                    return found
        return set()

    def of_entry(self, file: str) -> set[str]:
        """The routes that a framework shows this file on. None are known for a file that all depend on."""
        version, (folder, name) = self._version, posixpath.split(file)
        own = {route.path for route in version.routes if route.file == file and not route.within}
        if self.is_next:
            wraps = name.partition(".")[0] in _NEXT_WRAPPERS and posixpath.basename(folder) != "app"
            held = {route.path for route in version.routes if wraps and is_under(route.file, folder)}
            return set() if "/@" in file else own or held
        is_leaf = "index" in name or (own == {"/"} and "Outlet" not in version.code.files.read(file))
        return own if is_leaf else {one for path in own for one in version.beneath(path)}

    def _listed(self, file: str, node: Node) -> set[str]:
        """The routes of an object in a list that one `<Route>` is mapped over."""
        if node.type != "object":
            return set()
        code = self._version.code
        pairs = {key_name(field(pair, "key")): field(pair, "value") for pair in parts(node)}
        path = code.evaluator.scope(file).forced(pairs.get("path") or pairs.get("to"))
        if not isinstance(path, str) or "children" in pairs or _SHOWING_KEYS.isdisjoint(pairs):
            return set()
        mapped = (one for paths in self._own.values() if len(paths) > 1 for one in paths)
        if not path.startswith("/") or path not in mapped:
            return set()
        return {path} if path == "/" else self._version.beneath(path)


def _declares_route(node: Node) -> bool:
    if node.type == "object":
        return any(key_name(field(pair, "key")) in _ROUTE_KEYS | _SHOWING_KEYS for pair in parts(node))
    tag = field(node, "open_tag") or node
    if not tag.type.startswith("jsx") or not text(field(tag, "name")).endswith("Route"):
        return False
    return any(text(one.child(0)) in _ROUTE_KEYS for one in parts(tag) if one.type == "jsx_attribute")
