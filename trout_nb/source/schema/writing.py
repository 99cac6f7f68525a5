"""Whether SQL changes anything: True, False, or None where its text does not show."""

import re
from collections.abc import Iterable, Mapping

from trout_nb.model.map import Function

_NOT_CODE = re.compile(r"--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'", re.DOTALL)
_WRITES = re.compile(
    r"(?i)\b(?:insert\s+into|delete\s+from|merge\s+into|truncate|update\s+[\w.\"$]+(?:\s+\w+){0,2}\s+set"
    r"|refresh\s+materialized|(?:create|drop|alter)\s+(?:table|schema|index|view|role|user|policy)|notify)\b"
    r"|\b(?:nextval|setval|pg_notify|http_(?:post|put|patch|delete))\s*\("
)
_DYNAMIC = re.compile(r"(?i)\b(?:execute|call)\s|\b(?:dblink\w*|http\w*|lo_\w+|pg_terminate_backend)\s*\(")
_CALLED = re.compile(r'(?i)(\bperform\s+)?(?:"?(\w+)"?\.)?"?\b(\w+)"?\s*\(')
_READING_SCHEMAS = ("", "auth", "extensions", "pg_catalog", "storage")
_BUILT_IN = ("set_config", "pg_sleep")


def sql_writes(sql: str, functions: Mapping[str, bool | None]) -> bool | None:
    """`functions` says the same of those that the migrations define.

    Any other is taken for one of PostgreSQL's, unless it has a schema of its own or its result is thrown away.
    """
    code = _NOT_CODE.sub("''", sql)
    found = {True if _WRITES.search(code) else None if _DYNAMIC.search(code) else False}
    for performed, schema, name in _CALLED.findall(code):
        is_built_in = name in _BUILT_IN or (schema.lower() in _READING_SCHEMAS and not performed)
        found.add(functions.get(name, functions.get(name.lower(), False if is_built_in else None)))
    return worst(found)


def worst(found: Iterable[bool | None]) -> bool | None:
    return max(found, key=(False, None, True).index)


def by_name(functions: Iterable[Function]) -> dict[str, bool | None]:
    """Overloads are not told apart, so a name writes if any of them does."""
    found: dict[str, bool | None] = {}
    for function in functions:
        found[function.name] = worst([found.get(function.name, False), function.writes])
    return found
