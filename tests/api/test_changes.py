"""Selection on real git repositories."""

import shutil
import subprocess

import pytest

from tests.apps.checks import a_check
from trout_nb.api.running import affected
from trout_nb.api.workspace import Workspace
from trout_nb.model.errors import SetupError
from trout_nb.model.scenario import Scenario
from trout_nb.store.folder import Folder

NAMES = ("cart", "menu", "news")
CHECKS = [a_check(expect="a title", kind="title")]
SUITE = [Scenario(id=one, kind="screen", target=f"/{one}", role="anonymous", checks=CHECKS) for one in NAMES]
PAGE = "export default function Page() {\n  return <p>Open</p>;\n}\n"
CART = 'import Total from "../../lib/total";\nexport default () => <Total />;\n'
APP = {
    ".gitignore": "*.log\n",
    "package.json": '{"dependencies": {"next": "15"}}',
    "lib/total.tsx": PAGE,
    "app/cart/page.tsx": CART,
    "app/menu/page.tsx": PAGE,
    "app/news/page.tsx": 'export default () => db.from("news").select();',
    "supabase/migrations/1.sql": "create table news (id int);",
}
CLOSED = PAGE.replace("Open", "Closed")


def git(folder, *arguments):
    settings = (
        "user.name=Test",
        "user.email=test@example.com",
        "commit.gpgsign=false",
        "core.autocrlf=false",
    )
    options = [word for one in (*settings, "protocol.file.allow=always") for word in ("-c", one)]
    subprocess.run(["git", *options, *arguments], cwd=folder, check=True, capture_output=True)


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


def commit(folder, files):
    write(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change")


def started(folder, files):
    folder.mkdir()
    git(folder, "init", "-b", "main")
    commit(folder, files)
    git(folder, "switch", "-c", "work")
    return folder


def chosen(folder, ref="main"):
    return affected(Workspace(Folder(folder)), SUITE, ref)


@pytest.fixture
def repo(tmp_path):
    return started(tmp_path / "my shop", APP)


def test_committed_unstaged_and_untracked_changes_all_count(repo):
    commit(repo, {"lib/total.tsx": CLOSED})
    write(repo, {"app/menu/page.tsx": CLOSED, "supabase/migrations/2 é.sql": "drop table news;"})
    assert chosen(repo, " main\n") == {
        "cart": "lib/total.tsx changed, and this visits /cart.",
        "menu": "app/menu/page.tsx changed, and this visits /menu.",
        "news": "supabase/migrations/2 é.sql changed, and this visits /news.",
    }


def test_ignored_files_line_endings_and_later_commits_of_the_ref_do_not_count(repo):
    git(repo, "switch", "main")
    commit(repo, {"lib/total.tsx": CLOSED})
    git(repo, "switch", "work")
    write(repo, {"debug.log": "", "app/menu/page.tsx": "\ufeff" + PAGE.replace("\n", "\r\n")})
    assert chosen(repo) == {}


def test_a_renamed_file_selects_everything_until_its_import_is_mended(repo):
    git(repo, "mv", "lib/total.tsx", "lib/sum.tsx")
    assert set(chosen(repo)) == set(NAMES)
    commit(repo, {"app/cart/page.tsx": CART.replace("lib/total", "lib/sum")})
    assert set(chosen(repo)) == {"cart"}


def test_a_deleted_migration_selects_its_tables(repo):
    commit(repo, {"supabase/migrations/2.sql": "alter table news add title text;"})
    (repo / "supabase/migrations/2.sql").unlink()
    assert set(chosen(repo, "HEAD")) == {"news"}


def test_a_deleted_route_selects_everything(repo):
    shutil.rmtree(repo / "app/menu")
    assert chosen(repo) == dict.fromkeys(
        NAMES, "The route /menu came or went, and any screen may lead there."
    )


def test_a_commit_that_is_undone_on_disk_may_still_be_deployed(repo):
    commit(repo, {"lib/total.tsx": CLOSED})
    write(repo, {"lib/total.tsx": PAGE})
    assert set(chosen(repo)) == set(NAMES)


def test_a_link_that_leads_elsewhere_selects_everything(repo):
    (link := repo / "lib/total.tsx").rename(repo / "lib/open.tsx")
    link.symlink_to("open.tsx")
    commit(repo, {"lib/closed.tsx": CLOSED})
    link.unlink()
    link.symlink_to("closed.tsx")
    assert set(chosen(repo, "HEAD")) == set(NAMES)


def test_a_submodule_at_another_commit_selects_everything(repo, tmp_path):
    git(repo, "submodule", "add", started(tmp_path / "kit", {"a.ts": ""}), "kit")
    commit(repo, {})
    assert chosen(repo, "HEAD") == {}
    commit(repo / "kit", {"a.ts": "1;"})
    assert chosen(repo, "HEAD")["menu"].startswith("kit changed")


def test_a_scenarios_own_file_selects_it_and_the_settings_select_everything(repo):
    write(repo, {".trout/scenarios/menu.yaml": "", ".trout/plan.yaml": ""})
    assert chosen(repo) == {"menu": "Its scenario file changed."}
    write(repo, {".trout/config.yaml": "entrypoints: []"})
    assert ".trout/config.yaml" in chosen(repo)["cart"]


@pytest.mark.parametrize("manifest", ['{"workspaces": ["apps/*"]}', "{}"], ids=["workspace", "plain"])
def test_an_app_in_a_folder_of_the_repository_sees_changes_outside_it(tmp_path, manifest):
    files = {f"apps/web/{path}": text for path, text in APP.items()}
    top = started(tmp_path / "all", files | {"package.json": manifest})
    write(top, {"apps/web/lib/total.tsx": CLOSED, "README.md": "Hello"})
    assert chosen(top / "apps/web") == {"cart": "lib/total.tsx changed, and this visits /cart."}
    write(top, {"pnpm-lock.yaml": "lockfileVersion: 9"})
    assert chosen(top / "apps/web")["menu"].startswith("../../pnpm-lock.yaml changed")


@pytest.mark.parametrize("ref", ["mian", "", "--output=stolen", "main..work"])
def test_an_unknown_ref_is_named(repo, ref):
    with pytest.raises(SetupError, match=f"no commit called {ref!r}"):
        chosen(repo, ref)


def test_a_shallow_clone_is_told_to_fetch_the_history(repo, tmp_path):
    commit(repo, {"lib/total.tsx": CLOSED})
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", repo.as_uri(), "shallow")
    for ref in ("origin/main", "HEAD~1"):
        with pytest.raises(SetupError) as raised:
            chosen(tmp_path / "shallow", ref)
        assert "fetch-depth: 0" in raised.value.hint


def test_a_folder_outside_git_is_told_so(tmp_path):
    write(tmp_path, APP)
    with pytest.raises(SetupError, match="not in a git repository"):
        chosen(tmp_path)
