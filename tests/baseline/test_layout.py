"""Which flaws of a layout are failures, and how they are told. The measuring is tested in `tests/deployment`."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from trout_nb.baseline import components, flaws
from trout_nb.baseline.checks.layout import ChartsHaveMarks, FitsTheWindow, TextIsWhole
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import FilePhrases, Map
from trout_nb.model.observation import Element, Exchange, Flaw, Layout, Observation, Row
from trout_nb.model.visit import Visit

APP = AppIndex(Map(phrases=frozenset({"Plans", "Pay", "Pay now", "Help"})))
RODS = ("Brook special", "Weir classic", "Lake runner")


def element(role, name="", **more):
    return Element(role, name, pieces=(name,) if name else (), **more)


def screen(*found, rods=RODS, device="phone", charts=0):
    return Observation(
        Visit("anonymous", "/", "/", device=device),
        texts=("Plans", *rods),
        rows=tuple(Row(0, (name,), listed=True) for name in rods),
        exchanges=(
            Exchange("GET", "http://shop/api/rods", "site", "fetch", 200, body=[{"name": n} for n in rods]),
        ),
        layout=Layout(found, charts, possible=("sideways", "cut_off")),
    )


def learned(kind, seen):
    (check,) = kind.learn([seen] * 3, APP)
    return check


def cut(name, **more):
    return Flaw("cut_off", element("button", name), **more)


def cut_in_rows(*rows):
    return [Flaw("cut_off", element("text", RODS[row], rows=(row,))) for row in rows]


def test_a_new_flaw_fails_and_a_desktop_is_named():
    check = learned(TextIsWhole, screen())

    assert check.judge(screen(), APP) is None
    assert check.judge(screen(cut("Pay")), APP).statement == 'the button "Pay" is cut off'
    assert check.judge(screen(cut("Pay"), device="desktop"), APP).statement.startswith("on a desktop, ")


def test_a_flaw_that_was_there_may_be_reworded_but_not_joined_by_another():
    check = learned(TextIsWhole, screen(cut("Pay")))

    assert check.judge(screen(cut("Pay now")), APP) is None
    assert check.judge(screen(cut("Pay"), cut("Help")), APP).statement == 'the button "Help" is cut off'


def test_nothing_is_learned_where_no_part_could_have_the_flaw():
    assert TextIsWhole.learn([replace(screen(), layout=Layout())] * 3, APP) == []


@pytest.mark.parametrize(
    ("found", "rods", "harmless"),
    [
        ([cut("Pay", with_less_data=False)], (*RODS, "Sea giant"), True),
        ([cut("Pay", with_less_data=False)], RODS, False),
        ([cut("Pay")], (*RODS, "Sea giant"), False),
        (cut_in_rows(1), (*RODS, "Sea giant"), True),
        (cut_in_rows(0, 1), (*RODS, "Sea giant"), False),
    ],
)
def test_a_flaw_is_only_a_change_if_new_data_accounts_for_it(found, rods, harmless):
    assert learned(TextIsWhole, screen()).judge(screen(*found, rods=rods), APP).harmless is harmless


def test_no_other_row_excuses_a_flaw_in_data_of_the_recorded_shape():
    check = learned(TextIsWhole, screen())

    assert check.judge(screen(cut("Pay"), rods=("Brook classic", *RODS[1:])), APP).on_recorded_data
    assert not check.judge(screen(cut("Pay"), rods=RODS[1:]), APP).on_recorded_data


def test_data_is_never_quoted():
    (flaw,) = cut_in_rows(0)
    under = replace(flaw, headings=(element("heading", RODS[1]), element("heading", "Plans")))

    assert flaws.statement(under, screen(under), APP) == 'a text under "Plans" is cut off'


def test_less_data_is_three_rows_each_as_short_as_the_shortest():
    seen = screen(rods=(*RODS, "The longest rod of them all"))

    lengths, surplus = flaws.less_data(seen, APP)

    assert (set(lengths.values()), surplus) == ({len("Lake runner")}, [3])
    assert "Plans" not in lengths


def test_a_check_is_proven_only_with_a_flaw_that_it_does_not_tolerate():
    wide = Flaw("sideways", element("table"), pixels=90)
    spoiled = replace(screen(), spoiled={"sideways": Layout((wide,))})
    check = learned(FitsTheWindow, screen())

    (fault,) = check.faults(spoiled, APP)

    assert "scrolls sideways" in check.judge(fault.inject(spoiled), APP).statement
    assert list(learned(FitsTheWindow, screen(wide)).faults(spoiled, APP)) == []


def test_a_chart_may_lose_its_marks_only_with_its_data():
    check, bare = learned(ChartsHaveMarks, screen(charts=1)), Flaw("bare", element("drawing"))

    assert not check.judge(screen(bare), APP).harmless
    assert check.judge(screen(bare, rods=()), APP).harmless
    assert not check.judge(screen(bare, rods=RODS[:2]), APP).harmless


def test_a_chart_may_be_empty_after_a_quiet_time():
    def on(day, *found, **more):
        return replace(screen(*found, **more), at=datetime(2026, 3, day, tzinfo=UTC))

    check, bare = (
        learned(ChartsHaveMarks, on(3, rods=["2026-03-03"], charts=1)),
        Flaw("bare", element("drawing")),
    )

    assert check.judge(on(17, bare, rods=["2026-03-03"]), APP).harmless
    assert not check.judge(on(17, bare, rods=["2026-03-03", "2026-03-17"]), APP).harmless


def test_a_part_is_traced_to_the_file_that_spells_its_words_or_its_classes():
    files = {
        "src/Page.tsx": "Plans",
        "src/Bar.tsx": "Pay\nflex gap-2 p-4",
        "src/Grid.tsx": "grid grid-cols-3",
        "src/ui/button.tsx": "Pay\ngrid grid-cols-3",
    }
    source = Map(phrases_by_file=tuple(FilePhrases(file=name, phrases=text) for name, text in files.items()))

    def file_of(flaw):
        return components.file_of(flaw, source, "src/Page.tsx")

    assert file_of(cut("Pay")) == "src/Bar.tsx"
    assert file_of(cut("", classes=("grid grid-cols-3",))) == "src/Grid.tsx"
    assert file_of(cut("", classes=("active flex gap-2 p-4",))) == "src/Bar.tsx"
    assert file_of(cut("", classes=("unknown",))) == "src/Page.tsx"
