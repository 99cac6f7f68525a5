"""Only a refused password is the account's fault. A sign-in that breaks for everyone is a regression."""

import json

import pytest

from tests.apps.site import Reply, Site, page, redirect

pytestmark = pytest.mark.xdist_group("sign-in")

PASSWORD = "mayfly-hatch-29"
WORDS = "Welcome", "Members", "Sign in", "Your club", "Wrong password", "Something went wrong"
FORM = "<form><input name=n><input id=secret type=password><button>Sign in</button></form><p id=said></p>"
# As a server action does it: the reply is 200 whatever came of it, and the next screen is fetched before it shows.
ACTION = """document.forms[0].onsubmit = async (event) => {
  event.preventDefault();
  const reply = await fetch("/login", { method: "POST", body: JSON.stringify({ password: secret.value }) });
  const { error } = await reply.json();
  if (error) return said.textContent = error;
  await fetch("/members?_rsc=1");
  location.assign("/members");
}"""
CLUB = "<h1>Your club</h1><p>Ada Quill owes 12 pounds</p><a href=/>Welcome</a>"
ACCEPTED = Reply({}, headers={"set-cookie": "sid=1"})


def pages(answer=ACCEPTED, script=ACTION, guard="", delay=0):
    def login(request):
        if request.method == "GET":
            return page(FORM, script)
        return answer if json.loads(request.body)["password"] == PASSWORD else {"error": "Wrong password"}

    def members(request):
        inside = Reply(page(CLUB, guard), delay=delay if request.query else 0)
        return inside if "sid=1" in request.headers.get("cookie", "") else redirect("/login")

    return {"/": page("<h1>Welcome</h1><a href=/members>Members</a>"), "/login": login, "/members": members}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    site = Site(pages())
    app = site.project(tmp_path_factory.mktemp("club"), *WORDS)
    app.facts().set(account_primary=f"ada:{PASSWORD}")
    app.build()
    yield site, app
    site.stop()


def run_with(club, **changes):
    site, app = club
    site.pages = pages(**changes)
    return app.run()


def test_a_sign_in_that_leads_to_a_missing_screen_fails(club):
    run = run_with(club, script=ACTION.replace("/members", "/member"))

    assert "signing in leads to /member, which is not found" in run.causes[0].message


def test_a_slow_screen_after_the_sign_in_is_waited_for(club):
    assert run_with(club, delay=3).status == "pass"


@pytest.mark.parametrize(
    "changes",
    [
        {"answer": Reply({})},
        {"answer": Reply({"error": "Something went wrong"})},
        {"answer": Reply("Oops", 500)},
        {"answer": Reply("Not found", 404)},
        {"script": "document.forms[0].onsubmit = (event) => { event.preventDefault(); nothing.here; }"},
        {"script": "document.forms[0].remove()"},
        {"guard": "location.replace('/login')"},
    ],
    ids=["no cookie", "own error", "500", "404", "form crashes", "form gone", "hasty guard"],
)
def test_a_sign_in_that_breaks_for_everyone_is_a_regression(club, changes):
    run = run_with(club, **changes)

    assert run.status == "fail"
    assert "auth_failure" not in {result["classification"] for result in run.to_dict()["results"]}
    assert "Check the account" not in repr(run)


@pytest.mark.parametrize("answer", [Reply({"error": "Wrong password"}), Reply({"error": "No"}, 401)])
def test_a_refused_password_is_the_accounts_fault(club, answer):
    run = run_with(club, answer=answer)

    assert run.status == "inconclusive"
    assert "auth_failure" in {result["classification"] for result in run.to_dict()["results"]}
