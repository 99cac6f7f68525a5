"""What counts as a flaw of layout and what is normal, on a phone in a real browser."""

import asyncio
import io

import pytest
from PIL import Image

from tests.apps.site import Reply, Site, page
from tests.apps.visiting import in_browser
from trout_nb.model.visit import Sabotage, Step, Visit

PROSE = "The river runs clear below the weir, and the fish rise to small flies in the evening."
TALL = "<div style='height:1500px'></div>"
LINKS = "".join(f"<a href=/{n} style='flex:none;width:130px'>Link {n}</a>" for n in "abcde")
TABLE = f"<table style='width:700px'><tr><td>{PROSE}<td><button>Edit</button></table>"
BAR = "<div style='position:fixed;left:0;right:0;height:80px;{}'><a href=/>Home</a></div>"
SLIDES = f"<div style='flex:0 0 100%'><p>{PROSE}</p><button>Buy</button></div>" * 3
CARDS = "".join(f"<div style='background:#eee'><b>Brook rod {n}</b></div>" for n in "abc")
AXIS = "<g class=axis><text y=90>Mon</text><text x=50 y=90>Tue</text><text x=99 y=90>Wed</text></g>"
MARKS = "<rect width=20 height={0} /><rect x=50 width=20 height={0} />"
DIALOG = (
    "<div role=dialog aria-modal=true style='position:fixed;top:50%;left:0;transform:translateY(-50%);"
    f"background:#fff;{{}}'><h2>Edit</h2>{TALL}<button>Save</button></div>"
)
FILL = "position:absolute;inset:0"

FLAWED = {
    "a table wider than the phone": ("sideways", TABLE),
    "a shell that scrolls sideways": (
        "sideways",
        f"<main style='height:90vh;overflow:auto'><h1>Plans</h1>{TABLE}</main>",
    ),
    "a row that neither wraps nor scrolls": (
        "out_of_reach",
        f"<nav style='display:flex;overflow:hidden'>{LINKS}</nav>",
    ),
    "a fixed row that is too long": (
        "out_of_reach",
        f"<nav style='display:flex;position:fixed;top:200px'>{LINKS}</nav>",
    ),
    "a centred row whose start is off its scroller": (
        "out_of_reach",
        f"<nav style='display:flex;justify-content:center;overflow:auto'>{LINKS}</nav>",
    ),
    "a page that cannot be scrolled": (
        "out_of_reach",
        f"<style>html{{overflow:hidden}}</style>{TALL}<button>Pay</button>",
    ),
    "a dialog taller than the phone": ("out_of_reach", DIALOG.format("")),
    "a bottom bar over the last button": (
        "under_another",
        f"{TALL}<button>Pay</button>{BAR.format('bottom:0;background:#eee')}",
    ),
    "a header over the heading": ("under_another", f"{BAR.format('top:0;background:#eee')}{TALL}"),
    "a box over a text": (
        "under_another",
        "<div style='position:relative'>Brook rod"
        "<div style='position:absolute;top:0;width:200px;height:20px;background:red'>"
        "</div></div>",
    ),
    "a text over a text": ("overlapping", f"<p>{PROSE}</p><p style='margin-top:-35px'>Sold out today</p>"),
    "lines with no room": ("overlapping", f"<p style='line-height:5px'>{PROSE}</p>"),
    "a box that is too narrow": ("cut_off", f"<p style='white-space:nowrap;overflow:hidden'>{PROSE}</p>"),
    "a box that is too low": ("cut_off", f"<p style='height:27px;overflow:hidden'>{PROSE}</p>"),
    "a word in a sliver": ("squeezed", "<p style='width:25px;overflow-wrap:anywhere'>Subscriptions</p>"),
    "an ellipsis that leaves a letter": (
        "squeezed",
        f"<p style='width:25px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis'>{PROSE}</p>",
    ),
    "white on white": ("faint", "<p style='color:oklch(0.98 0 0)'>Sold out</p>"),
    "dark on a dark gradient": (
        "faint",
        "<p style='background:linear-gradient(#000,#123);color:#111'>Sold out</p>",
    ),
    "black on a dark layer": (
        "faint",
        f"<div style='position:relative'><div style='{FILL};background:#111;pointer-events:none'></div>"
        "<p style='position:relative'>Sold out</p></div>",
    ),
    "gradient text without its gradient": (
        "faint",
        "<p style='background-clip:text;color:transparent'>Sold out</p>",
    ),
    "white on a pale wash over a picture": (
        "faint",
        f"<style>.p::before{{content:'';{FILL};z-index:-1;background:#fffe}}</style>"
        f"<div class=p style='position:relative;color:#fff'><img src=/a.png height=1 width=1 style='{FILL};z-index:-2'>"
        "<p>Sold out</p></div>",
    ),
    "a field that is typed in white": ("faint", "<input aria-label=Name style='color:#fff'>"),
    "cards in one cell": (
        "collapsed",
        f"<style>.g>*{{grid-area:1/1}}</style><div class=g style='display:grid'>{CARDS}</div>",
    ),
    "a picture out of shape": ("stretched", "<img src=/a.png width=300 height=80>"),
    "a picture of no height": ("sizeless", "<img src=/a.png style='height:0'>"),
    "a picture in a frame of no height": (
        "sizeless",
        f"<div style='position:relative;overflow:hidden'><img src=/a.png style='{FILL}'></div>",
    ),
    "a chart with axes alone": ("bare", f"<svg width=300 height=100>{AXIS}{MARKS.format(0)}</svg>"),
}

NORMAL = {
    "a scrolling table": f"<div style='overflow-x:auto'>{TABLE}</div>",
    "a scrolling row": f"<nav style='display:flex;overflow:auto'>{LINKS}</nav>",
    "a row that scrolls from the right": f"<nav dir=rtl style='display:flex;overflow:auto'>{LINKS}</nav>",
    "a carousel": (
        f"<div style='overflow:hidden'><div style='display:flex;transform:translateX(-100%)'>{SLIDES}</div>"
        "</div>"
    ),
    "an ellipsis": f"<p style='overflow:hidden;white-space:nowrap;text-overflow:ellipsis'>{PROSE}</p>",
    "a line clamp": (
        "<p style='overflow:hidden;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1'>"
        f"{PROSE}</p><p>Next</p>"
    ),
    "a teaser": f"<div style='max-height:27px;overflow:hidden'><p>{PROSE}</p></div><button>Read more</button>",
    "a shut panel": (
        f"<div style='max-height:0;overflow:hidden'><p>{PROSE}</p><img src=/a.png><button>Go</button></div>"
        "<p>Next</p>"
    ),
    "a sticky header": f"<header style='position:sticky;top:0;background:#eee'>Shop</header><p>{PROSE}</p>{TALL}",
    "a bottom bar with room under the page": (
        f"<div style='height:690px'></div><button>Buy</button>{TALL}<button>Pay</button>"
        f"<div style='height:90px'></div>{BAR.format('bottom:0;background:#eee')}"
    ),
    "a clear bar that text passes under": (
        f"<div style='height:655px'></div><p>{PROSE}</p>{TALL}{BAR.format('bottom:0')}"
    ),
    "a drawer off the canvas": (
        f"<nav style='position:fixed;top:0;right:0;width:250px;transform:translateX(100%)'>{LINKS}</nav>"
    ),
    "a skip link": "<a href=#main style='position:absolute;top:-40px'>Skip to content</a>",
    "text for screen readers": (
        "<span style='position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)'>"
        f"{PROSE}</span><p>Next</p>"
    ),
    "a dialog that scrolls": DIALOG.format("max-height:90vh;overflow:auto"),
    "tight headings": (
        "<h2 style='font-size:48px;line-height:.9;margin:0'>Fresh flies for every water</h2>"
        "<p style='margin:0'>Since then</p>"
    ),
    "a watermark": (
        "<div style='position:relative'><b style='position:absolute;font-size:90px;color:#f3f3f3'>01</b>"
        "<p style='position:relative;padding:40px 0'>Choose a rod</p></div>"
    ),
    "a slide that has faded": (
        f"<div style='position:relative'><p style='{FILL};opacity:0'>First slide</p><p>Second slide</p></div>"
    ),
    "a card that hides another": (
        f"<div style='position:relative;height:60px'><div style='{FILL};background:#eee'>First card</div>"
        f"<div style='{FILL};background:#eee'>Second card</div></div>"
    ),
    "white on a picture": (
        "<div style='position:relative'>"
        f"<img src=/a.png style='{FILL};width:100%;height:100%;object-fit:cover'>"
        "<p style='position:relative;color:#fff'>Sold out</p></div>"
    ),
    "white on a picture that did not load": "<p style='background:url(/none.png);color:#fff'>Sold out</p>",
    "white on a dark layer": (
        f"<div style='position:relative'><div style='{FILL};background:#111;pointer-events:none'></div>"
        "<p style='position:relative;color:#fff'>Sold out</p></div>"
    ),
    "white on a pseudo-element": (
        f"<style>.p::before{{content:'';{FILL};z-index:-1;background:#111}}</style>"
        "<p class=p style='position:relative;color:#fff'>Sold out</p>"
    ),
    "gradient text": (
        "<p style='background:linear-gradient(red,blue);background-clip:text;color:transparent'>Sold out</p>"
    ),
    "a dark theme": "<style>:root{color-scheme:dark}</style><p>Sold out</p>",
    "a disabled button": "<button disabled style='color:#eee'>Pay</button>",
    "a narrow column of a table": "<table width=20><tr><td>A small hut with its own dock</table>",
    "an ellipsis in the last of several texts": (
        "<p style='width:11ch;font:16px monospace;overflow:hidden;white-space:nowrap;text-overflow:ellipsis'>"
        "2016 Ford <!---->Ranger Wildtrak</p>"
    ),
    "a date on three lines": "<p style='width:30px'>Dec 12, 2026</p>",
    "a cropped picture": "<img src=/a.png width=300 height=80 style='object-fit:cover'>",
    "a chart": f"<svg width=300 height=100>{AXIS}{MARKS.format(50)}</svg>",
    "a chart in a grid": f"<div class=grid><svg width=300 height=100>{AXIS}{MARKS.format(50)}</svg></div>",
}


def photo():
    Image.new("RGB", (120, 120), "teal").save(saved := io.BytesIO(), "PNG")
    return Reply(saved.getvalue(), headers={"content-type": "image/png"})


def screen(body, script=""):
    return page(f"<h1 style='margin:20px 0'>Shop</h1>{body}", script)


def on_phone(path="/", **more):
    return Visit("anonymous", path, path, device="phone", **more)


@pytest.fixture(scope="module")
def found():
    bodies = {name: body for name, (_, body) in FLAWED.items()} | NORMAL
    pages = {f"/{number}": screen(body) for number, body in enumerate(bodies.values())}
    site = Site({"/": "", "/a.png": photo(), **pages})
    seen = in_browser(site, lambda browser: asyncio.gather(*(browser.observe(on_phone(p)) for p in pages)))
    site.stop()
    return {name: [flaw.kind for flaw in one.layout.flaws] for name, one in zip(bodies, seen, strict=True)}


@pytest.mark.xdist_group("layout")
@pytest.mark.parametrize("name", FLAWED)
def test_what_cannot_be_read_or_reached_is_a_flaw(found, name):
    assert FLAWED[name][0] in found[name]


@pytest.mark.xdist_group("layout")
@pytest.mark.parametrize("name", NORMAL)
def test_what_only_looks_wrong_by_its_boxes_is_none(found, name):
    assert found[name] == []


def test_a_tab_passes_for_a_phone_and_then_for_a_desktop_again(serve):
    tells = """document.querySelector("p").textContent = [
      innerWidth, matchMedia("(pointer: coarse)").matches, /Mobile/.test(navigator.userAgent), navigator.language,
    ].join(" ")"""
    site = serve({"/": screen("<p></p><button>Go</button>", tells)})

    async def visits(browser):
        devices = ("desktop", "phone", "desktop")
        return [(await browser.observe(Visit("anonymous", "/", "/", device=d))).texts[1] for d in devices]

    desktop = "1280 false false en-US"
    assert in_browser(site, visits) == [desktop, "375 true true en-US", desktop]


def test_a_page_with_no_viewport_tag_is_shrunk(serve):
    site = serve({"/": "<!doctype html><h1>Shop</h1><button>Go</button>"})

    (flaw,) = in_browser(site, lambda browser: browser.observe(on_phone())).layout.flaws

    assert (flaw.kind, flaw.pixels) == ("shrunk", 980)


@pytest.mark.parametrize("beside", ["", TABLE])
def test_a_step_is_a_tap_and_only_what_it_brings_out_is_measured(serve, beside):
    opens = """document.querySelector("#more").onclick = (event) =>
      event.target.insertAdjacentHTML("afterend", `<p style="color:#fff">By ${event.pointerType}</p>`)"""
    site = serve(
        {"/": screen(f"<p style='color:#fff'>Before</p>{beside}{TALL}<button id=more>More</button>", opens)}
    )
    visit = on_phone(steps=(Step(do="click", role="button", name="More"),))

    seen = in_browser(site, lambda browser: browser.observe(visit))

    assert [(flaw.kind, flaw.element.name) for flaw in seen.layout.flaws] == [("faint", "By touch")]


@pytest.mark.parametrize(
    "shell", ["", "height:100vh;overflow:auto", "position:fixed;inset:100px 0 0;overflow:hidden"]
)
def test_each_fault_gives_a_healthy_page_its_flaw(serve, shell):
    parts = f"<p>{PROSE}</p><div style='display:flex'>{CARDS}</div><img src=/a.png>{NORMAL['a chart']}"
    body = f"<div style='{shell}'>{parts}<p><button>Buy</button></div>"
    site = serve({"/": screen(body), "/a.png": photo()})

    seen = in_browser(site, lambda browser: browser.observe(on_phone(sabotage=Sabotage.CONTENT_REMOVED)))

    assert seen.layout.flaws == ()
    assert len(seen.spoiled) == 11
    assert [kind for kind, layout in seen.spoiled.items() if not layout.flaws] == []


def test_the_picture_is_scrolled_to_the_flaw_and_outlines_it(serve):
    site = serve({"/": screen(f"{TALL}<p style='color:#fff'>Sold out</p>{TALL}")})

    seen = in_browser(
        site, lambda b: b.observe(on_phone(), lambda seen: [], lambda seen: seen.layout.flaws[0])
    )

    picture = Image.open(io.BytesIO(seen.picture.original))
    red = [y for y in range(picture.height) if (pixel := picture.getpixel((180, y)))[0] - pixel[1] > 100]
    assert picture.size == (375, 812)
    assert 380 < min(red) < 406 < max(red) < 430
