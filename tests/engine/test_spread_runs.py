"""Runs that go beyond one deployment or one machine: against a base, in shards, and on a Dask cluster."""

import json
import shutil
import threading

import distributed
import psutil
import pytest
import yaml

import trout_nb as trout
from tests.apps.members import PASSWORD, WORDS, members_pages
from tests.apps.processes import Command
from tests.apps.site import Reply, Site, page

pytestmark = pytest.mark.xdist_group("spread")

HOME = "<h1>Welcome</h1><a href=/members>Members</a><button>Print</button>"
COUNT_THE_VISIT = "fetch('/visits', {method: 'POST'}).catch(() => {})"


def club(home=HOME):
    return {**members_pages(), "/": page(home, COUNT_THE_VISIT)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(club())
    app = site.project(tmp_path_factory.mktemp("club"), *WORDS, "Print")
    app.facts().set(account_primary=f"ada:{PASSWORD}")
    app.build()
    yield site, app
    site.stop()


@pytest.fixture
def site(built):
    built[0].pages = club()
    built[0].received.clear()
    return built[0]


@pytest.fixture
def app(built, site, tmp_path):
    return trout.Project(shutil.copytree(built[1].path, tmp_path / "club"))


@pytest.fixture
def preview(app, site, serve):
    preview = serve(club())
    entrypoints = [{"name": "production", "url": site.url}, {"name": "preview", "url": preview.url}]
    (app.path / ".trout/config.yaml").write_text(yaml.safe_dump({"entrypoints": entrypoints}))
    return preview


def beside_production(app):
    run = app.run("preview", base="production", only="screen-home-anonymous")
    return run, run["screen-home-anonymous"]


def test_a_failure_that_the_base_has_too_does_not_fail_the_run(app, site, preview):
    site.pages = preview.pages = club(HOME.replace("<button>Print</button>", ""))

    run, home = beside_production(app)

    assert (run.status, run.failures, home.also_on_base) == ("warning", [], True)
    assert home.message.startswith('It fails on production too. On /, signed out, the button "Print" is gone')


def test_a_new_failure_on_a_screen_that_the_base_fails_too_is_the_one_reported(app, site, preview):
    site.pages = club(HOME.replace("<h1>Welcome</h1>", ""))
    preview.pages = club("<a href=/members>Members</a>")

    run, home = beside_production(app)

    assert (run.status, home.also_on_base) == ("fail", False)
    assert 'the button "Print"' in home.message


def test_a_base_that_is_down_excuses_nothing_and_the_run_says_so(app, site, preview):
    preview.pages = club("<h1>Welcome</h1><a href=/members>Members</a>")
    site.pages = {"*": Reply("Bad gateway", 502)}

    run, _ = beside_production(app)

    assert run.status == "fail"
    assert "production could not be checked" in run.notes[0]


def test_a_deployment_cannot_be_its_own_base(app):
    with pytest.raises(trout.SetupError, match="nothing could fail"):
        app.run(base="production")


def test_shards_run_each_scenario_once_and_merge_into_one_run(app, site, tmp_path):
    site.pages = club(HOME.replace("<button>Print</button>", ""))
    first = app.run(shard="1/2")
    (file := tmp_path / "second.json").write_text(
        json.dumps(Command(app, "run", "--shard", " 2 / 2").finish()[1])
    )

    with pytest.raises(trout.SetupError, match="Shard 2/2 is missing"):
        app.merge(first)
    whole = app.merge(first, file)

    assert 0 < len(first.where(classification="skipped")) < len(whole) == len(app.suite())
    assert {result.target for result in whole.failures} == {"/"}
    assert {result.classification for result in whole} == {"passed", "assertion_failure"}
    assert app.history().runs().status.tolist() == ["fail"]
    assert app.merge(first, file).notes == whole.notes
    assert len(app.history().runs()) == 1


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_workers_sign_in_for_themselves_and_are_guarded(app, site, client):
    site.pages = club(HOME.replace("<button>Print</button>", ""))

    run = app.run(cluster=client.scheduler.address)

    assert {result.target for result in run.failures} == {"/"}
    assert {result.classification for result in run} == {"passed", "assertion_failure"}
    assert set(site.writes()) == {"POST /session"}
    assert f"{site.url}/visits" in {request.url for request in run.blocked_requests}
    assert PASSWORD not in str(client.get_worker_logs()) + str(client.get_scheduler_logs())


def test_a_worker_that_is_killed_costs_a_retry(app, site, client):
    workers = [psutil.Process(nanny.pid) for nanny in client.cluster.workers.values()]
    once, killed = threading.Lock(), []

    def kill_a_busy_worker(request):
        if once.acquire(blocking=False):
            killed.append(next(worker for worker in workers if worker.children()))
            killed[0].kill()
        return members_pages()["/members"](request)

    site.pages["/members"] = kill_a_busy_worker

    run = app.run(cluster=client)

    assert (run.status, len(killed)) == ("pass", 1)
    assert {result.classification for result in run} == {"passed"}


@pytest.mark.parametrize("address", ["tcp://scheduler.invalid:8786", " scheduler.invalid:8786"])
def test_a_cluster_that_is_neither_loopback_nor_tls_is_refused_before_connecting(app, address):
    with pytest.raises(trout.SetupError, match="neither on loopback nor behind TLS"):
        app.run(cluster=address)
