"""The names that are the app's own, and so are not its users' data."""

import posixpath
import re

from trout_nb.repository.files import is_under
from trout_nb.source.app import App, is_test
from trout_nb.source.inventory.phrases import is_seed
from trout_nb.source.schema.result import Schema

_SHIPPED = re.compile(r"(?:^|/)(?:public|static|assets)/")


def names(app: App, schema: Schema) -> frozenset[str]:
    spelled = "\n".join(app.code.module(path).names for path in app.sources if not is_seed(app, path))
    files = (
        posixpath.basename(path)
        for path in app.code.files.paths
        if _SHIPPED.search(path) and is_under(path, app.folder) and not is_test(path, app.root)
    )
    return frozenset((*spelled.split("\n"), *files, *schema.names)) - {""}
