"""Says what an assembled sandbox holds, how faithful it is, and what each role may do in it."""

from collections.abc import Collection, Iterator, Mapping

from trout_nb.model.blueprint import Statement
from trout_nb.model.sandbox import FailedStatement, SandboxRecord, SandboxTable, SandboxWarning
from trout_nb.model.seed import EXTRAS, Seed
from trout_nb.model.visit import ANONYMOUS
from trout_nb.sandbox.access import Prober
from trout_nb.sandbox.assembly import Assembler, Assembly
from trout_nb.sandbox.catalog import Catalog
from trout_nb.sandbox.seeding import Seeder
from trout_nb.sandbox.trials import Trials

_MEND_THE_SEED = "Correct it in .trout/sandbox/. To have a table's rows made up anew, delete its file."
_SYNTAX = "42601"
_OF_THE_SCHEMA = ("42", "2B")


def survey(assembler: Assembler, made: Assembly, seed: Seed, refusals: Mapping[str, str]) -> SandboxRecord:
    """It leaves the sandbox in no particular state."""
    lite, blueprint, schema = assembler.lite, assembler.blueprint, made.schema
    catalog, (earlier, later) = Catalog.read(lite), blueprint.split(seed.settings.after)
    trials = Trials(assembler, made, seed, catalog)
    tables = tuple(
        SandboxTable(
            name=name, origin=schema.origins.get(name, "migration"), rows=len(trials.prober.rows(name))
        )
        for name, table in catalog.tables.items()
        if table.is_the_apps
    )
    orphans = list(_orphans(trials.prober, seed))
    # A table from the generated types has no known policies, so nothing is said of it.
    targets = [one for one in trials.prober.targets() if schema.origins.get(one.name) != "types"]
    new = [one for one in targets if later and trials.has_no_rows(one) and one.name not in made.seeded.tables]
    access = trials.of_tables([one for one in targets if one not in new])
    if new:
        # A later migration's tables get their rows only now, since their triggers may write elsewhere.
        settled = catalog.tables.keys() - {one.name for one in new}
        Seeder(lite, blueprint, seed.settings, assembler.listener).add_rows(settled, {})
        access += (trials := Trials(assembler, made, seed, catalog)).of_tables(new)
    hazards, calls = trials.of_the_rest()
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
        warnings=(*orphans, *_lacks(made, tables, seed, refusals)),
        access=tuple(access),
        hazards=hazards,
        calls=calls,
        relations=(*(table.name for table in tables), *catalog.views),
        functions=tuple(catalog.functions),
    )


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
        yield failure.model_copy(
            update={
                "on_rows": statement in on_rows,
                "doubtful": not certain or statement.migration == "seed.sql",
            }
        )


def _orphans(prober: Prober, seed: Seed) -> Iterator[SandboxWarning]:
    """Loading checks no foreign key, and a person may have deleted a row that others refer to."""
    for table in (table for table in prober.catalog.tables.values() if table.name in seed.tables):
        for link in (link for link in table.links if link.parent in prober.catalog.tables):
            parents = [[parent[name] for name in link.references] for parent in prober.rows(link.parent)]
            keys = ([row[name] for name in link.columns] for row in prober.rows(table.name))
            if any(None not in key and key not in parents for key in keys):
                message = f"A row of {table.name} has a {link.columns[0]} that is in no row of {link.parent}."
                yield SandboxWarning(code="bad_seed", subject=table.name, message=message, fix=_MEND_THE_SEED)


def _lacks(
    made: Assembly, tables: Collection[SandboxTable], seed: Seed, refusals: Mapping[str, str]
) -> Iterator[SandboxWarning]:
    for name, problem in made.problems.items():
        yield SandboxWarning(
            code="bad_seed",
            subject=name,
            message=f"The seed of {name} does not fit. {problem}",
            fix=_MEND_THE_SEED,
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
