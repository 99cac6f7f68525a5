"""The sandbox's made-up accounts and rows, as they are stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any
from uuid import UUID

from pydantic import AwareDatetime, Field, StringConstraints, field_validator

from trout_nb.model.record import Record

MOMENT = datetime(2026, 6, 17, 17, 30, tzinfo=UTC)
"""A Wednesday in the middle of a month, and within working hours from California to Europe."""

PASSWORD = "Sandbox-password-1"
BYSTANDER = "bystander"
"""An account that is there so that some rows have nothing to do with a given role."""
NEWCOMER = "newcomer"
"""An account that has signed up and done nothing. What it can do, anyone can."""
EXTRAS = (BYSTANDER, NEWCOMER)

Row = dict[str, Any]


class SeedAccount(Record):
    role: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
    id: UUID
    email: str
    name: str
    app_metadata: dict[str, Any] = Field(default_factory=dict)
    user_metadata: dict[str, Any] = Field(default_factory=dict)

    @property
    def claims(self) -> dict[str, Any]:
        """What its token says."""
        return {
            "sub": str(self.id),
            "role": "authenticated",
            "aud": "authenticated",
            "aal": "aal1",
            "email": self.email,
            "is_anonymous": False,
            "app_metadata": self.app_metadata,
            "user_metadata": self.user_metadata,
        }


class SeedSettings(Record):
    after: str = ""
    """The name of the last migration that the rows were made with. Later ones run over them."""
    moment: AwareDatetime = MOMENT
    accounts: tuple[SeedAccount, ...] = ()

    @field_validator("accounts")
    @classmethod
    def _has_primary(cls, accounts: tuple[SeedAccount, ...]) -> tuple[SeedAccount, ...]:
        roles = [account.role for account in accounts]
        if "primary" not in roles or len(set(roles)) < len(roles):
            raise ValueError("One account must have the role primary, and no two the same role")
        return accounts


@dataclass(frozen=True)
class Seed:
    settings: SeedSettings
    tables: Mapping[str, Sequence[Row]] = field(default_factory=dict)
    """By the table's name, which has its schema before it unless that is `public`."""
