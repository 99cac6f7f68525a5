"""The rows that a journey's step changes, and its result on the page."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.apps.pages import control
from trout_nb.baseline.checks.journey import ShowsResult
from trout_nb.baseline.checks.prefilled import Prefilled
from trout_nb.baseline.checks.saves import Saves, SavesNoMore
from trout_nb.baseline.writes import net
from trout_nb.model.app_index import AppIndex
from trout_nb.model.backend import RowChange
from trout_nb.model.map import Map
from trout_nb.model.observation import Cell, Exchange, Observation
from trout_nb.model.seed import MOMENT
from trout_nb.model.visit import Visit

APP = AppIndex(Map(phrases=frozenset({"Paid", "Pending"}), names=frozenset({"title", "notes", "cents"})))
ROW = {
    "id": 2,
    "title": "Cabin",
    "notes": "By the river",
    "cents": 450,
    "updated_at": "2026-01-01T00:00:00+00:00",
}


def seen(*changes, **page):
    return Observation(Visit("primary", "/", "/"), changed=changes, seed={}, at=MOMENT, **page)


def added(id=7, table="orders", **values):
    return RowChange(
        table, {"id": id}, None, {"id": id, "title": "Weir", "notes": None, "cents": 4125} | values
    )


def changed(id=2, table="orders", **values):
    return RowChange(table, {"id": id}, ROW | {"id": id}, ROW | {"id": id} | values)


def deleted(id=2, table="orders"):
    return RowChange(table, {"id": id}, ROW | {"id": id}, None)


def failures(recorded, now):
    checks = [check for kind in (Saves, SavesNoMore) for check in kind.learn([seen(*recorded)] * 2, APP)]
    misses = (check.judge(seen(*now), APP) for check in checks)
    return [miss.statement for miss in misses if miss and not miss.harmless]


@pytest.mark.parametrize(
    ("recorded", "now", "said"),
    [
        ([added()], [], "nothing was saved in orders"),
        ([added()], [added(), added(8)], "it added 2 rows to orders, and used to add a row"),
        ([added()], [added(cents=412500)], "orders.cents was saved as 412500, not as 4125"),
        ([added()], [added(title=None, notes="Weir")], 'orders.title was saved as empty, not as "Weir"'),
        (
            [changed(title="Weir")],
            [changed(3, title="Weir")],
            "it changed another row of orders (id 3, not id 2)",
        ),
        ([changed(title="Weir", cents=1)], [changed(title="Weir")], "orders.cents was not saved"),
        (
            [changed(title="Weir")],
            [changed(title="Weir", notes=None)],
            'it also changed orders.notes, from "By the river" to empty',
        ),
        ([deleted()], [deleted(), deleted(3)], "it deleted 2 rows of orders, where it deleted a row before"),
        ([deleted()], [deleted(), deleted(table="users")], "it also deleted a row of users"),
    ],
)
def test_a_wrong_save_is_told_with_what_it_did(recorded, now, said):
    assert failures(recorded, now) == [said]


@pytest.mark.parametrize(
    ("recorded", "now"),
    [
        ([added()], [added(notes="")]),
        ([added()], [added(notes="From a new optional field", colour="red")]),
        ([added()], [added(id=99)]),
        ([added()], [added(), added(table="log")]),
        ([added(cents=41.0)], [added(cents=41)]),
        ([added(notes="2026-06-17T17:30:01.5Z")], [added(notes="2026-06-17T17:32:44+00:00")]),
        ([changed(title="Weir")], [changed(title="Weir", updated_at="2026-06-17T17:30:00+00:00")]),
        ([added(notes={"a": 1})], [added(notes={"a": 1, "b": 2})]),
    ],
)
def test_additions_and_what_a_visit_makes_up_fail_nothing(recorded, now):
    assert failures(recorded, now) == []


def test_a_value_that_differs_between_recordings_only_has_to_be_there():
    [check] = Saves.learn([seen(added(title="A1")), seen(added(title="B2"))], APP)

    assert [bool(check.judge(seen(added(title=title)), APP)) for title in ("C3", "")] == [False, True]


@pytest.mark.parametrize("change", [added(), changed(title="Weir", cents=7), deleted()])
def test_it_catches_each_of_its_faults(change):
    [check] = Saves.learn([healthy := seen(change)], APP)

    assert [
        fault.name for fault in check.faults(healthy, APP) if not check.judge(fault.inject(healthy), APP)
    ] == []


@given(st.lists(st.one_of(st.none(), st.integers(0, 2)), min_size=1, max_size=8), st.sampled_from([None, 0]))
def test_several_writes_to_a_row_are_one_change_from_its_first_state_to_its_last(values, first):
    states = [None if value is None else {"value": value} for value in (first, *values)]
    changes = [RowChange("t", {"id": 1}, *pair) for pair in pairwise(states)]

    assert net(changes) == (RowChange("t", {"id": 1}, states[0], states[-1]),) * (states[0] != states[-1])


def test_the_result_is_the_new_text_without_the_old_one_or_the_carts_count():
    before = seen(texts=("Cabin",), frame_texts=("Cart (3)",))
    healthy = seen(changed(title="Alder Weir"), texts=("ALDER WEIR",), frame_texts=("Cart",), before=before)
    [check] = ShowsResult.learn([healthy], APP)

    now = [replace(healthy, texts=("Cabin",)), replace(healthy, frame_texts=("Cart (3)",))]

    assert check.judge(healthy, APP) is None
    assert [check.judge(one, APP).statement for one in now] == [
        'the screen does not show "Alder Weir", which was just saved',
        'the screen still shows "Cart (3)"',
    ]


def test_an_edit_form_must_open_with_its_rows_choice_however_that_is_worded():
    def form(status):
        fields = control(1, "text", "Title", value="Cabin"), control(2, "picker", "Status", value=status)
        reply = Exchange("GET", "http://db/rest/v1/orders", "supabase", "fetch", 200, body=[ROW])
        return replace(seen(controls=fields, exchanges=(reply,)), seed={"orders": "1"})

    [check] = Prefilled.learn([form("Paid")], APP)

    assert [bool(check.judge(form(now), APP)) for now in ("PAID", "Settled", "Pending", "")] == [
        False,
        False,
        True,
        True,
    ]


def test_a_new_status_must_show_and_may_be_in_any_words():
    def after(status):
        return seen(changed(title="Paid"), cells=(Cell(status),), before=seen(cells=(Cell("Pending"),)))

    [check] = ShowsResult.learn([after("Paid")], APP)

    assert check.judge(after("Settled"), APP) is None
    assert check.judge(after("Pending"), APP).statement == "the screen is just as it was before the write"
