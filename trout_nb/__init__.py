"""Records what a web app does today, read-only, and says the day that changes.

Start with `Project`: its steps are `look`, `facts`, `build` and `run`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from trout_nb.model.errors import InconclusiveError, RegressionError, SetupError, TroutError

if TYPE_CHECKING:
    from trout_nb.api.explaining import Explanation
    from trout_nb.api.exports import Export
    from trout_nb.api.facts import Facts
    from trout_nb.api.findings import Findings, Rules, audit, rules, seal
    from trout_nb.api.history import History
    from trout_nb.api.journey import Journey
    from trout_nb.api.look import Look, Map, Plan
    from trout_nb.api.mutants import Mutants, mutate
    from trout_nb.api.nesting import nest_loop
    from trout_nb.api.project import Project
    from trout_nb.api.run import Comparison, Result, Run
    from trout_nb.api.sandbox import Policies, Sandbox
    from trout_nb.api.suite import Gaps, Scenario, Suite
    from trout_nb.api.testing import MissingTests, OwnTests, missing, run_tests
    from trout_nb.workbench.bench import open_workbench

__version__ = "0.1.0"

__all__ = [
    "Comparison",
    "Explanation",
    "Export",
    "Facts",
    "Findings",
    "Gaps",
    "History",
    "InconclusiveError",
    "Journey",
    "Look",
    "Map",
    "MissingTests",
    "Mutants",
    "OwnTests",
    "Plan",
    "Policies",
    "Project",
    "RegressionError",
    "Result",
    "Rules",
    "Run",
    "Sandbox",
    "Scenario",
    "SetupError",
    "Suite",
    "TroutError",
    "audit",
    "missing",
    "mutate",
    "nest_loop",
    "open_workbench",
    "rules",
    "run_tests",
    "seal",
]

# Each name is imported on first use, so that `import trout_nb` and `trout --help` stay quick.
_MODULES = {
    "explaining": ("Explanation",),
    "exports": ("Export",),
    "facts": ("Facts",),
    "findings": ("Findings", "Rules", "audit", "rules", "seal"),
    "history": ("History",),
    "journey": ("Journey",),
    "look": ("Look", "Map", "Plan"),
    "mutants": ("Mutants", "mutate"),
    "nesting": ("nest_loop",),
    "project": ("Project",),
    "run": ("Comparison", "Result", "Run"),
    "sandbox": ("Policies", "Sandbox"),
    "suite": ("Gaps", "Scenario", "Suite"),
    "testing": ("MissingTests", "OwnTests", "missing", "run_tests"),
}


def __getattr__(name: str) -> object:
    if name == "open_workbench":
        return import_module("trout_nb.workbench.bench").open_workbench
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"trout_nb.api.{module}"), name)
    raise AttributeError(f"module 'trout_nb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
