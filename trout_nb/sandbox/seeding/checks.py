"""Changes a row as little as it can to meet its table's CHECK constraints. Postgres judges each try."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import combinations, islice, product
from random import Random
from typing import Any

from trout_nb.model.patterns import example
from trout_nb.model.seed import Row
from trout_nb.sandbox.catalog import Column, Constraint, Table
from trout_nb.sandbox.lite import Lite
from trout_nb.sandbox.seeding.values import Values
from trout_nb.sandbox.statements import texts_in

_BATCH = 60
_MOST_TRIES = 1200
_MOST_LETTERS = 2000
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
_PATTERN = re.compile(r"(~~|~)\*? '((?:[^']|'')*)'")


def mended(lite: Lite, table: Table, row: Row, values: Values, number: int, fixed: Sequence[str]) -> Row:
    """`row`, with every check met that can be. A column in `fixed` keeps its value, or becomes null."""
    broken = [check for check in table.checks if not _passing(lite, table, [check], [row])]
    for check in sorted(broken, key=lambda check: len(check.columns)):
        broken.remove(check)
        holding = [other for other in table.checks if other not in broken]
        columns = [table.column[name] for name in check.columns if not table.column[name].computed]
        options = {
            column.name: [
                option
                for option in (() if column.name in fixed else _options(column, check, row, values, number))
                if option is not None and option != row.get(column.name)
            ]
            + ([] if column.required or row.get(column.name) is None else [None])
            for column in columns
        }
        tries = islice(_variants(row, options), _MOST_TRIES)
        while batch := list(islice(tries, _BATCH)):
            if found := _passing(lite, table, holding, batch):
                row = batch[found[0]]
                break
        else:
            broken.append(check)
    return row


def _passing(lite: Lite, table: Table, checks: Sequence[Constraint], rows: list[Row]) -> list[int]:
    condition = " and ".join(f"({check.condition}) is not false" for check in checks)
    return list(
        lite.value(
            "select trout.passing($1::text::regclass, $2, $3::text::jsonb, 1)", table.sql, condition, rows
        )
    )


def _variants(row: Row, options: dict[str, list[Any]]) -> Iterator[Row]:
    """Those with fewer changes come first. With many changes only the likeliest options are tried."""
    for size in range(len(options) + 1):
        for names in combinations(options, size):
            each = [
                options[name] if size < 2 else [*options[name][: 8 - size], *options[name][-1:]]
                for name in names
            ]
            yield from ({**row, **dict(zip(names, chosen, strict=True))} for chosen in product(*each))


def _options(column: Column, check: Constraint, row: Row, values: Values, number: int) -> Iterator[Any]:
    """The values that the check itself suggests, and then those of its other columns."""
    own, texts = values.of(column, number), texts_in(check.condition)
    numbers = sorted({float(found) for found in _NUMBER.findall(check.condition)})
    others = [row[name] for name in check.columns if name != column.name and row.get(name) is not None]
    random = Random(f"{values.table} {column.name} {number}")
    yield own
    if column.is_array or column.is_json:
        sizes = [int(size) for size in numbers if 0 < size < 50]
        yield from (
            [],
            {},
            *([text] for text in texts),
            *([(own or ["a"])[0]] * size for size in sizes if isinstance(own, list)),
        )
        yield dict.fromkeys(texts, "a")
    elif column.category == "B":
        yield from (True, False)
    elif column.category == "N":
        amounts = [other for other in others if type(other) in (int, float)]
        low, high = (numbers[0], numbers[-1]) if numbers else (0, 0)
        near = [edge + step for edge in (*amounts, *numbers) for step in (1, -1, 0)]
        made = (
            sum(amounts),
            *(a * b for a, b in combinations(amounts, 2)),
            *(abs(a - b) for a, b in combinations(amounts, 2)),
        )
        for amount in (*([random.uniform(low, high)] if low < high else []), *near[:3], 0, *made, *near[3:]):
            yield round(amount) if "int" in column.type else round(amount, 2)
    elif column.category == "D":
        yield from _times_around([*others, *texts, values.moment.isoformat()], column)
    else:
        for operator, pattern in _PATTERN.findall(check.condition):
            yield example(pattern, random) if operator == "~" else pattern.replace("%", f"a{number}")
        labels = list(column.labels) or texts_in(_PATTERN.sub("", check.condition))
        yield from random.sample(labels, len(labels))
        yield from (str(own).lower(), str(own).upper())
        for size in (int(size) for size in numbers if 0 < size < _MOST_LETTERS):
            yield from (
                (f"{own} " * size)[: size + extra].strip().ljust(size + extra, "x") for extra in (0, 1)
            )
        yield from others


def _times_around(times: Sequence[Any], column: Column) -> Iterator[str]:
    for written in times:
        try:
            time = datetime.fromisoformat(str(written))
        except ValueError:
            continue
        for shift in (
            timedelta(days=1),
            timedelta(days=-1),
            timedelta(hours=1),
            timedelta(0),
            timedelta(days=-8000),
        ):
            yield (time + shift).date().isoformat() if column.type == "date" else (time + shift).isoformat()
