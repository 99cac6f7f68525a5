"""Tries each table as each role, and gathers all that was found of it."""

from collections.abc import Iterator, Sequence

from trout_nb.model.backend import USERS
from trout_nb.model.events import Meter
from trout_nb.model.sandbox import ACTIONS, Asked, SandboxWarning, TableAccess
from trout_nb.model.seed import EXTRAS, NEWCOMER, Seed
from trout_nb.sandbox.access import Prober, Target
from trout_nb.sandbox.assembly import Assembler, Assembly
from trout_nb.sandbox.blame import Blame
from trout_nb.sandbox.catalog import Catalog, routines_of
from trout_nb.sandbox.hazards import Hazards
from trout_nb.sandbox.leaks import Leaks
from trout_nb.sandbox.promotion import sign_up
from trout_nb.sandbox.requests import Requests
from trout_nb.sandbox.seeding.roles import Roles


class Trials:
    def __init__(self, assembler: Assembler, made: Assembly, seed: Seed, catalog: Catalog) -> None:
        lite, blueprint = assembler.lite, assembler.blueprint
        accounts = {account.role: account for account in seed.settings.accounts}
        self.prober = prober = Prober(lite, catalog)
        self._assembler = assembler
        self._stranger = accounts.get(NEWCOMER, accounts["primary"])
        self._trying = [None, *(one for role, one in accounts.items() if role not in ("secondary", *EXTRAS))]
        self._blame = Blame([one for one in blueprint.migrations if one not in made.schema.failures], catalog)
        self._hazards = Hazards(
            prober, Roles(catalog, prober.ownership, blueprint, prober.rows), self._stranger
        )
        self._leaks = Leaks(prober, self._blame, accounts, self._stranger)
        self._requests = Requests(lite, prober, blueprint, self._blame, accounts["primary"])

    def has_no_rows(self, target: Target) -> bool:
        return not target.table.is_view and not self.prober.groups(target, None)

    def of_tables(self, targets: Sequence[Target]) -> list[TableAccess]:
        meter, found = Meter(len(targets)), []
        for target in targets:
            self._assembler.listener(meter.progress("Trying policies"))
            found.append(self._of_table(target))
            meter.done += 1
        return found

    def of_the_rest(self) -> tuple[tuple[SandboxWarning, ...], tuple[Asked, ...]]:
        """What is wrong with functions and with signing up, and how the code's calls fare."""
        routines, served = routines_of(self._assembler.lite), self._assembler.blueprint.schemas
        callable_ones = (one for one in routines if (one.name.rpartition(".")[0] or "public") in served)
        leaks = (leak for routine in callable_ones for leak in self._leaks.of_function(routine))
        return (*leaks, *self._sign_up()), tuple(self._requests.of_functions(routines))

    def _of_table(self, target: Target) -> TableAccess:
        table = target.table
        sources = {command: self._blame.for_access(target, command) for command in ACTIONS}
        access = [
            one.model_copy(update={"source": sources[one.command]})
            for account in self._trying
            for one in self.prober.access(target, account)
        ]
        # A trigger that names a column may well fill it in.
        columns, triggers = () if target.bucket else table.columns, "\n".join(table.triggers.values())
        return TableAccess(
            name=target.name,
            owned=self.prober.ownership.owner_link(table.name) is not None,
            access=tuple(access),
            hazards=tuple(self._leaks.of_view(table) if table.is_view else self._hazards.of(target, access)),
            asked=tuple(self._requests.of_table(target, access)),
            columns=tuple(column.name for column in columns),
            required=tuple(one.name for one in columns if one.must_be_given and one.name not in triggers),
            source=self._blame.for_columns(target.name),
        )

    def _sign_up(self) -> Iterator[SandboxWarning]:
        if (outcome := sign_up(self.prober, self._stranger, {})).code:
            message = f"A trigger on {USERS} fails, so nobody can sign up: {outcome.message}."
            fix = "If signing up works in production, the migrations lack something that the trigger needs."
            warning = SandboxWarning(code="sign_up_fails", subject=USERS, message=message, fix=fix)
            yield warning.at(self._blame.for_error(self.prober.catalog.tables[USERS], outcome.message))
