"""A pytest plugin that stops pytest just short of the project's code, and forks it there for each run.

It takes orders on a socket, and answers them, as lines of JSON.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import socket
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import pytest

from .imports import project_modules
from .survey import CleanRunWatcher

if TYPE_CHECKING:
    from collections.abc import Iterator


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Iterator[None]:
    # Taken out, so that a pytest started by the tests goes its own way.
    descriptor = os.environ.pop("TROUT_FORKS_SOCKET", None)
    if descriptor:
        with socket.socket(fileno=int(descriptor)) as link, link.makefile("rw", encoding="utf-8") as channel:
            order = _serve(channel)
        _become(order, early_config)
    yield


def _serve(channel: TextIO) -> dict[str, Any]:
    """Returns only in a fork, with the order that it is to carry out."""
    for line in channel:
        order: dict[str, Any] = json.loads(line)
        if "imports" in order:
            _say(channel, ready=_import_ahead(order["imports"]))
            continue
        sys.stdout.flush()
        sys.stderr.flush()
        fork = os.fork()
        if not fork:
            os.setsid()
            _say(channel, group=os.getpid())
            return order
        status = os.waitpid(fork, 0)[1]
        _say(channel, code=os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status))
    os._exit(0)


def _say(channel: TextIO, **answer: object) -> None:
    print(json.dumps(answer), file=channel, flush=True)


def _import_ahead(names: list[str]) -> bool:
    """Whether a fork made after these imports is still as good as a fresh run."""
    for name in names:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    # What is here by now stays, so no fork needs to search it for garbage.
    gc.freeze()
    return not project_modules() and threading.active_count() == 1


def _become(order: dict[str, Any], config: Any) -> None:
    with Path(order["log"]).open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    config.pluginmanager.register(_Selection(order["tests"]))
    if order["survey"]:
        config.pluginmanager.register(CleanRunWatcher(**order["survey"]))


class _Selection:
    """Runs the given tests, or all of them, in their own order and up to the first failure."""

    def __init__(self, tests: list[str]) -> None:
        self._tests = tests

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        config.option.maxfail = 1
        config.option.verbose = max(config.option.verbose, -1)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if self._tests:
            chosen = set(self._tests)
            items[:] = [item for item in items if item.nodeid in chosen]
