"""Tables whose row-level security is off, or on with nothing to let anyone in."""

from collections.abc import Iterator

from trout_nb.model.map import DataOperation, Notice, Table, WarningCode
from trout_nb.source.schema.result import TableFacts
from trout_nb.source.security.exposure import ANYONE, Exposure, owner_condition, quoted

_VERBS = {"select": "read", "insert": "add", "update": "change", "delete": "delete"}


def table_without_rls(exposure: Exposure) -> Iterator[Notice]:
    for key, write in _browser_writes(exposure).items():
        if (facts := exposure.tables.get(key)) and not facts.table.rls:
            risk = _risk(facts, exposure) or f"{ANYONE} could do the same to any row."
            message = (
                f"{facts.table.name} has row-level security off, "
                f"and the browser writes to it in {_where(write, exposure)}. {risk}"
            )
            yield _notice(WarningCode.TABLE_WITHOUT_RLS, facts, message, _enable(facts.table, exposure))


def policy_without_rls(exposure: Exposure) -> Iterator[Notice]:
    for key, facts in exposure.tables.items():
        if not facts.table.rls and exposure.policies[key]:
            message = f"{facts.table.name} has policies, but row-level security is off, so they do nothing."
            message = (
                f"{message} {_risk(facts, exposure) or 'Any role that is granted it reaches every row.'}"
            )
            yield _notice("policy_without_rls", facts, message, _enable(facts.table, exposure))


def table_open_to_api(exposure: Exposure) -> Iterator[Notice]:
    """The tables with it off that the two rules above leave."""
    written = _browser_writes(exposure)
    for key, facts in exposure.tables.items():
        is_told = key in written or exposure.policies[key]
        if not facts.table.rls and not is_told and (risk := _risk(facts, exposure)):
            message = f"{facts.table.name} has row-level security off, and the API serves it. {risk}"
            yield _notice("table_open_to_api", facts, message, _enable(facts.table, exposure))


def rls_without_policy(exposure: Exposure) -> Iterator[Notice]:
    for key, facts in exposure.tables.items():
        table = facts.table
        if table.rls and not exposure.policies[key] and exposure.who_may(key[0], facts.grants, "select"):
            message = (
                f"{table.name} has row-level security on and no policy. An outsider gets nothing, "
                "but nor do the app's users: that is right only if a server alone uses it."
            )
            close = f"revoke all on {quoted(*key)} from anon, authenticated;"
            yield _notice("rls_without_policy", facts, message, _owner_policy(table, exposure) or close)


def _browser_writes(exposure: Exposure) -> dict[tuple[str, str], DataOperation]:
    writes = [one for one in exposure.browser_operations if one.operation not in ("select", "rpc")]
    return {(one.schema_name, one.table): one for one in reversed(writes) if one.table}


def _where(operation: DataOperation, exposure: Exposure) -> str:
    return f"{exposure.app.from_root(operation.file)}:{operation.line}"


def _risk(facts: TableFacts, exposure: Exposure) -> str | None:
    groups = {
        verb: exposure.who_may(facts.table.schema_name, facts.grants, one) for one, verb in _VERBS.items()
    }
    widest = ANYONE if ANYONE in groups.values() else next(filter(None, groups.values()), None)
    *first, last = [verb for verb, group in groups.items() if group == widest]
    verbs = f"{', '.join(first)} and {last}" if first else last
    return f"{widest} can {verbs} any row." if widest else None


def _enable(table: Table, exposure: Exposure) -> str:
    policy = "" if exposure.policies[table.schema_name, table.name] else _owner_policy(table, exposure)
    return f"alter table {quoted(table.schema_name, table.name)} enable row level security; {policy}".strip()


def _owner_policy(table: Table, exposure: Exposure) -> str:
    """A policy for a table that the browser uses. One that it doesn't use is safest with none."""
    is_used = any(one.table == table.name for one in exposure.browser_operations)
    if not is_used or (owner := owner_condition(table)) == "false":
        return ""
    name = quoted(table.schema_name, table.name)
    return f'create policy "Own rows" on {name} to authenticated using ({owner});'


def _notice(code: str, facts: TableFacts, message: str, fix: str) -> Notice:
    return Notice(
        code=code,
        subject=facts.table.name,
        message=message,
        file=facts.rls_file,
        line=facts.rls_line,
        fix=fix,
    )
