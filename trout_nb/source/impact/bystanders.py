"""What the import graph does not tell: the files that cannot reach a deployment, and those that reach it anyway."""

import re

from trout_nb.source.app import is_source, is_test
from trout_nb.source.impact.migrations import is_migration
from trout_nb.source.impact.version import AppVersion

_TOOLING = re.compile(
    r"(?:^|/)(?:\.(?:vscode|idea|cursor|claude|husky|storybook|devcontainer|ipynb_checkpoints)/"
    r"|\.github/(?!workflows/|actions/)"
    r"|(?:\.(?:gitignore|editorconfig|eslint|prettier|stylelint|pre-commit|env\.example|env\.sample)"
    r"|(?:eslint|prettier|vitest|jest|playwright|cypress)\.(?:config|setup|workspace)"
    r"|(?:README|LICEN[CS]E|CONTRIBUTING|CODEOWNERS|AGENTS|CLAUDE)\b)[^/]*$)"
)
_DOCUMENT = re.compile(r"\.(?:md|rst|adoc|ipynb)$|^(?:\.\./)*docs?/.*\.(?:txt|png|jpe?g|gif|svg|pdf)$", re.I)
_SERVED = re.compile(r"(?:^|/)(?:public|static)/")
_READS_FILES = re.compile(r"(?:node:)?fs\b|.*(?:contentlayer|content-collections|fumadocs|nextra|velite)")
_RUN_BY_TOOLS = re.compile(r"(?:^|/)(?:[^/]*\.config|server|mdx-components|instrumentation-client)\.\w+$")


def used_elsewhere(version: AppVersion) -> set[str]:
    """What the build, or a server that the scan does not map, reads too, and what is served as it is."""
    root, paths = version.app.root, version.code.files.paths
    own = (path for path in paths if _RUN_BY_TOOLS.search(path) or version.is_unmapped_server(path))
    starts = [path for path in own if is_source(path) and not is_bystander(path, version)]
    read = (
        path for path in paths if path.endswith("package.json") or _SERVED.search(path.removeprefix(root))
    )
    return version.code.loaded_from(starts) | set(read)


def is_bystander(path: str, version: AppVersion) -> bool:
    """Whether it is a test, a note or an editor's setting, which matters only if the app loads it."""
    inside = path.removeprefix(version.app.root)
    if _SERVED.search(inside) or is_migration(version, path):
        return False
    if is_test(path, version.app.root) or _TOOLING.search(inside):
        return True
    return bool(_DOCUMENT.search(inside.lstrip("/"))) and not _reads_files(version)


def _reads_files(version: AppVersion) -> bool:
    """Whether the app may make pages of documents that it never imports."""
    modules = (version.code.module(file) for file in version.app.loaded)
    return any(_READS_FILES.match(specifier) for module in modules for specifier in module.outline.loads)
