"""Pages that would hang or swamp a browser end against a limit, and a site that asks for a pause gets one."""

import asyncio
import gzip
import time

import pytest

from tests.apps.site import Reply, page, redirect
from tests.apps.visiting import in_browser, observe
from trout_nb.deployment import browser, pace, tab
from trout_nb.model.settings import ThirdParty
from trout_nb.model.verdict import Obstacle
from trout_nb.model.visit import Visit

HOME = page("<h1>Welcome</h1><a href=/>Home</a>")


def visit(path):
    return Visit("anonymous", path, path)


def then_home(site, path, **fields):
    """What is seen at `path`. The next visit must be none the worse for it."""

    async def work(opened):
        return await opened.observe(Visit("anonymous", path, path, **fields)), await opened.observe(
            visit("/")
        )

    seen, home = in_browser(site, work)
    assert (home.trouble, home.texts) == (None, ("Welcome", "Home"))
    return seen


@pytest.fixture
def short_limit(monkeypatch):
    for module in (browser, tab):
        monkeypatch.setattr(module, "LIMIT", 6.0)


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (page("<h1>Slow</h1>", "fetch('/never')"), "/never did not answer within 6 s"),
        (page("<h1>Stuck</h1>", "for (;;);"), "the page stopped responding"),
    ],
    ids=["a request never ends", "a script never ends"],
)
def test_a_page_that_never_stops_loading_is_a_timeout(serve, short_limit, body, detail):
    seen = then_home(serve({"/": HOME, "/slow": body, "/never": Reply(delay=60)}), "/slow")

    assert (seen.trouble, seen.detail) == ("timeout", detail)


def test_a_server_that_redirects_for_ever_is_given_up(serve):
    site = serve({"/": HOME, "/a": redirect("/b"), "/b": redirect("/a")})

    assert then_home(site, "/a").status == 310
    assert len(site.received) < 50


@pytest.mark.parametrize(
    "again",
    [
        page("<h1>Again</h1>", "location.replace('/a?' + Date.now())"),
        page("<h1>Again</h1>", "setInterval(() => location.reload(), 40)"),
        page("<meta http-equiv=refresh content=0><h1>Again</h1>"),
        page("<h1>Again</h1>", "location.replace('/back')"),
        page("<a href=/>Home</a>", "setInterval(() => location.reload(), 100)"),
    ],
    ids=["by script", "on a timer", "by a meta tag", "through a redirect", "looking finished each time"],
)
def test_a_page_that_reloads_itself_for_ever_reaches_the_server_25_times_at_most(serve, again):
    site = serve({"/": HOME, "/a": again, "/back": redirect("/a")})

    assert then_home(site, "/a").status == 310
    assert 1 < site.paths().count("/a") + site.paths().count("/back") <= 25


def test_frames_and_earlier_visits_do_not_count_as_reloads(serve):
    frames = "".join(f"<iframe src=/frame?{number}></iframe>" for number in range(30))
    hop = "const left = +location.search.slice(1); if (left) location.replace('?' + (left - 1))"
    site = serve({"/": page("<a href=/>Home</a>", hop), "/a": page(f"<a href=/>Home</a>{frames}"), "*": "Hi"})

    async def work(opened):
        return [await opened.observe(visit(path)) for path in ("/?15", "/?15", "/a")]

    assert [seen.status for seen in in_browser(site, work)] == [200] * 3
    assert site.paths().count("/frame") == 30


def test_dialogs_are_dismissed_and_none_holds_the_tab(serve):
    script = """alert("Hello"); document.body.append(confirm("Delete?") + " " + prompt("Name?"));
        onbeforeunload = (event) => event.preventDefault()"""

    assert (
        then_home(serve({"/": HOME, "/a": page("<a href=/>Home</a>", script)}), "/a").texts[-1]
        == "false null"
    )


def test_downloads_are_refused_and_the_page_is_still_read(serve):
    file = Reply("a,b", headers={"content-type": "text/csv", "content-disposition": "attachment"})
    site = serve(
        {"/": HOME, "/file": file, "/a": page("<a href=/>Home</a>", "onload = () => location = '/file'")}
    )

    assert then_home(site, "/a").texts == ("Home",)
    assert then_home(site, "/file").trouble is None


def test_a_page_of_100_000_nodes_is_read_up_to_the_limit(serve):
    rows = "".join(f"<li><b>{number}</b></li>" for number in range(50_000))
    seen = then_home(serve({"/": HOME, "/a": page(f"<h1>Long</h1><a href=/>Home</a><ul>{rows}</ul>")}), "/a")

    assert (seen.trouble, seen.elements[0].name) == (None, "Long")
    assert 9_000 < len(seen.rows) <= 10_000


@pytest.mark.parametrize("packed", [False, True])
def test_a_reply_of_100_mb_is_not_read(serve, packed):
    body, headers = b'["' + b"a" * 100_000_000 + b'"]', {"content-type": "application/json"}
    reply = (
        Reply(gzip.compress(body, 1), headers={**headers, "content-encoding": "gzip"})
        if packed
        else Reply(body, headers=headers)
    )
    script = "fetch('/big').then((reply) => reply.blob())"
    site = serve({"/": HOME, "/big": reply, "/a": page("<a href=/>Home</a>", script)})

    fetched, called = then_home(site, "/a"), then_home(site, "/big", base="site")

    for seen in (fetched, called):
        assert (seen.trouble, seen.exchanges[-1].status, seen.exchanges[-1].body) == (None, 200, None)


def test_after_a_429_visits_wait_as_told_and_then_come_one_at_a_time(serve):
    arrivals, under_way, crowds = [], set(), []

    def answer(request):
        arrivals.append(time.monotonic())
        if len(arrivals) == 1:
            return Reply("Slow down", 429, {"retry-after": "3"})
        under_way.add(request.path)
        time.sleep(0.3)
        crowds.append(len(under_way))
        under_way.remove(request.path)
        return HOME

    async def work(opened):
        first = await opened.observe(visit("/a"))
        return [first, *await asyncio.gather(*(opened.observe(visit(path)) for path in ("/b", "/c", "/d")))]

    seen = in_browser(serve({"/": HOME, **dict.fromkeys(["/a", "/b", "/c", "/d"], answer)}), work)

    assert [one.status for one in seen] == [200] * 4
    assert arrivals[1] - arrivals[0] >= 3
    assert crowds == [1] * 4


def test_a_site_that_keeps_answering_429_is_left_alone(serve, monkeypatch):
    monkeypatch.setattr(pace, "_LONGEST_PAUSE", 0)
    site = serve({"/": HOME, "*": Reply({}, 429)})

    async def work(opened):
        for number in range(20):
            await opened.observe(visit(f"/{number}"))

    with pytest.raises(Obstacle, match="limiting requests"):
        in_browser(site, work)
    assert len([path for path in site.paths() if path[1:].isdigit()]) == 7


def test_a_third_party_s_429_is_not_the_app_s(serve):
    third = serve({"*": Reply("", 429)})
    site = serve({"/": page("<a href=/>Home</a>", f"fetch('{third.url}/x')")})

    observe(site, third_parties=(ThirdParty(host=third.host, allow=True),))

    assert third.paths() == ["/x"]


def test_a_compressed_reply_within_the_limit_is_read(serve):
    headers = {"content-type": "application/json", "content-encoding": "gzip"}
    site = serve({"/": HOME, "/api": Reply(gzip.compress('[{"name": "Zoë"}]'.encode()), headers=headers)})

    assert then_home(site, "/api", base="site").exchanges[-1].body == [{"name": "Zoë"}]


def test_a_frame_and_a_worker_read_what_their_page_may(serve):
    site = serve(
        {
            "/": page("<a href=/>Home</a><iframe src=/map></iframe>", "new Worker('/worker.js')"),
            "/map": page("<p>Map</p>", "fetch('/api/places'); fetch('/api/places', {method: 'POST'})"),
            "/worker.js": "fetch('/api/prices')",
            "*": [],
        }
    )

    observe(site)

    assert {"/api/places", "/api/prices"} <= set(site.paths())
    assert not site.writes()
