"""What is unsafe or broken in the app's own policies, each with the request that shows it."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import quote, urlencode

from trout_nb.model.sandbox import ANYONE, RECURSION, VERBS, Access, SandboxWarning
from trout_nb.model.seed import Row, SeedAccount
from trout_nb.model.visit import ANONYMOUS
from trout_nb.sandbox.access import VISITOR, Prober, Target
from trout_nb.sandbox.promotion import promotions
from trout_nb.sandbox.seeding.roles import Holder, Roles
from trout_nb.sandbox.seeding.words import suggests

_METHODS = {"select": "GET", "insert": "POST", "update": "PATCH", "delete": "DELETE"}


class Hazards:
    def __init__(self, prober: Prober, roles: Roles, newcomer: SeedAccount) -> None:
        self._prober = prober
        self._roles = roles
        self._newcomer = newcomer

    def of(self, target: Target, access: Sequence[Access]) -> Iterator[SandboxWarning]:
        """The gravest first, and each kind once."""
        ordinary = [one for one in access if one.role in ANYONE]
        if any(one.role == "primary" and one.others in ("some", "all") for one in access):
            # The first account may owe that to a membership.
            tried = {one.command: one for one in self._prober.access(target, self._newcomer)}
            ordinary = [
                one if one.role == ANONYMOUS else one.model_copy(update={"others": tried[one.command].others})
                for one in ordinary
            ]
        for holder in self._roles.holders:
            if holder.table == target.name:
                yield from islice(self._promotions(target, holder, ordinary), 1)
        for rule in (self._open_write, self._open_read, self._forged_row, self._broken):
            yield from islice(rule(target, ordinary), 1)

    def _open_write(self, target: Target, access: Sequence[Access]) -> Iterator[SandboxWarning]:
        owned = self._prober.ownership.owner_link(target.table.name) is not None
        for one in access:
            if one.command in ("update", "delete") and one.others == "all":
                code = "open_write" if owned or one.role == ANONYMOUS else "shared_write"
                whose = "everyone's" if owned else "all the"
                message = f"{ANYONE[one.role]} can {VERBS[one.command]} {whose} {_rows_of(target)}."
                first = "Limit" if target.table.rls else "Turn row-level security on, and limit"
                fix = f"{first} each policy to the rows' owner or to an admin."
                yield self._warning(code, target, one, message, fix, self._request(target, one))

    def _open_read(self, target: Target, access: Sequence[Access]) -> Iterator[SandboxWarning]:
        """A row that is nobody's is personal if anyone may send one in, as with a contact form."""
        table = target.table
        sent_in = any((one.role, one.command, one.others) == (ANONYMOUS, "insert", "all") for one in access)
        of_people = self._prober.ownership.is_profile(table.name)
        if target.bucket or not (sent_in or self._prober.ownership.owner_link(table.name)):
            return
        for one in access:
            if one.command == "select" and (one.others == "all" or (one.others == "some" and of_people)):
                readable = self._prober.columns_for(table, self._claims(one), "select")
                personal = [
                    name
                    for name in readable
                    if suggests(name, "personal") and table.column[name].category == "S"
                ]
                if personal:
                    whose = "everyone's" if one.others == "all" else "some accounts'"
                    message = (
                        f"{ANYONE[one.role]} can read {whose} {', '.join(personal[:3])} in {target.name}."
                    )
                    fix = "Let only the owner select, and show the other columns through a view."
                    yield self._warning(
                        "open_read", target, one, message, fix, self._request(target, one, personal[:3])
                    )

    def _forged_row(self, target: Target, access: Sequence[Access]) -> Iterator[SandboxWarning]:
        link = self._prober.ownership.owner_link(target.name) if not target.bucket else None
        for one in access if link and self._prober.ownership.is_person(link) else ():
            if one.command == "insert" and one.others == "all":
                message = f"{ANYONE[one.role]} can add a row to {target.name} in someone else's name."
                fix = "Have the insert policy compare the row's owner with auth.uid()."
                yield self._warning("forged_row", target, one, message, fix, self._request(target, one))

    def _broken(self, target: Target, access: Sequence[Access]) -> Iterator[SandboxWarning]:
        for one in access:
            if one.code in RECURSION:
                message = f"A policy needs itself, so nobody can {VERBS[one.command]} {_rows_of(target)}: {one.error}."
                fix = "Move the lookup into a SECURITY DEFINER function."
                yield self._warning("policy_recursion", target, one, message, fix, self._request(target, one))

    def _promotions(
        self, target: Target, holder: Holder, access: Sequence[Access]
    ) -> Iterator[SandboxWarning]:
        writing = {one.command: one for one in access if one.role == "primary"}
        for role, command, request in promotions(self._prober, holder, self._newcomer):
            message = f"{ANYONE['primary']} can give themselves the role {role}, through {target.name}."
            if command:
                fix = "Keep roles where only an admin can write, or revoke the column from `authenticated`."
                yield self._warning("self_promotion", target, writing[command], message, fix, request)
            else:
                fix = "The trigger on auth.users must not take a role from raw_user_meta_data, which the visitor sends."
                yield SandboxWarning(
                    code="self_promotion", subject=target.name, message=message, fix=fix, request=request
                )

    def _claims(self, access: Access) -> Row:
        return VISITOR if access.role == ANONYMOUS else self._newcomer.claims

    def _request(self, target: Target, access: Access, columns: Sequence[str] = ()) -> str:
        table = target.table
        groups = self._prober.groups(target, None if access.role == ANONYMOUS else self._newcomer)
        row = next(iter(groups.get("others") or groups.get("own") or []), {})
        if target.bucket:
            method = {"update": "PUT"}.get(access.command, _METHODS[access.command])
            return f"{method} /storage/v1/object/{quote(target.bucket['id'])}/{quote(row.get('name', ''))}"
        path = f"{_METHODS[access.command]} /rest/v1/{quote(table.bare_name)}"
        if access.command == "select":
            return f"{path}?select={quote(','.join(columns), safe=',') or '*'}"
        if access.command == "insert":
            linking = self._prober.ownership.linking(table.name)
            sent = {
                name: value
                for name, value in row.items()
                if name in linking or table.column[name].must_be_given
            }
            return f"{path} {json.dumps(sent)}"
        path += "?" + urlencode({name: f"eq.{row.get(name)}" for name in table.key or list(table.column)[:1]})
        allowed = self._prober.columns_for(table, self._claims(access), "update")
        changed = min(
            allowed, key=lambda name: (name in table.key, table.column[name].category != "S"), default=""
        )
        return path if access.command == "delete" else f"{path} {json.dumps({changed: row.get(changed)})}"

    def _warning(
        self, code: str, target: Target, access: Access, message: str, fix: str, request: str
    ) -> SandboxWarning:
        warning = SandboxWarning(code=code, subject=target.name, message=message, fix=fix, request=request)
        return warning.at(access.source)


def _rows_of(target: Target) -> str:
    return f"files in the bucket {target.bucket['id']}" if target.bucket else f"rows of {target.name}"
