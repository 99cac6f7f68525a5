"""The database's end state, from replaying migrations through PostgreSQL's own parser."""

import posixpath

from pydantic import TypeAdapter

from trout_nb.repository.files import Files, join
from trout_nb.source.cache import Cache
from trout_nb.source.schema.result import Schema

_SCHEMA = TypeAdapter(Schema)


def migration_files(files: Files, supabase_folder: str) -> list[str]:
    """Every `.sql` file directly in the `migrations` folder, in name order."""
    folder = join(supabase_folder, "migrations")
    return [one for one in files.under(folder) if one.endswith(".sql") and posixpath.dirname(one) == folder]


def read_schema(files: Files, supabase_folder: str, results: Cache) -> Schema:
    """The state after the last migration."""
    migrations = {path: files.read(path) for path in migration_files(files, supabase_folder)}
    inputs = tuple(text for migration in migrations.items() for text in migration)
    if (schema := results.recall(_SCHEMA, inputs)) is None:
        schema = _replay(migrations) if migrations else Schema()
        results.keep(inputs, _SCHEMA.dump_json(schema))
    return schema


def _replay(migrations: dict[str, str]) -> Schema:
    # The parser takes half a second to import, which a cached scan or one without migrations is spared.
    from trout_nb.source.schema.replay import replay

    return replay(migrations)
