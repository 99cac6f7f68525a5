"""Puts a stored seed into a sandbox, and takes out the rows that were added to one."""

import contextlib
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from trout_nb.model.backend import BUCKETS, USERS
from trout_nb.model.seed import PASSWORD, Row, SeedAccount
from trout_nb.sandbox.catalog import Catalog, Column, Table, rows_of
from trout_nb.sandbox.installation import sql_file
from trout_nb.sandbox.lite import Lite, Refused

Rows = dict[str, list[Row]]


def add_account(lite: Lite, account: SeedAccount, triggers: bool = False) -> None:
    lite.write(
        sql_file("account"), {**account.model_dump(mode="json"), "password": PASSWORD}, triggers=triggers
    )


def sign_up(lite: Lite, account: SeedAccount) -> None:
    """With the app's triggers, unless they fail."""
    lite.reseed(account.role)
    try:
        add_account(lite, account, triggers=True)
    except Refused:
        add_account(lite, account)


def add_rows(lite: Lite, table: Table, rows: Sequence[Row]) -> None:
    """All or none. No trigger runs, and no foreign key is checked. What a row leaves out gets its default."""
    nulls = dict.fromkeys(
        column.name for column in table.columns if column.default is None and not column.computed
    )
    whole = (nulls | {name: _typed(table.column[name], value) for name, value in row.items()} for row in rows)
    groups = [
        {"table": table.sql, "rows": list(alike), "names": names} for names, alike in groupby(whole, sorted)
    ]
    lite.write(sql_file("rows"), groups)


def load(lite: Lite, catalog: Catalog, tables: Mapping[str, Sequence[Row]]) -> dict[str, str]:
    """Adds every row that fits. Gives what is wrong with the first that does not, for each table."""
    problems = {}
    lite.reseed("load")
    for name, rows in tables.items():
        if (table := catalog.tables.get(name)) is None:
            problems[name] = "There is no such table."
            continue
        try:
            add_rows(lite, table, rows)
        except (Refused, KeyError):
            problems[name] = " ".join(list(_one_by_one(lite, table, rows))[:1])
    return {name: problem for name, problem in problems.items() if problem}


def pass_used_ids(lite: Lite) -> None:
    lite.execute(sql_file("sequences"))


def all_rows(lite: Lite, catalog: Catalog) -> Rows:
    return {
        name: rows_of(lite, table) for name, table in catalog.tables.items() if name not in (USERS, BUCKETS)
    }


def as_seed(catalog: Catalog, rows: Rows, without: Rows) -> Rows:
    """The rows that `without` lacks, with no more than it takes to load them again."""
    seed = {}
    for name, table in catalog.tables.items():
        known = {table.identity(row) for row in without.get(name, ())}
        if added := [row for row in rows.get(name, ()) if table.identity(row) not in known]:
            seed[name] = [_stored(table, row) for row in added]
    return seed


def _one_by_one(lite: Lite, table: Table, rows: Sequence[Row]) -> Iterator[str]:
    for number, row in enumerate(rows, 1):
        if unknown := [name for name in row if name not in table.column]:
            yield f"Row {number} has `{unknown[0]}`, which is no column of the table."
        try:
            add_rows(lite, table, [{name: value for name, value in row.items() if name not in unknown}])
        except Refused as refusal:
            yield f"Row {number} was left out: {refusal.message}."


def _stored(table: Table, row: Row) -> Row:
    kept = (column for column in table.columns if column.name in row and not column.computed)
    return {
        column.name: json.dumps(value) if column.is_json and isinstance(value, str) else value
        for column in kept
        if (value := row[column.name]) is not None or column.default is not None
    }


def _typed(column: Column, value: Any) -> Any:
    """A single value in a seed's file is text as it was typed. For a JSON column that is JSON, if it can be."""
    if column.is_json and isinstance(value, str):
        with contextlib.suppress(ValueError):
            return json.loads(value)
    return value
