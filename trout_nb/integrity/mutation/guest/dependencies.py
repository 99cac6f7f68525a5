"""Learns which dependencies a run imports, as far as importing them ahead of the project changes nothing."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any

from .imports import is_project_file, project_modules


class ImportRecorder:
    """The list ends at the first that imports the project, or reads a variable that the project has set."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._is_closed = False
        self._variables: set[str] = set()
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._note_variable)
        self._watch_reads()

    def names(self) -> list[str]:
        own = {names["__name__"].partition(".")[0] for names in project_modules()}
        return [name for name in self._names if name in sys.modules and name.partition(".")[0] not in own]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if not self._is_closed and not _is_importing_dependency() and name not in self._names:
            self._names.append(name)

    def _close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            del self._names[-1:]

    def _note_variable(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("os.putenv", "os.unsetenv") and not _is_importing_dependency():
            self._variables.add(os.fsdecode(arguments[0]))
        elif event == "exec" and _is_project_code(arguments[0]) and _is_importing_dependency():
            self._close()

    def _watch_reads(self) -> None:
        kind: Any = type(os.environ)
        read = kind.__getitem__

        def watched(environment: Any, name: str) -> Any:
            # Copying the whole environment, as for a subprocess, is no interest in one variable.
            is_copying = sys._getframe(1).f_code.co_name in ("copy", "__iter__")
            if name in self._variables and not is_copying and _is_importing_dependency():
                self._close()
            return read(environment, name)

        kind.__getitem__ = watched


def _is_project_code(code: Any) -> bool:
    return is_project_file(getattr(code, "co_filename", ""))


def _is_importing_dependency() -> bool:
    """Whether the innermost module that is being imported is not the project's."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not _is_project_code(frame.f_code):
        is_body = frame.f_code.co_name == "<module>" and frame.f_locals is frame.f_globals
        if is_body and "__file__" in frame.f_globals and frame.f_globals.get("__name__") != "__main__":
            return True
        frame = frame.f_back
    return False
