"""Joins the runs of shards, given as objects or as files of their JSON."""

import json
from collections.abc import Iterable
from pathlib import Path

from trout_nb.api.paths import AnyPath, typed_path
from trout_nb.api.run import Run
from trout_nb.api.workspace import Workspace
from trout_nb.baseline import shards
from trout_nb.model.errors import SetupError
from trout_nb.model.verdict import RunRecord


def merge_shards(workspace: Workspace, runs: Iterable[Run | AnyPath]) -> Run:
    from trout_nb.engine.run import stored

    records = [run._record if isinstance(run, Run) else _read(typed_path(run)) for run in runs]
    source = workspace.scan()
    return Run(stored(workspace.folder, source, shards.merged(records, source)))


def _read(path: Path) -> RunRecord:
    hint = "Give what `trout run --shard I/N --json` printed."
    try:
        return RunRecord.model_validate(json.loads(path.read_bytes()), extra="ignore")
    except OSError as error:
        raise SetupError("bad_shards", f"Cannot read {path}: {error.strerror}.", hint) from None
    except (ValueError, RecursionError):
        raise SetupError("bad_shards", f"{path} is not the JSON of a run.", hint) from None
