"""Which way a list runs is its owner's choice, until a person chooses a sort."""

from dataclasses import replace

from trout_nb.baseline.judge import judge
from trout_nb.baseline.learn import learn
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map
from trout_nb.model.observation import Exchange, Observation, Row
from trout_nb.model.scenario import Subject
from trout_nb.model.visit import Step, Visit

KNOWN = AppIndex(Map())
RODS = [{"id": n, "name": name, "price": 20 * n} for n, name in enumerate(("Spey", "Brook", "Tenkara"), 1)]
SORT = (Step(do="choose", role="combobox", name="Sort"),)


def listing(rods, steps=()):
    reply = Exchange(
        "GET", "http://db.test/rest/v1/rods?order=price", "supabase", "fetch", 200, "json", body=rods
    )
    names = tuple(rod["name"] for rod in rods)
    rows = tuple(Row(0, (name,), (at, at + 1), listed=True) for at, name in enumerate(names))
    return Observation(Visit("anonymous", "/", "/", steps=steps), texts=names, rows=rows, exchanges=(reply,))


def test_a_screen_may_come_to_sort_the_other_way():
    scenario = learn(Subject(kind="screen", target="/", role="anonymous"), [listing(RODS)] * 3, KNOWN)

    judgement = judge(scenario, listing(RODS[::-1]), KNOWN)

    assert judgement.failures == ()
    assert judgement.changes == ("The rows of rods run the other way by price.",)


def test_a_chosen_sort_may_not():
    def chosen(rods):
        return replace(
            listing(rods, SORT), before=listing([RODS[1], RODS[0], RODS[2]]), term="Cheapest first"
        )

    subject = Subject(kind="interaction", target="/", role="anonymous", steps=SORT)
    scenario = learn(subject, [chosen(RODS)] * 3, KNOWN)

    assert [failure.seen for failure in judge(scenario, chosen(RODS[::-1]), KNOWN).failures] == [
        "the rows of rods run the other way by price"
    ]
