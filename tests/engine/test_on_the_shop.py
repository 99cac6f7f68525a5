"""The four steps on the demo shop: a real app, a real database, a real browser."""

import sqlite3
from pathlib import Path

import pytest

import trout_nb as trout
from trout_nb.store import history

SIGN_IN = "/auth/v1/token"


def failing(run):
    return {(result.target, result.role) for result in run.failures}


def test_the_first_look_asks_for_one_account_and_says_what_it_unlocks(first_day):
    (fact,) = first_day["facts"]

    assert (fact["name"], fact["given"]) == ("account_primary", False)
    assert {"/orders", "/orders/:id", "/account"} <= set(fact["unlocks"])
    assert "/products/:id" in {subject.target for subject in first_day["look"].plan.ready}


def test_the_look_names_the_open_table_and_the_write_that_it_stopped(first_day):
    warnings = {(notice.code, notice.subject) for notice in first_day["look"].warnings}

    assert {
        ("table_without_rls", "product_views"),
        ("request_blocked", "POST /rest/v1/product_views"),
    } <= warnings


def test_look_and_build_write_nothing_and_reach_no_third_party(first_day):
    assert (first_day["writes"], first_day["third_party_calls"]) == ([], [])


def test_the_baseline_has_every_kind_and_each_scenario_has_shown_that_it_can_fail(first_day):
    suite = first_day["suite"]

    assert {scenario.kind for scenario in suite} == {
        "screen",
        "endpoint",
        "interaction",
        "write",
        "authorization",
    }
    assert suite["screen-orders-id-primary"].target == "/orders/:id"
    assert [scenario.id for scenario in suite if not scenario.catches] == []
    assert [check for scenario in suite for check in scenario.checks if not check.evidence] == []
    # The cart is kept in the browser, so only a journey can follow it.
    assert [(one.target, one.reason) for one in suite.held_back] == [
        ("/products/:id", 'after filling in the form and pressing "Add to cart", the form sent nothing')
    ]


def test_no_secret_and_no_users_data_is_in_a_committed_file_or_an_output(first_day, shop):
    folder = first_day["app"].path / ".trout"
    shown = [first_day["look"], first_day["suite"], first_day["app"].facts(), *first_day["suite"]]
    everything = "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.yaml"))
    everything += "".join(f"{one!r}{one._repr_html_()}{one.to_dict()}" for one in shown)
    rows = shop.sql(
        "select name as a, description as b from products union all select id::text, ship_to from orders"
        " union all select id::text, full_name from profiles"
    )
    private = [value for row in rows for value in row.values()]
    private += [part for account in shop.accounts.values() for part in account.split(":", 1)]

    assert [value for value in private if value in everything] == []


def test_an_unchanged_run_passes_signs_in_once_for_each_role_and_writes_nothing(shop_app, shop):
    run = shop_app.run()

    assert run.status == "pass"
    assert (shop.writes(), shop.third_party_calls()) == ([], [])
    assert sum(request["method"] == "POST" and request["path"] == SIGN_IN for request in shop.requests()) == 2
    assert f"{shop.supabase_url}/rest/v1/product_views" in {request.url for request in run.blocked_requests}
    assert run.access().loc["/orders"].to_dict() == {
        "anonymous": "refused",
        "primary": "shown",
        "secondary": "shown",
    }


def test_a_white_screen_fails_everywhere_and_is_one_cause(shop_app, shop):
    with shop.fault("white-screen"):
        run = shop_app.suite().where(kind="screen", role="anonymous").run()

    assert {"/", "/products", "/about", "/orders"} <= {result.target for result in run.failures}
    (cause,) = [cause for cause in run.causes if cause.classification == "assertion_failure"]
    assert "TypeError" in cause.message


BOUNDARY = """import { Component } from "react";
class Boundary extends Component {
  state = { error: null };
  static getDerivedStateFromError = (error) => ({ error });
  render() {
    return this.state.error ? <p>{this.state.error.message}</p> : this.props.children;
  }
}
const Layout"""


def edit(file, find, replace):
    return {"file": f"src/{file}.tsx", "find": find, "replace": replace}


WITH_BOUNDARY = [
    edit("components/Layout", "const Layout", BOUNDARY),
    edit("components/Layout", "<Outlet />", "<Boundary><Outlet /></Boundary>"),
]


@pytest.mark.parametrize(
    ("crash", "named"),
    [
        ("window.story.title", "TypeError: Cannot read properties of undefined (reading 'title')"),
        pytest.param("story", "ReferenceError: story is not defined", marks=pytest.mark.full),
        pytest.param("{ title: 1 }", "Error: Minified React error #31", marks=pytest.mark.full),
    ],
)
def test_a_crash_that_an_error_boundary_catches_is_named(shop_app, shop, crash, named):
    with shop.fault({"edits": [*WITH_BOUNDARY, edit("pages/About", "Our story", f"{{{crash}}}")]}):
        (failure,) = shop_app.run(only="screen-about-anonymous").failures

    assert f'the page logged "{named}' in failure.message
    assert named in failure.evidence.prompt


def test_a_logged_crash_is_quoted_without_users_data(shop_app, shop):
    (row,) = shop.sql("select name from products order by name limit 1")
    crash = f"useQuery({{ queryKey: ['a'], queryFn: names }}).data && window.story[{row['name']!r}]"
    imports = """import { useQuery } from "@tanstack/react-query";
    import { supabase } from "@/integrations/supabase/client";
    const names = async () => (await supabase.from("products").select("name")).data;
    const About"""
    edits = [
        *WITH_BOUNDARY,
        edit("pages/About", "const About", imports),
        edit("pages/About", "Our story", f"{{{crash}}}"),
    ]
    with shop.fault({"edits": edits}):
        (failure,) = shop_app.run(only="screen-about-anonymous").failures

    assert "(reading '•••')" in failure.message


def test_an_error_that_is_only_logged_fails_nothing(shop_app, shop):
    noisy = edit("pages/About", "const About", 'console.error(new TypeError("no river"));\nconst About')
    with shop.fault({"edits": [noisy]}):
        assert shop_app.run(only="screen-about-anonymous").status == "pass"


def test_a_removed_route_fails_that_screen_alone(shop_app, shop):
    with shop.fault("route-removed"):
        run = shop_app.suite().where(kind="screen", role="anonymous").run()

    assert failing(run) == {("/about", "anonymous")}


def test_a_failing_query_is_one_sentence_with_evidence_and_both_attempts_are_stored(shop_app, shop):
    with shop.fault("query-500"):
        run = shop_app.suite().where(kind="screen", role="primary").run()

    failure, on_phone = run.failures
    assert (on_phone.device, run.causes[0].scenarios) == ("phone", (failure.id, on_phone.id))
    assert [cause.classification for cause in run.causes[1:]] == ["inconclusive"]
    assert failure.message == (
        "On /orders, signed in, the list failed to load (GET /rest/v1/orders answered 500). "
        "See src/pages/Orders.tsx."
    )
    assert failure.evidence.request == "GET /rest/v1/orders answered 500"
    assert "trout run --only screen-orders-primary" in failure.evidence.prompt
    assert Path(failure.evidence.after).read_bytes().startswith(b"\xff\xd8")
    assert shop_app.path not in Path(failure.evidence.after).parents
    stored = sqlite3.connect(history.database(shop_app.path)).execute(
        "select attempt, classification from attempts where scenario_id = ?", [failure.id]
    )
    assert stored.fetchall() == [(1, "assertion_failure"), (2, "assertion_failure")]
    with pytest.raises(trout.RegressionError, match="answered 500"):
        run.raise_for_status()


def test_a_dropped_guard_says_that_a_visitor_now_sees_the_screen(shop_app, shop):
    with shop.fault("guard-dropped"):
        run = shop_app.run(only="screen-orders-*")

    assert failing(run) == {("/orders", "anonymous")}
    assert "a visitor now sees it" in run.causes[0].message
    assert run.access().loc["/orders", "anonymous"] == "now shown"


def test_rows_that_another_account_can_now_read_are_reported_first(shop_app, shop):
    with shop.fault({"sql": "create policy leak on orders for select to authenticated using (true)"}):
        run = shop_app.run(only="authorization-orders-of-*")

    assert failing(run) == {("/orders", "primary"), ("/orders", "secondary")}
    assert "rows from GET /rest/v1/orders" in run.causes[0].message


@pytest.mark.parametrize(
    ("fault", "classification"),
    [
        ("server-stopped", "environment_failure"),
        ("password-changed", "auth_failure"),
        ("backend-stopped", "dependency_failure"),
    ],
)
def test_trouble_with_the_harness_is_inconclusive(shop_app, shop, fault, classification):
    with shop.fault(fault):
        run = shop_app.run(only=["screen-products-*", "screen-orders-primary"])

    assert run.status == "inconclusive"
    assert {result.classification for result in run} - {"passed", "skipped"} == {classification}
    assert len(run.causes) == 1
    with pytest.raises(trout.InconclusiveError):
        run.raise_for_status()


def test_a_build_against_a_stopped_backend_leaves_the_baseline_as_it_was(shop_app, shop):
    before = {path: path.read_bytes() for path in (shop_app.path / ".trout").rglob("*.yaml")}

    with shop.fault({"http": [{"server": "supabase", "path": "", "status": 500}]}):  # noqa: SIM117
        with pytest.raises(trout.InconclusiveError):
            shop_app.build()

    assert {path: path.read_bytes() for path in (shop_app.path / ".trout").rglob("*.yaml")} == before


def test_other_rows_raise_no_alarm(shop_app, shop):
    shop.sql(
        "delete from orders where number = (select min(number) from orders); update orders set status = 'shipped'"
    )
    shop.sql("update products set name = name || ' II', price_cents = price_cents + 111")

    assert shop_app.run(only="*-primary").status == "pass"


def test_another_url_is_visited_signed_out_and_the_run_says_so(shop_app, shop):
    run = shop_app.run(shop.url.replace("127.0.0.1", "localhost"), only="screen-orders-*")

    assert run["screen-orders-primary"].classification == "skipped"
    assert run["screen-orders-anonymous"].classification == "passed"
    assert "signed out" in run.notes[0]
    assert SIGN_IN not in {request["path"] for request in shop.requests()}
