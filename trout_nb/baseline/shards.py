"""Splits scenarios into parts that take about as long, and joins the parts' runs again."""

import hashlib
import re
import statistics
from collections.abc import Iterable, Mapping, Sequence

from trout_nb.baseline.conclusion import concluded, own_notes
from trout_nb.model.errors import SetupError
from trout_nb.model.map import Map
from trout_nb.model.scenario import Choice, Shard
from trout_nb.model.verdict import Outcome, RunRecord, summed

MAX_SHARDS = 1000
_NOTE = "This is one shard. `trout merge` joins the shards' JSON into one run, and adds that to the history."


def balanced(ids: Iterable[str], seconds: Mapping[str, float], count: int) -> list[list[str]]:
    """The slowest scenario goes first, each to the part with the least so far. A new one counts as a usual one."""
    usual = statistics.median(seconds.values()) if seconds else 1.0
    parts: list[list[str]] = [[] for _ in range(count)]
    loads = [0.0] * count
    for scenario_id in sorted(ids, key=lambda one: (-seconds.get(one, usual), one)):
        lightest = min(range(count), key=lambda index: (loads[index], len(parts[index])))
        parts[lightest].append(scenario_id)
        loads[lightest] += seconds.get(scenario_id, usual)
    return parts


def narrow(choice: Choice, typed: str, seconds: Mapping[str, float]) -> Choice:
    """The part of `choice` that `typed`, such as `2/4`, names."""
    found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", typed)
    index, count = map(int, found.groups()) if found else (0, 0)
    if not 1 <= index <= count <= MAX_SHARDS:
        hint = f"Write it as I/N, such as 1/4 for the first of four. N is at most {MAX_SHARDS}."
        raise SetupError("bad_shard", f"{typed!r} is not a shard.", hint)
    parts = balanced(choice.reasons, seconds, count)
    return Choice(
        reasons={scenario_id: choice.reasons[scenario_id] for scenario_id in parts[index - 1]},
        shard=Shard(index=index, count=count, split=hashlib.sha256(repr(parts).encode()).hexdigest()[:12]),
        notes=(*choice.notes, _NOTE),
    )


def merged(runs: Sequence[RunRecord], source: Map | None = None) -> RunRecord:
    """One run out of every shard of a split. Anything less could pass with scenarios left out, so it is refused."""
    _require_whole(runs)
    first = min(runs, key=lambda run: run.started)
    results = {result.id: result for result in first.results}
    for result in (result for run in runs for result in run.results):
        results[result.id] = max(results.get(result.id, result), result, key=_how_much_it_tells)
    whole = first.model_copy(
        update={
            "shard": None,
            "seconds": max(run.seconds for run in runs),
            "notes": tuple(note for run in runs for note in own_notes(run) if note != _NOTE),
            "results": (),
            "blocked_requests": summed(request for run in runs for request in run.blocked_requests),
        }
    )
    return concluded(whole, [*results.values()], source)


def _how_much_it_tells(result: Outcome) -> tuple[bool, bool]:
    return result.selected, not result.passed_over


def _require_whole(runs: Sequence[RunRecord]) -> None:
    shards = [run.shard for run in runs if run.shard]
    if not runs or len(shards) < len(runs):
        raise SetupError(
            "bad_shards", "Only shards can be merged.", "Make each with: trout run --shard I/N --json"
        )
    if len({(shard.split, run.url, run.base) for shard, run in zip(shards, runs, strict=True)}) > 1:
        hint = "Run every shard on one commit, with the same flags and a copy of the same history, or none."
        raise SetupError("bad_shards", "These shards are not parts of the same split of one run.", hint)
    given = [shard.index for shard in shards]
    for index in range(1, shards[0].count + 1):
        if given.count(index) != 1:
            problem = f"Shard {index}/{shards[0].count} is {'given twice' if index in given else 'missing'}."
            raise SetupError("bad_shards", problem, "Give each shard once.")
