"""Each check, learned from one page and judged on another, in a real browser."""

import asyncio

import pytest

from tests.apps.site import Reply, Site, page
from tests.apps.visiting import in_browser
from trout_nb.baseline.judge import judge
from trout_nb.baseline.learn import learn
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map
from trout_nb.model.scenario import Subject
from trout_nb.model.visit import Visit

pytestmark = pytest.mark.xdist_group("checks")

PROSE = "We repair every rod that we sell, for as long as you fish it, and advice is free even if it costs a sale. "
PHRASES = {
    "Site",
    "/logo.png",
    "Home",
    "Orders",
    "Export",
    "Cart (",
    "Welcome back,",
    "Cancel",
    "Total",
    "Open now",
    "It was sent on",
    PROSE.strip() + " Ask us.",
}
ROWS = [
    {"id": 1, "name": "Brook rod", "cents": 1250, "at": "2025-03-01", "open": True},
    {"id": 2, "name": "Click reel", "cents": 9900, "at": "2025-04-02", "open": False},
    {"id": 3, "name": "Dry fly", "cents": 325, "at": "2025-05-03", "open": False},
]
MARKUP = f"""<style>body {{font-family: sans-serif}}</style><nav><a href=/>Home</a><button>Cart (3)</button></nav>
    <main><h1>Orders</h1><h2>Welcome back, Ada</h2><button id=go>Export</button><p>{PROSE}Ask us.</p><ul></ul>
    <dl><dt>Open now</dt><dd></dd></dl></main>"""
SCRIPT = """fetch("DATA").then(r => r.json()).then(rows => document.querySelector("ul").innerHTML = rows.map(row =>
    `<li><a href=/orders/${row.id}>${row.name}</a><b>$${(row.cents / 100).toFixed(2)}</b>
     <i>${new Date(row.at).toDateString()}</i>${row.open ? "<button>Cancel</button>" : ""}</li>`).join("")
    + (document.querySelector("dd").textContent = rows.length, ""))"""


def changed(rows, **values):
    return [{**row, **values} for row in rows]


# name: (text to replace in the page, its replacement, the reply, what the first failure says was seen)
BROKEN = {
    "heading gone": ("<h1>Orders</h1>", "", ROWS, 'the heading "Orders" is gone'),
    "button disabled": ("id=go", "disabled", ROWS, 'the button "Export" is disabled'),
    "button covered": (
        "<ul>",
        "<div style='position:fixed;inset:0'></div><ul>",
        ROWS,
        "is covered or invisible",
    ),
    "button ignores clicks": ("id=go", "style=pointer-events:none", ROWS, "is covered or invisible"),
    "link leads elsewhere": ("href=/>", "href=/hoem>", ROWS, "now leads to /hoem"),
    "row links lost their id": ("${row.id}", "${row.slug}", ROWS, "the screen shows a link to undefined"),
    "names undefined": ("row.name", "row.title", ROWS, "the screen shows undefined"),
    "names blank": ("${row.name}", "", ROWS, "is no longer on the screen"),
    "sums a hundredfold": ("row.cents / 100", "row.cents", ROWS, "the sums on the screen are not the cents"),
    "decimals lost": (".toFixed(2)", "", ROWS, "money has lost its two decimals"),
    "dates invalid": ("row.at", "row.when", ROWS, "the screen shows Invalid Date"),
    **{
        f"dates raw, as {shown}{stamp}": (
            "new Date(row.at).toDateString()",
            f"'{shown}' + row.at",
            changed(ROWS, at=stamp),
            "the screen shows a raw timestamp",
        )
        for shown in ("", "It was sent on ")
        for stamp in ("2025-03-01T12:00:00+00:00", "2025-03-01 12:00:00+00", "2025-03-01 12:00:00.25371")
    },
    "figure blank": ("rows.length", "rows.size", ROWS, 'there is no figure beside "Open now"'),
    "prose wiped": (PROSE, "", ROWS, "most of the text is gone"),
    "styles gone": ("font-family", "none", ROWS, "the screen has lost its styles"),
    "picture missing": ("<ul>", "<img src=/logo.png><ul>", ROWS, "image /logo.png answered 404"),
    "spinner stays": ("<ul>", "<p>Loading…</p><ul>", ROWS, "a spinner or placeholder never went away"),
    "error thrown": ("fetch(", "setTimeout(() => null.map); fetch(", ROWS, 'the page threw "TypeError'),
    "list emptied": ("", "", [], "answers with no rows"),
    "field dropped": (
        "",
        "",
        [{k: v for k, v in row.items() if k != "open"} for row in ROWS],
        "answers without the field open",
    ),
    "field retyped": ("", "", changed(ROWS, open="no"), "gives the field open as text, not as boolean"),
    "query fails": ("", "", Reply([], 500), "the list failed to load (GET /api/orders answered 500)"),
}
HARMLESS = {
    "rows edited": ("", "", changed(ROWS, name="Landing net", cents=400, open=False)),
    "one row left": ("", "", ROWS[2:]),
    "one row, no longer a list item": ("`<li>", "`<div>", ROWS[2:]),
    "field added": ("", "", changed(ROWS, colour=None)),
    "a review says undefined": ("", "", changed(ROWS, name="Its purpose is undefined")),
    "a review quotes a timestamp": ("", "", changed(ROWS, name="Broke at 2025-03-01 12:00:00+00")),
    **{
        f"dates restyled as {shown}": ("new Date(row.at).toDateString()", f"row.at + ' {shown}'", ROWS)
        for shown in ("12:00:00", "12:00:00-13:30:00")
    },
    "round sums without their cents": (".toFixed(2)", "", changed(ROWS, cents=9900)),
    "cents in smaller type": (".toFixed(2)", ".toFixed(2).replace('.', '<small>.') + '</small>'", ROWS),
    "dates with the month first": (".toDateString()", ".toDateString().slice(4)", ROWS),
    "count moved on": ("Cart (3)", "Cart (12)", ROWS),
    "another person": ("Ada", "Bo", ROWS),
    "prose reworded": (PROSE, "Bring a broken rod back and we will mend it, whenever that may be. ", ROWS),
    "label reworded": (
        "<dt>Open now</dt><dd></dd></dl>",
        "<dt>In all</dt><dd></dd></dl><p>So far</p><p>so good</p><h3>Open now and soon</h3><p>17 more</p>",
        ROWS,
    ),
    "section added": ("<ul>", "<h2>Total</h2><button>Home</button><ul>", ROWS),
    "restyled": ("<h1>Orders</h1>", "<header><h3 style=text-transform:uppercase>Orders</h3></header>", ROWS),
    "backend slow": ("", "", Reply(ROWS, delay=2)),
}


@pytest.fixture(scope="module")
def verdicts():
    """The judgement of every variant against the scenario of the unchanged page."""
    site = Site({"/": ""})
    variants = {"unchanged": ("", "", ROWS), **BROKEN, **HARMLESS}

    def variant(request):
        return variants[list(variants)[int(request.headers.get("referer", request.query).rpartition("=")[2])]]

    def markup(request):
        request.headers.pop("referer", None)
        old, new, *_ = variant(request)
        whole = page(MARKUP, SCRIPT.replace("DATA", "/api/orders"))
        assert old in whole
        return whole.replace(old, new, 1)

    site.pages |= {"/orders": markup, "/api/orders": lambda request: variant(request)[2]}

    async def visit_all(browser):
        visits = [Visit("anonymous", "/orders", "/orders?v=0", take=take) for take in range(3)]
        visits += [Visit("anonymous", "/orders", f"/orders?v={index}") for index in range(len(variants))]
        return await asyncio.gather(*map(browser.observe, visits))

    seen = in_browser(site, visit_all)
    site.stop()
    known = AppIndex(Map(phrases=frozenset(PHRASES)), ["/orders", "/orders/:id"])
    scenario = learn(Subject(kind="screen", target="/orders", role="anonymous"), seen[:3], known)
    return {"scenario": scenario} | {
        name: judge(scenario, one, known) for name, one in zip(variants, seen[3:], strict=True)
    }


def test_the_scenario_names_the_fixed_interface_and_none_of_the_data(verdicts):
    scenario = verdicts["scenario"]

    names = [check.name for check in scenario.checks if check.kind == "element"]
    assert names == ["Home", "Cart (#)", "Orders", "Welcome back,", "Export"]
    assert [word for word in ("Ada", "Brook", "12.50", "2025") if word in scenario.model_dump_json()] == []


@pytest.mark.parametrize("name", BROKEN)
def test_what_a_user_would_call_broken_fails(verdicts, name):
    assert BROKEN[name][3] in verdicts[name].failures[0].seen


@pytest.mark.parametrize("name", ["unchanged", *HARMLESS])
def test_what_no_user_would_call_broken_passes(verdicts, name):
    assert verdicts[name].failures == ()
