"""Finds the sign-in form on a page, and the controls that may bring it out. Structure counts before language."""

from collections.abc import Iterator
from dataclasses import dataclass

from trout_nb.deployment.policy import names_other_than_sign_in
from trout_nb.model.observation import Element, Observation
from trout_nb.model.vocabulary import says


@dataclass(frozen=True)
class Form:
    identifier: int | None
    password: int | None
    submit: int | None
    worded: bool
    """Its button, or the heading above it, says that it signs in."""


def forms(seen: Observation, second_step: bool = False) -> Iterator[Form]:
    """Forms with one name and one password, then those that ask for the name first. A sign-up asks for more."""
    groups: dict[int | None, list[tuple[int, Element]]] = {}
    for index, element in enumerate(seen.elements):
        groups.setdefault(element.form, []).append((index, element))
    found = []
    for form, members in groups.items():
        fields = [(i, e) for i, e in members if e.role == "textbox" and not e.disabled and not e.covered]
        passwords = [i for i, e in fields if e.hint == "password"]
        names = [i for i, e in fields if e.hint in ("email", "text", "tel", "number")]
        if len(passwords) > 1 or len(names) > 1 or len(fields) > len(passwords) + len(names):
            continue
        if not (passwords if second_step else names) or (form is None and not passwords):
            continue
        buttons = [(i, e) for i, e in members if e.role == "button" and i > fields[-1][0] and e.name]
        submit = min(buttons, key=lambda button: _rank(button[1], seen), default=None)
        above = [e.name for e in seen.elements[: fields[0][0]] if e.role == "heading" and e.region != "frame"]
        said = [submit[1].name if submit else "", *above[-1:]]
        telling = next((text for text in said if says(text, "sign_in") or names_other_than_sign_in(text)), "")
        if not names_other_than_sign_in(telling):
            button = submit[0] if submit else None
            found.append(Form(next(iter(names), None), next(iter(passwords), None), button, bool(telling)))
    yield from sorted(found, key=lambda form: (form.password is None, not form.worded))


def _rank(button: Element, seen: Observation) -> tuple[bool, ...]:
    """Lowest for the one that sends a form. With no `type`, the icon that shows the password is a submit too."""
    worded = set(button.pieces) <= {*seen.texts, *seen.frame_texts}
    return button.hint != "submit", not says(button.name, "sign_in"), not worded


def openers(seen: Observation) -> list[Element]:
    """Controls that may bring the form out: a tab, a toggle, a button that opens a dialog."""
    on_sign_in = says(seen.path, "sign_in") or any("password" in element.hint for element in seen.elements)
    found = [
        element
        for element in seen.elements
        if element.role in ("tab", "button", "link") and element.hint not in ("selected", "submit")
        if not element.disabled and not element.covered and not names_other_than_sign_in(element.name)
        if says(element.name, "sign_in")
        or (on_sign_in and element.role != "link" and element.region != "frame")
        if not element.to or seen.path_of(element.to) not in (None, seen.path)
    ]
    return sorted(found, key=lambda element: (not says(element.name, "sign_in"), element.role != "tab"))
