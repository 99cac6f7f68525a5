"""What every result object can do: show itself, and become plain data or a DataFrame."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from trout_nb.report.panel import Panel
from trout_nb.report.text import as_text

if TYPE_CHECKING:
    import pandas as pd


class Shown(ABC):
    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The same data that the command prints with `--json`."""

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame":
        """The main table, as a DataFrame."""

    @abstractmethod
    def _panel(self, rich: bool = False) -> Panel:
        """`rich` asks for pictures too."""

    def __repr__(self) -> str:
        return as_text(self._panel())

    def _repr_html_(self) -> str:
        from trout_nb.report.html import as_html

        return as_html(self._panel(rich=True))


def frame(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> "pd.DataFrame":
    """A DataFrame that has its columns even when it has no rows."""
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(columns))


def panel_of(result: Shown, **options: Any) -> Panel:
    """For the ways in, which draw a result themselves."""
    return result._panel(**options)
