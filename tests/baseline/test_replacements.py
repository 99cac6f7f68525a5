"""What is replaced in its place is a change. What is lost, or replaced by trouble, is a failure."""

from dataclasses import replace

import pytest

from trout_nb.baseline.drafts import inherit
from trout_nb.baseline.judge import judge
from trout_nb.baseline.learn import learn
from trout_nb.baseline.renamed import steps_followed
from trout_nb.model.app_index import AppIndex
from trout_nb.model.flat_check import flatten
from trout_nb.model.map import Map, Screen
from trout_nb.model.observation import Element, Observation, Row
from trout_nb.model.scenario import Subject
from trout_nb.model.visit import Step, Visit

ROOT = "http://shop.test"
PARTS = [
    ("heading", "Orders", ""),
    ("button", "Export", ""),
    ("link", "Learn more", "/fees"),
    ("link", "Learn more", "/terms"),
]
PHRASES = {
    "Purchases",
    "Download",
    "Read on",
    "Something went wrong",
    "orders.title",
    *(part[1] for part in PARTS),
}
KNOWN = AppIndex(Map(phrases=frozenset(PHRASES), screens=(Screen(route="/fees"), Screen(route="/terms"))))


def screen(parts, **fields):
    elements = tuple(Element(role, name, pieces=(name,), to=to and ROOT + to) for role, name, to in parts)
    texts = tuple(name for _, name, _ in parts)
    return Observation(
        Visit("anonymous", "/", "/"), status=200, root=ROOT, elements=elements, texts=texts, **fields
    )


def scenario():
    return learn(Subject(kind="screen", target="/", role="anonymous"), [screen(PARTS)] * 3, KNOWN)


def judged(index, *new, **fields):
    return judge(scenario(), screen([*PARTS[:index], *new, *PARTS[index + 1 :]], **fields), KNOWN)


@pytest.mark.parametrize(
    ("index", "new"),
    [
        (0, ("heading", "Purchases", "")),
        (0, ("heading", "Not in the folder yet", "")),
        (1, ("button", "Download", "")),
    ],
)
def test_a_new_wording_in_the_same_place_is_a_change(index, new):
    judgement = judged(index, new)

    assert judgement.failures == ()
    assert "in its place" in judgement.changes[0]


@pytest.mark.parametrize(
    ("index", "new"),
    [
        (0, ("heading", "Something went wrong", "")),
        (0, ("heading", "orders.title", "")),
        (1, ("heading", "Download", "")),
        (2, ("link", "Read on", "/terms")),
    ],
)
def test_trouble_or_another_kind_of_thing_in_its_place_fails(index, new):
    assert [failure.kind for failure in judged(index, new).failures] == ["element"]


def test_a_form_may_reword_its_fields_and_ask_in_another_order():
    def form(*names):
        return screen([("textbox", name, "") for name in names])

    app = AppIndex(Map(phrases=frozenset({"Label", "Street", "City", "Street and number", "Nickname"})))
    subject = Subject(kind="screen", target="/", role="anonymous")
    recorded = learn(subject, [form("Label", "Street", "City")] * 3, app)

    judgement = judge(recorded, form("Street and number", "City", "Nickname"), app)

    assert judgement.failures == ()
    assert any("Label" in change and "Nickname" in change for change in judgement.changes)
    assert len(judge(recorded, form("Street and number", "City"), app).failures) == 1


def test_a_step_goes_on_through_a_reworded_button_on_a_tab_that_hides_another():
    tab, join = Step(do="click", role="tab", name="Orders"), Step(do="submit", role="button", name="Export")
    subject, tabs = Subject(kind="screen", target="/", role="anonymous"), [("tab", "Orders", "")]
    first = learn(subject, [screen([*tabs, ("button", "Purchases", "")])] * 3, KNOWN)
    second = learn(subject, [screen([("button", "Export", "")])] * 3, KNOWN)
    suite = [first, second.model_copy(update={"steps": (tab,)})]
    write = first.model_copy(update={"steps": (tab, join)})

    followed = steps_followed(write, write.steps, suite, screen([*tabs, ("button", "Download", "")]), KNOWN)

    assert [step.name for step in followed] == ["Orders", "Download"]


def test_nothing_is_called_gone_past_a_limit():
    assert judged(1).failures[0].seen == 'the button "Export" is gone'

    judgement = judged(1, limit="only its first 20,000 elements were read")

    assert judgement.failures == ()


def test_a_mute_stays_with_its_own_link_of_two_that_read_alike():
    new = scenario()
    checks = [
        c.model_copy(update={"muted": "moving"}) if flatten(c).route == "/fees" else c for c in new.checks
    ]

    rebuilt = inherit(new, new.model_copy(update={"checks": tuple(checks)}))

    assert [check.route for check in rebuilt.checks if check.muted] == ["/fees"]


def test_a_menu_may_be_relabelled_with_a_name_that_another_link_has():
    links = [("link", "Export", "/fees"), ("link", "Orders", "/terms")]
    recorded = learn(Subject(kind="screen", target="/", role="anonymous"), [screen(links)] * 3, KNOWN)

    relabelled = judge(recorded, screen([links[1], ("link", "Orders", "/fees")]), KNOWN)
    swapped = judge(recorded, screen([("link", "Export", "/terms"), ("link", "Orders", "/fees")]), KNOWN)

    assert relabelled.failures == ()
    assert [failure.seen for failure in swapped.failures] == [
        'the link "Export" to /fees now leads to /terms',
        'the link "Orders" to /terms now leads to /fees',
    ]


def test_a_section_whose_heading_is_reworded_is_not_taken_for_a_card():
    def home(hero):
        heading = Element("heading", hero, pieces=(hero,), rows=(0,))
        rows = Row(0, (hero,), (0, 1)), Row(0, ("Brook rod",), (1, 2))
        return replace(screen([]), elements=(heading,), rows=rows, texts=(hero, "Brook rod"))

    recorded = learn(Subject(kind="screen", target="/", role="anonymous"), [home("Orders")] * 3, KNOWN)

    assert "in its place" in judge(recorded, home("All that you bought"), KNOWN).changes[0]


def test_a_table_may_become_cards_and_may_not_lose_one_column():
    columns = [("columnheader", "Purchases", ""), ("columnheader", "Download", "")]
    rows = (Row(0, ("Brook rod",), listed=True), Row(0, ("Click reel",), listed=True))
    table = learn(
        Subject(kind="screen", target="/", role="anonymous"), [screen(PARTS + columns, rows=rows)] * 3, KNOWN
    )

    assert judge(table, screen(PARTS, rows=rows), KNOWN).failures == ()
    [failure] = judge(table, screen(PARTS + columns[:1], rows=rows), KNOWN).failures
    assert failure.seen == 'the column "Download" is gone'
