"""The stored rows with their proper types, oldest run first."""

from typing import Any, get_args

import pandas as pd

from trout_nb.model.scenario import Kind
from trout_nb.model.verdict import Classification, Status

_CLASSIFICATION = pd.CategoricalDtype(list(get_args(Classification)))


def tidy_runs(runs: pd.DataFrame) -> pd.DataFrame:
    typed = runs.rename(columns={"id": "run"}).assign(
        started=pd.to_datetime(runs.started, utc=True, format="ISO8601")
    )
    typed = typed.astype({"seconds": float, "status": pd.CategoricalDtype(list(get_args(Status)))})
    return typed.sort_values("started", kind="stable", ignore_index=True)


def tidy_results(attempts: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    types: dict[str, Any] = {
        **dict.fromkeys(("id", "target", "role", "device", "where"), "category"),
        **dict.fromkeys(("classification", "verdict"), _CLASSIFICATION),
        "kind": pd.CategoricalDtype(list(get_args(Kind))),
        "attempt": int,
        "seconds": float,
    }
    return _with_runs(attempts.rename(columns={"scenario_id": "id"}).astype(types), runs)


def tidy_coverage(coverage: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    return _with_runs(coverage.astype({"kind": "category", "name": "category", "exercised": bool}), runs)


def _with_runs(rows: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """`rows` led by their run, its start and its deployment."""
    run = pd.Categorical(rows.run_id, categories=runs.run, ordered=True)
    about = (
        runs[["started", "deployment"]]
        .astype({"deployment": "category"})
        .take(run.codes)
        .reset_index(drop=True)
    )
    joined = pd.concat([pd.DataFrame({"run": run}), about, rows.drop(columns="run_id")], axis="columns")
    return joined.sort_values("run", kind="stable", ignore_index=True)


def with_counts(runs: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """`runs` with how many scenarios passed, failed and flaked in each."""
    verdicts = results[results.attempt == 1]
    names = {"passed": "passed", "failed": "assertion_failure", "flakes": "flake"}
    counts = {
        name: verdicts.run[verdicts.verdict == verdict].value_counts(sort=False).to_numpy()
        for name, verdict in names.items()
    }
    return runs.assign(**counts)
