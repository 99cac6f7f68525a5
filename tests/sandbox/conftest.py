import contextlib
import shutil
from pathlib import Path

import pytest

import trout_nb as trout
from trout_nb.sandbox.assembly import Assembler
from trout_nb.sandbox.lite import Lite
from trout_nb.source.backend import read_blueprint
from trout_nb.store.folder import Folder
from trout_nb.store.seeds import SeedFolder

CLUB = Path(__file__).with_name("club")


def quietly(progress):
    pass


@pytest.fixture(scope="session")
def built_club(empty, tmp_path_factory):
    """A small app with its sandbox and its policy scenarios. It has no deployment."""
    app = trout.Project(shutil.copytree(CLUB, tmp_path_factory.mktemp("built") / "club"))
    app.sandbox()
    app.build(sandbox="only")
    return app


@pytest.fixture
def club(built_club, tmp_path):
    """A copy, free to be changed."""
    return trout.Project(shutil.copytree(built_club.path, tmp_path / "club"))


@pytest.fixture
def project(empty, tmp_path):
    """Makes a project of these files. A name without a folder is a migration's."""

    def make(**files):
        for name, text in files.items():
            path = tmp_path / "app" / (name if "/" in name else f"supabase/migrations/{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return trout.Project(tmp_path / "app")

    return make


@pytest.fixture(scope="session")
def running(empty):
    """Starts a project's sandbox as it is stored."""

    @contextlib.contextmanager
    def start(app):
        blueprint = read_blueprint(app.path, app._workspace.scan())
        with Lite(empty.parent) as lite:
            Assembler(lite, empty, blueprint, quietly).assemble(SeedFolder(Folder(app.path)).seed())
            lite.keep()
            yield lite

    return start
