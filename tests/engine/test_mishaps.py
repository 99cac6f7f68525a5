"""Whatever dies or fills up in the middle of a step, the baseline and the history stay whole."""

import resource
import shutil
import threading

import pytest

import trout_nb as trout
from tests.apps.processes import Command
from tests.apps.site import Site, page
from tests.apps.visiting import eventually

NAV = "<nav><a href=/>Home</a><a href=/notes>Notes</a></nav>"
NOTES = page(f"{NAV}<h1>All notes</h1>")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site({"/": page(f"{NAV}<h1>Welcome</h1>"), "/notes": NOTES})
    app = site.project(tmp_path_factory.mktemp("notes"), "Home", "Notes", "Welcome", "All notes")
    app.build()
    yield site, app
    site.stop()


@pytest.fixture
def app(built, tmp_path):
    built[0].pages["/notes"] = NOTES
    return trout.Project(shutil.copytree(built[1].path, tmp_path / "notes"))


def halfway(site, app, step):
    """Starts a step, and gives it once it is loading /notes, with the event that lets that page through."""
    reached, release, visits = threading.Event(), threading.Event(), []

    def held(request):
        visits.append(request)
        # A build looks first. It is stopped later, while it records.
        if len(visits) > (step == "build"):
            reached.set()
            release.wait(120)
        return NOTES

    site.pages["/notes"] = held
    command = Command(app, step)
    assert reached.wait(120)
    assert len(command.family()) > 3
    return command, release


def baseline(app):
    return {path.name: path.read_bytes() for path in (app.path / ".trout" / "scenarios").iterdir()}


@pytest.mark.parametrize(
    ("step", "victim"),
    [
        ("build", "browser"),
        ("run", "driver"),
        ("build", "trout"),
        *(
            pytest.param(*pair.split("-"), marks=pytest.mark.full)
            for pair in (
                "look-browser",
                "look-driver",
                "look-trout",
                "build-driver",
                "run-browser",
                "run-trout",
            )
        ),
    ],
)
def test_a_kill_in_the_middle_of_a_step_loses_nothing_and_leaves_no_process(built, app, step, victim):
    before = baseline(app)
    command, release = halfway(built[0], app, step)

    command.part(victim).kill()
    release.set()
    code, _, said = command.finish()

    assert (code, "Traceback" in said) == (-9 if victim == "trout" else 3, False)
    assert eventually(lambda: not command.family())
    assert baseline(app) == before
    assert app.run().status == "pass"
    cut_off = ["inconclusive"] if step == "run" and victim != "trout" else []
    assert app.history().runs().status.tolist() == [*cut_off, "pass"]


def test_a_second_build_is_turned_away_and_the_first_goes_on(built, app):
    command, release = halfway(built[0], app, "build")

    with pytest.raises(trout.SetupError, match="Another build"):
        app.build()
    release.set()

    assert (command.finish()[0], len(app.suite())) == (0, 2)


def with_no_room_to_write(site, app, step):
    command, release = halfway(site, app, step)
    resource.prlimit(command.process.pid, resource.RLIMIT_FSIZE, (100, 100))
    release.set()
    return command.finish()


def test_a_build_on_a_full_disk_says_so_and_leaves_the_baseline_as_it_was(built, app):
    before = baseline(app)

    code, answer, _ = with_no_room_to_write(built[0], app, "build")

    assert (code, answer["error"]["code"]) == (2, "cannot_write")
    assert baseline(app) == before


def test_a_run_on_a_full_disk_still_gives_its_verdict_and_the_history_stays_whole(built, app):
    earlier = app.run()

    code, answer, _ = with_no_room_to_write(built[0], app, "run")

    assert (code, answer["status"]) == (0, "pass")
    assert "This run is not in the history" in answer["notes"][-1]
    assert app.history().runs().run.tolist() == [earlier.id]
