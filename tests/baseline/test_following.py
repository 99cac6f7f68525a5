"""A journey that is recorded on one version of an app, and followed on the next."""

import pytest

from tests.apps.pages import Pages, control
from trout_nb.baseline.journeys.following import following, steps_taken
from trout_nb.model.journeys import WrittenJourney

LIST = [control(1, "link", "Home"), control(2, "button", "Add note"), control(3, "button", "Export")]
FIELDS = [control(4, "text", "Title", type="text"), control(5, "text", "Body", type="text")]
BUTTONS = [control(6, "button", "Cancel"), control(7, "button", "Save", submits=True, fields=(4, 5))]
DOES = {"Add note": "form", "Save": Pages.save, "Cancel": "list"}
STEPS = [
    {"open": "/"},
    {"click": "add NOTE"},
    {"fill": {"Title": "Weir", "Body": "High water"}},
    {"click": "Save"},
]


def follow(steps, does=None, complains=lambda name, value: "", **screens):
    pages = Pages({"list": LIST, "form": [*FIELDS, *BUTTONS], **screens}, DOES | (does or {}), complains)
    return pages.walk(following(steps, pages.app, ""), steps), pages.saved


def written(steps=STEPS):
    return WrittenJourney.model_validate({"steps": steps}).subject("note", "sandbox").steps


@pytest.fixture(scope="module")
def recorded():
    return steps_taken(follow(written())[0])


def test_written_steps_are_stored_as_the_page_names_them_and_the_one_that_writes_is_known(recorded):
    assert list(map(str, recorded)) == [
        "opening /",
        'clicking "Add note"',
        "filling in Title, Body",
        'clicking "Save"',
        "reloading",
    ]
    assert [step.writes for step in recorded] == [False, False, False, True, False]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"click": "Pay"}, 'the control "Pay" is not there (the controls on / are "Cancel", "Save")'),
        (
            {"fill": {"Colour": "red"}},
            'the field "Colour" is not there (the fields on / are "Title", "Body")',
        ),
    ],
)
def test_a_step_that_cannot_be_taken_says_what_was_there(step, said):
    seen, saved = follow(written([*STEPS[:2], step]))

    assert (seen.stuck, len(seen.earlier), seen.detail, saved) == (True, 2, said, [])


def test_reworded_buttons_and_labels_are_followed(recorded):
    screens = {
        "list": [LIST[0], control(2, "button", "New entry"), LIST[2], control(9, "button", "Print")],
        "form": [
            control(4, "text", "Heading"),
            control(5, "text", "Text"),
            BUTTONS[0],
            control(7, "button", "Keep"),
        ],
    }

    _, saved = follow(recorded, {"New entry": "form", "Keep": Pages.save}, **screens)

    assert saved == [{"Heading": "Weir", "Text": "High water"}]


def test_a_button_that_has_moved_into_a_menu_is_found_there(recorded):
    screens = {
        "list": [LIST[0], control(8, "button", "More", opens=True)],
        "menu": [control(9, "menuitem", "Add note")],
    }

    seen, saved = follow(recorded, {"More": "menu"}, **screens)

    assert (len(saved), [step.name for step in seen.earlier[1].taken]) == (1, ["More", "Add note"])


@pytest.mark.parametrize("name", ["Add note", "New entry"])
def test_the_item_of_a_menu_that_is_gone_is_found_among_the_buttons_in_its_place(name):
    items = [control(9, "menuitem", "Import"), control(10, "menuitem", "Add note")]
    before = {"list": [LIST[0], control(8, "button", "More", opens=True)], "menu": items}
    steps = written([STEPS[0], {"click": "More"}, *STEPS[1:]])
    recorded = steps_taken(follow(steps, {"More": "menu"}, **before)[0])

    buttons = [LIST[0], control(9, "button", "Import"), control(10, "button", name)]
    seen, saved = follow(recorded, {name: "form"}, list=buttons)

    assert (len(saved), [step.name for step in steps_taken(seen)[:2]]) == (1, ["/", name])


def test_a_new_question_before_the_write_is_answered_with_yes(recorded):
    sure = [control(8, "button", "Yes"), control(9, "button", "Cancel")]

    assert follow(recorded, {"Save": "sure", "Yes": Pages.save}, sure=sure)[1] == [
        {"Title": "Weir", "Body": "High water"}
    ]


@pytest.mark.parametrize("is_required", [False, True])
def test_a_new_field_is_filled_only_if_the_form_asks_for_it(recorded, is_required):
    def complains(name, value):
        return "Required" * (is_required and not value)

    _, [row] = follow(
        recorded, None, complains, form=[control(8, "text", "Tag", type="text"), *FIELDS, *BUTTONS]
    )

    assert (row["Title"], "Tag" in row) == ("Weir", is_required)


def test_a_button_that_is_gone_is_not_replaced_by_one_that_was_there_before_or_that_leaves(recorded):
    seen, saved = follow(recorded, form=[*FIELDS, BUTTONS[0], control(8, "button", "Close")])

    assert (seen.stuck, saved) == (True, [])
    assert seen.detail.startswith('the button "Save" is not there')
