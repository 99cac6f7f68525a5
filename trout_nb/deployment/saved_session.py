"""A browser session that a person saved, for sign-ins that a password cannot do."""

import asyncio
import contextlib
import json
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import cast

from filelock import FileLock, Timeout
from playwright.async_api import BrowserContext, Error, StorageState

from trout_nb.model.verdict import Obstacle

_LOCK_SECONDS = 600


@contextlib.asynccontextmanager
async def borrowed(path: Path) -> AsyncIterator[StorageState]:
    """The saved state. It is locked while in use, because its refresh token can be spent only once."""
    lock = FileLock(f"{path}.lock", thread_local=False)
    for _ in range(_LOCK_SECONDS * 2):
        with contextlib.suppress(Timeout):
            lock.acquire(blocking=False)
            break
        await asyncio.sleep(0.5)
    else:
        raise Obstacle("auth_failure", f"The saved session {path.name} is in use by another run.")
    try:
        yield _read(path)
    finally:
        lock.release()


def _read(path: Path) -> StorageState:
    with contextlib.suppress(OSError, ValueError):
        state = json.loads(path.read_bytes())
        if isinstance(state, dict) and state.keys() & {"cookies", "origins"}:
            return cast("StorageState", state)
    raise Obstacle(
        "auth_failure",
        f"{path.name} is missing, or is not a saved browser session.",
        "Save one with: python -m playwright open --save-storage=session.json URL",
    )


async def write_back(context: BrowserContext, path: Path) -> None:
    """Keeps the rotated tokens for the next run, readable by their owner alone."""
    try:
        state = json.dumps(await context.storage_state(indexed_db=True))
    except Error:
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as fresh:
        fresh.write(state)
    Path(fresh.name).replace(path)
