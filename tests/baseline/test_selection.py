from tests.apps.checks import a_check
from trout_nb.baseline.selection import select
from trout_nb.model.impact import Impact
from trout_nb.model.scenario import IdSource, Scenario


def scenario(id_, target, role="anonymous", check=None, **fields):
    checks = [a_check(expect="it", **(check or {"kind": "title"}))]
    return Scenario(id=id_, target=target, role=role, checks=checks, **{"kind": "screen"} | fields)


SUITE = [
    scenario("about", "/about"),
    scenario("login", "/login"),
    scenario(
        "list", "/items", check={"kind": "reply", "request": "GET /rest/v1/items", "select": "*,makers(*)"}
    ),
    scenario("item", "/items/:id", lead=IdSource(screen="/items")),
    scenario("old", "/shop", check={"kind": "lands", "route": "/items"}),
    scenario("orders", "/orders", "primary"),
    scenario("refused", "/orders", check={"kind": "refused"}),
    scenario("stock", "/api/stock", kind="endpoint", base="site"),
]
MAPPED = frozenset(one.target for one in SUITE if not one.base)


def chosen(suite=SUITE, **reached):
    return select(suite, Impact(mapped=MAPPED, **reached))


def test_a_screen_selects_what_visits_it_ends_up_there_or_takes_ids_from_it():
    assert chosen(routes={"/items": "Items.tsx"}) == {
        "list": "Items.tsx changed, and this visits /items.",
        "item": "Items.tsx changed, and this gets its ids from /items.",
        "old": "Items.tsx changed, and this leads to /items.",
    }


def test_the_sign_in_screen_selects_what_signs_in_or_is_sent_there():
    assert set(chosen(routes={"/login": "Login.tsx"})) == {"login", "orders", "refused"}


def test_a_table_selects_what_was_seen_to_read_it_even_embedded():
    reasons = chosen(relations={"makers": "2.sql"})
    assert set(reasons) == {"list", "item", "old"}
    assert reasons["list"] == "2.sql changed, and this uses makers."


def test_an_endpoint_selects_its_scenario():
    assert chosen(endpoints={"/api/stock": "route.ts"}) == {
        "stock": "route.ts changed, and this uses /api/stock."
    }


def test_a_screen_that_the_scan_does_not_know_is_selected_by_any_change():
    suite = [scenario("extra", "/extra")]
    assert "unknown" in chosen(suite, routes={"/about": "About.tsx"})["extra"]
    assert chosen(suite) == {}


def test_everything_gives_each_scenario_the_same_reason():
    assert chosen(everything="Why.") == {one.id: "Why." for one in SUITE}


def test_a_migration_or_the_seed_selects_the_sandbox_s_screens_that_read_its_table():
    suite = [*SUITE, scenario("exact", "/orders", "primary", where="sandbox", seed={"orders": "abc123"})]

    assert chosen(suite, migrated={"orders": "2_tax.sql"}) == {
        "exact": "2_tax.sql changed, and this reads orders."
    }
    assert chosen(suite, migrated={"makers": "2_tax.sql"}) == {}
    assert set(chosen(suite, seed="orders.yaml")) == {"exact"}
