"""The demo shop's screens in the sandbox, through the real supabase-js."""

import shutil

import pytest

import trout_nb as trout
from tests.workbench.test_notebooks import papermill

NO_FORM = {"file": "src/pages/Auth.tsx", "find": "<form onSubmit={handleSignIn}>", "replace": "<form hidden>"}


@pytest.fixture(scope="module")
def built(first_day, running_shop, empty, tmp_path_factory):
    running_shop.repair()
    running_shop.clear_log()
    app = trout.Project(shutil.copytree(first_day["app"].path, tmp_path_factory.mktemp("sandboxed") / "shop"))
    app.sandbox()
    return app, app.build(sandbox="only"), running_shop.requests()


@pytest.fixture
def app(built, shop, tmp_path):
    return trout.Project(shutil.copytree(built[0].path, tmp_path / "shop"))


def test_it_adds_exact_values_and_repeats_no_live_check(built):
    _, suite, received = built
    visits = [one for one in suite if one.where == "sandbox" and one.kind != "policy"]

    assert {(one["server"], one["method"]) for one in received} == {("site", "GET")}
    assert {"/", "/products", "/products/:id", "/orders", "/orders/:id"} <= {one.target for one in visits}
    assert "other values on the screen" in suite["interaction-account-edit-profile-primary-sandbox"].catches
    assert "/about" not in {one.target for one in visits}
    kinds = {check.kind for check in suite["screen-orders-primary-sandbox"].checks}
    assert kinds == {"exact_rows", "requests", "errors", "content_policy"}


def test_the_nightly_notebook_tells_a_wrong_total_once_with_both_values(app, shop, tmp_path):
    with shop.fault("wrong-total"):
        code, shown = papermill("nightly", tmp_path / "out.ipynb", path=app.path, only="screen-orders-id-*")

    assert code != 0
    assert shown[0].count("On /orders/:id") == 1
    assert 'in the sandbox, "Total" was $' in shown[0]


def test_a_form_that_is_gone_fails_a_run_and_a_build_goes_on_with_an_issued_session(app, shop):
    with shop.fault({"edits": [NO_FORM]}):
        run = app.run(only="screen-orders-primary-sandbox")
        suite = app.build(sandbox="only", only="/orders")
        again = app.run(only="screen-orders-primary-sandbox")

    assert run.causes[0].message.startswith("Signing in is broken")
    assert (suite.drafts, again.status) == ((), "pass")
