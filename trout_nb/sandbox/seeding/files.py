"""Gives each account a file in each bucket. Policies look for the account's id in its folder or its name."""

import uuid
from collections.abc import Sequence
from random import Random

from trout_nb.model.seed import SeedAccount
from trout_nb.sandbox import loading
from trout_nb.sandbox.catalog import BUCKETS, FILES, Catalog, rows_of
from trout_nb.sandbox.lite import Lite


def add_files(lite: Lite, catalog: Catalog, accounts: Sequence[SeedAccount]) -> None:
    """A bucket that has files already is left alone."""
    filled = {file["bucket_id"] for file in rows_of(lite, catalog.tables[FILES])}
    files = [
        {
            "id": str(uuid.UUID(int=Random(f"{bucket['id']} {account.role}").getrandbits(128), version=4)),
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
