"""Makes an account for each role, as signing up would."""

import re
from collections.abc import Sequence
from datetime import datetime

from trout_nb.model.backend import USERS
from trout_nb.model.seed import SeedAccount
from trout_nb.sandbox.catalog import Catalog
from trout_nb.sandbox.seeding.roles import ORDINARY, Roles
from trout_nb.sandbox.seeding.values import Values, id_for
from trout_nb.sandbox.seeding.words import WORDS, suggests

_READS_METADATA = re.compile(r"raw_user_meta_data\s*->>\s*'(\w+)'")


def missing_accounts(
    catalog: Catalog, roles: Roles, existing: Sequence[SeedAccount], moment: datetime
) -> list[SeedAccount]:
    """Those of the roles that have none yet. Their metadata has what the triggers of a sign-up read."""
    taken = {account.role for account in existing}
    read = _READS_METADATA.findall("\n".join(catalog.tables[USERS].triggers.values()))
    made = []
    for number, role in enumerate((r for r in (*ORDINARY, *roles.names) if r not in taken), len(existing)):
        account = SeedAccount(
            role=role,
            id=id_for(role),
            email=f"{role}@example.com",
            name=WORDS["people"][number % len(WORDS["people"])],
        )
        metadata: dict[str, dict[str, object]] = {
            "app": {"provider": "email", "providers": ["email"]},
            "user": {"full_name": account.name},
        }
        for key in read:
            held = (one for one in roles.holders if one.column and one.column.name == key)
            if holder := next(held, None):
                metadata["user"][key] = holder.values.get(role, holder.ordinary)
            elif suggests(key, "of_a_person"):
                metadata["user"][key] = Values("profiles", moment).text(key, number, account)
        if role in roles.in_token:
            where, key, value = roles.in_token[role]
            metadata[where][key] = value
        made.append(
            account.model_copy(update={"app_metadata": metadata["app"], "user_metadata": metadata["user"]})
        )
    return made
