"""Splits SQL into statements without parsing it, so that a bad one costs only itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""
      (?P<end>;)
    | --[^\n]*
    | (?P<comment>/\*)
    | (?<=\W[eE])'(?:[^'\\]|\\.|'')*+'
    | '[^']*'
    | "[^"]*"
    | (?<![\w$])(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)
    | (?i:begin\s+atomic\b.*?;\s*end\b)
    """,
    re.VERBOSE | re.DOTALL,
)
_TOKEN_START = re.compile(r"""[-;/'"$]|[bB](?i:egin\s+atomic)""")
_BLANK = re.compile(r"(?:\s+|--[^\n]*|\\[^\n]*)*+")  # a backslash starts a command of psql's
_COMMENT_EDGE = re.compile(r"/\*|\*/")


@dataclass(frozen=True, slots=True)
class SqlStatement:
    text: str
    line: int


def split_statements(sql: str) -> Iterator[SqlStatement]:
    """Each statement, from its first word up to its semicolon."""
    line, counted, position = 1, 0, 0
    while (start := _skip_blank(sql, position)) < len(sql):
        line, counted = line + sql.count("\n", counted, start), start
        end = _end_of_statement(sql, start)
        if end > start:
            yield SqlStatement(sql[start:end], line)
        position = end + 1


def _skip_blank(sql: str, position: int) -> int:
    while (blank := _BLANK.match(sql, position)) and sql.startswith("/*", position := blank.end()):
        position = _end_of_comment(sql, position)
    return position


def _end_of_statement(sql: str, position: int) -> int:
    while start := _TOKEN_START.search(sql, position):
        token = _TOKEN.match(sql, start.start())
        if token is None:
            position = start.end()
        elif token["end"]:
            return token.start()
        else:
            position = _end_of_comment(sql, token.start()) if token["comment"] else token.end()
    return len(sql)


def _end_of_comment(sql: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(sql, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(sql)
