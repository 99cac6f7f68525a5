"""An app that answers a journey's moves with no browser. It has one screen at a time, which is a list of controls."""

from dataclasses import replace

from trout_nb.model.app_index import AppIndex
from trout_nb.model.backend import RowChange
from trout_nb.model.control import Control
from trout_nb.model.map import Map
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.visit import Visit


def control(id, role, name="", **more):
    return Control(id, role, (name,) if name else (), **more)


class Pages:
    """`does` gives each button's name the screen that it leads to, or a function of the app."""

    def __init__(self, screens, does, complains=lambda name, value: ""):
        self.screens, self.does, self.complains = screens, does, complains
        self.shown, self.values, self.saved, self.is_checked = next(iter(screens)), {}, [], False
        names = frozenset(one.name for controls in screens.values() for one in controls)
        self.app = AppIndex(Map(phrases=names), ["/"])

    def save(self):
        self.is_checked = True
        if not any(one.complaint for one in self._controls()):
            self.saved.append(dict(self.values))
            self.shown = next(iter(self.screens))

    def walk(self, guide, steps):
        self.visit = Visit("primary", "/", "/", steps=tuple(steps))
        moves = guide(self._page())
        try:
            move = next(moves)
            while True:
                self._make(move)
                move = moves.send(self._page())
        except StopIteration as end:
            return end.value

    def _make(self, move):
        names = {one.id: one.name for one in self.screens[self.shown]}
        self.values |= {names[id]: value for id, value in move.values}
        if move.do == "press" and (done := self.does.get(names[move.control])):
            if callable(done):
                done(self)
            else:
                self.shown = done

    def _controls(self):
        def as_filled(field):
            value = self.values.get(field.name, field.value)
            return replace(field, value=value, complaint=self.complains(field.name, value) * self.is_checked)

        return tuple(as_filled(one) if one.is_field else one for one in self.screens[self.shown])

    def _page(self):
        rows = list(enumerate(self.saved, 1))
        return Observation(
            self.visit,
            texts=(self.shown,),
            controls=self._controls(),
            layers=int(self.shown != next(iter(self.screens))),
            exchanges=tuple(
                Exchange("POST", "http://db/rest/v1/notes", "supabase", "fetch", 201, at=n) for n, _ in rows
            ),
            changed=tuple(RowChange("notes", {"id": n}, None, {"id": n, **row}) for n, row in rows),
        )
