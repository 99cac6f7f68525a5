"""The tables and enums in the `Database` type that `supabase gen types` writes."""

import re

from tree_sitter import Node

from trout_nb.model.blueprint import TypedColumn, TypedTable
from trout_nb.model.map import ForeignKey
from trout_nb.repository.files import Files
from trout_nb.repository.syntax import field, parse, parts, text

_LIKELY_NAME = re.compile(r"(?i)(?:types?|database|supabase|schema|db)[^/]*(?:/index)?\.ts$")
_DECLARATION = re.compile(r"\b(?:type|interface)\s+Database\b")
_STRING = re.compile(r"""(["'])(.*?)\1""")
_OWN_SCHEMAS = frozenset({"auth", "graphql_public", "storage"})
_PLAIN = ("string", "number", "boolean", "Json")

Enums = dict[str, tuple[str, ...]]


def generated_types(files: Files) -> tuple[tuple[TypedTable, ...], Enums]:
    """From the file that describes the most tables. An old copy is often left beside it."""
    sources = {path: files.read(path) for path in files.paths if _LIKELY_NAME.search(path)}
    read = (_read(path, source) for path, source in sources.items() if _DECLARATION.search(source))
    return max(read, key=lambda found: len(found[0]), default=((), {}))


def _read(path: str, source: str) -> tuple[tuple[TypedTable, ...], Enums]:
    tables: list[TypedTable] = []
    enums: Enums = {}
    for statement in parts(parse(path, source.encode())):
        declared = field(statement, "declaration") or statement
        if text(field(declared, "name")) != "Database":
            continue
        for schema, content in _members(field(declared, "value") or field(declared, "body")).items():
            if schema not in _OWN_SCHEMAS:
                groups = _members(content)
                enums |= {name: _strings(labels) for name, labels in _members(groups.get("Enums")).items()}
                tables += (_table(schema, *table) for table in _members(groups.get("Tables")).items())
    return tuple(table for table in tables if table.columns), enums


def _table(schema: str, name: str, described: Node) -> TypedTable:
    forms = _members(described)
    optional = {_name(one) for one in parts(forms.get("Insert")) if any(c.type == "?" for c in one.children)}
    columns = (_column(*column, column[0] in optional) for column in _members(forms.get("Row")).items())
    keys: dict[str, list[ForeignKey]] = {}
    unique = []
    for relationship in map(_members, parts(forms.get("Relationships"))):
        said = {key: _strings(value) for key, value in relationship.items()}
        if not all(said.get(key) for key in ("foreignKeyName", "columns", "referencedRelation")):
            continue
        key = ForeignKey(
            columns=said["columns"],
            schema_name=schema,
            table=said["referencedRelation"][0],
            references=said.get("referencedColumns", ()),
        )
        keys.setdefault(said["foreignKeyName"][0], []).append(key)
        if text(relationship.get("isOneToOne")) == "true" and key.columns not in unique:
            unique.append(key.columns)
    return TypedTable(schema, name, tuple(columns), keys, tuple(unique))


def _column(name: str, written: Node, optional: bool) -> TypedColumn:
    options = [option.strip() for option in text(written).split("|")]
    main = next((option for option in options if option not in ("", "null")), "")
    kind = main.removesuffix("[]")
    if "Enums" in kind:
        kind = _STRING.findall(kind)[-1][1]
    elif kind not in _PLAIN:
        kind = "string" if _STRING.fullmatch(kind) else "unknown" if kind == "unknown" else "Json"
    return TypedColumn(name, kind, main.endswith("[]"), "null" in options or kind == "unknown", optional)


def _members(node: Node | None) -> dict[str, Node]:
    """The type of each property of an object type."""
    signatures = (one for one in parts(node) if one.type == "property_signature")
    return {_name(one): inner[0] for one in signatures if (inner := parts(field(one, "type")))}


def _name(signature: Node) -> str:
    return text(field(signature, "name")).strip("\"'")


def _strings(node: Node) -> tuple[str, ...]:
    return tuple(found[1] for found in _STRING.findall(text(node)))
