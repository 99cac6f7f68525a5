"""What an SQL statement is about, as far as its first words tell."""

import re

from trout_nb.model.blueprint import qualified

_PART = r'(?:"[^"]+"|[\w$]+)'
_NAME = rf"(?P<name>{_PART}(?:\s*\.\s*{_PART})?)"
_EXISTS = r"(?:if\s+(?:not\s+)?exists\s+)?"
_CREATES = re.compile(rf"(?i)\bcreate\s+(?:or\s+replace\s+)?(?:\w+\s+)?(?:table|view)\s+{_EXISTS}{_NAME}")
_REMOVES = re.compile(
    rf"(?i)\b(?:drop\s+table\s+{_EXISTS}(?P<listed>[^;]+)|alter\s+table\s+{_EXISTS}{_NAME}\s+(?:rename\s+to|set\s+schema)\b)"
)
_ON_TABLE = re.compile(
    rf"(?is)(?:(?:create|alter|drop)\s+(?:unlogged\s+)?(?:table|view)\s+{_EXISTS}(?:only\s+)?"
    rf"|(?:(?:create|alter|drop)\s+(?:or\s+replace\s+|unique\s+|constraint\s+)?(?:policy|trigger|index)(?:\s+concurrently)?(?:\s+{_EXISTS}(?!on\b){_PART})?"
    rf"|grant|revoke)(?:\s.*?)??\son\s+(?!(?:function|schema|sequence|all)\b)(?:table\s+|only\s+)?){_NAME}"
)
_DEFINES = re.compile(
    rf"(?i)(?:create\s+(?:or\s+replace\s+)?|alter\s+|drop\s+|(?:grant|revoke)\s[\w\s]+?\son\s+)function\s+{_EXISTS}{_NAME}"
)
_TRANSACTION = re.compile(r"(?i)(?:begin|start\s+transaction|commit|end|rollback|abort|savepoint|release)\b")


def relation(written: str) -> str:
    """A name in SQL, as Postgres folds it."""
    found = [part[1:-1] if part[0] == '"' else part.lower() for part in re.findall(_PART, written)]
    return qualified(*["public", *found][-2:])


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def created(sql: str) -> set[str]:
    """The tables and views that it creates, also inside a block."""
    return {relation(found["name"]) for found in _CREATES.finditer(sql)}


def removed(sql: str) -> set[str]:
    """The tables that it drops, renames or moves."""
    lists = (found["listed"] or found["name"] for found in _REMOVES.finditer(sql))
    return {relation(found["name"]) for names in lists for found in re.finditer(_NAME, names)}


def table_of(sql: str) -> str | None:
    """The table that it makes or alters, or whose policy, trigger, index or grant it is."""
    return relation(found["name"]) if (found := _ON_TABLE.match(sql)) else None


def function_of(sql: str) -> str | None:
    """The function that it defines, alters, drops or grants, without its schema."""
    return relation(found["name"]).rpartition(".")[2] if (found := _DEFINES.match(sql)) else None


def controls_transaction(sql: str) -> bool:
    return bool(_TRANSACTION.match(sql))


def texts_in(sql: str) -> list[str]:
    """Its string constants."""
    return [text.replace("''", "'") for text in re.findall(r"'((?:[^']|'')*)'", sql)]


def compared_with(column: str, sql: str) -> list[str]:
    """The string constants that a column is said to equal, in SQL as typed or as Postgres prints it."""
    name = rf'\b{re.escape(column)}\b"?\)?(?:::[\w. ]+?\)?)?'
    tests = re.findall(rf"(?i){name}\s*(?:=\s*any\s*\(+array\s*\[([^]]*)|in\s*\(([^)]*)|=\s*('[^']*'))", sql)
    return list(dict.fromkeys(text for test in tests for text in texts_in("".join(test))))
