"""Which button is taken to send a form."""

import pytest

from trout_nb.baseline.exploration import steps_on
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map
from trout_nb.model.observation import Element, Observation
from trout_nb.model.visit import Visit


def button(label):
    """A label in brackets is an icon's, and one that ends in ! is a submit button's."""
    name, hint = label.removesuffix("!"), "submit" * label.endswith("!")
    if name.startswith("("):
        return Element("button", "", handle=name, hint=hint, form=0)
    return Element("button", name, pieces=(name,), hint=hint, form=0)


@pytest.mark.parametrize(
    ("field", "labels", "senders"),
    [
        ("text", ["Preview", "Save"], ["Save"]),
        ("text", ["Add a row", "Book!"], ["Book"]),
        ("text", ["Cancel", "Book"], ["Book"]),
        ("text", ["ANNULER!", "Réserver!"], ["Réserver"]),
        ("text", ["Back", "Cancel my order"], ["Cancel my order"]),
        ("number", ["Reset", "Close"], []),
        ("textarea", ["(paperclip icon)", "(send icon)", "Close"], ["(send icon)"]),
        ("text", ["Drafts", "(plus icon)!"], ["(plus icon)"]),
        ("text", ["(plus icon)", "Publish"], ["Publish"]),
        ("number", ["(plus icon)"], []),
        ("text", ["(eye icon)!"], []),
    ],
)
def test_the_sender_is_never_the_way_out_and_may_be_an_icon(field, labels, senders):
    elements = (Element("textbox", "Note", pieces=("Note",), hint=field, form=0), *map(button, labels))
    known = AppIndex(Map(phrases=frozenset(element.name for element in elements)))

    steps = steps_on(Observation(Visit("anonymous", "/", "/"), elements=elements), known)

    assert [step.name for step, _ in steps if step.do == "submit"] == senders
