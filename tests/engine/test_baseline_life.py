"""A baseline from its first build through changes, drafts and mutes, on small hand-made sites."""

import shutil
import sys

import pytest
import yaml

import trout_nb as trout
from tests.apps.site import Reply, page, redirect, trust
from trout_nb.api.service import ManagedProject

WORDS = (
    "Home",
    "Notes",
    "Welcome",
    "All notes",
    "My notes",
    "Print",
    "Good morning",
    "Good day",
    "Good evening",
)
NAV = "<nav><a href=/>Home</a><a href=/notes>Notes</a></nav>"
NOTES = f"{NAV}<h1>All notes</h1><button>Print</button>"


def files(app):
    return {path.name: path.read_bytes() for path in (app.path / ".trout" / "scenarios").iterdir()}


@pytest.fixture
def site(serve):
    return serve({"/": page(f"{NAV}<h1>Welcome</h1>"), "/notes": page(NOTES)})


@pytest.fixture
def app(site, tmp_path):
    app = site.project(tmp_path, *WORDS)
    app.build()
    return app


def test_screens_are_found_by_links_and_two_builds_write_the_same_bytes(site, tmp_path):
    noise = """
        const hour = new Date().getHours();
        document.querySelector("h2").textContent = hour < 12 ? "Good morning" : hour < 18 ? "Good day" : "Good evening";
        document.querySelector("h3").textContent = ["Print", "My notes"][Math.floor(Math.random() * 2)]"""
    site.pages["/"] = page(f"{NAV}<h1>Welcome</h1><h2></h2><h3></h3>", noise)
    app = site.project(tmp_path, *WORDS)

    suite = app.build()
    first = files(app)
    shutil.rmtree(app.path / ".trout" / "scenarios")
    app.build()

    assert [scenario.target for scenario in suite] == ["/", "/notes"]
    assert [check.name for check in suite[0].checks if check.role == "heading"] == ["Welcome"]
    assert files(app) == first


def test_a_change_becomes_a_draft_and_only_approval_makes_it_the_baseline(site, app):
    before = files(app)
    site.pages["/notes"] = page(NOTES.replace("<button>Print</button>", "<h2>My notes</h2>"))

    (draft,) = app.build().drafts

    assert draft.difference == ('- the button "Print" is gone', '+ the heading "My notes"')
    assert files(app) == before
    assert app.run().status == "fail"
    assert app.approve(draft.id) == ["screen-notes-anonymous"]
    assert (app.run().status, app.suite().drafts) == ("pass", ())


def test_a_screen_that_is_gone_stays_in_the_baseline_until_its_retirement_is_approved(site, app):
    del site.pages["/notes"]

    (draft,) = app.build().drafts

    assert (draft.retire, len(app.suite())) == (True, 2)
    app.approve(draft.id)
    assert [scenario.target for scenario in app.suite()] == ["/"]


def test_a_mute_silences_its_check_and_survives_a_rebuild(site, app):
    file = app.path / ".trout/scenarios/screen-notes-anonymous.yaml"
    file.write_text(
        file.read_text().replace("  name: Print\n", "  name: Print\n  muted: moving to the menu\n")
    )
    site.pages["/notes"] = page(NOTES.replace("<button>Print</button>", ""))

    assert app.run().status == "pass"
    assert app.build().drafts == ()
    assert "muted: moving to the menu" in file.read_text()


def test_an_addition_is_listed_and_a_new_third_party_is_a_warning(site, app, serve):
    third = serve({"*": ""})
    site.pages["/notes"] = page(f"{NOTES}<h2>My notes</h2><script src={third.url}/t.js></script>")

    run = app.run()

    assert run.status == "warning"
    assert run["screen-notes-anonymous"].classification == "contract_mismatch"
    assert run["screen-notes-anonymous"].changes == ('New: the heading "My notes".',)
    assert third.connections == 0


def test_a_failure_that_does_not_come_back_is_a_flake(site, app):
    answers = iter([Reply("Oops", 500)])
    site.pages["/notes"] = lambda request: next(answers, page(NOTES))

    run = app.run()

    assert run.status == "warning"
    assert run["screen-notes-anonymous"].to_frame().classification.tolist() == ["assertion_failure", "passed"]


def test_a_rate_limit_is_not_a_regression(site, app):
    site.pages["/notes"] = Reply("Slow down", 429)

    assert app.run()["screen-notes-anonymous"].classification == "environment_failure"


def test_propose_drafts_the_gaps_and_leaves_the_baseline_alone(site, tmp_path):
    app = site.project(tmp_path, *WORDS)

    drafts = app.propose(1).drafts

    assert [draft.id for draft in drafts] == ["screen-home-anonymous"]
    assert len(app.suite()) == 0
    app.approve(drafts[0].id)
    assert [gap.target for gap in app.gaps()] == ["/notes"]


def test_routes_that_all_look_the_same_are_not_separate_scenarios(site, tmp_path):
    site.pages["/notes"] = site.pages["/"]

    suite = site.project(tmp_path, *WORDS).build()

    assert [scenario.target for scenario in suite] == ["/"]
    assert [(item.target, item.reason) for item in suite.held_back] == [("/notes", "it looks the same as /")]


def test_a_screen_with_nothing_of_its_own_to_assert_is_held_back(site, tmp_path):
    site.pages["/notes"] = page(f"{NAV}<canvas></canvas>")

    (held,) = site.project(tmp_path, *WORDS).build().held_back

    assert (held.target, held.reason) == (
        "/notes",
        "it could not fail: it still passed with the screen's own content removed",
    )


def test_no_screen_at_all_is_an_error_that_says_what_was_looked_for(serve, tmp_path):
    with pytest.raises(trout.SetupError, match=r"React Router.*Next\.js"):
        serve({"/": page("")}).project(tmp_path).look()


def test_routes_after_a_hash_are_followed(serve, tmp_path):
    script = """(onhashchange = () => document.querySelector("h1").textContent =
        {"#/notes": "All notes", "#/": "Welcome", "": "Welcome"}[location.hash] ?? "Lost")()"""
    app = serve({"/": page("<nav><a href=#/notes>Notes</a></nav><h1></h1>", script)}).project(
        tmp_path, *WORDS
    )

    assert [scenario.target for scenario in app.build()] == ["/", "/notes"]
    assert app.run().status == "pass"


@pytest.mark.parametrize("wall", [Reply("Authentication required", 401), redirect("http://127.0.0.1:9/sso")])
def test_a_protected_preview_stops_early_and_its_bypass_secret_opens_it(serve, tmp_path, wall):
    def guarded(request):
        let_in = request.headers.get("x-vercel-protection-bypass") == "open-sesame"
        return page("<h1>Welcome</h1><a href=/>Home</a>") if let_in else wall

    app = serve({"*": guarded}).project(tmp_path, *WORDS)

    with pytest.raises(trout.InconclusiveError, match=r"protection wall.*bypass_secret"):
        app.build()
    assert len(app.suite()) == 0

    app.facts().set(bypass_secret="open-sesame")
    assert len(app.build()) == 1


def test_a_form_is_sent_only_on_a_disposable_deployment_that_a_person_has_trusted(serve, tmp_path):
    form = "<h1>Welcome</h1><form><input name=title aria-label=Notes><button>Print</button></form>"
    send = """document.forms[0].onsubmit = (event) => { event.preventDefault();
        fetch("/api/notes", {method: "POST", body: JSON.stringify({title: event.target.title.value})}) }"""
    site = serve({"/": page(form, send), "/api/notes": {}})
    app = site.project(tmp_path, *WORDS)
    assert app.build().where(kind="write")[0].checks[-1].expect == "it to send POST /api/notes with title"
    reset = f"\"{sys.executable}\" -c \"open('was-reset', 'w')\""
    config = {"entrypoints": [{"url": site.url, "disposable": True, "reset": reset}]}
    (tmp_path / ".trout/config.yaml").write_text(yaml.safe_dump(config))

    untrusted = app.run()
    assert (untrusted.status, site.writes(), (tmp_path / "was-reset").exists()) == ("pass", [], False)
    assert "trout trust" in untrusted.notes[0]

    trust(app)
    assert (app.run().status, site.writes(), (tmp_path / "was-reset").exists()) == (
        "pass",
        ["POST /api/notes"],
        True,
    )

    site.pages["/api/notes"] = Reply({}, 500)
    del config["entrypoints"][0]["reset"]
    (tmp_path / ".trout/config.yaml").write_text(yaml.safe_dump(config))
    (trusting := ManagedProject(app.path)).assume_trust()
    refused = trusting.run()
    assert "nothing was saved (POST /api/notes answered 500)" in refused.failures[0].message
    assert "data left by earlier runs may matter" in refused.notes[0]


def test_a_cookie_session_that_is_lost_is_one_auth_failure(serve, tmp_path):
    valid = {"sid=1"}

    def private(heading):
        markup = page(f"<nav><a href=/a>Home</a><a href=/b>Notes</a></nav><h1>{heading}</h1>")
        return lambda request: markup if request.headers.get("cookie") in valid else redirect("/")

    form = "<a href=/a>Home</a><a href=/b>Notes</a>"
    form += (
        "<form method=post action=/in><input name=n><input name=p type=password><button>Go</button></form>"
    )
    pages = {"/": page(form), "/a": private("All notes"), "/b": private("My notes")}
    site = serve({**pages, "/in": redirect("/a", 303, **{"set-cookie": "sid=1"})})
    app = site.project(tmp_path, *WORDS)
    app.facts().set(account_primary="ada:hunter2")
    assert app.build().notes == ()
    only = app.suite().where(kind="screen", role="primary", target="/[ab]")

    site.pages["/b"] = redirect("/")
    assert [result.target for result in only.run().failures] == ["/b"]

    # The session opens the screen on which the sign-in lands, then that screen's own scenario, and no more.
    twice = iter([private("All notes")] * 2)
    site.pages["/a"] = lambda request: next(twice, lambda request: redirect("/"))(request)
    run = only.run()
    assert (run.status, [cause.classification for cause in run.causes]) == ("inconclusive", ["auth_failure"])
