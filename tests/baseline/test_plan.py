"""What a look plans and warns of, for apps that the demo shop is not like."""

import trout_nb as trout
from tests.apps.site import Reply, page

ROUTER = """
import { createBrowserRouter } from "react-router-dom";
const API = import.meta.env.VITE_API_URL;
const Home = () => { fetch(`${API}/rates`); fetch("/api/cron/send-mail"); return <h1>Welcome</h1>; };
export const router = createBrowserRouter([
  { path: "/", element: <Home /> }, { path: "/invite/:code", element: <p /> }, { path: "/soon", element: <p /> },
]);
"""


def app_on(site, folder):
    app = site.project(folder)
    (folder / "index.html").write_text('<script type="module" src="/main.jsx"></script>')
    (folder / "main.jsx").write_text(ROUTER)
    return app


def test_each_blocked_item_names_its_one_fact_and_no_account_is_asked_for(serve, tmp_path):
    site = serve(
        {"/": page("<h1>Welcome</h1><a href=/gone>Gone</a>"), "/invite/abc": page("<a href=/>Join</a>")}
    )
    app = app_on(site, tmp_path)

    look = app.look()

    assert {(item.target, item.reason, item.needs) for item in look.plan.blocked} == {
        ("/invite/:code", "needs_sample", "sample_code"),
        ("/soon", "unreachable", None),
        ("/rates", "needs_api_url", "api_url"),
        ("/api/cron/send-mail", "may_write", None),
    }
    assert [notice.message for notice in look.warnings] == ["/ links to /gone, which leads nowhere."]
    assert "/api/cron/send-mail" not in site.paths()

    api = serve({"/rates": [{"id": 1}]})
    app.facts().set(sample_code="abc", api_url=api.url)
    assert {subject.target for subject in app.plan().ready} == {"/", "/invite/:code"}

    site.pages["/"] = page("<h1>Welcome</h1>", f'fetch("{api.url}/rates")')
    assert {subject.target for subject in app.look().plan.ready} == {"/", "/invite/:code", "/rates"}


def test_without_a_url_everything_waits_for_it(tmp_path, serve):
    app_on(serve(), tmp_path)
    app = trout.Project(tmp_path)

    assert {item.reason for item in app.look().plan.blocked} == {"needs_url"}
    assert [fact.name for fact in app.facts()] == ["deployment_url"]


def test_rows_that_a_visitor_gets_against_an_owner_only_policy_are_a_warning(serve, tmp_path):
    form = "<form method=post action=/in><input name=n><input name=p type=password><button>Go</button></form>"
    read = 'fetch("/rest/v1/notes", {headers: {apikey: "key"}})'
    signed_in = Reply(page("<a href=/>Home</a>"), headers={"set-cookie": "sid=1"})
    site = serve(
        {"/": page(form, read), "/in": signed_in, "/rest/v1/notes": [{"id": 1, "text": "Dear diary"}]}
    )
    app = site.project(tmp_path)
    (tmp_path / "supabase/migrations").mkdir(parents=True)
    (tmp_path / "supabase/migrations/1.sql").write_text(
        "create table notes (id int, owner uuid); alter table notes enable row level security;"
        "create policy mine on notes for select using (auth.uid() = owner);"
    )
    app.facts().set(account_primary="ada:hunter2")

    assert [notice.subject for notice in app.look().warnings if notice.code == "shared_data"] == ["notes"]
