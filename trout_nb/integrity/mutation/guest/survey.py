"""A pytest plugin that watches one clean run, to learn what later runs may leave out.

It cuts the run into stretches of consecutive tests. For each it notes the lines reached in the files that
are to be mutated, and whether the stretch may have left anything behind for later tests.
"""

from __future__ import annotations

import dis
import json
import os
import sys
import threading
import time
from pathlib import Path
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any

import pytest

from .dependencies import ImportRecorder
from .imports import is_project_file
from .state import digest

if TYPE_CHECKING:
    from collections.abc import Iterator

_SHORTEST_STRETCH = 0.1
_OUTSIDE_EVENTS = frozenset(
    {"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "socket.connect", "sqlite3.connect"}
)
_FILE_EVENTS = frozenset({"open", "os.mkdir", "os.remove", "os.rename"})


class CleanRunWatcher:
    """Writes what it saw of `files` to `report`, as JSON."""

    def __init__(self, files: list[str], report: str) -> None:
        self._files = frozenset(files)
        self._report = Path(report)
        self._dependencies = ImportRecorder()
        self._fixtures: dict[object, object] = {}
        self._stretches: list[dict[str, Any]] = []
        self._private: tuple[str, ...] = (os.devnull,)
        self._state: object = None
        self._has_effects = False
        self._start_stretch()
        sys.addaudithook(self._note_effect)
        # The bytecode of this run spares all later ones from compiling the tests.
        sys.dont_write_bytecode = False

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self) -> Iterator[None]:
        self._start_stretch()
        # A coverage tool may be tracing already. Then no line counts as reached, and every run is whole.
        is_free = sys.gettrace() is None
        if is_free:
            threading.settrace(self._trace)
            sys.settrace(self._trace)
        yield
        if is_free:
            sys.settrace(None)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        had_effects = self._has_effects
        yield
        value = fixturedef.cached_result and fixturedef.cached_result[0]
        if fixturedef.scope != "function":
            self._fixtures[fixturedef] = value
        elif fixturedef.argname == "tmp_path":
            # No other test looks in this folder.
            self._has_effects, self._private = had_effects, (os.devnull, str(value))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> Iterator[None]:
        yield
        self._tests.append(item.nodeid)
        if nextitem is None or time.monotonic() > self._earliest_end:
            self._end_stretch()

    def pytest_unconfigure(self) -> None:
        found = {"imports": self._dependencies.names(), "stretches": self._stretches}
        self._report.write_text(json.dumps(found), encoding="utf-8")

    def _start_stretch(self) -> None:
        began = time.monotonic()
        self._state = digest(list(self._fixtures.values()))
        self._tests: list[str] = []
        self._entered: dict[object, CodeType] = {}
        self._has_effects = False
        # So that digests take a tenth of the run at most.
        self._earliest_end = began + max(_SHORTEST_STRETCH, 10 * (time.monotonic() - began))

    def _end_stretch(self) -> None:
        codes = list(self._entered.values())
        reached = {(code.co_filename, line) for code in codes for _, line in dis.findlinestarts(code) if line}
        stretch = {"tests": self._tests, "reached": sorted(reached)}
        had_effects, state = self._has_effects, self._state
        self._start_stretch()
        self._stretches.append({**stretch, "leaves_traces": had_effects or state != self._state})

    def _trace(self, frame: FrameType, event: str, argument: object) -> None:
        """Notes whole functions, since following each line would slow a busy suite many times over."""
        file = frame.f_globals.get("__file__")
        # Reading `f_code` wakes every audit hook, so it is done once for each function.
        if file in self._files and (file, frame.f_lineno) not in self._entered:
            self._entered[file, frame.f_lineno] = frame.f_code

    def _note_effect(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _OUTSIDE_EVENTS:
            self._has_effects = True
        elif event in _FILE_EVENTS and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            self._note_write(arguments[0])

    def _note_write(self, target: Any) -> None:
        path = os.devnull if isinstance(target, int) else os.fsdecode(target)
        if "__pycache__" not in path:
            self._has_effects |= not path.startswith(self._private)
        elif not is_project_file(path):
            # Python and pytest both carry on without the bytecode.
            raise PermissionError(path)
