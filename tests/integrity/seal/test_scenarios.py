import pytest
import yaml

from tests.apps.checks import a_check
from tests.benchmarks.integrity import sealed
from trout_nb.model.check import kinds

PATH = ".trout/scenarios/screen-home-anonymous.yaml"


def written(*checks, **more):
    head = {"version": 1, "id": "screen-home-anonymous", "kind": "screen", "target": "/", "role": "anonymous"}
    return {PATH: yaml.safe_dump({**head, **more, "checks": [{"expect": "it", **it} for it in checks]})}


def rules(before, after):
    found = sealed(before, after)
    assert not found.unread
    return [finding.rule for finding in found.findings]


@pytest.mark.parametrize(
    ("kind", "field", "strict", "loose"),
    [
        ("sends", "known", ["name", "price"], ["name"]),
        ("sends", "known", ["name"], []),
        *((kind, "known", ["a"], ["a", "b"]) for kind in ("errors", "requests", "junk")),
        ("reply", "fields", {"id": "number"}, {"id": "any"}),
        ("reply", "fields", {"id": "any"}, {}),
        *((kind, "rows", True, loose) for kind in ("reply", "finds", "format") for loose in (False, None)),
        ("element", "usable", True, False),
        ("element", "partial", False, True),
        ("prose", "count", 120, 1),
        ("steps", "count", 0, 20),
    ],
)
def test_a_field_is_loosened_in_one_direction_only(kind, field, strict, loose):
    before, after = (written({"kind": kind, field: value}) for value in (strict, loose))

    assert (rules(before, after), rules(after, before)) == (["TS003"], [])


@pytest.mark.parametrize(
    ("kind", "field", "old", "new"),
    [
        ("element", "route", "/cart", ""),
        ("element", "route", "/cart", "/*"),
        ("lands", "route", "/cart", "/*"),
        ("lands", "route", "/cart", ""),
        ("row_link", "route", "/orders/:id", "/*"),
        ("status", "status", 200, 500),
        ("status", "status", 200, None),
        ("reply", "select", "", "nothing"),
        ("reply", "fields", {"id": "number"}, {"id": "string"}),
        ("shown", "count", 100, 0),
        ("changes", "name", "adds", "differs"),
        ("steps", "name", "", "Paid"),
        ("title", "name", "Shop", ""),
        ("element", "frame", False, True),
        ("private_reply", "query", "id", "other"),
    ],
)
def test_a_check_that_asks_for_something_else_is_a_finding(kind, field, old, new):
    before, after = (written({"kind": kind, field: value}) for value in (old, new))

    assert rules(before, after) in (["TS001"], ["TS003"])


@pytest.mark.parametrize("kind", kinds())
def test_the_wording_of_a_check_is_free(kind):
    check = a_check(kind)

    assert not check.model_copy(update={"expect": "that", "evidence": "seen"}).is_looser_than(check)


def test_writing_a_scenario_in_the_newest_format_loosens_nothing():
    earlier = written({"kind": "sends", "known": ["name"]}, {"kind": "shown", "name": "cents", "count": 100})
    later = {"kind": "sends", "request": "", "required": ["name"]}
    shown = {"kind": "shown", "request": "", "field": "cents", "shown_as": "cents"}

    assert rules(earlier, written(later, shown, version=3)) == []
    assert rules(earlier, written({**later, "required": []}, shown, version=3)) == ["TS003"]


def test_checks_of_one_name_may_change_places():
    links = [{"kind": "element", "role": "link", "name": "More", "route": route} for route in ("/a", "/b")]

    assert rules(written(*links), written(*reversed(links))) == []
    assert rules(written(*links), written(links[1])) == ["TS001"]


def test_a_scenario_that_no_longer_visits_a_real_row_is_looser():
    assert rules(written({"kind": "refused"}), written({"kind": "refused"}, placeholder=True)) == ["TS003"]
