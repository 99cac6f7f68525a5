"""Commands that give a verdict on a deployment, and that explain or accept it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from trout_nb.cli.options import REPORT_FILE, sandbox_option, workers_option
from trout_nb.cli.output import Answer, Exit, command
from trout_nb.report.panel import Item, Panel, count

if TYPE_CHECKING:
    from trout_nb.api.run import Run
    from trout_nb.api.service import ManagedProject

_STATUS_CODES = {"fail": Exit.FOUND, "inconclusive": Exit.INCONCLUSIVE}
_REPORTS = {"junit": "JUnit XML", "html": "a report in one HTML file", "markdown": "a Markdown summary"}


def _with_reports(function: Callable[..., Answer]) -> Callable[..., Answer]:
    said = "Also use an installed exporter."
    click.option("--export", type=(str, REPORT_FILE), multiple=True, metavar="NAME FILE", help=said)(function)
    for name, what in reversed(_REPORTS.items()):
        click.option(f"--{name}", type=REPORT_FILE, help=f"Also write {what}.")(function)
    return function


def _reported(options: dict[str, Any], make: Callable[..., "Run"]) -> Answer:
    """Calls `make` with the options that are not about reports. An unknown exporter is refused before that."""
    from trout_nb.report.exporters import exporter

    files = [*options.pop("export"), *((name, file) for name in _REPORTS if (file := options.pop(name)))]
    for name, _ in files:
        exporter(name)
    done = make(**options)
    for name, file in files:
        done.export(name, file)
    return Answer.of(done, _STATUS_CODES.get(done.status, Exit.DONE))


@command(visits=True)
@click.option("--against", metavar="NAME_OR_URL", help="The deployment to check, if not the first.")
@click.option("--base", metavar="NAME_OR_URL", help="What fails there too does not fail the run.")
@click.option("--changed-since", metavar="REF", help="Only what the changes since this git ref can affect.")
@click.option("--only", multiple=True, metavar="GLOB", help="Only scenarios whose id or target matches.")
@click.option("--shard", metavar="I/N", help="Only this one of N parts that take about as long.")
@sandbox_option
@workers_option
@click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler whose workers make the visits.")
@_with_reports
def run(project: "ManagedProject", **options: Any) -> Answer:
    """Replay the baseline and say what broke."""
    return _reported(options, project.run)


@command()
@click.argument("files", nargs=-1, required=True, metavar="SHARD.json...")
@_with_reports
def merge(project: "ManagedProject", files: tuple[str, ...], **options: Any) -> Answer:
    """Join the JSON of a run's shards into one run."""
    return _reported(options, lambda: project.merge(*files))


@command()
@click.argument("scenario", metavar="ID")
def explain(project: "ManagedProject", scenario: str) -> Answer:
    """Say why a scenario of the last run or build came out as it did."""
    return Answer.of(project.explain(scenario))


@command(visits=True)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def accept(project: "ManagedProject", ids: tuple[str, ...]) -> Answer:
    """Make what the last run saw the baseline."""
    accepted = project.accept(*ids)
    kept = {scenario.id for scenario in project.suite()}
    retired = [name for name in accepted if name not in kept]
    alerts = [Item(f"{name} is retired: what it checked is gone.", "warn") for name in retired]
    panel = Panel("Accepted", count(len(accepted), "change"), None, "Commit .trout/.", alerts)
    return Answer({"accepted": accepted, "retired": retired}, panel)
