"""The phrases and names that are the app's own, and so are not its users' data."""

import posixpath
import re

from trout_nb.model.map import FilePhrases
from trout_nb.repository.files import is_under
from trout_nb.source.app import App, is_test
from trout_nb.source.schema.result import Schema

_TRANSLATIONS = re.compile(r"(?:^|/)(?:locales?|messages|i18n|translations?|langs?|dictionaries)/.*\.json$")
_SEED = re.compile(r"(?i)(?:^|[/._-])seed(?:s|er)?(?:[/._-]|Data)")
_SHIPPED = re.compile(r"(?:^|/)(?:public|static|assets)/")


def is_seed(app: App, path: str) -> bool:
    return bool(_SEED.search(path.removeprefix(app.root)))


def phrases(app: App) -> frozenset[str]:
    """Translations count even when no import names them, as they are often fetched at run time."""
    translations = [
        path
        for path in app.code.files.paths
        if _TRANSLATIONS.search(path) and is_under(path, app.folder) and not is_test(path, app.root)
    ]
    files = [path for path in app.loaded if not is_seed(app, path)] + translations
    return frozenset("\n".join(app.code.module(path).phrases for path in files).split("\n")) - {""}


def phrases_by_file(app: App) -> tuple[FilePhrases, ...]:
    return tuple(FilePhrases(file=path, phrases=app.code.module(path).phrases) for path in app.loaded)


def names(app: App, schema: Schema) -> frozenset[str]:
    spelled = "\n".join(app.code.module(path).names for path in app.sources if not is_seed(app, path))
    files = (
        posixpath.basename(path)
        for path in app.code.files.paths
        if _SHIPPED.search(path) and is_under(path, app.folder) and not is_test(path, app.root)
    )
    return frozenset((*spelled.split("\n"), *files, *schema.names)) - {""}
