"""From a repository to its judged mutants."""

import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from trout_nb.integrity.mutation.benches import ForkBench, bench_for
from trout_nb.integrity.mutation.commands import SuiteCommand, given_suite, suite_for
from trout_nb.integrity.mutation.planting import Plant, changed_lines, plants_in, spread
from trout_nb.integrity.mutation.redirection import Redirection
from trout_nb.integrity.mutation.sandbox import sandbox_of
from trout_nb.integrity.mutation.trial import Trial, judged
from trout_nb.model.errors import SetupError
from trout_nb.model.events import Listener, Progress
from trout_nb.model.mutants import Measurement, Mutant, Tester
from trout_nb.repository import git


@dataclass(frozen=True)
class Options:
    base: str | None = None
    cmd: str | None = None
    most: int = 50
    limit: float | None = None
    fresh: bool = False

    def __post_init__(self) -> None:
        if self.most < 1:
            raise SetupError("usage", f"max must be 1 or more, not {self.most}.")
        if self.limit is not None and not self.limit > 0:
            raise SetupError("usage", f"timeout must be more than 0 seconds, not {self.limit:g}.")
        if self.cmd is not None and not self.cmd.strip():
            raise SetupError("usage", "cmd is empty.", "Give a test command, or leave it out.")


def measure(root: Path, options: Options, listener: Listener) -> Measurement:
    began = time.monotonic()
    lines, scope = changed_lines(root, options.base)
    possible = [plant for source in lines for plant in plants_in(source, lines[source])]
    chosen = spread(possible, options.most)
    mutants, commands = [], []
    for suite, plants in _by_suite(root, chosen, options.cmd):
        if suite is None:
            reason = "No package.json names a test runner for it. Give a command with --cmd."
            mutants += [judged(plant.mutant, "not_measured", reason) for plant in plants]
        else:
            found, command = _try_suite(root, suite, plants, options, listener)
            mutants += found
            commands.append(command)
    return Measurement(
        scope=scope,
        mutants=tuple(sorted(mutants, key=lambda mutant: (mutant.file, mutant.line, mutant.column))),
        beyond_max=len(possible) - len(chosen),
        commands=tuple(commands),
        seconds=round(time.monotonic() - began, 2),
    )


def _by_suite(
    root: Path, plants: list[Plant], cmd: str | None
) -> Iterator[tuple[SuiteCommand | None, list[Plant]]]:
    sources = dict.fromkeys(plant.source for plant in plants)
    suites = {source: given_suite(root, cmd) if cmd else suite_for(root, source) for source in sources}
    for suite in dict.fromkeys(suites.values()):
        yield suite, [plant for plant in plants if suites[plant.source] == suite]


def _try_suite(
    root: Path, suite: SuiteCommand, plants: list[Plant], options: Options, listener: Listener
) -> tuple[list[Mutant], Tester]:
    if not suite.command.is_installed(suite.folder):
        hint = "Install the project's test dependencies, or name a command with --cmd."
        raise SetupError("runner_missing", f"{suite.command.words[0]} is not installed.", hint)
    listener(Progress("Running the tests with no mutant"))
    files = list(dict.fromkeys(root / plant.source.file for plant in plants))
    steps = (Progress("Trying mutants", done, len(plants)) for done in itertools.count())
    with sandbox_of(git.top(root) or root) as sandbox:
        redirection = Redirection(sandbox, files)
        with bench_for(suite, sandbox, redirection.variables, files, options.fresh) as bench:
            trial = Trial(bench, sandbox, redirection, root, options.limit)
            mutants = trial.judge(plants, lambda: listener(next(steps)))
    folder = suite.folder.relative_to(root).as_posix()
    return mutants, Tester(command=str(suite.command), folder=folder, forked=isinstance(bench, ForkBench))
