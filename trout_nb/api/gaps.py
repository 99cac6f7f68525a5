"""What the baseline does not reach."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from trout_nb.api.shown import Shown, frame
from trout_nb.api.workspace import Workspace
from trout_nb.baseline import coverage
from trout_nb.baseline.gaps import rank_gaps
from trout_nb.model.plan import Gap
from trout_nb.model.verdict import Coverage
from trout_nb.report.panel import Panel
from trout_nb.report.views.gaps import gaps_panel

if TYPE_CHECKING:
    import pandas as pd


class Gaps(Shown):
    """The screens, endpoints, writes and screen states that no scenario reaches, most critical first."""

    def __init__(self, gaps: list[Gap], coverage: Coverage) -> None:
        self._gaps = gaps
        self.coverage = coverage

    def __iter__(self) -> Iterator[Gap]:
        return iter(self._gaps)

    def __len__(self) -> int:
        return len(self._gaps)

    def to_dict(self) -> dict[str, Any]:
        return {"gaps": [gap.model_dump(mode="json") for gap in self], "coverage": self.coverage.model_dump()}

    def to_frame(self) -> "pd.DataFrame":
        """One row for each gap."""
        return frame(self.to_dict()["gaps"], list(Gap.model_fields))

    def _panel(self, rich: bool = False) -> Panel:
        return gaps_panel(self._gaps, self.coverage)


def find_gaps(workspace: Workspace) -> Gaps:
    folder, source = workspace.folder, workspace.scan()
    suite = folder.scenarios()
    return Gaps(
        rank_gaps(source, folder.plan(), suite, folder.facts().intent), coverage.of_suite(source, suite)
    )
