"""History, evidence, trust and the list of projects, when a project's folder is renamed, moved or copied."""

import contextlib
import shutil
import sqlite3
import time
from pathlib import Path

import pytest

import trout_nb as trout
from trout_nb.store import history, home, identity, projects, trust
from trout_nb.store.evidence import EvidenceFolder
from trout_nb.store.folder import Folder
from trout_nb.store.writing import write

SAMPLE = Path(__file__).parent / "formats" / "1"
WHOLE, NOTHING = (2, True), (0, False)


def add_run(root, day):
    url = Folder(root).config().entrypoints[0].url
    with history.connect(root) as connection:
        connection.execute("INSERT INTO runs VALUES (?, ?, 1, 'production', ?, 'pass')", (day, day, url))
        for file in (root / ".trout/scenarios").iterdir():
            row = day, file.stem
            connection.execute(
                "INSERT INTO attempts VALUES (?, ?, 1, '', '', '', '', '', '', 1, '', '', 'live')", row
            )


def past(root):
    with history.connect(root) as connection:
        (runs,) = connection.execute("SELECT count(*) FROM runs").fetchone()
    return runs, EvidenceFolder(root).recorded("screen-orders-anonymous").exists()


def is_trusted(root):
    return trust.is_trusted(root, Folder(root).config().entrypoints[0])


def copied(root, to):
    time.sleep(0.02)  # File systems keep the time of birth in ticks of up to 10 ms.
    return shutil.copytree(root, to)


def as_the_first_release_left_it():
    for file in home.path().glob("projects/*/folder.json"):
        file.unlink()


@pytest.fixture
def club(tmp_path, monkeypatch):
    monkeypatch.setenv("TROUT_HOME", str(tmp_path / "home"))
    root = shutil.copytree(SAMPLE / "trout", tmp_path / "all/code/club/.trout").parent
    projects.remember(root)
    trust.confirm(root, list(Folder(root).config().entrypoints))
    write(EvidenceFolder(root).recorded("screen-orders-anonymous"), b"picture")
    add_run(root, "2026-01-01")
    add_run(root, "2026-01-02")
    return root


@pytest.fixture
def births(club):
    if not identity.identity_of(club).born:
        pytest.skip("This file system does not keep a folder's time of birth.")


@pytest.fixture
def far(tmp_path):
    (folder := tmp_path / "far/away/and/deep").mkdir(parents=True)
    return folder / "club"


@pytest.fixture(params=["this release", "the first release"])
def either_release(request, club):
    if request.param == "the first release":
        as_the_first_release_left_it()


def test_everything_follows_a_rename_and_a_move(club, far, either_release):
    renamed = club.rename(club.with_name("society"))
    assert (past(renamed), projects.remembered()) == (WHOLE, [renamed])

    renamed.rename(far)
    assert (past(far), projects.remembered()) == (WHOLE, [far])

    far.rename(club)
    assert (past(club), projects.remembered()) == (WHOLE, [club])


def test_the_list_follows_before_the_project_is_opened(club, births, either_release):
    above = club.parent.rename(club.parent.with_name("work"))

    assert projects.remembered() == [above / "club"]


def test_trust_stays_with_the_very_folder(club, far, births):
    assert is_trusted(club.rename(far))


def test_without_a_time_of_birth_the_history_follows_and_trust_does_not(club, far, monkeypatch):
    monkeypatch.setattr(identity, "_born", lambda folder: 0)
    trust.confirm(club, list(Folder(club).config().entrypoints))

    assert (past(club.rename(far)), is_trusted(far)) == (WHOLE, False)


def test_a_move_to_another_disk_brings_the_history_once_and_no_trust(club, far, either_release):
    copied(club, far)
    shutil.rmtree(club)

    assert (past(far), is_trusted(far), projects.remembered()) == (WHOLE, False, [far])
    assert past(copied(far, far.with_name("second"))) == NOTHING


def test_a_copy_starts_with_nothing(club, far, either_release):
    copied(club, far)

    assert (past(far), is_trusted(far)) == (NOTHING, False)
    assert (past(club), is_trusted(club)) == (WHOLE, True)


@pytest.mark.parametrize("name", ["club", "second"])
def test_a_copy_takes_nothing_from_an_original_that_was_renamed(club, births, either_release, name):
    renamed = club.rename(club.with_name("society"))
    copy = copied(renamed, club.with_name(name))

    assert (past(copy), is_trusted(copy)) == (NOTHING, False)
    assert past(renamed) == WHOLE


@pytest.mark.parametrize("name", ["club", "second"])
def test_an_original_that_was_out_of_sight_keeps_its_history(club, far, births, name):
    copy = copied(club.rename(far), club.with_name(name))

    assert not is_trusted(copy)
    assert past(far) == WHOLE


def test_a_fresh_checkout_in_the_same_place_keeps_the_history_and_not_the_trust(club, far, births):
    copied(club, far)
    shutil.rmtree(club)
    copied(far, club)

    assert (past(club), is_trusted(club)) == (WHOLE, False)


def test_two_projects_can_swap_names(club):
    other = copied(club, club.with_name("other"))
    add_run(other, "2026-02-01")

    aside = club.rename(club.with_name("aside"))
    other.rename(club)
    aside.rename(other)

    assert (past(club), past(other)) == ((1, False), WHOLE)


def test_another_app_does_not_get_the_history_of_one_that_is_gone(club, far, either_release):
    copied(club, far)
    url = Folder(club).config().entrypoints[0].url
    config = far / ".trout/config.yaml"
    config.write_text(config.read_text().replace(url, "https://other.example"))
    shutil.rmtree(club)

    assert past(far) == NOTHING


def test_a_history_that_a_rename_once_split_is_joined(club, far):
    copied(club, far)
    add_run(far, "2026-02-01")
    shutil.rmtree(club)
    as_the_first_release_left_it()

    assert past(far) == (3, True)


def test_a_history_of_the_first_version_is_joined_to_a_newer_one(club, far):
    copied(club, far)
    add_run(far, "2026-02-01")
    with contextlib.closing(sqlite3.connect(history.database(club))) as connection:
        connection.executescript(
            "ALTER TABLE attempts DROP COLUMN device; ALTER TABLE attempts DROP COLUMN place; PRAGMA user_version = 1"
        )
    shutil.rmtree(club)
    as_the_first_release_left_it()

    assert past(far) == (3, True)


def test_a_damaged_history_of_another_project_is_no_obstacle(club, far):
    history.database(club).write_text("Not a database.")
    copied(club, far)
    shutil.rmtree(club)

    assert past(far) == NOTHING


def test_the_stored_owner_is_read_and_a_later_version_is_refused(club):
    file = home.of_project(club) / "folder.json"
    shutil.copy(SAMPLE / "folder.json", file)
    assert (past(club), is_trusted(club)) == (WHOLE, False)

    file.write_text('{"version": 99}')
    with pytest.raises(trout.SetupError, match="version 99"):
        past(club)
