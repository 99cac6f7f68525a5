"""Changes the baseline on a person's say-so: approves, mutes or discards a draft."""

import difflib
import re
from collections.abc import Collection, Sequence

from trout_nb.baseline import drafts
from trout_nb.model.errors import SetupError
from trout_nb.store.evidence import EvidenceFolder
from trout_nb.store.folder import Folder


def approve(folder: Folder, ids: Sequence[str]) -> list[str]:
    """Approves all of `ids` or, if one is unknown, none."""
    with folder.changing_baseline():
        waiting = {draft.id: draft for draft in folder.drafts()}
        baseline = {scenario.id: scenario for scenario in folder.scenarios()}
        for name in (chosen := _drafts_named(ids, waiting)):
            new, old = waiting[name].scenario, baseline.get(name)
            if waiting[name].retire:
                folder.remove("scenarios", name)
            else:
                folder.save_scenarios([drafts.inherit(new, old) if old else new])
                EvidenceFolder(folder.root).approve(name)
            folder.remove("drafts", name)
    return chosen


def discard(folder: Folder, ids: Sequence[str]) -> list[str]:
    """Drops all of these drafts or, if one is unknown, none. The baseline stays as it is."""
    with folder.changing_baseline():
        for name in (chosen := _drafts_named(ids, [draft.id for draft in folder.drafts()])):
            folder.remove("drafts", name)
    return chosen


def mute(folder: Folder, draft_id: str, reason: str) -> None:
    """Keeps the baseline, switches off the checks that the draft says no longer hold, and drops the draft."""
    if not reason.strip():
        raise SetupError(
            "needs_reason", "A mute needs a reason.", "Say why, for whoever reads the scenario next."
        )
    with folder.changing_baseline():
        draft = next((draft for draft in folder.drafts() if draft.id == draft_id), None)
        old = next((scenario for scenario in folder.scenarios() if scenario.id == draft_id), None)
        if draft is None or old is None:
            raise SetupError("no_such_draft", f"{draft_id} changes no scenario, so there is nothing to mute.")
        folder.save_scenarios([drafts.muting(old, draft, reason.strip())])
        folder.remove("drafts", draft_id)


def as_ids(typed: Sequence[str]) -> list[str]:
    """A person may give a scenario's file for its id."""
    return list(
        dict.fromkeys(re.split(r"[/\\]", one.strip().lower())[-1].removesuffix(".yaml") for one in typed)
    )


def nearest(name: str, names: Collection[str], otherwise: str) -> str:
    """The hint for an id that is not among `names`."""
    close = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean {close[0]}?" if close else otherwise


def _drafts_named(ids: Sequence[str], waiting: Collection[str]) -> list[str]:
    for name in (chosen := as_ids(ids)):
        if name not in waiting:
            hint = nearest(name, waiting, "`trout scenarios` lists the drafts.")
            raise SetupError("no_such_draft", f"There is no draft {name!r}.", hint)
    return chosen
