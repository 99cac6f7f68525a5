import pytest

from tests.apps.checks import a_check
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.visit import Visit

OWNERS = ("shipped", "#5101", "02/05/2025", "$368.00")


def orders(role, texts, owner=None):
    rows = [{"id": 1, "status": "shipped"}]
    reply = Exchange("GET", "http://db.example/rest/v1/orders", "supabase", "fetch", 200, body=rows)
    visit = Visit(role, "/orders", "/orders")
    return Observation(visit, "/orders", 200, texts=texts, exchanges=(reply,), owner=owner)


@pytest.mark.parametrize(
    ("owners", "others", "exposed"),
    [
        (OWNERS, OWNERS, True),
        ((*OWNERS, "12:00:01"), (*OWNERS, "12:00:02"), True),
        (("shipped", "12:00:01"), ("shipped", "12:00:02"), True),
        (OWNERS, ("shipped", "#5102", "14/06/2025", "$389.00"), False),
        (OWNERS, ("shipped", "#5102", "02/05/2025", "$389.00"), False),
    ],
)
def test_own_rows_that_share_only_their_words_are_not_anothers_data(owners, others, exposed):
    seen = orders("secondary", others, orders("primary", owners))
    check = a_check(kind="private_screen", expect="the screen not to show primary's data", evidence="")

    assert bool(check.judge(seen, AppIndex(Map()))) is exposed
