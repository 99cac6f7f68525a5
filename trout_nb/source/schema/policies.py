"""`create policy` and `alter policy`."""

from typing import cast

from trout_nb.model.map import Command
from trout_nb.source.schema.catalog import Catalog, CatalogPolicy, Refused, Relation
from trout_nb.source.schema.trees import name_of, pg, role_names


def create_policy(statement: pg.CreatePolicyStmt, catalog: Catalog) -> None:
    """A second policy of the same name changes nothing: PostgreSQL refuses it."""
    command = cast(Command, statement.cmd_name)
    if (command == "insert" and statement.HasField("qual")) or (
        command in ("select", "delete") and statement.HasField("with_check")
    ):
        raise Refused(f"a policy for {command} takes no such condition")
    table = catalog.relations.setdefault(
        catalog.key(name_of(statement.table)), Relation("outside", catalog.place)
    )
    if table.kind in ("table", "outside") and statement.policy_name not in table.policies:
        table.policies[statement.policy_name] = policy = CatalogPolicy(
            command, (), statement.permissive, catalog.place, {}
        )
        _set(policy, statement, catalog)


def alter_policy(statement: pg.AlterPolicyStmt, catalog: Catalog) -> None:
    table = catalog.relation(name_of(statement.table))
    if table and statement.policy_name in table.policies:
        _set(table.policies[statement.policy_name], statement, catalog)


def _set(
    policy: CatalogPolicy, statement: pg.CreatePolicyStmt | pg.AlterPolicyStmt, catalog: Catalog
) -> None:
    policy.place = catalog.place
    policy.roles = role_names(statement.roles) or policy.roles
    if statement.HasField("qual"):
        policy.conditions["using"] = statement.qual
    if statement.HasField("with_check"):
        policy.conditions["check"] = statement.with_check
