"""Says what an assembled sandbox holds, how faithful it is, and what each role may do in it."""

from collections.abc import Collection, Iterator, Mapping

from trout_nb.model.blueprint import Statement
from trout_nb.model.events import Meter
from trout_nb.model.sandbox import FailedStatement, SandboxRecord, SandboxTable, SandboxWarning, TableAccess
from trout_nb.model.seed import EXTRAS, NEWCOMER, PASSWORD, Seed
from trout_nb.model.visit import ANONYMOUS
from trout_nb.sandbox.access import OWNER, Prober, Target
from trout_nb.sandbox.assembly import Assembler, Assembly
from trout_nb.sandbox.blame import Blame
from trout_nb.sandbox.catalog import USERS, Catalog
from trout_nb.sandbox.hazards import Hazards
from trout_nb.sandbox.installation import sql_file
from trout_nb.sandbox.seeding import Seeder
from trout_nb.sandbox.seeding.roles import Roles

_SYNTAX = "42601"
_OF_THE_SCHEMA = ("42", "2B")


def survey(assembler: Assembler, made: Assembly, seed: Seed, refusals: Mapping[str, str]) -> SandboxRecord:
    """It leaves the sandbox in no particular state."""
    lite, blueprint, schema = assembler.lite, assembler.blueprint, made.schema
    prober = Prober(lite, catalog := Catalog.read(lite))
    tables = tuple(
        SandboxTable(name=name, origin=schema.origins.get(name, "migration"), rows=len(prober.rows(name)))
        for name, table in catalog.tables.items()
        if table.is_the_apps
    )
    warnings = (*_lacks(made, tables, seed, refusals), *_sign_up(prober, seed))
    access = list(_access(assembler, made, seed, prober))
    earlier, later = blueprint.split(seed.settings.after)
    if (
        new := {one.name for one in access if not any(it.reach != "untried" for it in one.access)}
        - made.seeded.tables.keys()
    ):
        # A later migration's tables get their rows only now, since their triggers may write elsewhere.
        Seeder(lite, blueprint, seed.settings, assembler.listener).add_rows(catalog.tables.keys() - new, {})
        tried = {one.name: one for one in _access(assembler, made, seed, Prober(lite, catalog), new)}
        access = [tried.get(one.name, one) for one in access]
    on_rows: Collection[Statement] = ()
    if not schema.failures.keys().isdisjoint(later):
        on_rows = schema.failures.keys() - assembler.bare(seed.settings).schema.failures.keys()
    return SandboxRecord(
        tables=tables,
        failed_statements=tuple(_failures(made, on_rows)),
        statements=len(earlier) + len(later),
        roles=(
            ANONYMOUS,
            *(account.role for account in seed.settings.accounts if account.role not in EXTRAS),
        ),
        warnings=warnings,
        access=tuple(access),
        relations=(*(table.name for table in tables), *catalog.views),
        functions=tuple(catalog.functions),
    )


def _access(
    assembler: Assembler, made: Assembly, seed: Seed, prober: Prober, only: Collection[str] = ()
) -> Iterator[TableAccess]:
    """A table from the generated types has no known policies, so nothing is said of it."""
    blueprint, accounts = assembler.blueprint, {account.role: account for account in seed.settings.accounts}
    blame = Blame([one for one in blueprint.migrations if one not in made.schema.failures], prober.catalog)
    roles = Roles(prober.catalog, prober.ownership, blueprint, prober.rows)
    hazards = Hazards(prober, roles, accounts.get(NEWCOMER, accounts["primary"]))
    trying = [None, *(account for role, account in accounts.items() if role not in ("secondary", *EXTRAS))]
    targets = [
        one
        for one in prober.targets()
        if made.schema.origins.get(one.name) != "types" and one.name in (only or [one.name])
    ]
    meter = Meter(len(targets))
    for target in targets:
        assembler.listener(meter.progress("Trying policies"))
        access = [
            one.model_copy(update={"source": blame.for_access(target, one.command)})
            for account in trying
            for one in prober.access(target, account)
        ]
        yield TableAccess(
            name=target.name,
            owned=prober.ownership.owner_link(target.table.name) is not None,
            access=tuple(access),
            hazards=tuple(hazards.of(target, access)),
            columns=() if target.bucket else tuple(target.table.column),
            required=_required(target),
            source=blame.for_columns(target.name),
        )
        meter.done += 1


def _required(target: Target) -> tuple[str, ...]:
    """A trigger that names a column may well fill it in."""
    triggers = "\n".join(target.table.triggers.values())
    columns = () if target.bucket else target.table.columns
    return tuple(column.name for column in columns if column.must_be_given and column.name not in triggers)


def _failures(made: Assembly, on_rows: Collection[Statement]) -> Iterator[FailedStatement]:
    """A name that is missing or taken is the statement's own fault only if all before it was copied faithfully."""
    faithful = not (made.schema.origins or made.schema.typed_columns)
    for statement, failure in made.schema.failures.items():
        certain = (
            statement in on_rows
            or failure.code == _SYNTAX
            or (faithful and failure.code.startswith(_OF_THE_SCHEMA))
        )
        faithful = faithful and failure.code.startswith("23")
        yield failure.model_copy(update={"on_rows": statement in on_rows, "doubtful": not certain})


def _lacks(
    made: Assembly, tables: Collection[SandboxTable], seed: Seed, refusals: Mapping[str, str]
) -> Iterator[SandboxWarning]:
    for name, problem in made.problems.items():
        fix = "Correct it in .trout/sandbox/. To have a table's rows made up anew, delete its file."
        yield SandboxWarning(
            code="bad_seed", subject=name, message=f"The seed of {name} does not fit. {problem}", fix=fix
        )
    for table in tables:
        if not table.rows and table.name not in seed.tables and (why := refusals.get(table.name)):
            fix = "Write one in .trout/sandbox/tables/, or in supabase/seed.sql."
            yield SandboxWarning(
                code="no_rows",
                subject=table.name,
                message=f"No made-up row fits {table.name}: {why}.",
                fix=fix,
            )
    if columns := made.schema.typed_columns:
        message = (
            f"No migration makes {len(columns):,} of the generated types' columns, such as {columns[0]}."
        )
        yield SandboxWarning(
            code="columns_from_types",
            subject=columns[0],
            message=message,
            fix="Add the migrations that made them.",
        )
    for bucket in made.schema.buckets:
        message = f"No migration makes the bucket {bucket}, so it is taken to be public."
        yield SandboxWarning(
            code="bucket_from_code",
            subject=bucket,
            message=message,
            fix="Insert it into storage.buckets in a migration.",
        )


def _sign_up(prober: Prober, seed: Seed) -> Iterator[SandboxWarning]:
    for account in seed.settings.accounts[:1]:
        metadata = {
            key: f"{value}x" if "name" in key else value for key, value in account.user_metadata.items()
        }
        given: dict[str, object] = {
            "id": "00000000-0000-4000-8000-000000000002",
            "email": "new@example.com",
            "password": PASSWORD,
        }
        given |= {"app_metadata": account.app_metadata, "user_metadata": metadata}
        if (outcome := prober.attempt(OWNER, statement=sql_file("account"), given=given)).code:
            message = f"A trigger on {USERS} fails, so nobody can sign up: {outcome.message}."
            fix = "If signing up works in production, the migrations lack something that the trigger needs."
            yield SandboxWarning(code="sign_up_fails", subject=USERS, message=message, fix=fix)
