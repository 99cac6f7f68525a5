"""Takes a visit's steps on a settled page, with the real mouse and keyboard."""

import re
import secrets
from collections import Counter
from dataclasses import replace

from trout_nb.deployment.policy import Leave
from trout_nb.deployment.tab import Tab, Until
from trout_nb.model.observation import Observation
from trout_nb.model.visit import Step


async def take_steps(tab: Tab, steps: tuple[Step, ...], until: Until | None) -> Observation:
    """What the page is like after the last step, or where a step could not be taken."""
    before, term = None, ""
    for step in steps:
        before = await tab.settle(lambda seen, step=step: _can_take(seen, step))  # type: ignore[misc]
        if before.trouble:
            return before
        if (index := _find(before, step)) is None:
            return replace(before, stuck=True, detail=_why_not(before, step))
        tab.since = tab.traffic.mark()
        await tab.page.evaluate("() => { __trout.stepped = true; __trout.forgetTimers(); }")
        if step.do == "submit":
            # Filling may redraw the form, so its button is looked for again.
            filled = await _fill(tab, before, index)
            if (index := _find(filled, step)) is None:
                return replace(filled, stuck=True, detail=_why_not(filled, step))
        if (taken := await _take(tab, step, before, index)) is None:
            return replace(before, stuck=True, detail="the list offers nothing to choose")
        term = taken

    def after(seen: Observation) -> Observation:
        return replace(seen, before=before, term=term)

    return after(await tab.settle(until and (lambda seen: until(after(seen)))))


async def click(tab: Tab, index: int, among: str = "nodes") -> None:
    if point := await tab.call("aim", among, index):
        await tab.page.mouse.click(*point)


async def type_into(tab: Tab, index: int, text: str) -> None:
    """Replaces what a field holds. `fill` is avoided: its errors quote the text."""
    await tab.page.evaluate(
        "(index) => { __trout.nodes[index].focus(); __trout.nodes[index].select?.(); }", index
    )
    await tab.page.keyboard.insert_text(text)


def _can_take(seen: Observation, step: Step) -> bool:
    return _find(seen, step) is not None and not seen.spinners


def _find(seen: Observation, step: Step) -> int | None:
    if step.do == "open_row":
        rows = [
            index
            for index, row in enumerate(seen.rows)
            if row.clickable and not row.covered and row.region == "main"
        ]
        return min(rows, key=lambda index: seen.values.isdisjoint(seen.rows[index].texts), default=None)
    usable = [
        index
        for index, element in enumerate(seen.elements)
        if element.answers_to(step.role, step.name, step.partial)
        # A form may keep its button disabled until it is filled in.
        if (element.form is not None if step.do == "submit" else not element.disabled)
        if element.disabled or not element.covered
    ]
    return min(usable, key=lambda index: seen.elements[index].region == "frame", default=None)


def _why_not(seen: Observation, step: Step) -> str:
    if step.do == "open_row":
        return "no row can be clicked"
    found = [element for element in seen.elements if element.answers_to(step.role, step.name, step.partial)]
    state = "gone" if not found else "disabled" if found[0].disabled else "covered"
    return f'the {step.role} "{step.name}" is {state}'


async def _take(tab: Tab, step: Step, before: Observation, index: int) -> str | None:
    """Takes one step, and gives the words that it searched for or chose. None if a list has no option."""
    if step.do == "open_row":
        await click(tab, index, "rowNodes")
        return ""
    if step.do == "search":
        term = _search_term(before)
        await type_into(tab, index, term)
        await tab.page.keyboard.press("Enter")
        return term
    if step.do == "choose":
        return await _choose(tab, index)
    await click(tab, index)
    return before.elements[index].name if step.do == "click" else ""


async def _fill(tab: Tab, before: Observation, button: int) -> Observation:
    form = before.elements[button].form
    if any("password" in element.hint for element in before.elements if element.form == form):
        # Even on a disposable deployment, a made-up password must not replace a role's real one.
        tab.holder.leave = Leave()
    await tab.call("fill", form, secrets.token_hex(3))
    filled = await tab.settle(lambda seen: True)
    while (picker := await tab.call("nextPicker")) is not None:
        if not await _choose(tab, picker) and await tab.call("showsList"):
            await tab.page.keyboard.press("Escape")
        filled = await tab.settle(_list_is_shut)
    return filled


def _list_is_open(seen: Observation) -> bool:
    """A list that is still sliding in would lose the click."""
    return next((not element.covered for element in seen.elements if element.role == "option"), False)


def _list_is_shut(seen: Observation) -> bool:
    """An open list takes every click, also while it fades out."""
    return any(element.role == "combobox" and not element.covered for element in seen.elements)


async def _choose(tab: Tab, index: int) -> str | None:
    if (label := await tab.call("choose", index)) is not None:
        return str(label)
    await click(tab, index)
    opened = await tab.settle(_list_is_open)
    for position, element in enumerate(opened.elements):
        if element.role == "option" and element.hint != "selected" and not element.disabled:
            await click(tab, position)
            return element.name
    return "" if any(element.role == "option" for element in opened.elements) else None


def _search_term(seen: Observation) -> str:
    """The word of a row's title that the fewest rows of the longest list share."""
    rows = [row for row in seen.rows if row.region == "main" and row.texts]
    fetched = [row for row in rows if seen.values.intersection(row.texts)] or rows
    if not fetched:
        return "trout"
    longest = Counter(row.group for row in fetched).most_common(1)[0][0]
    listed = [row for row in fetched if row.group == longest]
    headings = {element.name for element in seen.elements if element.role == "heading"}
    shared = Counter(text for row in listed for text in set(row.texts))
    texts = [text for text in listed[0].texts if re.search(r"[^\W\d_]{2}", text)] or ["trout"]
    title = min(texts, key=lambda text: (text not in headings, shared[text], text not in seen.values))
    everything = [" ".join(row.texts).casefold() for row in listed]
    found: list[str] = re.findall(r"[^\W\d_]{2,}", title)
    return min(found, key=lambda word: (sum(word.casefold() in row for row in everything), -len(word)))
