"""The options that several commands have."""

from pathlib import Path
from typing import Any

import click


class _ReportFile(click.Path):
    """Refuses a folder or an empty name before the work, whose verdict would be lost after it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from trout_nb.api.paths import typed_path

        return super().convert(typed_path(value), param, ctx)


REPORT_FILE = _ReportFile(dir_okay=False, readable=False, path_type=Path)

sarif_option = click.option("--sarif", type=REPORT_FILE, help="Also write the findings here, as SARIF.")
sandbox_option = click.option(
    "--sandbox",
    type=click.Choice(["only", "off"], case_sensitive=False),
    help="Only the sandbox's scenarios, or none of them.",
)
workers_option = click.option(
    "--workers", type=int, metavar="N", help="How many visits at once. The default is 4."
)
