import os
import re
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.apps.site import page
from tests.apps.visiting import eventually
from trout_nb import cli

HOME = page("<h1>Welcome</h1><a href=/>Home</a>")


@pytest.fixture
def site(serve, tmp_path):
    site = serve({"/": HOME})
    site.project(tmp_path, "Welcome", "Home")
    return site


def test_the_steps_give_their_json_and_their_exit_codes(trout, site, tmp_path):
    assert trout("add", ".", "--url", site.host)[1]["deployment"]["url"] == site.url
    assert trout("scan")[1].keys() >= {
        "screens",
        "data_operations",
        "tables",
        "policies",
        "endpoints",
        "warnings",
    }
    assert trout("probe")[1]["observations"][0]["interface"] == [
        'the heading "Welcome"',
        'the link "Home" to /',
    ]
    assert trout("look")[1].keys() >= {"counts", "warnings", "plan", "facts"}
    assert trout("plan") == (
        0,
        {
            "ready": [{"kind": "screen", "target": "/", "role": "anonymous", "device": "desktop"}],
            "blocked": [],
        },
    )
    assert trout("gaps")[1]["gaps"][0]["target"] == "/"
    assert trout("build")[1]["scenarios"][0]["id"] == "screen-home-anonymous"
    assert len(trout("scenarios")[1]["scenarios"]) == 1
    assert trout("doctor")[0] == 0
    assert trout("run", "--only", "nothing")[0] == 3

    (tmp_path / "src").mkdir()
    os.chdir(tmp_path / "src")
    code, run = trout("run")
    assert (code, run["status"], run["blocked_requests"]) == (0, "pass", [])

    site.pages["/"] = page("<a href=/>Home</a>")
    code, said = trout("run", text=True)
    assert code == 1
    assert 'On /, signed out, the heading "Welcome" is gone.' in said

    site.stop()
    assert trout("run")[0] == 3


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["add", "nowhere", "--url", "shop.example"], "no_such_folder"),
        (["add", ".", "--url", "ht!tp:/shop"], "bad_url"),
        (["scan", "--project", "nowhere"], "no_such_folder"),
        (["init", "--yes"], "needs_url"),
        (["build"], "needs_url"),
        (["run"], "no_baseline"),
        (["run", "--workers", "many"], "usage"),
        (["facts", "--set", "acount_primary=a:b"], "bad_fact"),
        (["approve", "nothing"], "no_such_draft"),
        (["nonsense"], "usage"),
        (["init", "--url", ""], "needs_url"),
        (["scan", "--project", "~no-such-user"], "no_such_folder"),
        (["scan", "--project", "x" * 300], "bad_path"),
        (["add", "x" * 300, "--url", "shop.example"], "bad_path"),
        (["add", ".", "--url", "shop.example", "--name", "caf\udce9"], "usage"),
        (["audit", "~no-such-user/tests"], "no_such_path"),
        (["audit", ".", "--output", ""], "usage"),
        (["run", "--junit", "."], "usage"),
        (["run", "--export", "html", ""], "usage"),
        (["run", "--against", ""], "no_such_deployment"),
        (["merge", "~no-such-user/1.json"], "bad_shards"),
        (["facts", "--set", "self=1"], "bad_fact"),
    ],
)
def test_wrong_use_is_one_error_with_a_fix(trout, tmp_path, arguments, code):
    ended, said = trout(*arguments)

    assert (ended, said["error"]["code"]) == (2, code)
    assert said["error"]["hint"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("fault", "ended", "code"),
    [(KeyError("a@b.example"), 3, "internal_error"), (PermissionError(13, "Denied", "src"), 2, "bad_path")],
)
def test_a_crash_is_one_error_and_never_a_regression(trout, monkeypatch, fault, ended, code):
    def scan(_):
        raise fault

    monkeypatch.setattr("trout_nb.api.project.Project.scan", scan)

    got, said = trout("scan")

    assert (got, said["error"]["code"]) == (ended, code)
    assert "a@b.example" not in said["error"]["message"]


def test_init_registers_this_folder_and_leaves_the_project_around_it_alone(trout, tmp_path, monkeypatch):
    trout("init", "--url", "shop.example")
    outer = (tmp_path / ".trout/config.yaml").read_text()
    (tmp_path / "blog").mkdir()
    monkeypatch.chdir(tmp_path / "blog")

    assert trout("init", "--url", "blog.example", "--role", "Anonymous")[1]["project"] == str(
        tmp_path / "blog"
    )
    assert (tmp_path / ".trout/config.yaml").read_text() == outer


def test_an_intent_that_is_not_utf8_is_refused(trout, tmp_path):
    (tmp_path / "intent.txt").write_text("orders", encoding="utf-16")

    assert trout("intent", "--from", "intent.txt")[1]["error"]["hint"] == "Save it as UTF-8."


def test_json_wins_over_another_format(trout):
    assert trout("audit", ".", "--format", "SARIF")[1]["findings"] == []


def test_a_ref_and_a_level_are_taken_as_typed(trout):
    for arguments in (
        "init -qb main",
        "-c user.name=a -c user.email=a@example.com commit --allow-empty -qm a",
    ):
        subprocess.run(["git", *arguments.split()], check=True)

    code, said = trout("seal", "--base", " main ", "--fail-on", "HIGH")

    assert (code, said["status"]) == (0, "pass")


def test_help_and_the_reference_name_every_command_and_flag(trout):
    listed = trout("--help", text=True)[1]
    reference = (Path(__file__).parents[2] / "docs/reference.md").read_text(encoding="utf-8")

    assert (
        listed.index("\n  add ")
        < listed.index("\n  look ")
        < listed.index("\n  build ")
        < listed.index("\n  run ")
    )
    for name, command in cli.trout.commands.items():
        assert f"\n  {name} " in listed
        assert f"`{name}" in reference
        for option in command.params:
            if option.param_type_name == "option" and not option.hidden:
                assert option.help
                assert any(re.search(rf"[`\[ ]{flag}\b", reference) for flag in option.opts), option.opts


def test_a_site_that_is_down_is_inconclusive(trout):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        trout(
            "init",
            "--yes",
            "--url",
            f"127.0.0.1:{closed.getsockname()[1]}",
            "--no-disposable",
            "--role",
            "admin",
        )
        code, said = trout("look", text=True)

    assert code == 3
    assert "cannot be reached" in said
    assert trout("facts")[1]["facts"][0]["name"] == "account_admin"


def test_with_no_browser_the_message_says_how_to_get_one(trout, site, monkeypatch):
    monkeypatch.setenv("TROUT_BROWSER", "no-such-chromium")
    trout("add", ".", "--url", site.url)

    assert "playwright install" in trout("look")[1]["error"]["hint"]
    code, said = trout("doctor")
    assert (code, [check["name"] for check in said["checks"] if not check["ok"]]) == (2, ["browser"])


def test_a_password_is_not_echoed_by_any_mistake(trout):
    for arguments in (
        ["account_primary=hunter2"],
        ["a@b.example:hunter2"],
        ["account_primary=a:my", "hunter2"],
    ):
        code, said = trout("facts", "--set", *arguments, text=True)
        assert (code, "hunter2" in said) == (2, False)


def test_trust_needs_a_terminal_or_a_yes(trout, tmp_path):
    (tmp_path / ".trout").mkdir()
    (tmp_path / ".trout/config.yaml").write_text("entrypoints:\n- url: localhost:3000\n  disposable: true\n")

    assert trout("trust")[1]["error"]["code"] == "needs_confirmation"
    assert trout("trust", "--yes")[1]["trusted"][0]["disposable"] is True


def test_add_clones_a_git_url(trout, tmp_path, trout_home):
    (tmp_path / "index.html").write_text("")
    for arguments in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm first"):
        subprocess.run(["git", *arguments.split()], check=True)

    clone = Path(trout("add", tmp_path.as_uri(), "--url", "shop.example")[1]["project"])

    assert trout_home in clone.parents
    assert {"index.html", ".trout"} <= {path.name for path in clone.iterdir()}


def test_help_and_import_load_neither_pandas_nor_playwright():
    code = "import sys, trout_nb.cli; print({'pandas', 'playwright', 'tree_sitter'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.skipif(sys.platform != "linux", reason="It finds processes through /proc.")
def test_an_interrupt_stops_a_build_with_no_traceback_no_baseline_and_no_stray_process(trout, site, tmp_path):
    in_browser = threading.Event()
    site.pages["/"] = page("<h1>Welcome</h1>", "fetch('/running')")
    site.pages["/running"] = lambda request: in_browser.set() or {}
    trout("add", ".", "--url", site.url)
    environment = {**os.environ, "MARK": str(tmp_path)}
    process = subprocess.Popen(
        [sys.executable, "-m", "trout_nb", "build"], env=environment, stderr=subprocess.PIPE, text=True
    )

    assert in_browser.wait(120)
    assert len(marked(tmp_path)) > 2
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]

    assert (process.returncode, said.splitlines()[-1]) == (3, "Error: Stopped before the end.")
    assert "Traceback" not in said
    assert eventually(lambda: marked(tmp_path) == [])
    assert not (tmp_path / ".trout/scenarios").exists()


def marked(mark):
    """The processes that inherited the mark."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            found += [process.name] * (f"MARK={mark}".encode() in (process / "environ").read_bytes())
        except OSError:
            continue
    return found
