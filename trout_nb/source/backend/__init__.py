"""Reads what a sandbox is built from: SQL files, generated types, and how the code uses each column."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from trout_nb.model.blueprint import Blueprint, Statement
from trout_nb.model.errors import SetupError
from trout_nb.model.map import Map
from trout_nb.repository.files import MAX_BYTES, Files, join
from trout_nb.repository.workspace import workspace_top
from trout_nb.source.backend.generated_types import generated_types
from trout_nb.source.backend.shapes import Shapes
from trout_nb.source.schema import migration_files
from trout_nb.source.schema.statements import split_statements

_CREATES = re.compile(r'(?i)\bcreate\s+table\s+(?:if\s+not\s+exists\s+)?(?:"?public"?\.)?"?([\w.]+)')
_DATA = re.compile(r"(?ms)^COPY [^\n]* FROM stdin;.*?^\\\.")


def read_blueprint(root: Path, found: Map, schema_file: str | None = None) -> Blueprint:
    """`found` is the scan of `root`, and `schema_file` a dump's path from there."""
    files = Files(workspace_top(root := root.resolve()))
    project, supabase = join(root.relative_to(files.top).as_posix()), found.supabase_folder or "supabase"
    # A file without a date was run by hand, and most often is the schema that the dated ones change.
    migrations = sorted(
        migration_files(files, supabase), key=lambda path: posixpath.basename(path)[0].isdigit()
    )
    seed, dump = join(supabase, "seed.sql"), join(project, schema_file or "")
    if schema_file and not files.read(dump).strip():
        problem = f"The schema_file {schema_file} is missing, empty, not UTF-8, or over {MAX_BYTES:,} bytes."
        raise SetupError("bad_fact", problem, "Save a dump of the schema alone as UTF-8, in the repository.")

    def shown(path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{project}")

    def statements(*paths: str) -> tuple[Statement, ...]:
        return tuple(one for path in paths for one in _statements(shown(path), files.read(path)))

    @cache
    def creating() -> dict[str, str]:
        """Of two files that create a table, the one that creates more is the likelier dump."""
        others = (path for path in files.paths if path.endswith(".sql") and path not in migrations)
        created = {path: _CREATES.findall(files.read(path)) for path in others}
        return {
            name: shown(path)
            for path in sorted(created, key=lambda p: len(created[p]))
            for name in created[path]
        }

    tables, enums = generated_types(files)
    return Blueprint(
        migrations=statements(*migrations),
        seed=statements(seed),
        dump=statements(dump) if schema_file else (),
        typed_tables=tables,
        enums=enums,
        operations=found.data_operations,
        buckets=tuple(sorted({call.target for call in found.storage_calls if call.target})),
        unread=tuple(
            shown(path) for path in (*migrations, seed) if any(path in one for one in files.skipped.values())
        ),
        shape_of=Shapes(files, project).of,
        file_that_creates=lambda table: creating().get(table),
    )


def _statements(file: str, sql: str) -> Iterator[Statement]:
    """The rows in a dump are left out. They are not SQL, and may be users' data."""
    bare = _DATA.sub(lambda rows: "\n" * rows[0].count("\n"), sql)
    return (Statement(file, one.line, one.text) for one in split_statements(bare))
