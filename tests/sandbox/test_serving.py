import json

import pytest

from tests.sandbox.conftest import quietly
from trout_nb.engine.backend import Recipe
from trout_nb.engine.sandbox import ProjectSandbox
from trout_nb.model.backend import Call, Written
from trout_nb.model.seed import PASSWORD
from trout_nb.sandbox.assembly import Assembler
from trout_nb.sandbox.lite import Lite
from trout_nb.sandbox.serving import Server


class Visit:
    def __init__(self, server, token=None):
        self.server, self.token, self.written = server, token, Written()

    def send(self, method, path, body=None):
        headers = {"content-type": "application/json", "prefer": "return=representation"}
        headers |= {"authorization": f"Bearer {self.token}"} if self.token else {}
        answer = self.server.answer(
            Call(method, path, headers, json.dumps(body).encode() * bool(body)), self.written
        )
        assert answer.status < 300, answer
        return json.loads(answer.body)


@pytest.fixture
def recipe(club):
    project = ProjectSandbox(club._workspace.folder, club._workspace.scan(), quietly)
    return Recipe(project.blueprint.without_source, project.seed(), club.path)


def test_visits_that_take_turns_see_only_their_own_writes_and_stay_signed_in(recipe, empty):
    with Lite(empty.parent) as lite:
        recipe.start(lite, empty, quietly)
        server = Server(lite)
        account = {"email": "primary@example.com", "password": PASSWORD}
        token = Visit(server).send("POST", "/auth/v1/token?grant_type=password", account)["access_token"]
        adding, deleting, reading = (Visit(server, token) for _ in range(3))
        seeded = reading.send("GET", "/rest/v1/bookings")

        [added] = adding.send("POST", "/rest/v1/bookings", {k: v for k, v in seeded[0].items() if k != "id"})
        deleting.send("DELETE", "/rest/v1/notes?id=gt.0")
        reading.send("POST", "/rest/v1/rpc/free_courts", {"day": "2026-06-17"})

        assert adding.send("GET", "/rest/v1/bookings") == [*seeded, added]
        assert deleting.send("GET", "/rest/v1/notes") == []
        assert (reading.send("GET", "/rest/v1/bookings"), reading.written.changes) == (seeded, [])
        assert len(reading.send("GET", "/rest/v1/notes")) > 1
        assert [(one.table, one.before, one.after) for one in adding.written.changes] == [
            ("bookings", None, added)
        ]
        assert (
            server.answer(
                Call("POST", "/auth/v1/logout", {"authorization": f"Bearer {token}"}), Written()
            ).status
            == 204
        )
        assert reading.send("GET", "/auth/v1/user")["email"] == account["email"]


def test_a_sandbox_that_was_made_before_starts_from_its_image_unless_that_is_damaged(
    recipe, empty, trout_home, monkeypatch
):
    def courts():
        with Lite(empty.parent) as lite:
            recipe.start(lite, empty, quietly)
            return Visit(Server(lite)).send("GET", "/rest/v1/courts")

    first = courts()
    with monkeypatch.context() as patch:
        patch.delattr(Assembler, "assemble")
        assert courts() == first != []
    for image in trout_home.glob("projects/*/sandbox/*.tar.gz"):
        image.write_bytes(b"damaged")
    assert courts() == first
