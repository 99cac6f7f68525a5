"""Commands that look at an app, record its baseline and show how it is doing."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trout_nb.api.shown import panel_of
from trout_nb.cli.options import sandbox_option, workers_option
from trout_nb.cli.output import Answer, Exit, command
from trout_nb.model.errors import SetupError
from trout_nb.model.map import WarningCode
from trout_nb.report.panel import Item, Panel, count, some

if TYPE_CHECKING:
    from trout_nb.api.service import ManagedProject
    from trout_nb.model.map import Notice


def _after_signing_in(warnings: Iterable["Notice"]) -> Exit:
    return (
        Exit.INCONCLUSIVE
        if any(notice.code == WarningCode.SIGN_IN_FAILED for notice in warnings)
        else Exit.DONE
    )


@command()
def scan(project: "ManagedProject") -> Answer:
    """Read the source: screens, data, policies and warnings."""
    return Answer.of(project.scan())


@command(visits=True)
@click.option("--role", "roles", multiple=True, metavar="ROLE", help="Only as this role.")
def probe(project: "ManagedProject", roles: tuple[str, ...]) -> Answer:
    """Visit the deployment and say what each role saw."""
    from trout_nb.report.views.look import probe_panel

    found = project.probe(roles)
    data = found.model_dump(mode="json", include={"observations", "warnings", "blocked_requests"})
    return Answer(data, probe_panel(found), _after_signing_in(found.warnings))


@command(visits=True)
@workers_option
def look(project: "ManagedProject", workers: int | None) -> Answer:
    """Scan, probe and plan."""
    found = project.look(workers=workers)
    return Answer.of(found, _after_signing_in(found.warnings))


@command(visits=True)
def plan(project: "ManagedProject") -> Answer:
    """Show what is ready and what is blocked."""
    return Answer.of(project.plan())


@command()
def gaps(project: "ManagedProject") -> Answer:
    """Rank what is untested."""
    return Answer.of(project.gaps())


def _text_of(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError("bad_file", f"{file} is not UTF-8 text.", "Save it as UTF-8.") from None


@command()
@click.option("--describe", metavar="TEXT", help="What matters most, in your own words.")
@click.option(
    "--from",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The same, from a file.",
)
@click.option("--draft", is_flag=True, help="Summarise the map, as a text to start from.")
def intent(project: "ManagedProject", describe: str | None, file: Path | None, draft: bool) -> Answer:
    """Say what matters, to raise it in the ranking of gaps."""
    if [describe is not None, file is not None, draft].count(True) != 1:
        raise SetupError("usage", "Give one of --describe, --from and --draft.", "See: trout intent --help")
    if draft:
        text = project.draft_intent()
        step = "Keep the lines that matter, and pass them with --from."
        panel = Panel("Intent", "a draft", None, step, [Item("The app has these screens:", code=text)])
        return Answer({"matched": [], "unmatched": [], "draft": text}, panel)
    text = _text_of(file) if file else str(describe)
    matched, unmatched = project.state_intent(text)
    alerts = [Item(f"Nothing in the map is named like: {some(unmatched, 12)}")] if unmatched else []
    panel = Panel("Intent", f"raised {some(matched, 12) or 'nothing'}", None, "trout gaps", alerts)
    return Answer({"matched": matched, "unmatched": unmatched}, panel)


@command(visits=True)
@workers_option
@click.option("--only", multiple=True, metavar="GLOB", help="Only scenarios whose id or target matches.")
@click.option("--full", is_flag=True, help="Record everything again, also what has not changed.")
@sandbox_option
def build(
    project: "ManagedProject", workers: int | None, only: tuple[str, ...], full: bool, sandbox: str | None
) -> Answer:
    """Record, repeat and prove the baseline."""
    suite = project.build(workers=workers, only=only, full=full, sandbox=sandbox)
    return Answer.of(suite, Exit.INCONCLUSIVE if suite.shut_out else Exit.DONE)


@command(visits=True)
@click.option("-n", "number", default=5, metavar="N", show_default=True, help="How many.")
def propose(project: "ManagedProject", number: int) -> Answer:
    """Record drafts for the most critical gaps."""
    return Answer.of(project.propose(number))


@command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def approve(project: "ManagedProject", ids: tuple[str, ...]) -> Answer:
    """Make drafts part of the baseline."""
    approved = project.approve(*ids)
    return Answer(
        {"approved": approved}, Panel("Approved", count(len(approved), "draft"), None, "Commit .trout/.")
    )


@command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def discard(project: "ManagedProject", ids: tuple[str, ...]) -> Answer:
    """Drop drafts, and keep the baseline."""
    discarded = project.discard(*ids)
    return Answer({"discarded": discarded}, Panel("Discarded", count(len(discarded), "draft")))


@command()
def scenarios(project: "ManagedProject") -> Answer:
    """List the baseline's scenarios and its drafts."""
    return Answer.of(project.suite())


@command()
def suite(project: "ManagedProject") -> Answer:
    """Show how each scenario is doing."""
    from trout_nb.report.views.history import steadiness

    found, doing = project.suite(), project.history().to_dict()["flakiness"]
    data = found.to_dict()
    for scenario in data["scenarios"]:
        scenario["history"] = [row for row in doing if row["id"] == scenario["id"]]
    rows = [row for scenario in data["scenarios"] for row in scenario["history"]]
    return Answer(
        data,
        replace(panel_of(found), sections=[steadiness("Over all runs", rows)]) if rows else panel_of(found),
    )


@command()
def history(project: "ManagedProject") -> Answer:
    """Show runs, flakiness and coverage."""
    return Answer.of(project.history())
