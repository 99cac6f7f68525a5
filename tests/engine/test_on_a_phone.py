"""A small responsive site, built once and then changed in ways that a phone's user would and would not mind."""

import shutil

import pytest

import trout_nb as trout
from tests.apps.site import Site, page

pytestmark = pytest.mark.xdist_group("phone")

STYLE = """
header { display: flex; gap: 8px } #drawer { position: fixed; inset: 0 0 0 40%; background: #eee; display: grid }
#drawer:not(.open) { transform: translateX(100%) } li { white-space: nowrap }
@media (max-width: 600px) { .wide { display: none } } @media (min-width: 601px) { .narrow { display: none } }"""
LINKS = "<a href=/>Rods</a><a href=/plans>Plans</a>"
MENU = f"<button id=menu class=narrow aria-label=Menu>≡</button><nav id=drawer class=narrow>{LINKS}</nav>"
SCRIPT = """
document.querySelector("#menu")?.addEventListener("click", () => drawer.classList.toggle("open"));
document.querySelector("#help")?.addEventListener("click", () => document.querySelector("dialog").showModal());
const list = document.querySelector("ul");
if (list) fetch("/api/rods").then((reply) => reply.json()).then((rods) => {
  list.innerHTML = rods.map((rod) => `<li>${rod.name}</li>`).join("");
});"""
RODS = [
    {"id": 1, "name": "Brook special"},
    {"id": 2, "name": "Weir classic"},
    {"id": 3, "name": "Lake runner"},
]
PLANS = (
    "<h1>Plans</h1><table class=plans><tr><td>Every water in the county</table>"
    "<button id=help aria-label=Help>?</button><dialog><h2>Ask us</h2><button>Done</button></dialog>"
)
PHRASES = ("Rods", "Plans", "Menu", "Help", "Ask us", "Done", "Every water in the county")
FILES = {
    "src/App.tsx": 'import Table from "./Table"; export default () => <Table />;',
    "src/Table.tsx": 'export default () => <table className="plans" />;',
}


def pages(style="", menu=MENU, plans=PLANS, script=SCRIPT, rods=RODS):
    def screen(body):
        header = f"<header><nav class=wide>{LINKS}</nav>{menu}</header>"
        return page(f"<style>{STYLE}{style}</style>{header}<main>{body}</main>", script)

    return {"/": screen("<h1>Rods</h1><ul></ul>"), "/plans": screen(plans), "/api/rods": rods}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(pages())
    app = site.project(tmp_path_factory.mktemp("phone"), *PHRASES, files=FILES, devices=None)
    yield site, app, app.build()
    site.stop()


@pytest.fixture
def changed(built):
    site, app, _ = built

    def run(**changes):
        site.pages = pages(**changes)
        return app.run()

    return run


def said(run):
    return [cause.message for cause in run.causes]


def test_the_phone_gets_each_screen_its_dialog_and_a_menu_that_leads_on(built, changed):
    phone = {scenario.id: scenario for scenario in built[2] if scenario.device == "phone"}

    assert sorted(phone) == [
        "interaction-home-menu-anonymous-phone",
        "interaction-home-menu-plans-anonymous-phone",
        "interaction-plans-help-anonymous-phone",
        "screen-home-anonymous-phone",
        "screen-plans-anonymous-phone",
    ]
    assert "a part wider than the window" in phone["screen-plans-anonymous-phone"].to_dict()["catches"]
    assert changed().status == "pass"


def test_a_table_that_widens_the_page_is_named_with_its_device_and_its_file(changed):
    run = changed(style=".plans { width: 700px }")

    assert said(run) == [
        'On /plans, signed out, on a phone, the page scrolls sideways because of a table under "Plans". '
        "See src/Table.tsx."
    ]


def test_a_flaw_on_both_devices_is_one_cause(changed):
    (message,) = said(changed(style="td { color: #fafafa }"))

    assert 'on a desktop, the text "Every water in the county" cannot be told from its background' in message


@pytest.mark.parametrize(
    ("change", "statement"),
    [
        ({"style": "#drawer.open { transform: translateX(100%) }"}, 'after clicking "Menu"'),
        ({"script": f"{SCRIPT} drawer.onclick = () => false"}, "did not go on to /plans"),
        ({"style": "dialog { overflow: hidden; height: 20px; padding: 0 }"}, '"Ask us" is cut off'),
        ({"style": "@media (max-width: 600px) { #help { display: none } }"}, 'the button "Help" is gone'),
        ({"plans": PLANS.replace("id=help", "id=help tabindex=-1")}, "can no longer be reached by keyboard"),
        ({"menu": MENU.replace(" aria-label=Menu", "")}, "has lost its accessible name"),
    ],
)
def test_what_a_person_can_no_longer_reach_fails(changed, change, statement):
    (message,) = said(changed(**change))

    assert statement in message


def test_a_longer_name_is_a_change_and_a_wider_list_is_a_failure_whatever_the_data(changed):
    longer = [*RODS, {"id": 4, "name": "The very long rod for the widest rivers of the north and the west"}]

    run = changed(rods=longer)

    assert run.status == "pass"
    assert "scrolls sideways" in str([result.changes for result in run])
    assert "scrolls sideways" in said(changed(rods=longer, style="ul { width: 600px }"))[0]


def test_links_may_move_into_a_new_menu_but_not_into_one_that_stays_shut(serve, tmp_path):
    site = serve(pages(style=".wide { display: block }", menu=""))
    app = site.project(tmp_path, *PHRASES, devices=["phone"])
    assert {scenario.device for scenario in app.build()} == {"phone"}

    site.pages = pages()
    assert app.run().status == "pass"

    site.pages = pages(style="#drawer { display: none }")
    assert app.run().status == "fail"


def test_a_flaw_that_is_there_already_is_a_warning_with_a_picture_and_is_tolerated(serve, tmp_path):
    site = serve(pages(style=".plans { width: 700px }"))
    app = site.project(tmp_path, *PHRASES, files=FILES, devices=None)

    look = app.look()

    (warning,) = [one for one in look.to_dict()["warnings"] if one["code"] == "layout"]
    assert warning["message"] == 'On a phone, /plans scrolls sideways because of a table under "Plans".'
    assert (warning["file"], warning["picture"][-4:]) == ("src/Table.tsx", ".jpg")
    assert "Outlined in red" in look._repr_html_()
    look.build()
    assert app.run().status == "pass"


def test_without_the_phone_in_devices_its_scenarios_are_left_out_and_that_is_said(built, tmp_path):
    site, app, _ = built
    site.pages = pages(style=".plans { width: 700px }")
    config = shutil.copytree(app.path, tmp_path / "app") / ".trout/config.yaml"
    config.write_text(config.read_text() + "devices: Desktop\n")

    run = trout.Project(tmp_path / "app").run()

    assert run.status == "pass"
    assert "The phone's scenarios were left out" in " ".join(run.notes)
