import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trout_nb.model.routes import match
from trout_nb.source.frameworks.paths import RouteIndex, route_path

SEGMENTS = ["", "a", "*", ":id", ":id?", "[id]", "[...all]", "(group)", "$id", "$", "{-$lang}", ":rest*"]
PIECES = st.lists(st.lists(st.sampled_from(SEGMENTS), max_size=4).map("/".join), max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(PIECES)
def test_a_path_has_one_spelling_with_a_catch_all_only_at_its_end(pieces):
    path = route_path(*pieces)
    assert route_path(path) == path
    assert not any(mark in path for mark in ("//", "*/", "[", "(", "$"))


@pytest.mark.parametrize("path", ["/", "/api", "/API/a%20b", "/api/7", "/api/7/pay", "/en/api", "/other/x"])
def test_an_index_of_routes_finds_what_trying_each_would(path):
    routes = [
        "/api/:id/pay",
        "/*",
        "/api/a b",
        "/",
        "/api/:id?",
        "/en?/api",
        "/api/*",
        "/:lang/api",
        "/api",
        "/api",
    ]
    index = RouteIndex((route, route) for route in routes)
    assert index.matching(path) == [route for route in routes if match(route, path) is not None]
