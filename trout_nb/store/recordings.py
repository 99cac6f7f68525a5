"""Keeps what the last build and recent runs saw. That is users' data, so it stays under `$TROUT_HOME`."""

import contextlib
import dataclasses
import gzip
import hashlib
import json
import shutil
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from trout_nb.model.errors import SetupError
from trout_nb.model.observation import Observation, Picture
from trout_nb.model.record import Record
from trout_nb.model.recording import Recording, Trial
from trout_nb.model.redaction import without_secrets
from trout_nb.model.scenario import Subject, Where
from trout_nb.model.source_index import SourceIndex
from trout_nb.model.verdict import RunRecord
from trout_nb.store import home
from trout_nb.store.evidence import KEPT_RUNS, load_picture, save_picture
from trout_nb.store.writing import write

VERSION = 1
MAX_BYTES = 200_000_000
"""Of all the recordings of one project."""

T = TypeVar("T")


class BuildState(Record):
    id: str
    started: datetime
    settings: str
    """A digest of all but the app itself that decides what a build records."""
    source: SourceIndex
    finished: datetime | None = None


class Recordings:
    def __init__(self, root: Path, where: Where = "live") -> None:
        """A build keeps what it saw in each place apart."""
        self._path = home.of_project(root) / "recordings"
        self._build = self._path / ("build" if where == "live" else f"build-{where}")

    def build_state(self) -> BuildState | None:
        return _load(self._build / "state.json.gz", BuildState)

    def save_build_state(self, state: BuildState) -> None:
        _save(self._build / "state.json.gz", state)

    def trial(self, subject: Subject) -> Trial | None:
        return _load(self._file(subject, "trial.json.gz"), Trial)

    def trials(self) -> Iterator[Trial]:
        return filter(None, (_load(file, Trial) for file in sorted(self._build.glob("*.trial.json.gz"))))

    def save_trial(self, trial: Trial, recording: Recording | None, picture: Picture | None) -> None:
        """The trial is written last, so that one which is there is whole."""
        if recording:
            _save(self._file(trial.subject, "json.gz"), recording)
        save_picture(self._file(trial.subject, "jpg"), picture)
        _save(self._file(trial.subject, "trial.json.gz"), trial)

    def of_trial(self, trial: Trial) -> Recording | None:
        return _load(self._file(trial.subject, "json.gz"), Recording)

    def picture_of(self, trial: Trial) -> Picture | None:
        return load_picture(self._file(trial.subject, "jpg"))

    def keep_only(self, tried: Collection[Subject]) -> None:
        """Forgets the trials of screens and controls that the app no longer has."""
        names = {"state", *map(_name, tried)}
        for file in self._build.glob("*"):
            if file.name.partition(".")[0] not in names:
                file.unlink(missing_ok=True)

    def save_run(self, run: RunRecord, source: SourceIndex, recordings: Mapping[str, Recording]) -> None:
        folder = self._path / "runs" / run.id
        _save(folder / "source.json.gz", source)
        for scenario_id, recording in recordings.items():
            passed = next(
                result.classification == "passed" for result in run.results if result.id == scenario_id
            )
            _save(folder / ("passed" if passed else "other") / f"{scenario_id}.json.gz", recording)
        _save(folder / "run.json.gz", run)

    def run(self, run_id: str) -> RunRecord | None:
        return _load(self._path / "runs" / run_id / "run.json.gz", RunRecord)

    def last_run(self) -> RunRecord | None:
        return next(filter(None, (self.run(folder.name) for folder in reversed(self._runs()))), None)

    def of_run(self, run_id: str, scenario_id: str) -> tuple[Recording, SourceIndex] | None:
        folder = self._path / "runs" / run_id
        files = (folder / part / f"{scenario_id}.json.gz" for part in ("other", "passed"))
        recording = next(filter(None, (_load(file, Recording) for file in files)), None)
        source = _load(folder / "source.json.gz", SourceIndex)
        return (recording, source) if recording and source else None

    def prune(self) -> None:
        """Keeps the last run whole, and of the failing ones before it what did not pass. Then it keeps to the bound."""
        for folder in self._runs()[:-1]:
            shutil.rmtree(folder / "passed" if (folder / "other").exists() else folder, ignore_errors=True)
        for folder in self._runs()[: -KEPT_RUNS - 1]:
            shutil.rmtree(folder, ignore_errors=True)
        sizes = {file: _size(file) for file in self._path.rglob("*") if file.is_file()}
        excess = sum(sizes.values()) - MAX_BYTES
        # The oldest run's go first, and what the last one found wrong goes last.
        runs = [
            file
            for folder in self._runs()
            for part in ("passed", "other")
            for file in (folder / part).glob("*")
        ]
        last = [file for file in runs if file.parent == self._runs()[-1] / "other"] if excess > 0 else []
        built = [
            file
            for file in self._path.glob("build*/*")
            if not file.name.endswith(("trial.json.gz", "state.json.gz"))
        ]
        for file in (*(file for file in runs if file not in last), *built, *last):
            if excess > 0:
                excess -= sizes.get(file, 0)
                file.unlink(missing_ok=True)

    def _runs(self) -> list[Path]:
        """Oldest first."""
        folders = (self._path / "runs").glob("*")
        return sorted(
            folders, key=lambda folder: (folder.name.rpartition("-")[0], _time(folder / "source.json.gz"))
        )

    def _file(self, subject: Subject, ending: str) -> Path:
        return self._build / f"{_name(subject)}.{ending}"


def _name(subject: Subject) -> str:
    return hashlib.sha256(ascii(subject.key).encode()).hexdigest()[:16]


def _size(file: Path) -> int:
    """Another run may be removing it."""
    with contextlib.suppress(OSError):
        return file.stat().st_size
    return 0


def _time(file: Path) -> float:
    with contextlib.suppress(OSError):
        return file.stat().st_mtime
    return 0


def _save(path: Path, content: object) -> None:
    text = json.dumps({"version": VERSION, "content": content}, default=_plain, separators=(",", ":"))
    write(path, gzip.compress(without_secrets(text).encode(), compresslevel=1), private=True)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True, serialize_as_any=True)
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Observation):
        return {
            field.name: getattr(value, field.name)
            for field in dataclasses.fields(value)
            if field.name != "picture"
        }
    return vars(value)


def _load(path: Path, kind: type[T]) -> T | None:
    """None if it is not there, or is damaged. It can always be recorded again."""
    with contextlib.suppress(OSError, EOFError, zlib.error, ValueError, KeyError, TypeError):
        stored = json.loads(gzip.decompress(path.read_bytes()))
        if stored["version"] > VERSION:
            problem = (
                f"{path} has format version {stored['version']}, and this trout-nb reads version {VERSION}."
            )
            raise SetupError("bad_recording", problem, "Upgrade trout-nb.")
        found: T = _ADAPTERS[kind]().validate_python(stored["content"])
        return found
    return None


_ADAPTERS: dict[type, Callable[[], TypeAdapter[Any]]] = {
    kind: cache(partial(TypeAdapter, kind)) for kind in (BuildState, Recording, RunRecord, SourceIndex, Trial)
}
