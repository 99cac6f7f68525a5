"""How what no scenario reaches is shown, by itself and after a build."""

from collections import Counter
from collections.abc import Sequence

from trout_nb.model.plan import Gap
from trout_nb.model.verdict import Coverage
from trout_nb.report.panel import Code, Item, Panel, Section, count

_NOUNS = {"screen": "screen", "endpoint": "endpoint", "write": "write", "interaction": "screen state"}


def reached(coverage: Coverage) -> str:
    shares = (coverage.screens, "screen"), (coverage.writes, "write")
    return " and ".join(f"{share.reached:,} of {count(share.total, noun)}" for share, noun in shares)


def coverage_item(coverage: Coverage, gaps: Sequence[Gap]) -> Item:
    return Item(
        f"The baseline reaches {reached(coverage)}." + (f" Untested: {_tally(gaps)}." if gaps else "")
    )


def gaps_sections(gaps: Sequence[Gap]) -> list[Section]:
    """One for each kind, so that many of one kind do not push another out of sight."""
    return [
        Section(
            f"Untested {noun}s, most critical first",
            (
                "target",
                "score",
                "why it matters",
                "why no journey reaches it" if kind == "write" else "needs",
            ),
            [
                (
                    Code(gap.target),
                    gap.score,
                    "; ".join(gap.criticality_reasons),
                    gap.why_unreached or Code(gap.needs or ""),
                )
                for gap in gaps
                if gap.kind == kind
            ],
        )
        for kind, noun in _NOUNS.items()
    ]


def gaps_panel(gaps: Sequence[Gap], coverage: Coverage) -> Panel:
    alerts = [coverage_item(coverage, ())]
    if not gaps:
        step = "See the history for the tables and policies that the last run did not exercise."
        return Panel("Gaps", "a scenario reaches everything that the scan found", None, step, alerts)
    if any(gap.kind in ("screen", "endpoint") for gap in gaps):
        step = "Build to cover all that are ready, or propose to draft the top few."
    else:
        step = (
            "Journeys reach writes, and need the sandbox. Write one for a flow that the search did not find."
        )
    return Panel("Gaps", f"{len(gaps):,} untested ({_tally(gaps)})", None, step, alerts, gaps_sections(gaps))


def _tally(gaps: Sequence[Gap]) -> str:
    found = Counter(str(gap.kind) for gap in gaps)
    return ", ".join(count(found[kind], noun) for kind, noun in _NOUNS.items() if found[kind])
