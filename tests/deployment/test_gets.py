"""What counts as evidence that a GET only reads."""

import pytest

from trout_nb.deployment.gets import Control, Gets
from trout_nb.deployment.request import Request
from trout_nb.model.map import Effect, Endpoint, Map
from trout_nb.model.server_code import ServerCode

SOURCE = Map(
    endpoints=(
        Endpoint(path="/api/report", effects=(Effect(what="deletes from orders", certain=True),)),
        Endpoint(path="/api/delete-reasons", effects=()),
    )
)


@pytest.mark.parametrize(
    ("control", "path", "finding"),
    [
        (None, "/api/report", "write"),
        (Control("Reports", "shows"), "/api/report", "write"),
        (Control("Delete"), "/api/delete-reasons", "send"),
        (None, "/api/anything", "send"),
        (Control("Refresh"), "/api/items?page=2", "send"),
        (Control("Details"), "/api/items/3", "send"),
        (Control("Shoes"), "/api/items?kind=shoes", "send"),
        (Control("Comments", "shows"), "/api/items/3/comments", "send"),
        (Control("Search", "shows"), "/api/items?q=delete", "send"),
        (Control("Go"), "/api/anything", "unproven"),
        (Control("Go"), "/api/items/3/zap", "unproven"),
        (Control("Go"), "/api/items?op=zap&id=3", "unproven"),
        (Control("Next", "shows"), "/api/items/3/zap", "unproven"),
        (Control("Join", "sends"), "/join?email=a", "unproven"),
    ],
)
def test_a_get_is_sent_only_on_evidence(control, path, finding):
    gets = Gets(ServerCode(SOURCE))
    gets.judge(Request("GET", "http://shop.test/api/items?page=1"), None)

    assert gets.judge(Request("GET", f"http://shop.test{path}"), control) == finding
