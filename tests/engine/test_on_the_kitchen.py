"""What a visit that only reads must catch, and what it must leave alone."""

import pytest

from tests.apps.kitchen import DRAFT, SOURCE, WORDS, Kitchen
from tests.apps.site import Reply, Site

pytestmark = pytest.mark.xdist_group("kitchen")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    kitchen = Kitchen()
    site = Site(kitchen.pages)
    app = site.project(tmp_path_factory.mktemp("kitchen"), *WORDS, files=SOURCE)
    app.build()
    yield kitchen, site, app
    site.stop()


def run_after(built, change):
    kitchen, site, app = built
    kitchen.repair()
    kitchen.edit(*change) if isinstance(change, tuple) else change(kitchen)
    site.pages = kitchen.pages
    return app.run()


BREAKS = {
    "a policy lets drafts through": (lambda k: k.rows.append(DRAFT), "can now read the private rows"),
    "cards open a 404": (("assign('/recipes/", "assign('/recipe/"), "not on /recipes/:id"),
    "a lazy chunk is missing": (lambda k: k.pages.update({"/recipe.js": Reply("", 404)}), "404"),
    "the steps are lost": (("one.steps.map", "[].map"), "steps"),
    "the amounts are lost": (("${grams} g", "g"), "parts.grams"),
    "the main price is times 100": (("<p>${euros(one.price)}", "<p>${euros(one.price * 100)}"), "price"),
    "a menu item only complains": (
        ('"showHours()"', "\"toast('error', 'Something went wrong')\""),
        'shows the error "Something went wrong"',
    ),
    "the search in an overlay finds nothing": (("includes(term", "includes('?' + term"), "Search recipes"),
    "its own policy blocks a script": (
        lambda k: k.headers.update({"content-security-policy": "worker-src 'none'"}),
        "policy's worker-src blocks",
    ),
    "a crash beside an old 406": (("one.parts.map", "one.pieces.map"), "Cannot read properties of undefined"),
}

HARMLESS = {
    "nothing": lambda k: None,
    "a new heading": ("<h1>Our recipes", "<h1>What we cook"),
    "a new placeholder": ('"Search recipes"', '"Search the kitchen"'),
    "a new icon": ("lucide-share", "lucide-link"),
    "one is sold out": lambda k: k.rows[0].update(stock=0),
    "a round sum in a new line": ("<h2>Steps", "<p>free shipping from 100 €</p><h2>Steps"),
    "it is evening": lambda k: setattr(k, "greeting", "Good evening"),
    "new visitors get the other offer": lambda k: k.offers.reverse(),
    "a new price": lambda k: k.rows[0].update(price=1500),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_fails_and_its_cause_leads(built, name):
    change, said = BREAKS[name]

    run = run_after(built, change)

    assert run.status == "fail"
    assert said in run.causes[0].message


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change_passes(built, name):
    run = run_after(built, HARMLESS[name])

    assert run.status == "pass", repr(run)
