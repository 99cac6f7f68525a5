"""What the security rules look at: the schema, and how much of it the API and the browser reach."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from trout_nb.model.map import DataOperation, Policy, Table
from trout_nb.repository.files import join
from trout_nb.source.app import App
from trout_nb.source.linking.manifests import section
from trout_nb.source.reading.text import json_strings
from trout_nb.source.schema.result import Grants, Schema

ANYONE = "Anyone with the app's public key"
ANY_USER = "Anyone who signs up"

_OWNER_COLUMNS = ("user_id", "owner_id", "created_by", "author_id", "profile_id")
_RESERVED = frozenset({"user", "order", "group", "table", "references"})


class Exposure:
    def __init__(self, app: App, schema: Schema, operations: Sequence[DataOperation]) -> None:
        self.app = app
        self.schema = schema
        self.browser_operations = [one for one in operations if one.in_browser]
        self.tables = {(one.table.schema_name, one.table.name): one for one in schema.tables}
        self.policies: defaultdict[tuple[str, str], list[Policy]] = defaultdict(list)
        for policy in schema.policies:
            self.policies[policy.schema_name, policy.table].append(policy)
        self._schemas = {"public", *_api_schemas(app), *(one.schema_name for one in self.browser_operations)}

    def who_may(self, schema: str, grants: Grants, privilege: str) -> str | None:
        """The widest group that has the privilege through the API, before row-level security."""
        roles = [role for role, held in grants if held == privilege]
        return who(roles) if schema in self._schemas else None


def who(roles: Sequence[str]) -> str | None:
    if "public" in roles or "anon" in roles:
        return ANYONE
    return ANY_USER if "authenticated" in roles else None


def quoted(*names: str) -> str:
    """A name, or a schema and a name, as SQL."""
    return ".".join(
        name
        if re.fullmatch(r"[a-z_][a-z0-9_]*", name) and name not in _RESERVED
        else '"{}"'.format(name.replace('"', '""'))
        for name in names
    )


def owner_condition(table: Table | None) -> str:
    """A condition that holds for the caller's own rows, or for none if the table names no owner."""
    if table is None:
        return "false"
    linked = [
        one.columns[0] for one in table.foreign_keys if (one.schema_name, one.table) == ("auth", "users")
    ]
    types = {column.name: column.type for column in table.columns}
    owners = [name for name in (*_OWNER_COLUMNS, *linked) if types.get(name) in ("uuid", "text")]
    if not owners:
        return "false"
    return f"(select auth.uid()){'::text' if types[owners[0]] == 'text' else ''} = {quoted(owners[0])}"


def _api_schemas(app: App) -> list[str]:
    with suppress(tomllib.TOMLDecodeError):
        config = tomllib.loads(app.code.files.read(join(app.supabase_folder or "", "config.toml")))
        return list(json_strings(section(config, "api").get("schemas")))
    return []
