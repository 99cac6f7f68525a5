"""Says which rows of each table a role must not get, as a filter that the database can be asked with.

A screen's own filter hides a leak: it asks only for what is published. So the table is asked for the rest.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from trout_nb.baseline.survey import Survey
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map, Table
from trout_nb.model.payload import records_in
from trout_nb.model.scenario import Subject
from trout_nb.model.visit import ANONYMOUS
from trout_nb.model.vocabulary import says


@dataclass(frozen=True)
class _Joined:
    by: Literal["and", "or"]
    parts: tuple["Rows", ...]


Rows = bool | str | _Joined
"""All rows, none, or those that meet a condition such as `published.eq.false`."""

_ME = "auth.uid()"
_AMONG = re.compile(r"(\w+) ?(=|<>|!=|in) ?\(?((?:'[\w-]+',? ?)+)\)?")
_TABLE = re.compile(r"/rest/v1/(\w+)$")


def table_subjects(source: Map, survey: Survey, app: AppIndex) -> Iterator[Subject]:
    """As a visitor, and as the account that is likeliest to be an ordinary one."""
    accounts = [role for role in ("secondary", "primary") if role in survey.roles]
    declared = {table.name: table for table in source.tables if table.schema_name == "public" and table.rls}
    seen = _Fetched(survey, app)
    undeclared = {*seen.rows, *app.filters} - {table.name for table in source.tables if table.rls is not None}
    for name in sorted(
        filter(str.isidentifier, {*declared, *undeclared} - {view.name for view in source.views})
    ):
        for role in [ANONYMOUS, *accounts[:1]]:
            rows = by_policies(declared[name], source, role) if name in declared else seen.hidden(name, role)
            file = declared[name].file if name in declared else None
            subject = Subject(
                kind="authorization", target=f"/rest/v1/{name}", role=role, base="supabase", source=file or ""
            )
            if rows:
                yield subject.model_copy(update={"hidden": query_of(rows)})
            elif role == "secondary" and "primary" in accounts:
                # Where the policies do not say, what the other account gets does.
                yield subject.model_copy(update={"owner": "primary"})


def by_policies(table: Table, source: Map, role: str) -> Rows:
    """The rows that no policy lets through. What cannot be understood is taken to let everything through."""
    applying = {"public", "anon" if role == ANONYMOUS else "authenticated"}
    policies = [
        policy.using or "true"
        for policy in source.policies
        if (policy.schema_name, policy.table) == ("public", table.name) and policy.permissive
        if policy.command in ("select", "all") and not applying.isdisjoint(policy.roles)
    ]
    return _join("and", [_failing(_tidy(using, table), table, role == ANONYMOUS) for using in policies])


def _tidy(sql: str, table: Table) -> str:
    parts = re.split(r"('[^']*')", " ".join(sql.split()))
    sql = "".join(part if part.startswith("'") else part.lower().replace('"', "") for part in parts)
    sql = re.sub(r"::[\w.]+|\b(public\.)?" + re.escape(table.name.lower()) + r"\.", "", sql)
    return re.sub(r"\( ?select (auth\.\w+\(\))( as \w+)? ?\)", r"\1", sql)


def _failing(sql: str, table: Table, visitor: bool) -> Rows:
    """The rows for which `sql` is not true."""
    for word, opposite in (("or", "and"), ("and", "or")):
        if len(parts := _split(sql, word)) > 1:
            return _join(opposite, [_failing(part, table, visitor) for part in parts])
    sql = sql.strip()
    if sql.startswith("(") and _split(sql, "") == [sql[1:-1]]:
        return _failing(sql[1:-1], table, visitor)
    columns = {column.name: column.type for column in table.columns}
    if owner := re.fullmatch(rf"(\w+) ?= ?{re.escape(_ME)}|{re.escape(_ME)} ?= ?(\w+)", sql):
        return visitor or f"{owner[1] or owner[2]}.neq.:me"
    if (flag := re.fullmatch(r"(not )?(\w+)(?: ?(?:=|is) ?(true|false))?", sql)) and flag[2] in columns:
        return f"{flag[2]}.eq.{str(bool(flag[1]) != (flag[3] == 'false')).lower()}"
    if (null := re.fullmatch(r"(\w+) is (not )?null", sql)) and null[1] in columns:
        return f"{null[1]}.{'' if null[2] else 'not.'}is.null"
    if (among := _AMONG.fullmatch(sql)) and among[1] in columns:
        operator = "neq" if among[2] in ("=", "in") else "eq"
        return _join("and", [f"{among[1]}.{operator}.{value}" for value in re.findall(r"[\w-]+", among[3])])
    # The rest is known to fail only for who the role is: it needs an account, or an administrator's.
    if re.search(r"\b(or|not)\b|is null", sql.replace("is not null", "")):
        return False
    needs_account = _ME in sql or "'authenticated'" in sql
    return sql == "false" or "'service_role'" in sql or says(sql, "admin") or (visitor and needs_account)


def _split(sql: str, word: str) -> list[str]:
    """At `word`, outside brackets and quotes. With no `word`, the insides of the outermost brackets."""
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"'[^']*'|[()]|\b{word or 'and'}\b", sql):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if word and depth == 0 and found[0] == word:
            parts.append(sql[start : found.start()])
            start = found.end()
        elif not word and found[0] == "(" and depth == 1:
            start = found.end()
        elif not word and found[0] == ")" and depth == 0:
            parts.append(sql[start : found.start()])
    return [*parts, sql[start:]] if word else parts


def _join(by: str, parts: list[Rows]) -> Rows:
    neutral = by == "and"
    if any(part is (not neutral) for part in parts):
        return not neutral
    flat = [
        one
        for part in parts
        for one in (part.parts if isinstance(part, _Joined) and part.by == by else [part])
    ]
    kept = tuple(dict.fromkeys(part for part in flat if part is not neutral))
    return _Joined("and" if neutral else "or", kept) if len(kept) > 1 else kept[0] if kept else neutral


def query_of(rows: Rows) -> str:
    """As PostgREST reads it. Empty for all rows."""

    def tree(part: Rows) -> str:
        return f"{part.by}({','.join(map(tree, part.parts))})" if isinstance(part, _Joined) else str(part)

    parts = rows.parts if isinstance(rows, _Joined) and rows.by == "and" else () if rows is True else (rows,)
    return "&".join(
        re.sub(r"^or(?=\()", "or=", tree(p)) if isinstance(p, _Joined) else tree(p).replace(".", "=", 1)
        for p in parts
    )


class _Fetched:
    """For tables whose policies the source lacks: what the screens show of who may see what."""

    def __init__(self, survey: Survey, app: AppIndex) -> None:
        self.rows: defaultdict[str, list[tuple[str, dict[str, Any]]]] = defaultdict(list)
        self._filters: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._owners: defaultdict[str, set[str]] = defaultdict(set)
        for table, filters in app.filters.items():
            self._filters[table] |= {
                (f.column, f.value) for f in filters if f.operator == "eq" and f.column and f.value
            }
        for probe in survey.sorted("screen"):
            for exchange in probe.seen.exchanges:
                if exchange.party == "supabase" and exchange.ok and (found := _TABLE.search(exchange.path)):
                    rows, me = records_in(exchange.body), probe.seen.user_id
                    asked = [
                        (key, value[3:])
                        for key, value in parse_qsl(urlsplit(exchange.url).query)
                        if value[:3] in ("eq.", "is.")
                    ]
                    self.rows[found[1]] += [(probe.subject.role, row) for row in rows]
                    self._filters[found[1]] |= {
                        (k, v) for k, v in asked if v in ("true", "false") or app.spells(v)
                    }
                    pairs = [*asked, *(pair for row in rows for pair in row.items())]
                    self._owners[found[1]] |= {key for key, value in pairs if me and value == me}

    def hidden(self, table: str, role: str) -> Rows:
        own = {str(row) for fetcher, row in self.rows[table] if fetcher == role}
        others = [row for _, row in self.rows[table] if str(row) not in own]
        owners = [f"{column}.neq.:me" for column in sorted(self._owners[table])]
        not_mine: Rows = role == ANONYMOUS or (bool(owners) and _join("and", [*owners]))
        opposite = {"true": "eq.false", "false": "eq.true"}
        gates: list[Rows] = [
            f"{column}.{opposite.get(value, f'neq.{value}')}"
            for column, value in sorted(self._filters[table])
            if re.fullmatch(r"\w+ [\w-]+", f"{column} {value}") and says(f"{column} {value}", "visibility")
        ]
        if gates:
            return _join("and", [*gates, not_mine])
        # With no gate, only another account's rows show that there is anything to hold back.
        return bool(others) and (bool(owners) or not own) and not_mine
