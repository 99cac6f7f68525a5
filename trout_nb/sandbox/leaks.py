"""Finds the views and functions through which anyone can read what a table's policies keep from them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from trout_nb.model.payload import strings_in
from trout_nb.model.sandbox import ANYONE, SandboxWarning
from trout_nb.model.seed import SeedAccount
from trout_nb.model.visit import ANONYMOUS
from trout_nb.sandbox.access import VISITOR, Prober
from trout_nb.sandbox.blame import Blame
from trout_nb.sandbox.catalog import Routine, Table, allowed_labels
from trout_nb.sandbox.seeding.words import snake, suggests
from trout_nb.sandbox.statements import literal, quoted, texts_in

_TELLING_LENGTH = 8
_GUESSES = 3
_DOES_MORE_THAN_READ = re.compile(r"(?i)\b(?:insert|update|delete|loop|perform)\b")


class Leaks:
    """A made-up text is in one row only, so where it turns up shows what was read."""

    def __init__(
        self, prober: Prober, blame: Blame, accounts: dict[str, SeedAccount], stranger: SeedAccount
    ) -> None:
        self._prober = prober
        self._blame = blame
        self._accounts = accounts
        self._claims = {ANONYMOUS: VISITOR, "primary": stranger.claims}
        self._private = cache(self._private_texts)

    def of_view(self, view: Table) -> Iterator[SandboxWarning]:
        fix = f"alter view {view.name} set (security_invoker = true), or leave that column out."
        yield from self._first("view", view.name, fix, [(view.sql, f"GET /rest/v1/{view.bare_name}")])

    def of_function(self, routine: Routine) -> Iterator[SandboxWarning]:
        """It is called with what a stranger could guess: a number, an empty search, or an account's id or address."""
        if not routine.is_definer or not routine.callers or _DOES_MORE_THAN_READ.search(routine.body):
            return
        options = [self._guesses(name, kind, routine) for name, kind in routine.required]
        calls = []
        for turn in range(min(max(map(len, options), default=1), _GUESSES) if all(options) else 0):
            given = {
                name: found[turn % len(found)]
                for (name, _), found in zip(routine.required, options, strict=True)
            }
            typed = ", ".join(f"{literal(str(given[name]))}::{kind}" for name, kind in routine.required)
            calls.append(
                (
                    f"{routine.sql}({typed})",
                    f"POST /rest/v1/rpc/{routine.name.rpartition('.')[2]} {json.dumps(given)}",
                )
            )
        fix = "Have it check auth.uid(), or make it SECURITY INVOKER."
        yield from self._first("function", routine.name, fix, calls)

    def _first(
        self, kind: str, name: str, fix: str, reads: Sequence[tuple[str, str]]
    ) -> Iterator[SandboxWarning]:
        for role, claims in self._claims.items():
            for source, request in reads:
                got = self._prober.attempt(claims, statement=f"select jsonb_agg(it) from {source} it").result
                if column := next(
                    filter(None, (self._private(role).get(text) for text in strings_in(got))), None
                ):
                    message = f"{ANYONE[role]} can read others' {column} through the {kind} {name}."
                    warning = SandboxWarning(
                        code="open_read", subject=name, message=message, fix=fix, request=request
                    )
                    yield warning.at(self._blame.for_name(name))
                    return

    def _private_texts(self, role: str) -> dict[str, str]:
        """Each text of an account's that the role can read in no table, with its column."""
        prober, claims = self._prober, self._claims[role]
        private: dict[str, str] = {}
        public = {account.name for account in self._accounts.values()} | set(texts_in(prober.catalog.rules))
        for table in (table for table in prober.catalog.tables.values() if table.is_the_apps):
            if readable := ", ".join(map(quoted, prober.columns_for(table, claims, "select"))):
                reading = f"select jsonb_agg(it) from (select {readable} from {table.sql}) it"
                public.update(strings_in(prober.attempt(claims, statement=reading).result))
            telling = set(self._telling_columns(table))
            for name in table.column:
                texts = Counter(text for row in prober.rows(table.name) for text in strings_in(row[name]))
                for text, times in texts.items():
                    if name not in telling:
                        public.add(text)
                    elif times == 1 and len(text) >= _TELLING_LENGTH:
                        private.setdefault(text, f"{table.name}.{name}")
        return {text: column for text, column in private.items() if text not in public}

    def _telling_columns(self, table: Table) -> Iterator[str]:
        """A profile's name and picture are commonly shown through a view, on purpose."""
        ownership = self._prober.ownership
        linking = ownership.linking(table.name)
        for column in table.columns if ownership.owner_link(table.name) else ():
            is_text = (
                column.category == "S" and not column.is_array and not allowed_labels(table, column.name)
            )
            is_secret = suggests(column.name, "personal") or not ownership.account_column(table.name)
            if is_text and is_secret and column.name not in linking and not suggests(column.name, "category"):
                yield column.name

    def _guesses(self, name: str, kind: str, routine: Routine) -> list[Any]:
        primary, last_word = self._accounts["primary"], snake(name).rpartition("_")[2]
        if kind in ("integer", "bigint", "smallint", "numeric"):
            tables = (
                table for table in self._prober.catalog.tables.values() if table.bare_name in routine.body
            )
            counted = (row.get(last_word) for table in tables for row in self._prober.rows(table.name)[:2])
            return [*(value for value in counted if isinstance(value, int)), 100]
        if kind in ("text", "character varying"):
            return [primary.email] if "mail" in last_word else ["", "a"]
        if kind == "uuid":
            return [str(primary.id)] if {"user", "uid", "profile"} & set(snake(name).split("_")) else []
        return [True] if kind == "boolean" else []
