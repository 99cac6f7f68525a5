"""Makes the seed, or brings a stored one up to the last migration by running that over its rows."""

from dataclasses import dataclass

from trout_nb.model.seed import Row, Seed, SeedSettings
from trout_nb.sandbox import loading
from trout_nb.sandbox.assembly import Assembler, Assembly
from trout_nb.sandbox.catalog import Catalog, Table
from trout_nb.sandbox.seeding import Seeder


@dataclass(frozen=True)
class Refreshed:
    seed: Seed
    assembly: Assembly
    refusals: dict[str, str]
    """For each table, why a made-up row was refused."""


def refresh(assembler: Assembler, stored: Seed | None) -> Refreshed | None:
    """Leaves the sandbox holding the new seed.

    None if the stored one has to stay as it is, because a later migration fails on its rows or would lose one.
    """
    lite, blueprint = assembler.lite, assembler.blueprint
    stored = stored or Seed(SeedSettings(after=blueprint.last_migration))
    over_rows = assembler.assemble(stored) if blueprint.split(stored.settings.after)[1] else None
    migrated = loading.all_rows(lite, Catalog.read(lite)) if over_rows else {}
    bare = assembler.bare(stored.settings)
    if over_rows and (over_rows.problems or over_rows.schema.failures.keys() - bare.schema.failures.keys()):
        return None
    catalog, given = bare.seeded, loading.all_rows(lite, bare.seeded)
    lite.keep()
    carried = Seed(stored.settings, loading.as_seed(catalog, migrated, given)) if over_rows else stored
    unfit = assembler.load(carried, catalog)
    before = over_rows.loaded if over_rows else loading.all_rows(lite, catalog)
    emptied = [name for name, rows in stored.tables.items() if not rows and name in catalog.tables]

    seeder = Seeder(lite, blueprint, stored.settings, assembler.listener)
    seeder.add_accounts()
    seeder.add_rows({*carried.tables, *emptied}, _new_columns(over_rows.seeded, catalog) if over_rows else {})
    rows = loading.all_rows(lite, catalog)
    rows = {
        name: _in_order(catalog.tables[name], found, before.get(name, [])) for name, found in rows.items()
    }
    untouched = [
        name for name in stored.tables if name in unfit or (name in rows and rows[name] == before.get(name))
    ]
    tables = loading.as_seed(catalog, rows, given) | {name: stored.tables[name] for name in untouched}
    settings = stored.settings.model_copy(
        update={"after": blueprint.last_migration, "accounts": tuple(seeder.accounts)}
    )
    seed = Seed(settings, dict(sorted(tables.items())))

    lite.reset()
    bare.problems = assembler.load(seed, catalog)
    loading.pass_used_ids(lite)
    return Refreshed(seed, bare, seeder.refusals)


def _new_columns(old: Catalog, new: Catalog) -> dict[str, set[str]]:
    return {
        name: new.tables[name].column.keys() - table.column.keys()
        for name, table in old.tables.items()
        if name in new.tables
    }


def _in_order(table: Table, rows: list[Row], before: list[Row]) -> list[Row]:
    """An update moves a row to the end of its table, and in the file it should stay where it is."""
    places = {table.identity(row): place for place, row in enumerate(before)}
    return sorted(rows, key=lambda row: places.get(table.identity(row), len(places)))
