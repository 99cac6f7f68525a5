"""Finds Chromium and starts it with the channels that cannot be intercepted switched off."""

import os
import shutil
from collections.abc import Sequence

from playwright.async_api import Browser, Error, Playwright

from trout_nb.model.errors import SetupError
from trout_nb.model.policy_data import POLICY
from trout_nb.model.redaction import redact

_FLAGS = POLICY.chromium.arguments
_INSTALL = "Run `python -m playwright install chromium`, or set TROUT_BROWSER to a Chromium executable."


def candidates() -> list[str | None]:
    """The executables to try, in order. None stands for Playwright's own."""
    if chosen := os.environ.get("TROUT_BROWSER", "").strip().strip('"'):
        if found := shutil.which(os.path.expanduser(chosen)):  # noqa: PTH111
            return [found]
        raise SetupError("no_browser", f"TROUT_BROWSER names {chosen}, which is not an executable.", _INSTALL)
    return [None, *filter(None, map(shutil.which, POLICY.chromium.executables))]


async def launch(playwright: Playwright, flags: Sequence[str] = ()) -> Browser:
    problem = "No Chromium was found."
    for executable in candidates():
        try:
            # An interrupt is ours to handle: the guard must outlive every page.
            return await playwright.chromium.launch(
                executable_path=executable, args=[*_FLAGS, *flags], handle_sigint=False
            )
        except Error as error:
            if "Executable doesn't exist" not in error.message:
                reason = redact(error.message.partition("\n")[0])
                problem = f"{executable or 'Chromium'} did not start: {reason}."
    raise SetupError("no_browser", problem, _INSTALL)
