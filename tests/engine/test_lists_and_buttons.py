"""Searches, filters, badges and handlers, on a market that draws itself in the browser."""

import pytest

from tests.apps.site import Site, page

pytestmark = pytest.mark.xdist_group("market")

WORDS = (
    *(
        "Market",
        "Where",
        "When",
        "Search",
        "Rods",
        "Reels",
        "Sold",
        "Reserve",
        "Language",
        "About us",
        "Cheap",
    ),
    *("Ask", "Relist", "sold", "open", "title", "town", "state", "kind", "/results"),
)
GOODS = [
    {
        "id": 11 + n,
        "title": title,
        "town": town,
        "kind": ("Rods", "Reels")[n % 2],
        "state": ("sold", "open")[n > 1],
    }
    for n, (title, town) in enumerate(
        [("Brook cane", "Hexham"), ("Click drum", "Ludlow"), ("Spey pole", "Kelso"), ("Disc spool", "Brecon")]
    )
]
# React leaves an element's props on it, and these stand in for that.
SCRIPT = """
const query = new URLSearchParams(location.search);
const draw = (goods) => list.innerHTML = goods.map((one) => `<li><h3>${one.town}</h3><p>${one.title}</p>
  <button>Ask</button>  ${one.state === "sold" ? "<i>Sold</i><button>Relist</button>" : ""}</li>`).join("");
fetch("/api/goods").then((reply) => reply.json()).then((all) => {
  const sought = (query.get("town") ?? "").toLowerCase();
  draw(all.filter((one) => one.town.toLowerCase().includes(sought)).slice(0, query.has("price") ? 1 : 9));
  for (const chip of chips.children) chip.onclick = () => draw(all.filter((one) => one.kind === chip.innerText));
});
const [reserve, language] = document.querySelectorAll("header button");
Object.assign(reserve, { __reactProps$a: { onClick: Object }, __reactFiber$a: {} });
Object.assign(language ?? {}, { __reactProps$a: {}, __reactFiber$a: {} });"""
HOME = page(
    """<header><button>Reserve</button><button>Language</button></header><main><h1>Market</h1>
    <div><input aria-label=Where id=where><input aria-label=When>
      <button onclick="location = '/results?town=' + where.value">Search</button></div>
    <div id=chips><button>Rods</button><button>Reels</button></div>
    <p><a href=?price=cheap>Cheap</a></p><ul id=list></ul>
    </main><footer><a href=/>About us</a></footer>""",
    SCRIPT,
)
SOURCE = {
    "package.json": '{"dependencies": {"react-router-dom": "6"}}',
    "src/App.tsx": """import { Route, Routes } from "react-router-dom";
        export default () => <Routes><Route path="/" element={<p />} /></Routes>;""",
}


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    site = Site({"/": HOME, "/results": HOME.replace("Market", "Found"), "/api/goods": GOODS})
    app = site.project(tmp_path_factory.mktemp("market"), *WORDS, files=SOURCE)
    app.build()

    def run_after(old, new):
        assert old in HOME
        site.pages["/"] = HOME.replace(old, new)
        site.pages["/results"] = site.pages["/"].replace("Market", "Found")
        return app.run()

    yield run_after
    site.stop()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("/results?town=", "/results?q=", 'after searching in "Where"'),
        ("chip.innerText", "chip.innerText.toLowerCase()", "the list is empty although rows match"),
        ('query.has("price")', "false", 'after clicking "Cheap"'),
        ('=== "sold"', '=== "gone"', '"Relist" is gone from the rows whose state is sold.'),
        ('=== "sold"', '!== "sold"', "is on other rows instead"),
        ("onClick: Object", "", '"Reserve" no longer does anything'),
    ],
)
def test_a_break_fails(market, old, new, said):
    run = market(old, new)

    assert run.status == "fail"
    assert said in run.causes[0].message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<button>Relist", "<button>Offer again"),
        ("<i>Sold</i>", ""),
        ("<button>Ask</button>", "<button>Send a question</button>"),
        ("<button>Language</button>", ""),
        ("<a href=/>About us", "<a href=/about>About us"),
        ("<h3>${one.town}</h3><p>${one.title}", "<h3>${one.title}</h3><p>${one.town}"),
    ],
)
def test_a_harmless_change_passes(market, old, new):
    run = market(old, new)

    assert run.status == "pass", repr(run)
