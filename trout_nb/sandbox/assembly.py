"""Builds the database as a run has it: the seed's migrations, the seed, and then the later migrations over its rows."""

from dataclasses import dataclass, field
from pathlib import Path

from trout_nb.model.backend import USERS
from trout_nb.model.blueprint import Blueprint, Statement
from trout_nb.model.errors import SetupError
from trout_nb.model.events import Listener
from trout_nb.model.sandbox import FailedStatement
from trout_nb.model.seed import Seed, SeedSettings
from trout_nb.sandbox import loading
from trout_nb.sandbox.catalog import Catalog
from trout_nb.sandbox.lite import Lite, Refused
from trout_nb.sandbox.schema import Fatal, SchemaMaker

MOST_FATAL = 3


@dataclass
class Assembly:
    schema: SchemaMaker
    seeded: Catalog
    """As it was when the seed was loaded."""
    loaded: loading.Rows = field(default_factory=dict)
    """The rows of the seed's tables at that time."""
    problems: dict[str, str] = field(default_factory=dict)
    """For each of the seed's tables, why it did not load whole."""


class Assembler:
    def __init__(self, lite: Lite, empty: Path, blueprint: Blueprint, listener: Listener) -> None:
        self.lite = lite
        self.blueprint = blueprint
        self.listener = listener
        self._empty = empty
        self._fatal: dict[Statement, FailedStatement] = {}

    def bare(self, settings: SeedSettings) -> Assembly:
        """Every migration, with no account and no made-up row."""
        return self.assemble(Seed(SeedSettings(after=self.blueprint.last_migration, moment=settings.moment)))

    def assemble(self, seed: Seed) -> Assembly:
        while True:
            try:
                return self._assemble(seed)
            except Fatal as fatal:
                self._fatal[fatal.statement] = failure = fatal.failure
                if len(self._fatal) > MOST_FATAL:
                    place = f"{failure.file}:{failure.line}"
                    problem = f"More than {MOST_FATAL} statements stop the sandbox, such as {place}."
                    raise SetupError(
                        "no_sandbox", problem, "Take them out. Live checks do not need the sandbox."
                    ) from None

    def load(self, seed: Seed, catalog: Catalog) -> dict[str, str]:
        """Gives what kept each table from loading whole."""
        problems = {}
        for account in seed.settings.accounts:
            try:
                loading.add_account(self.lite, account)
            except Refused as refusal:
                problems[USERS] = f"The account {account.role} was left out: {refusal}."
        return problems | loading.load(self.lite, catalog, seed.tables)

    def _assemble(self, seed: Seed) -> Assembly:
        lite, blueprint = self.lite, self.blueprint
        earlier, later = blueprint.split(seed.settings.after)
        lite.start(self._empty, seed.settings.moment, blueprint.schemas)
        schema = SchemaMaker(lite, blueprint, self._fatal, self.listener)
        schema.migrate(earlier)
        schema.fill_in(later)
        schema.apply(blueprint.seed)
        made = Assembly(schema, Catalog.read(lite))
        made.problems = self.load(seed, made.seeded)
        if later:
            made.loaded = loading.all_rows(lite, made.seeded)
            schema.migrate(later)
            # The repository's own seed is written for the newest migration.
            schema.apply([statement for statement in blueprint.seed if statement in schema.failures])
        loading.pass_used_ids(lite)
        return made
