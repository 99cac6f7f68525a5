"""Starts a project's sandbox for the length of one step, so that a browser can use it in Supabase's place."""

import asyncio
import contextlib
import hashlib
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from trout_nb.baseline.in_sandbox import EVERY_TABLE
from trout_nb.engine.sandbox import digest_of
from trout_nb.model.backend import Answer, Backend, Call, Written
from trout_nb.model.blueprint import Blueprint
from trout_nb.model.errors import TroutError
from trout_nb.model.events import Listener, Progress
from trout_nb.model.seed import BYSTANDER, PASSWORD, Seed
from trout_nb.model.settings import Account
from trout_nb.model.verdict import Obstacle
from trout_nb.sandbox.assembly import Assembler
from trout_nb.sandbox.lite import Lite, Refused, Stopped, empty_image
from trout_nb.sandbox.serving import Server
from trout_nb.store import home
from trout_nb.store.writing import write


@dataclass(frozen=True, repr=False)
class Recipe:
    """All that a sandbox is made from. A worker on another machine makes its own from this."""

    blueprint: Blueprint
    seed: Seed
    root: Path

    @property
    def accounts(self) -> dict[str, Account]:
        """What a second ordinary account may see is for the policy scenarios to say."""
        accounts = (one for one in self.seed.settings.accounts if one.role not in (BYSTANDER, "secondary"))
        return {account.role: Account(account.email, PASSWORD) for account in accounts}

    @contextlib.asynccontextmanager
    async def running(self, listener: Listener) -> AsyncIterator[Backend]:
        """Raises an `Obstacle` if it cannot be started."""
        with contextlib.ExitStack() as stack:
            try:
                empty = await asyncio.to_thread(empty_image, home.path(), listener)
                # The process ends first, and with it whatever the thread waits for.
                thread = stack.enter_context(ThreadPoolExecutor(1))
                lite = stack.enter_context(Lite(empty.parent))
                listener(Progress("Starting the sandbox"))
                await asyncio.wrap_future(thread.submit(self.start, lite, empty, listener))
            except (TroutError, Refused) as error:
                raise Obstacle("environment_failure", f"The sandbox could not be started. {error}") from None
            yield _Running(Server(lite), thread, self.seed)

    def start(self, lite: Lite, empty: Path, listener: Listener) -> None:
        """From the image that an earlier step left, for as long as the migrations and the seed are the same."""
        image = home.of_project(self.root) / "sandbox" / f"{digest_of(self.blueprint, self.seed)}.tar.gz"
        with contextlib.suppress(Stopped):
            if image.exists():
                return lite.start(image, self.seed.settings.moment, self.blueprint.schemas)
        Assembler(lite, empty, self.blueprint, listener).assemble(self.seed)
        lite.new_session()
        lite.keep()
        for old in image.parent.glob("*.tar.gz"):
            old.unlink(missing_ok=True)
        return write(image, lite.image())


class _Running:
    def __init__(self, server: Server, thread: ThreadPoolExecutor, seed: Seed) -> None:
        self.moment: datetime = seed.settings.moment
        self.failure = ""
        parts = {**seed.tables, EVERY_TABLE: seed.tables}
        self.digests = {
            name: hashlib.sha256(ascii((self.moment, rows)).encode()).hexdigest()[:6]
            for name, rows in parts.items()
        }
        self._server = server
        self._thread = thread

    async def answer(self, call: Call, written: Written) -> Answer | None:
        try:
            return await asyncio.wrap_future(self._thread.submit(self._server.answer, call, written))
        except (Stopped, Refused, RuntimeError) as error:
            self.failure = self.failure or (
                str(error) if isinstance(error, Stopped) else f"The sandbox stopped: {error}."
            )
            return None
