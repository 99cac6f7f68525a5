"""Names the controls of a journey's page, so that a step can find its own again."""

import zlib
from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from trout_nb.model.app_index import AppIndex
from trout_nb.model.control import Control
from trout_nb.model.observation import Observation, words
from trout_nb.model.visit import Entry, Step

Target = Step | Entry

_LONGEST_NAME = 60
_LISTED = 15


def kin(name: str) -> str:
    """What two names have in common that differ only in a count or in case."""
    return words(name) or name


def digest(role: str, name: str) -> str:
    return f"{zlib.crc32(f'{role} {kin(name)}'.encode(errors='replace')) & 0xFFFF:04x}"


class Screen:
    def __init__(self, page: Observation, app: AppIndex, typed: Collection[str], private: bool) -> None:
        """A `private` page has users' data. Only the source's words and what was `typed` may name its controls."""
        self.page = page
        self.app = app
        self.private = private
        self.controls = page.controls
        self._typed = [text for text in typed if len(words(text)) > 2]
        self._labels: dict[int, str] = {}

    @cached_property
    def route(self) -> str:
        return self.app.route_of(self.page.path, self.page)

    @cached_property
    def among(self) -> str:
        return " ".join(dict.fromkeys(map(self.digest, self.controls)))

    def digest(self, control: Control) -> str:
        return digest(control.role, self.label(control) or control.key)

    def label(self, control: Control) -> str:
        """Its name without any row's data, or its icon. A row that is pressed as a whole has none."""
        if control.id not in self._labels:
            name = " ".join(self._own_words(control).split())[:_LONGEST_NAME].strip()
            has_icon = control.key and not control.is_field and (name or not words(control.name))
            self._labels[control.id] = f"({control.key} icon)" if has_icon and not words(name) else name
        return self._labels[control.id]

    def twins(self, control: Control) -> list[Control]:
        return self._by_name[self._name_of(control)]

    def row_of(self, control: Control) -> str:
        """A text that tells its row from those of its twins. Empty if it is in no row of data."""
        twins, rows = self.twins(control), self.page.rows
        if len(twins) == 1 and self.label(control) and not any(rows[row].listed for row in control.rows):
            return ""
        others = {text for twin in twins if twin is not control for text in self._texts(twin, twins)}
        own = [text for text in self._texts(control, twins) if text not in others]
        typed = [text for text in own if any(one in text for one in self._typed)]
        foreign = [text for text in own if len(text) > 2 and not self.app.confirms(text)]
        fitting = typed if self.private else [*typed, *filter(self._data.__contains__, foreign), *foreign]
        return next(iter(fitting), "")[:_LONGEST_NAME].strip()

    def is_own(self, control: Control) -> bool:
        """It is in a row that the journey itself has added or renamed."""
        return any(text in self.row_of(control) for text in self._typed)

    def list_of(self, control: Control) -> int | None:
        """The group of like rows in which it has a row of its own."""
        rows = self._own_rows(control, self.twins(control))
        return self.page.rows[rows[0]].group if rows else None

    def step_for(self, control: Control) -> Step:
        return Step(do="click", among=self.among, **self.entry_for(control).model_dump(exclude_defaults=True))

    def entry_for(self, control: Control) -> Entry:
        return Entry(
            role=control.role,
            name=self.label(control),
            key=control.key,
            row=self.row_of(control),
            place=self.twins(control).index(control),
        )

    def find(self, target: Target, without: Collection[int] = ()) -> Control | None:
        """By its name or, for a field, by its key. One that a person wrote has no role, and may be part of a name."""
        is_field, name = isinstance(target, Entry), kin(target.name)
        pool = [one for one in self.controls if one.is_field == is_field]

        def has_name(one: Control) -> bool:
            return kin(self.label(one)) == name and (bool(name) or one.role == target.role)

        def has_key(one: Control) -> bool:
            return is_field and bool(one.key) and one.key == (target.key or target.name)

        likenesses: list[Callable[[Control], bool]] = [
            lambda one: (
                has_name(one)
                and one.role == target.role
                and (bool(name) or not is_field or one.key == target.key)
            ),
            lambda one: has_key(one) and one.role != "radio",
            lambda one: has_name(one) and (bool(name) or not target.key),
        ]
        if not target.role:
            likenesses.append(lambda one: f" {name} " in f" {kin(f'{one.name} {one.placeholder}')} ")
        found = next(filter(None, ([one for one in pool if fits(one)] for fits in likenesses)), [])
        chosen = self.choose(found, target) if found else None
        return None if chosen and chosen.id in without else chosen

    def choose(self, twins: Sequence[Control], target: Target) -> Control | None:
        """The one in the target's row, or else in its place."""
        if target.row:
            wanted = target.row.casefold()
            for fits in (str.__eq__, str.__contains__):
                for twin in twins:
                    if any(fits(text.casefold(), wanted) for text in self._texts(twin, twins)):
                        return twin
            # A text that no reply has, such as a date, may only be written in another way now.
            if (
                self.private
                or not target.role
                or (target.row in self._data and any(one.rows for one in twins))
            ):
                return None
        if not target.role:
            return min(twins, key=lambda one: (one.disabled, one.in_frame, one.role == "tab"))
        return twins[min(target.place, len(twins) - 1)]

    def new_since(self, step: Step) -> list[Control]:
        """The controls that the page did not have when the step was recorded."""
        known = set(step.among.split())
        return [one for one in self.controls if known and self.digest(one) not in known]

    def listed(self, fields: bool) -> str:
        """For a message, such as `"Save", "Cancel"`."""
        chosen = sorted(
            (one for one in self.controls if one.is_field == fields), key=lambda one: one.in_frame
        )
        named = (self.label(one) or (one.key if fields else self.row_of(one)) for one in chosen)
        names = list(dict.fromkeys(filter(None, named)))
        more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
        return ", ".join(f'"{name}"' for name in names[:_LISTED]) + more or "none"

    @cached_property
    def _data(self) -> set[str]:
        texts = (text for text in (*self.page.values, *self._typed) if len(words(text)) > 2)
        return {text for text in texts if not self.app.confirms(text)}

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[Control]]:
        found: dict[tuple[str, str], list[Control]] = {}
        for control in self.controls:
            found.setdefault(self._name_of(control), []).append(control)
        return found

    def _name_of(self, control: Control) -> tuple[str, str]:
        return control.role, kin(self.label(control)) or control.key * control.is_field

    def _own_words(self, control: Control) -> str:
        name, confirms = control.name, self.app.confirms
        if not words(name) or confirms(name):
            return "" if self.private and not words(name) and len(name) > 2 else name
        held = sorted((text for text in self._data if text in name), key=len, reverse=True)
        is_whole_row = control.role in ("card", "link", "option") or len(control.pieces) > 1
        if is_whole_row and (held or (control.role == "card" and not any(map(confirms, control.pieces)))):
            return ""
        for text in held:
            name = name.replace(text, "")
        if self.private:
            return name if confirms(name) else " ".join(filter(confirms, control.pieces))
        return name

    def _own_rows(self, control: Control, twins: Sequence[Control]) -> list[int]:
        shared = {row for twin in twins if twin is not control for row in twin.rows}
        return [row for row in control.rows if row not in shared]

    def _texts(self, control: Control, twins: Sequence[Control]) -> list[str]:
        """Its own, and then those of the rows that it shares with no twin, from the innermost."""
        rows = reversed(self._own_rows(control, twins))
        inside = (
            [text for text in self._data if text in control.name] if control.name not in self._data else []
        )
        return [
            *control.pieces,
            *sorted(inside),
            *(text for row in rows for text in self.page.rows[row].texts),
        ]
