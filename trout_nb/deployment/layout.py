"""Has a settled page measure its layout. `scripts/layout/` does the measuring."""

import json
from collections.abc import Callable
from dataclasses import replace

from pydantic import TypeAdapter

from trout_nb.deployment.tab import Tab
from trout_nb.model.observation import FlawKind, Layout, Observation

LessData = Callable[[Observation], tuple[dict[str, int], list[int]]]
"""For a screen, the length to which each text of its data can be cut, and the rows that can be left out."""

_LAYOUT = TypeAdapter(Layout)
_SPOILED = TypeAdapter(dict[FlawKind, Layout])


async def measured(tab: Tab, seen: Observation, less_data: LessData) -> Observation:
    """`seen` with its layout. A step that leads to another screen has none, as that screen has its own."""
    left = seen.before is not None and seen.before.path != seen.path
    if left or seen.stuck or seen.blank or not (answer := await tab.call("measure")):
        return seen
    layout = _LAYOUT.validate_python(json.loads(answer))
    lengths, rows = less_data(seen) if layout.flaws else ({}, [])
    if (lengths or rows) and (stay := await tab.call("flawsWithLess", [*map(list, lengths.items())], rows)):
        flaws = (replace(flaw, with_less_data=stays) for flaw, stays in zip(layout.flaws, stay, strict=True))
        layout = replace(layout, flaws=tuple(flaws))
    return replace(seen, layout=layout)


async def spoiled(tab: Tab) -> dict[FlawKind, Layout]:
    return _SPOILED.validate_python(json.loads(await tab.call("spoiledLayouts") or "{}"))
