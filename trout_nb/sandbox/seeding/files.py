"""Gives each account a file in each bucket. Policies look for the account's id in its folder or its name."""

from collections.abc import Sequence

from trout_nb.model.backend import BUCKETS, FILES
from trout_nb.model.seed import SeedAccount
from trout_nb.sandbox import loading
from trout_nb.sandbox.catalog import Catalog, rows_of
from trout_nb.sandbox.lite import Lite
from trout_nb.sandbox.seeding.values import id_for


def add_files(lite: Lite, catalog: Catalog, accounts: Sequence[SeedAccount]) -> None:
    """A bucket that has files already is left alone."""
    filled = {file["bucket_id"] for file in rows_of(lite, catalog.tables[FILES])}
    files = [
        {
            "id": str(id_for(f"{bucket['id']} {account.role}")),
            "bucket_id": bucket["id"],
            "name": f"{account.id}/{account.id}.svg",
            "owner": str(account.id),
            "owner_id": str(account.id),
            "metadata": {"mimetype": "image/svg+xml", "size": 263},
        }
        for bucket in rows_of(lite, catalog.tables[BUCKETS])
        if bucket["id"] not in filled
        for account in accounts
    ]
    loading.add_rows(lite, catalog.tables[FILES], files)
