"""A baseline is of the real app, holds no user's data, and does not come to tolerate what broke."""

import pytest

import trout_nb as trout
from tests.apps.site import Reply, page, redirect, trust

WORDS = "Notes", "About", "All notes", "Print", "Save", "Saved", "Title"
ROUTER = {
    "package.json": '{"dependencies": {"react-router-dom": "6"}}',
    "src/App.tsx": """import { Route, Routes } from "react-router-dom";
        export default () => <Routes><Route path="/" element={<p />} />
          <Route path="/about" element={<p />} /></Routes>;""",
}
NOTES = {11: "Buy leeks", 12: "Mend the net", 13: "Ring the smith"}


def notes_pages(path="/notes"):
    links = "".join(f"<li><a href={path}/{id_}>{title}</a>" for id_, title in NOTES.items())
    details = {
        f"/notes/{id_}": page(f"<h1>{title}</h1><button>Print</button>") for id_, title in NOTES.items()
    }
    return {"/": page(f"<h1>All notes</h1><ul>{links}</ul>"), **details}


def test_a_maintenance_page_for_every_route_is_refused(serve, tmp_path):
    site = serve({"*": page("<h1>Back soon</h1><p>We are down for maintenance.</p>")})
    app = site.project(tmp_path, *WORDS, files=ROUTER)

    with pytest.raises(trout.InconclusiveError, match="shows the same page"):
        app.build()
    assert len(app.suite()) == 0


def test_a_folder_that_lacks_the_deployments_words_is_named(serve, tmp_path):
    site = serve(
        {"/": page("<h1>Notes</h1><h2>Rivers</h2><h2>Lakes</h2><button>Cast</button><a href=/>Upstream</a>")}
    )

    assert "The folder has only 1 of the 5" in site.project(tmp_path, *WORDS).build().notes[0]


def test_a_url_of_one_screen_is_named_as_the_cause(serve, tmp_path):
    site = serve(notes_pages() | {"/notes/11": Reply("Not found", 404)})
    site.url += "/notes/11"

    with pytest.raises(trout.TroutError, match="The URL ends in /notes/:id"):
        site.project(tmp_path, *WORDS, files=ROUTER).build()


def test_a_rebuild_does_not_come_to_tolerate_one_rows_crash(serve, tmp_path):
    site = serve(notes_pages())
    app = site.project(tmp_path, *WORDS)
    app.build()
    site.pages["/notes/13"] = page(f"<h1>{NOTES[13]}</h1>", "null.map")

    assert [draft.scenario.target for draft in app.build().drafts] == ["/notes/:id"]


def test_rows_that_now_link_to_a_404_fail_the_screen_behind_them_too(serve, tmp_path):
    site = serve(notes_pages())
    app = site.project(tmp_path, *WORDS)
    app.build()
    site.pages = notes_pages("/note")

    run = app.run()

    assert {result.target for result in run.failures} == {"/", "/notes/:id"}
    assert len(run.causes) == 1


def test_no_name_of_a_user_reaches_a_stored_file(serve, tmp_path):
    script = """fetch("/api/scores").then((reply) => reply.json()).then((scores) => {
        list.innerHTML = Object.entries(scores).map(([name, score]) =>
            `<li><a href=/u/${name}>${name}</a> ${score}<img src=/pictures/${name}-at-home.png>`).join("");
        fetch("/api/people/alice/badges") })"""
    site = serve(
        {
            "/": page("<h1>All notes</h1><ul id=list></ul>", script),
            "/api/scores": {"alice": 12, "bertram": 34},
        }
    )
    site.pages |= {f"/u/{name}": page(f"<h1>About</h1><p>{name}</p>") for name in ("alice", "bertram")}
    site.pages["/api/people/alice/badges"] = [{"id": 1}]

    site.project(tmp_path, *WORDS).build()

    stored = "".join(f"{file.name} {file.read_text()}" for file in (tmp_path / ".trout").rglob("*.yaml"))
    assert "/api/scores" in stored
    assert "alice" not in stored
    assert "bertram" not in stored


def test_a_save_that_matches_no_row_fails_on_a_disposable_deployment(serve, tmp_path):
    save = """document.forms[0].onsubmit = async (event) => {
        event.preventDefault();
        const body = JSON.stringify({ title: String(Math.random()) });
        await fetch("/rest/v1/notes?id=eq.1", { method: "PATCH", headers: { apikey: "key" }, body });
        said.textContent = "Saved" }"""
    form = "<h1>Notes</h1><form><input aria-label=Title><button>Save</button></form><p id=said></p>"
    matched = [1]

    def patch(request):
        count = matched[0] if "count=exact" in request.headers.get("prefer", "") else "*"
        return Reply("", 204, {"content-range": f"*/{count}"})

    site = serve({"/": page(form, save), "/rest/v1/notes": patch})
    app = site.project(tmp_path, *WORDS)
    site.configure(tmp_path, disposable=True)
    trust(app)
    app.build()
    assert app.run().status == "pass"

    matched[0] = 0

    assert "nothing was saved (PATCH /rest/v1/notes matched no row)" in app.run().causes[0].message
    titles = [request.body for request in site.received if request.method == "PATCH"]
    assert len(set(titles)) == len(titles)


def test_a_screen_may_move_if_its_old_address_leads_to_it(serve, tmp_path):
    def home(to):
        return page(f"<h1>Notes</h1><a href={to}>About</a>")

    about = page("<h1>About</h1><button>Print</button>")
    site = serve({"/": home("/about"), "/about": about})
    app = site.project(tmp_path, *WORDS, files=ROUTER)
    app.build()

    site.pages = {"/": home("/club/about"), "/about": redirect("/club/about"), "/club/about": about}
    assert app.run().status == "pass"

    site.pages["/club/about"] = page("<p>Soon</p>")
    assert {failure.target for failure in app.run().failures} == {"/", "/about"}
