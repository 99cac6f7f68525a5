"""The export of a real Next.js app: server-rendered rows, route handlers, a server action and NextAuth."""

import pytest

import trout_nb as trout
from tests.apps.exported import playwright_test, verdicts, vitest_run
from tests.apps.next_server import NextServer


@pytest.mark.full
def test_the_whole_export_passes_posts_only_sign_ins_and_fails_on_an_emptied_list():
    with NextServer() as server:
        app = trout.Project(server.folder, url=server.url)
        app.facts().set(**{f"account_{role}": account for role, account in server.accounts.items()})
        suite = app.build()
        left_out = {one["scenario"] for one in app.generate().not_exported if not one["kind"]}

        found = verdicts(playwright_test, app.path) | verdicts(vitest_run, app.path)
        server.set_data({**server.data(), "books": []})
        emptied = verdicts(vitest_run, app.path, "--testNamePattern=books")

        posted = {request.path for request in server.requests() if request.method == "POST"}
    assert set(found) == {scenario.id for scenario in suite} - left_out
    assert [f"{name}: {said}" for name, said in found.items() if said != "passed"] == []
    assert "it has no rows" in emptied["endpoint-api-books-anonymous"]
    assert posted == {"/api/auth/callback/credentials"}
