"""What an agent can read in full. Reading one visits nothing."""

from collections.abc import Callable
from typing import Any

from mcp.server.mcpserver.exceptions import ResourceError

from trout_nb.api.service import ManagedProject
from trout_nb.mcp.bounds import hide_secrets
from trout_nb.mcp.replies import as_json, without_secrets
from trout_nb.model.errors import SetupError, TroutError
from trout_nb.model.redaction import HIDDEN, redact


def _plan(project: ManagedProject) -> dict[str, Any]:
    if (plan := project.stored_plan()) is None:
        raise SetupError("no_plan", "There is no plan yet.", "Call the tool look.")
    return plan.to_dict()


def _config(project: ManagedProject) -> dict[str, Any]:
    """A person may have written a secret out in a header, or in the reset command."""
    config = project.folder.config().model_dump(mode="json")
    for entrypoint in config["entrypoints"]:
        entrypoint["headers"] = dict.fromkeys(entrypoint["headers"], HIDDEN)
        entrypoint["reset"] = entrypoint["reset"] and HIDDEN
    return config


RESOURCES: dict[str, tuple[str, Callable[[ManagedProject], dict[str, Any]]]] = {
    "map": ("What the source says: screens, data, tables, policies.", lambda it: it.scan().to_dict()),
    "facts": ("Which facts are wanted and which are given.", lambda it: it.facts().to_dict()),
    "plan": ("What the last look found ready and blocked.", _plan),
    "config": ("The deployments and third parties.", _config),
    "scenarios": ("Every scenario with its checks, and the drafts.", lambda it: it.suite().to_dict()),
}


def reader(name: str, project: ManagedProject) -> Callable[[], str]:
    def read() -> str:
        try:
            hide_secrets(project.folder)
            return as_json(without_secrets(RESOURCES[name][1](project)))
        except TroutError as error:
            raise ResourceError(redact(str(error))) from None

    return read
