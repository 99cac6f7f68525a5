"""Commands for coding agents: mcp and install-skills."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from trout_nb.cli.output import Answer, command, open_project
from trout_nb.model.errors import SetupError
from trout_nb.report.panel import Code, Item, Panel, Section, some

if TYPE_CHECKING:
    from trout_nb.api.service import ManagedProject


@click.command()
@click.argument("path", required=False)
@click.option("--project", metavar="PATH", hidden=True)
@click.pass_context
def mcp(context: click.Context, path: str | None, project: str | None) -> None:
    """Serve one project to a coding agent, over MCP on standard input and output."""
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        hint = "Install the extra: pip install 'mcp>=2,<3'"
        raise SetupError("no_mcp", "The MCP server needs version 2 of the package mcp.", hint)
    from trout_nb.mcp.server import Server

    Server(open_project(path or project or context.find_root().params.get("project")).path).run()


@command("install-skills")
@click.option("--all", "everywhere", is_flag=True, help="Also for the agents that were not found here.")
@click.option("--force", is_flag=True, help="Replace a skill that you changed. Yours is kept beside it.")
def install_skills(_: "ManagedProject", everywhere: bool, force: bool) -> Answer:
    """Teach Claude Code, Codex and Antigravity to use trout."""
    from trout_nb.store import skills

    done = skills.install(everywhere, force)
    said = {
        "kept": "has changes of yours, so it was left alone. To replace it, pass --force.",
        "replaced": "had changes of yours, which are now in a .bak file beside it.",
    }
    panel = Panel(
        "Skills",
        f"for {some(list(dict.fromkeys(it.agent for it in done)))}",
        next_step="Restart the agent if it does not list them.",
        alerts=[Item(f"{it.file} {said[it.state]}", "warn") for it in done if it.state in said],
        sections=[Section("Files", ("state", "file"), [(it.state, Code(it.file)) for it in done])],
    )
    return Answer({"skills": [it.model_dump() for it in done]}, panel)


COMMANDS = (mcp, install_skills)
