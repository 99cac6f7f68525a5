from trout_nb.baseline.journeys.starts import starts_of
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map
from trout_nb.model.observation import Element, Observation
from trout_nb.model.visit import Visit

APP = AppIndex(Map(), ["/rent", "/repairs", "/repairs/:id"])


def shown(role, route, text="Welcome", paths=(), links=()):
    elements = tuple(Element("link", "View", to=f"http://site{path}") for path in links)
    path = paths[0] if paths else route
    return Observation(
        Visit(role, route, path), path, texts=(text,), elements=elements, root="http://site"
    ), paths or [route]


def test_a_role_that_is_kept_from_a_screen_has_no_start_there_and_is_searched_for_itself_elsewhere():
    screens = [shown(role, "/repairs") for role in ("admin", "primary", "tenant")]
    screens += [shown("admin", "/rent"), shown("primary", "/rent"), shown("tenant", "/rent", "Access denied")]

    starts = starts_of(screens, APP, in_sandbox=False)

    assert [(one.route, one.role, one.is_restricted) for one in starts] == [
        ("/rent", "primary", False),
        ("/rent", "admin", False),
        ("/repairs", "primary", False),
        ("/repairs", "admin", False),
        ("/repairs", "tenant", True),
    ]


def test_rows_come_in_turn_from_the_roles_own_and_from_links_and_never_on_a_deployment():
    screens = [
        shown("primary", "/repairs/:id", paths=["/repairs/1", "/repairs/2"]),
        shown("primary", "/rent", links=["/repairs/9"]),
    ]

    def rows(in_sandbox):
        return [one.path for one in starts_of(screens, APP, in_sandbox) if one.route == "/repairs/:id"]

    assert (rows(True), rows(False)) == (["/repairs/1", "/repairs/9", "/repairs/2"], [])
