"""Serverless functions, which sit beside an app of any framework: Vercel's and Supabase's."""

import posixpath
import re
from collections.abc import Iterator

from trout_nb.model.map import Endpoint
from trout_nb.repository.files import join
from trout_nb.source.app import App, Entry, is_source, is_test
from trout_nb.source.frameworks.handlers import handler_endpoint, tested_methods
from trout_nb.source.frameworks.paths import route_path
from trout_nb.source.frameworks.protocol import Finding, Handler, ServerCode
from trout_nb.source.linking.codebase import Codebase

_EDGE_FUNCTION = re.compile(r"/([^_/][^/]*)/index\.[jt]sx?")


class Functions:
    def entries(self, code: Codebase, folder: str) -> Iterator[Entry]:
        yield from ()

    def survey(self, app: App) -> Iterator[Finding]:
        for folder in dict.fromkeys((app.folder, app.root)):
            yield from _vercel_functions(app.code, folder)
        if app.supabase_folder:
            yield from _edge_functions(app.code, join(app.supabase_folder, "functions"))


def _vercel_functions(code: Codebase, folder: str) -> Iterator[Handler]:
    home = join(folder, "api")
    # With a manifest and sources of its own, `api` is a server package and not a folder of functions.
    if join(home, "package.json") in code.files and code.files.under(join(home, "src")):
        return
    for file in code.files.under(home):
        path = posixpath.splitext(file.removeprefix(home))[0].removesuffix("/index")
        if is_source(file) and "/_" not in path and not is_test(posixpath.basename(file), ""):
            yield from filter(None, [handler_endpoint(code, file, route_path("api", path), "function")])


def _edge_functions(code: Codebase, home: str) -> Iterator[Handler]:
    for file in code.files.under(home):
        if match := _EDGE_FUNCTION.fullmatch(file.removeprefix(home)):
            path, methods = f"/functions/v1/{match[1]}", tested_methods(code.files.read(file), "POST")
            endpoint = Endpoint(
                path=path, methods=methods, origin="function", base="supabase", file=file, line=1
            )
            yield Handler(endpoint, (ServerCode(file, kind="script"),))
