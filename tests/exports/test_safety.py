"""What the export's guard and its sign-in keep from the server, counted there."""

import json
from urllib.parse import quote

import pytest

from tests.apps.exported import playwright_test, project_with, scenario, verdicts
from tests.apps.members import PASSWORD
from tests.apps.site import Reply, page, redirect
from trout_nb.api.workspace import Workspace
from trout_nb.model.map import Effect, Endpoint, Map, Screen
from trout_nb.model.settings import Found
from trout_nb.model.visit import Step
from trout_nb.store.folder import Folder

WRITES = [Effect(what="deletes from orders", certain=True)]
FIELDS = "<input name=n><input name=secret type=password>"
DONE = {"kind": "prose", "count": len("Done")}


def form(button, heading="", action="/session"):
    return f"<h2>{heading}</h2><form method=post action={action}>{FIELDS}<button>{button}</button></form>"


def scripted(then):
    """A sign-in form whose script has `send()`, and goes on with `then`."""
    script = f"""const form = document.forms[0];
        const body = () => new URLSearchParams(new FormData(form));
        const send = (path = "/session") => fetch(path, {{ method: "POST", body: body() }});
        form.onsubmit = async (event) => {{ event.preventDefault(); {then} }};"""
    return page(form("Sign in"), script)


def signing_in(site, folder):
    """What came of one test that needs an account."""
    app = project_with(folder, site.url, scenario("in", "/members", DONE, role="primary"))
    app.facts().set(account_primary=f"ada:{PASSWORD}")
    Folder(folder).update_facts(found=Found(sign_in="/login"))
    app.generate()
    return verdicts(playwright_test, folder)["in"]


def test_no_get_reaches_a_route_that_writes_or_signs_out_or_carries_a_mutation(serve, tmp_path, monkeypatch):
    source = Map(
        route_prefix="/app",
        screens=[Screen(route="/orders/:id", effects=WRITES), Screen(route="/orders/new", effects=[])],
        endpoints=[Endpoint(path="/api/tidy", origin="route_handler", effects=WRITES)],
    )
    monkeypatch.setattr(Workspace, "scan", lambda self: source)
    refused = [
        "/app/api/tidy",
        "/app/api/%74idy/?now",
        "/app/orders/7?_rsc=1",
        "/app/orders/7.data",
        "/app/_next/data/build/orders/7.json",
        "/app/wyloguj",
        "/app/api/session?action=logOut",
        "/graphql?query=" + quote("mutation { drop }"),
        "/graphql?query=" + quote("# Hi\nquery A { a } mutation B($id: ID) { drop(id: $id) }"),
    ]
    sent = {
        "/app/orders/new": "",
        "/app/catalog-offers": "?type=eq.logout",
        "/app/search": "?query=mutation+testing",
        "/app/graphql": "?query=" + quote("{ genes { mutation { id } } }"),
        "/app/hop": "",
    }
    script = f"""Promise.allSettled({json.dumps([*refused, *map("".join, sent.items())])}.map((url) => fetch(url)))
        .then(() => document.querySelector("p").textContent = "Done")"""
    site = serve({"/app/home": page("<p></p>", script), "/app/hop": redirect("/app/api/tidy"), "*": {}})
    project_with(tmp_path, site.url, scenario("home", "/home", DONE)).generate()

    assert verdicts(playwright_test, tmp_path) == {"home": "passed"}
    assert set(site.paths()) - {"/favicon.ico"} == {"/app/home", *sent}


def test_a_steps_get_leaves_only_on_evidence_and_a_frames_loading_needs_none(serve, tmp_path):
    script = """const ask = (...urls) => Promise.allSettled(urls.map((url) => fetch(url)));
        ask("/api/items");
        const show = () => document.querySelector("p").textContent = "Done";
        document.querySelector("#go").onclick = () => ask("/api/items/3", "/api/zap").then(show);
        document.querySelector("#tab").onclick = () => ask("/api/notes").then(show);"""
    body = (
        "<button id=go>Go</button><button id=tab role=tab>Notes</button><iframe src=/frame></iframe><p></p>"
    )
    site = serve({"/": page(body, script), "/frame": page("", "fetch('/api/framed')"), "*": {}})
    clicks = [
        scenario(name, "/", DONE, steps=[Step(do="click", role=role, name=name)])
        for role, name in (("button", "Go"), ("tab", "Notes"))
    ]
    project_with(tmp_path, site.url, *clicks).generate()

    assert verdicts(playwright_test, tmp_path) == {"Go": "passed", "Notes": "passed"}
    asked = {path for path in site.paths() if path.startswith("/api/")}
    assert asked == {"/api/items", "/api/items/3", "/api/notes", "/api/framed"}


def test_the_password_goes_to_no_form_that_acts(serve, tmp_path):
    forms = [
        form("Delete my account"),
        form("Konto löschen"),
        form("Continue", heading="Close your account"),
        form("Confirm", heading="Change your password"),
        form("Go", action="/account/delete"),
    ]
    site = serve({"/login": page("".join(forms))})

    assert "no form at /login sent the password" in signing_in(site, tmp_path)
    assert site.writes() == []


@pytest.mark.full
def test_the_password_goes_to_no_form_on_an_error_page(serve, tmp_path):
    site = serve({"/login": Reply(form("Go"), 500)})

    assert "/login answered 500" in signing_in(site, tmp_path)
    assert site.writes() == []


def test_a_page_that_retries_sends_the_password_once(serve, tmp_path):
    retrying = scripted(
        "for (const to of ['/session', '/session', '/v2/session']) await send(to).catch(Object);"
    )
    site = serve({"/login": retrying, "/session": Reply({}, 503)})

    assert "the app answered 503" in signing_in(site, tmp_path)
    assert site.writes() == ["POST /session"]


def test_a_slow_screen_after_an_accepted_password_is_waited_for(serve, tmp_path):
    # A worker's timer is one that the export can neither see nor hurry.
    later = """await send();
        const worker = new Worker(URL.createObjectURL(new Blob(["setTimeout(() => postMessage(1), 3000)"])));
        worker.onmessage = () => location.assign("/members");"""

    def members(request):
        return page("<p>Done</p>") if "sid=1" in request.headers.get("cookie", "") else redirect("/login")

    accepted = Reply({}, 200, {"set-cookie": "sid=1"})
    site = serve({"/login": scripted(later), "/session": accepted, "/members": members})

    assert signing_in(site, tmp_path) == "passed"
    assert site.writes() == ["POST /session"]
