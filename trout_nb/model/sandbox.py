"""What a sandbox is made of, how faithful it is, and what each role may do in it."""

from typing import Literal, Self, get_args

from trout_nb.model.map import Notice
from trout_nb.model.record import Record
from trout_nb.model.visit import ANONYMOUS

TableOrigin = Literal["migration", "dump", "types"]
Action = Literal["select", "insert", "update", "delete"]
Extent = Literal["none", "some", "all"]

ACTIONS: tuple[Action, ...] = get_args(Action)
VERBS: dict[Action, str] = {"select": "read", "insert": "add", "update": "change", "delete": "delete"}
ANYONE = {ANONYMOUS: "Anyone, without signing in,", "primary": "Anyone who signs up"}
BUCKET = "storage/"
"""What comes before a bucket's name, where it stands among tables."""
GRAVE = ("self_promotion", "open_write", "open_read", "policy_recursion", "sign_up_fails")
"""The warnings that fail a run when they are new, the gravest first. The first three expose users' data."""
RECURSION = ("42P17", "54001")
"""The SQLSTATEs of a policy that needs itself: directly, and through a function."""


class FailedStatement(Record):
    file: str
    line: int
    message: str
    code: str = ""
    """Its SQLSTATE. Empty if it ended the sandbox."""
    digest: str = ""
    table: str = ""
    on_rows: bool = False
    """It fails on the seed's rows, and works on empty tables."""
    doubtful: bool = False
    """It may fail only for something that production has and the sandbox lacks."""


class SandboxTable(Record):
    name: str
    origin: TableOrigin
    rows: int


class SandboxWarning(Notice):
    request: str | None = None
    """For something unsafe, the request that shows it."""

    def at(self, source: str) -> Self:
        """With a file and a line, given as `file:line`."""
        file, _, line = source.rpartition(":")
        return self.model_copy(update={"file": file, "line": int(line)}) if source else self


class Access(Record):
    """Which of the seed's rows a role could read, add, change or delete. None stands where there was no such row.

    A row is `shared` if it is another's and names the role's account, as a message to it does. In a table that is
    nobody's, and for a visitor, every row counts as `others`.
    """

    role: str
    command: Action
    own: Extent | None = None
    shared: Extent | None = None
    others: Extent | None = None
    error: str = ""
    """Postgres's message, if the command failed for another reason than a refusal."""
    code: str = ""
    source: str = ""
    """The file and line of the last statement that bears on it."""

    @property
    def reach(self) -> str:
        """In a word: `all`, `some` (of others' rows), `own`, `none`, `error`, or `untried`."""
        extents = {self.own, self.shared, self.others} - {None}
        if self.error or not extents:
            return "error" if self.error else "untried"
        if self.others in ("some", "all"):
            return self.others
        return "none" if extents == {"none"} else "own"


class Asked(Record):
    """Something that the code asks of the database, as a role tried it."""

    role: str
    what: str
    """Such as `select=id,name`, `tally(day)` or `change of note`."""
    problem: str = ""
    source: str = ""

    @property
    def name(self) -> str:
        return f"{self.role} {self.what}"


class TableAccess(Record):
    """What each role may do with one table, view or bucket."""

    name: str
    owned: bool
    """Its rows belong to accounts."""
    access: tuple[Access, ...]
    hazards: tuple[SandboxWarning, ...] = ()
    asked: tuple[Asked, ...] = ()
    columns: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    """The columns that an insert must give."""
    source: str = ""
    """The file and line of the last statement that changed its columns."""


class SandboxRecord(Record):
    tables: tuple[SandboxTable, ...]
    failed_statements: tuple[FailedStatement, ...]
    statements: int
    roles: tuple[str, ...]
    warnings: tuple[SandboxWarning, ...]
    """About the copy, and not about the app."""
    access: tuple[TableAccess, ...]
    hazards: tuple[SandboxWarning, ...] = ()
    """What is unsafe or broken in the app, and is no one table's."""
    calls: tuple[Asked, ...] = ()
    relations: tuple[str, ...]
    """Its tables and views."""
    functions: tuple[str, ...]
    refreshed: bool = False
    """The seed had all that a refresh would add."""

    @property
    def all_hazards(self) -> list[SandboxWarning]:
        """The gravest first."""
        found = (*self.hazards, *(hazard for table in self.access for hazard in table.hazards))
        return sorted(found, key=lambda hazard: (*GRAVE, hazard.code).index(hazard.code))


class SandboxFindings(Record):
    """What one policy scenario is judged on: its part of the sandbox, and what today's code asks of that part."""

    table: TableAccess | None = None
    exists: bool = True
    failures: tuple[FailedStatement, ...] = ()
    hazards: tuple[SandboxWarning, ...] = ()
    asked: tuple[Asked, ...] = ()
    used: tuple[Action, ...] = ()
    used_signed_out: tuple[Action, ...] = ()
    named: tuple[str, ...] = ()
    """The columns that the code's queries name."""
    sent: tuple[str, ...] = ()
    """Those that its inserts are seen to give."""


def named(table: str) -> str:
    """Such as `the table orders` or `the bucket avatars`."""
    return f"the bucket {table.removeprefix(BUCKET)}" if table.startswith(BUCKET) else f"the table {table}"


def who(role: str) -> str:
    return {ANONYMOUS: "a visitor", "primary": "a signed-in user"}.get(role, f"the role {role}")
