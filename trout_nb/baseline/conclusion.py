"""What a run's results add up to: its status, its causes, its coverage, and what it has to own up to."""

from collections.abc import Iterator, Sequence

from trout_nb.baseline import coverage
from trout_nb.baseline.causes import causes_of
from trout_nb.model.map import Map
from trout_nb.model.verdict import Outcome, RunRecord, status_of, too_little

_NAMED_TARGETS = 3


def concluded(run: RunRecord, results: Sequence[Outcome], source: Map | None = None) -> RunRecord:
    """The run with these results in place of its own. Without the map it has no coverage."""
    return run.model_copy(
        update={
            "results": tuple(results),
            "status": status_of(results),
            "causes": causes_of(results),
            "notes": tuple(dict.fromkeys([*own_notes(run), *_notes(results)])),
            "coverage": coverage.of_run(source, results) if source else None,
        }
    )


def own_notes(run: RunRecord) -> list[str]:
    """The notes that do not follow from its results."""
    following = set(_notes(run.results))
    return [note for note in run.notes if note not in following]


def _notes(results: Sequence[Outcome]) -> Iterator[str]:
    if results and not any(result.selected for result in results):
        yield "No scenario was selected, so nothing was checked."
    if reason := too_little(results):
        yield reason
    limits: dict[str, set[str]] = {}
    for result in results:
        if result.limit:
            limits.setdefault(result.limit, set()).add(result.target)
    for limit, targets in limits.items():
        more = f" and {len(targets) - _NAMED_TARGETS} more" if len(targets) > _NAMED_TARGETS else ""
        where = ", ".join(sorted(targets)[:_NAMED_TARGETS])
        yield f"Limit: on {where}{more}, {limit}, so nothing there is reported as gone."
