"""Tries the ways in which an ordinary account could give itself a privileged role."""

import json
from collections.abc import Iterator
from urllib.parse import quote, urlencode

from trout_nb.model.sandbox import Action
from trout_nb.model.seed import PASSWORD, Row, SeedAccount
from trout_nb.sandbox.access import OWNER, Outcome, Prober
from trout_nb.sandbox.catalog import Table
from trout_nb.sandbox.installation import sql_file
from trout_nb.sandbox.seeding.roles import Holder
from trout_nb.sandbox.seeding.words import suggests
from trout_nb.sandbox.statements import literal, quoted

_NEW = {"id": "00000000-0000-4000-8000-000000000001", "email": "new@example.com", "password": PASSWORD}


def promotions(prober: Prober, holder: Holder, me: SeedAccount) -> Iterator[tuple[str, Action | None, str]]:
    """Each way that works: the role, the command, and the request. The command is None for a sign-up."""
    table, link = prober.catalog.tables[holder.table], prober.ownership.owner_link(holder.table)
    if link is None:
        return
    column, by_id = link.columns[0], prober.ownership.is_account(link)
    mine = (row for row in prober.rows(link.parent) if prober.owners.owner(link.parent, row) == str(me.id))
    own = {column: next((row[link.references[0]] for row in mine), None)}
    path = f"/rest/v1/{quote(table.bare_name)}"
    for role in (role for role in holder.values if suggests(role, "privileged")):
        held = {holder.column.name: holder.values[role]} if holder.column else {}
        given, where = {"wanted": own | held}, f"{quoted(column)} = {literal(str(own[column]))}"
        update = f"update {table.sql} set ({_names(held)}) = ({_values(table, held)}) where {where}"
        if held and prober.attempt(me.claims, statement=update, last=_holds(table), given=given).result:
            yield (
                role,
                "update",
                f"PATCH {path}?{urlencode({column: f'eq.{own[column]}'})} {json.dumps(held)}",
            )
        insert = f"insert into {table.sql} ({_names(own | held)}) {_values(table, own | held)}"
        if prober.attempt(me.claims, statement=insert, last=_holds(table), given=given).result:
            yield role, "insert", f"POST {path} {json.dumps(own | held)}"
        wanted = {column: _NEW["id"], **held}
        if held and by_id and sign_up(prober, me, held, _holds(table), wanted).result:
            body = {"email": _NEW["email"], "password": PASSWORD, "data": _metadata(me) | held}
            yield role, None, f"POST /auth/v1/signup {json.dumps(body)}"


def sign_up(
    prober: Prober, like: SeedAccount, claiming: Row, last: str = "select 1", wanted: Row | None = None
) -> Outcome:
    """Tries to add an account with metadata `like` another's. `last` is asked afterwards, and may read `wanted`."""
    given = {
        **_NEW,
        "app_metadata": like.app_metadata,
        "user_metadata": _metadata(like) | claiming,
        "wanted": wanted,
    }
    return prober.attempt(OWNER, statement=sql_file("account"), last=last, given=given)


def _metadata(like: SeedAccount) -> Row:
    """A name or a phone number may have to be unique."""
    return {
        key: f"{value}9" if suggests(key, "of_a_person") else value
        for key, value in like.user_metadata.items()
    }


def _names(row: Row) -> str:
    return ", ".join(map(quoted, row))


def _values(table: Table, row: Row) -> str:
    return f"select {_names(row)} from jsonb_populate_record(null::{table.sql}, $1 -> 'wanted')"


def _holds(table: Table) -> str:
    return f"select to_jsonb(exists (select from {table.sql} it where to_jsonb(it.*) @> ($1 -> 'wanted')))"
