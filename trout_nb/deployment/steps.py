"""Takes a visit's steps on a settled page, with the real mouse or touch screen, and the keyboard."""

import secrets
from dataclasses import replace
from typing import Any

from trout_nb.deployment.gets import Control
from trout_nb.deployment.policy import Permission
from trout_nb.deployment.search_terms import search_term
from trout_nb.deployment.tab import Tab
from trout_nb.model.observation import Observation, words
from trout_nb.model.visit import Sabotage, Step, Visit
from trout_nb.model.vocabulary import says


async def take_steps(tab: Tab, visit: Visit, disposable: bool) -> Observation:
    """What the page is like after the last step, or where a step could not be taken."""
    seen = page = await tab.settle()
    earlier: list[Observation] = []
    untouched = None
    for number, step in enumerate(visit.steps, 1):
        if page.trouble:
            return page
        earlier += [seen] if number > 1 else []
        row = visit.row if number == 1 else 0
        if number == len(visit.steps) and visit.sabotage is Sabotage.CONTROLS_DEAD:
            page, untouched = await _leave_untouched(tab, page, step, row)
        tab.note(f"Step {number} began")
        effect = await _take_step(tab, page, step, row, writes=disposable and step.may_write)
        if isinstance(effect, Observation):
            return replace(effect, earlier=tuple(earlier))
        page = await tab.settle()
        seen = replace(page, **effect)
    seen = replace(seen, earlier=tuple(earlier))
    if untouched is None:
        return seen
    told = {name: getattr(seen, name) for name in ("term", "opened", "earlier")}
    return replace(seen, sabotaged=replace(untouched, **told))


async def _leave_untouched(
    tab: Tab, page: Observation, step: Step, row: int
) -> tuple[Observation, Observation]:
    """Scrolls to the control and waits, as if it did nothing. Gives the page, and what that step would have seen."""
    if (index := _find(page, step, row)) is not None:
        await tab.call("aim", "rowNodes" if step.do == "open_row" else "nodes", index)
    stays_shut = step.do == "choose" and index is not None and not await tab.call("isNativeList", index)
    later = await tab.settle()
    return later, replace(
        later, before=page, exchanges=later.exchanges[len(page.exchanges) :], stuck=stays_shut
    )


async def _take_step(
    tab: Tab, before: Observation, step: Step, row: int, writes: bool
) -> dict[str, Any] | Observation:
    """What the next observation is to be told of the step, or else the page on which it is stuck."""
    if (index := _find(before, step, row)) is None:
        return replace(before, stuck=True, detail=_why_not(before, step))
    taken: dict[str, Any] = {"before": before, "opened": _own_texts(before, step, index)}
    tab.guarded.permission = Permission(writes=writes, control=_control(before, step, index))
    tab.since = tab.traffic.mark()
    await tab.page.evaluate("() => { __trout.noteShown(); __trout.stepped = true; __trout.forgetTimers(); }")
    if step.do == "submit":
        # Filling may redraw the form, so its button is looked for again.
        filled = await _fill(tab, before, index)
        if (index := _find(filled, step, row)) is None:
            return replace(filled, stuck=True, detail=_why_not(filled, step))
    if step.do == "search":
        taken["term"], taken["case_matters"] = await _search(tab, step, before, index)
    elif (term := await _take(tab, step, before, index)) is None:
        return replace(before, stuck=True, detail="the list offers nothing to choose")
    else:
        taken["term"] = term
    return taken


async def click(tab: Tab, index: int, among: str = "nodes") -> None:
    if point := await tab.call("aim", among, index):
        await tab.press(*point)


async def type_into(tab: Tab, index: int, text: str) -> None:
    """Replaces what a field holds. `fill` is avoided: its errors quote the text."""
    await tab.page.evaluate(
        "(index) => { __trout.nodes[index].focus(); __trout.nodes[index].select?.(); }", index
    )
    await tab.page.keyboard.insert_text(text)


def _find(seen: Observation, step: Step, row: int = 0) -> int | None:
    """The control to use: the likeliest, or with `row` a later one of those that are alike."""
    if step.do == "open_row":
        rows = [
            index
            for index, row in enumerate(seen.rows)
            if row.clickable and not row.covered and row.region == "main"
        ]
        rows.sort(key=lambda index: seen.values.isdisjoint(seen.rows[index].texts))
        return rows[row % len(rows)] if rows else None
    usable = [
        index
        for index, element in enumerate(seen.elements)
        if element.answers_to(step.role, step.name, step.partial)
        # A form may keep its button disabled until it is filled in.
        if (element.form is not None if step.do == "submit" else not element.disabled)
        if element.disabled or not element.covered
    ]
    usable.sort(key=lambda index: (seen.elements[index].region == "frame", seen.elements[index].disabled))
    return usable[row % len(usable)] if usable else None


def _control(seen: Observation, step: Step, index: int) -> Control:
    if step.do == "open_row":
        return Control(kind="shows")
    element = seen.elements[index]
    name = element.name or element.handle
    if step.do in ("choose", "submit"):
        return Control(name, "picks" if step.do == "choose" else "sends")
    shows = step.do == "search" or element.role == "tab" or element.hint == "popup"
    return Control(name, "shows" if shows or says(name, "paging", "opens") else "other")


def _own_texts(seen: Observation, step: Step, index: int) -> tuple[str, ...]:
    """What tells the row that a step is taken in from the rows beside it."""
    for at in (index,) if step.do == "open_row" else reversed(seen.elements[index].rows):
        row = seen.rows[at]
        others = {
            text
            for other in seen.rows
            if other.group == row.group and other is not row
            for text in other.texts
        }
        own = tuple(text for text in row.texts if text not in others and len(words(text)) > 2)
        if own and (step.do == "open_row" or set(seen.elements[index].pieces) <= others):
            return own
    return ()


def _why_not(seen: Observation, step: Step) -> str:
    if step.do == "open_row":
        return "no row can be clicked"
    found = [element for element in seen.elements if element.answers_to(step.role, step.name, step.partial)]
    state = "gone" if not found else "disabled" if found[0].disabled else "covered"
    return f'the {step.role} "{step.name}" is {state}'


async def _take(tab: Tab, step: Step, before: Observation, index: int) -> str | None:
    """Takes one step, and gives the words that it chose. None if a list has no option."""
    if step.do == "open_row":
        await click(tab, index, "rowNodes")
        return ""
    if step.do == "choose":
        native = await tab.call("choose", index)
        if native is not None:
            await _apply(tab, index)
        return await _choose(tab, index, before.values) if native is None else str(native)
    await click(tab, index)
    return before.elements[index].name if step.do == "click" else ""


async def _apply(tab: Tab, field: int) -> bool:
    """Presses the button that applies the field, if it has one."""
    if (button := await tab.call("applier", field)) is not None:
        await click(tab, button)
    return button is not None


async def _search(tab: Tab, step: Step, before: Observation, index: int) -> tuple[str, bool]:
    """Searches for a word of a row, in another letter case and if need be in its own. Says which it took."""
    term, field = search_term(before), before.elements[index]
    # In a palette, Enter opens the first hit.
    sends = field.role == "textbox" and (field.region != "dialog" or field.form is not None)

    async def enter(text: str, at: int) -> None:
        await type_into(tab, at, text)
        await tab.call("forgetTimers")
        if not await _apply(tab, at) and sends:
            await tab.page.keyboard.press("Enter")

    def has_row(seen: Observation) -> bool:
        shown = (
            seen.texts
            if field.region != "dialog"
            else [t for r in seen.rows if r.region == "dialog" for t in r.texts]
        )
        return any(term in text for text in shown)

    await enter(term.swapcase(), index)
    if term == term.swapcase() or has_row(seen := await tab.settle()) or (again := _find(seen, step)) is None:
        return term, False
    await enter(term, again)
    return term, True


async def _fill(tab: Tab, before: Observation, button: int) -> Observation:
    form = before.elements[button].form
    if any("password" in element.hint for element in before.elements if element.form == form):
        # Even on a disposable deployment, a made-up password must not replace a role's real one.
        tab.guarded.permission = replace(tab.guarded.permission, writes=False)
    await tab.call("fill", form, secrets.token_hex(3))
    filled = await tab.settle()
    while (picker := await tab.call("nextPicker")) is not None:
        if not await _choose(tab, picker) and await tab.call("showsList"):
            await tab.page.keyboard.press("Escape")
        filled = await tab.settle()
    return filled


async def _choose(tab: Tab, index: int, values: frozenset[str] = frozenset()) -> str | None:
    if (label := await tab.call("choose", index)) is not None:
        return str(label)
    # Opening a list only shows it, whatever choosing from it may do.
    choosing = tab.guarded.permission
    tab.guarded.permission = replace(choosing, control=Control(kind="shows"))
    await click(tab, index)
    opened = await tab.settle()
    tab.guarded.permission = choosing
    options = [
        (position, element.name)
        for position, element in enumerate(opened.elements)
        if element.role == "option" and element.hint != "selected" and not element.disabled
    ]
    if options:
        # "All" changes nothing, and a value that some row has does.
        position, name = min(options, key=lambda option: option[1] not in values)
        await click(tab, position)
        return name
    return "" if any(element.role == "option" for element in opened.elements) else None
