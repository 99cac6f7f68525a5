"""What a run gives: a status, and a result for each scenario."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from trout_nb.api import pictures, selection
from trout_nb.api.explaining import Explanation, accept_failures, explain_result
from trout_nb.api.paths import AnyPath, typed_path
from trout_nb.api.shown import Shown, frame
from trout_nb.api.workspace import Workspace
from trout_nb.baseline.conclusion import concluded
from trout_nb.model.errors import InconclusiveError, RegressionError
from trout_nb.model.verdict import HARNESS, Counts, Outcome, RunRecord
from trout_nb.report.panel import Panel
from trout_nb.report.views import run as views
from trout_nb.store.writing import write

if TYPE_CHECKING:
    import pandas as pd


class Result(Shown):
    """One scenario, judged."""

    def __init__(self, workspace: Workspace, run_id: str, record: Outcome) -> None:
        self._workspace = workspace
        self._run_id = run_id
        self._record = record
        self.id = record.id
        self.kind = record.kind
        self.target = record.target
        self.role = record.role
        self.where = record.where
        self.device = record.device
        self.classification = record.classification
        self.message = record.message
        self.changes = record.changes
        self.evidence = record.evidence
        self.selected_because = record.selected_because
        self.also_on_base = record.also_on_base

    def explain(self) -> Explanation:
        """Why it came out so: each check, what was seen, what was waited for, and what the guard did."""
        return explain_result(self._workspace, self._run_id, self._record)

    def to_dict(self) -> dict[str, Any]:
        return self._record.model_dump(mode="json", exclude={"attempts": {"__all__": {"failures"}}})

    def to_frame(self) -> "pd.DataFrame":
        """One row for each attempt."""
        return frame(self.to_dict()["attempts"], ["classification", "message", "seconds"])

    def _panel(self, rich: bool = False) -> Panel:
        return views.result_panel(self._record, pictures.of_failure if rich else views.no_pictures)


class Run(Shown):
    """The baseline, replayed. `status` is pass, warning, fail or inconclusive."""

    def __init__(self, workspace: Workspace, record: RunRecord) -> None:
        self._workspace = workspace
        self._record = record
        self.id = record.id
        self.status = record.status
        self.causes = record.causes
        self.notes = record.notes
        self.blocked_requests = record.blocked_requests
        self.coverage = record.coverage
        self.counts = Counts.of(record.results)

    @property
    def results(self) -> list[Result]:
        """One for each scenario of the baseline, skipped ones too."""
        return [Result(self._workspace, self.id, result) for result in self._record.results]

    @property
    def failures(self) -> list[Result]:
        """The confirmed regressions."""
        return [result for result in self if result.classification == "assertion_failure"]

    def accept(self, *ids: str) -> list[str]:
        """Makes what this run saw of these failing scenarios the baseline. It refuses if the app has changed since."""
        return accept_failures(self._workspace, self._record, ids)

    def raise_for_status(self) -> None:
        """Raises `RegressionError` on fail and `InconclusiveError` on inconclusive."""
        if self.status == "fail":
            said = [cause.message for cause in self.causes if cause.classification == "assertion_failure"]
            raise RegressionError("regression", "\n".join(said))
        if self.status == "inconclusive":
            said = [cause.message for cause in self.causes if cause.classification in HARNESS]
            raise InconclusiveError("inconclusive", "\n".join(said or self.notes))

    def where(
        self,
        *,
        id: str | None = None,
        kind: str | None = None,
        target: str | None = None,
        role: str | None = None,
        classification: str | None = None,
    ) -> "Run":
        """The part of this run whose results match every given pattern, with that part's own status."""
        patterns = {"id": id, "kind": kind, "target": target, "role": role, "classification": classification}
        return Run(
            self._workspace, concluded(self._record, selection.where(self._record.results, **patterns))
        )

    def compare(self, earlier: "Run") -> "Comparison":
        """The scenarios that came out differently in this run than in `earlier`."""
        return Comparison(earlier._record, self._record)

    def export(self, exporter: str, path: AnyPath) -> None:
        """Writes the run to a file, as `junit`, `html`, `markdown` or the format of an installed exporter."""
        from trout_nb.report import exporters

        write(typed_path(path), exporters.exporter(exporter)(self._record, pictures.of_failure))

    def access(self) -> "pd.DataFrame":
        """The access matrix: a row for each screen, a column for each role."""
        import pandas as pd

        return pd.DataFrame.from_dict(views.access_matrix(self._record), orient="index").rename_axis("target")

    def __len__(self) -> int:
        return len(self._record.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, key: int | str) -> Result:
        return Result(self._workspace, self.id, selection.pick(self._record.results, key))

    def _ipython_key_completions_(self) -> list[str]:
        return [result.id for result in self._record.results]

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            **self._record.model_dump(mode="json", exclude={"results"}),
            "counts": self.counts.model_dump(),
            "access": views.access_matrix(self._record),
            "results": [result.to_dict() for result in self],
        }

    def to_frame(self) -> "pd.DataFrame":
        """One row for each scenario."""
        rows = [
            {**row, "attempts": len(row["attempts"]), "seconds": sum(a["seconds"] for a in row["attempts"])}
            for row in (result.to_dict() for result in self)
        ]
        return frame(
            rows, ["id", "kind", "target", "role", "classification", "message", "attempts", "seconds"]
        )

    def _panel(self, rich: bool = False) -> Panel:
        return views.run_panel(self._record, pictures.of_failure if rich else views.no_pictures)


class Comparison(Shown):
    """The scenarios whose classification differs between two runs. One that a run skipped is left out."""

    def __init__(self, before: RunRecord, after: RunRecord) -> None:
        earlier = {result.id: result.classification for result in before.results}
        self._rows = [
            {
                **now.model_dump(include={"id", "target", "role", "message"}),
                "before": was,
                "after": now.classification,
            }
            for now in after.results
            if (was := earlier.get(now.id)) != now.classification
            and "skipped" not in (was, now.classification)
        ]

    def __len__(self) -> int:
        return len(self._rows)

    def to_dict(self) -> dict[str, Any]:
        return {"differences": [dict(row) for row in self._rows]}

    def to_frame(self) -> "pd.DataFrame":
        """One row for each scenario that differs."""
        return frame(self._rows, ["id", "target", "role", "before", "after", "message"])

    def _panel(self, rich: bool = False) -> Panel:
        return views.comparison_panel(self._rows)
