"""A run and a build can be looked into afterwards, and a failure that was meant can be accepted."""

import json

import pytest

import trout_nb as trout
from tests.apps.orders import DETAILS, EXPORT, NAV, WORDS, orders, pages
from tests.apps.site import Reply, page
from trout_nb.model.debugging import debugging
from trout_nb.store import home, recordings

ORDERS = "screen-orders-anonymous"


@pytest.fixture
def site(serve):
    return serve(pages())


@pytest.fixture
def app(site, tmp_path):
    app = site.project(tmp_path, *WORDS)
    app.build()
    return app


def test_a_failure_is_explained_without_a_visit_and_without_users_data(site, app):
    assert (app.explain(ORDERS).to_dict()["of"], app.explain(ORDERS).to_dict()["outcome"]) == (
        "build",
        "recorded",
    )
    site.pages["/api/orders"] = Reply({"message": "Brook rod"}, 500)
    site.pages["/orders"] = orders(script="fetch('/api/seen', {method: 'POST'})")
    run = app.run()
    site.stop()

    explained = run[ORDERS].explain()

    assert (
        run[ORDERS].message
        == "On /orders, signed out, the list failed to load (GET /api/orders answered 500)."
    )
    assert {check.kind for check in explained.checks if check.outcome == "failed"} >= {
        "requests",
        "reply",
        "rows",
    }
    events = [event.what for event in explained.timeline]
    assert "The guard stopped POST /api/seen, because it would write." in events
    assert events.index("GET /api/orders answered 500.") < events.index("The page was ready.")
    assert app.explain(ORDERS).to_dict() == explained.to_dict()
    assert "Brook" not in json.dumps(explained.to_dict()) + explained._repr_html_()
    assert {check.outcome for check in app.explain("screen-help-anonymous").checks} == {"held"}
    with pytest.raises(trout.SetupError, match=f"Did you mean {ORDERS}"):
        app.explain("screen-order-anonymous")


def test_a_past_run_opens_with_its_causes_and_pictures_also_once_its_recordings_are_gone(
    site, app, monkeypatch
):
    site.pages["/orders"] = orders(DETAILS)
    failed = app.run()
    site.pages["/orders"] = orders()
    app.run()

    past = app.history().run(-2)

    assert (past.to_dict(), app.history().run(-1).status) == (failed.to_dict(), "pass")
    assert past._repr_html_().count("data:image/jpeg") == 2
    assert [check.seen for check in past[ORDERS].explain().checks if check.seen] == [
        'the button "Export" is gone'
    ]

    monkeypatch.setattr(recordings, "KEPT_RUNS", 0)
    app.run(only="/help")
    bare = app.history().run(failed.id)
    assert (bare.causes, bare[ORDERS].explain().checks) == (failed.causes, ())
    with pytest.raises(trout.SetupError, match="no run 7"):
        app.history().run(7)


def test_the_recordings_keep_to_their_bound_and_lose_the_last_failure_last(site, app, monkeypatch):
    monkeypatch.setattr(recordings, "MAX_BYTES", 20_000)
    site.pages["/orders"] = orders(DETAILS)

    run = app.run()

    kept = (home.of_project(app.path) / "recordings").rglob("*.*")
    assert sum(file.stat().st_size for file in kept) <= 20_000
    assert run[ORDERS].explain().checks


def test_the_verdict_does_not_follow_the_folder(serve, tmp_path):
    listed = "<ul><li>Brook rod</li><li>Click reel</li></ul>"
    site = serve({"/": page(f"<a href=/>Home</a><h1>Your orders</h1>{listed}")})
    app = site.project(tmp_path, *WORDS)
    assert "rows" in [check.kind for check in app.build()[0].checks]

    site.project(tmp_path, *WORDS, "Brook rod", "Click reel")

    assert app.run().status == "pass"
    assert app.build().drafts == ()


def test_a_crash_from_a_late_timer_fails_a_run(site, app):
    site.pages["/orders"] = orders(script="setTimeout(() => null.rows, 1000)")

    assert 'the page threw "TypeError' in app.run()[ORDERS].message


def test_accepting_records_that_scenario_alone(site, app):
    site.pages["/orders"] = orders(DETAILS)
    run = app.run()
    site.received.clear()

    assert run.accept(ORDERS) == [ORDERS]

    assert not {"/", "/help"} & set(site.paths()[1:])
    assert app.suite()[ORDERS].catches
    assert app.run().status == "pass"


@pytest.mark.parametrize(
    "controls", [EXPORT + DETAILS, "", f"{DETAILS}<h2>Print</h2>"], ids=["mended", "worse", "new"]
)
def test_accepting_is_refused_once_the_app_does_something_else(site, app, controls):
    site.pages["/orders"] = orders(DETAILS)
    app.run()
    site.pages["/orders"], before = orders(controls), app.suite().to_dict()

    with pytest.raises(trout.SetupError, match="no longer does what the run showed"):
        app.accept(ORDERS)

    assert app.suite().to_dict() == before


def test_what_is_gone_is_retired_and_what_is_broken_cannot_be_accepted(site, app):
    del site.pages["/help"]
    site.pages["/"] = Reply(page(f"{NAV}<h1>Welcome</h1>"), 500)
    run = app.run()

    with pytest.raises(trout.SetupError, match="cannot be a baseline: it answers 500"):
        run.accept("screen-help-anonymous", "screen-home-anonymous")
    with pytest.raises(trout.SetupError, match="did not fail"):
        run.accept(ORDERS)
    assert len(app.suite().where(target="/help")) == 1

    run.accept("screen-help-anonymous")
    assert len(app.suite().where(target="/help")) == 0


def test_a_discarded_draft_leaves_the_baseline_as_it_was(site, app):
    site.pages["/orders"] = orders(DETAILS)
    (draft,) = app.build().drafts

    assert app.discard(draft.id) == [ORDERS]
    assert (app.suite().drafts, app.run().status) == ((), "fail")


def test_debugging_prints_only_the_categories_that_were_asked_for(site, app, capsys):
    site.pages["/orders"] = orders(DETAILS, "fetch('/api/orders?name=Brook')")

    with debugging("Guard, judge"):
        app.run(only=ORDERS)

    said = capsys.readouterr().err
    assert f"guard: GET {site.url}/api/orders: send" in said
    assert f'judge: {ORDERS} fails: the button "Export" is gone' in said
    assert "ready: " not in said
    assert "Brook" not in said
    with (
        pytest.raises(trout.SetupError, match="guard, ready, learn, judge, sandbox and all"),
        debugging("gaurd"),
    ):
        pass
