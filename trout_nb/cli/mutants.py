"""The command that plants bugs in changed lines."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import trout_nb
from trout_nb.api.shown import panel_of
from trout_nb.cli.options import sarif_option
from trout_nb.cli.output import Answer, Exit, command
from trout_nb.cli.testing import save_sarif

if TYPE_CHECKING:
    from trout_nb.api.mutants import Mutants
    from trout_nb.api.service import ManagedProject


@command()
@click.option("--base", metavar="REF", help="Mutate the lines changed since this branch or commit.")
@click.option("--cmd", metavar="CMD", help="The test command, if not the project's pytest, Vitest or Jest.")
@click.option("--max", type=int, default=50, show_default=True, metavar="N", help="The most mutants to try.")
@click.option("--all", "everything", is_flag=True, help="List the caught mutants too.")
@click.option("--timeout", type=float, metavar="SECONDS", help="Each mutant's limit.")
@click.option("--fresh", is_flag=True, help="Start pytest anew, and run it whole, for each mutant.")
@sarif_option
def mutate(project: "ManagedProject", everything: bool, sarif: Path | None, **options: Any) -> Answer:
    """Plant bugs in changed lines, for the tests to catch."""
    found = trout_nb.mutate(project.path, **options)
    save_sarif(sarif, found)
    return Answer(found.to_dict(), panel_of(found, everything=everything), _exit_code(found))


def _exit_code(found: "Mutants") -> Exit:
    if found.status != "inconclusive":
        return Exit.FOUND if found.missed else Exit.DONE
    return Exit.SETUP if any(mutant.status == "not_measured" for mutant in found) else Exit.INCONCLUSIVE
