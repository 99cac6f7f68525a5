"""The command that exports the baseline: generate."""

from typing import TYPE_CHECKING

from trout_nb.cli.output import Answer, command

if TYPE_CHECKING:
    from trout_nb.api.service import ManagedProject


@command(visits=True)
def generate(project: "ManagedProject") -> Answer:
    """Write the baseline as Playwright and Vitest tests."""
    return Answer.of(project.generate())
