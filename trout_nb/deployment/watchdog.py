"""Ends a step as soon as the browser or Playwright's driver has died. Calls to a dead one may never return."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from playwright.async_api import Browser, CDPSession

from trout_nb.model.verdict import Obstacle

_SECONDS = 1


class Watchdog:
    def __init__(self, process: Browser, cdp: CDPSession) -> None:
        self._process = process
        self._cdp = cdp

    async def beats(self) -> bool:
        try:
            await asyncio.wait_for(self._cdp.send("Browser.getVersion"), _SECONDS)
        except TimeoutError:
            return self._process.is_connected()
        except Exception:
            # For a dead driver, Playwright raises nothing more particular.
            return False
        return True

    async def require(self) -> None:
        if not await self.beats():
            raise _ended() from None


@contextlib.asynccontextmanager
async def watching(process: Browser) -> AsyncIterator[Watchdog]:
    """Raises an `Obstacle` out of whatever the block is waiting for."""
    watchdog = Watchdog(process, await process.new_browser_cdp_session())

    async def watch() -> None:
        while await watchdog.beats():
            await asyncio.sleep(_SECONDS)
        block.reschedule(0)

    try:
        async with asyncio.timeout(None) as block:
            watcher = asyncio.create_task(watch())
            try:
                yield watchdog
            finally:
                watcher.cancel()
    except TimeoutError:
        if block.expired():
            raise _ended() from None
        raise


def _ended() -> Obstacle:
    return Obstacle("environment_failure", "The browser ended before the work was done.", "Try again.")
