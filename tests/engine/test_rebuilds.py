"""A build records no more than it has to, as counted at the server."""

from collections import Counter
from contextvars import copy_context

import pytest

import trout_nb as trout
from tests.apps.orders import DETAILS, EXPORT, NAV, WORDS, orders, pages
from tests.apps.site import page
from trout_nb.api.progress import watcher


@pytest.fixture
def site(serve):
    return serve(pages())


@pytest.fixture
def app(site, tmp_path):
    return site.project(tmp_path, *WORDS)


def loads(site, build):
    site.received.clear()
    suite = build()
    return suite, Counter(site.paths())


def files(app):
    return {path.name: path.read_bytes() for path in (app.path / ".trout").rglob("*") if path.is_file()}


def test_a_rebuild_visits_what_is_unchanged_once_and_gives_what_a_full_one_does(site, app):
    app.build()
    site.pages["/help"] = page(f"{NAV}<h1>Ask us</h1><h2>Print</h2>")

    suite, loaded = loads(site, app.build)
    rebuilt = files(app)
    _, fully = loads(site, lambda: app.build(full=True))

    # Once for the screen and once for its dialog. The button that does nothing is not pressed again.
    assert (loaded["/orders"], loaded["/help"], fully["/orders"]) == (2, 3, 6)
    assert "Print" in [check.name for check in suite["screen-help-anonymous"].checks]
    assert files(app) == rebuilt


def test_a_rebuild_notices_a_change_behind_a_step(site, app):
    app.build()
    site.pages["/orders"] = orders(EXPORT + DETAILS.replace("<h2", "<p").replace("</h2", "</p"))

    assert [draft.id for draft in app.build().drafts] == ["interaction-orders-details-anonymous"]


def test_only_records_what_it_names_and_leaves_the_rest(site, app):
    assert [scenario.target for scenario in app.build(only="/HELP")] == ["/help"]
    app.build()
    site.pages["/help"] = page(f"{NAV}<h1>Ask us</h1><h2>Print</h2>")
    site.pages["/orders"] = orders("")
    before = files(app)

    suite = app.build(only="screen-help-*")

    assert suite.drafts == ()
    assert [name for name, content in files(app).items() if content != before[name]] == [
        "screen-help-anonymous.yaml"
    ]
    with pytest.raises(trout.SetupError, match="matches /nothing"):
        app.build(only="/nothing")


def test_a_stopped_build_changes_no_baseline_and_is_resumed(site, app):
    told = []

    def stop_at_the_controls(progress):
        told.append(progress)
        if progress.stage == "Trying controls":
            raise KeyboardInterrupt

    watched = copy_context()
    watched.run(watcher.set, stop_at_the_controls)
    with pytest.raises(KeyboardInterrupt):
        watched.run(app.build)
    assert len(app.suite()) == 0

    suite, loaded = loads(site, app.build)

    assert (len(suite), loaded["/help"]) == (4, 1)
    assert (told[-1].done, told[-1].total) == (3, 5)
    assert app.run().status == "pass"
