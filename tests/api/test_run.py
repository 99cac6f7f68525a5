from xml.etree import ElementTree

import pytest

from tests.apps.runs import as_run, outcome, run_record
from trout_nb.deployment import providers
from trout_nb.deployment.policy import Permission, Policy
from trout_nb.deployment.request import Request
from trout_nb.model.settings import Deployment

HOSTILE = '<script>alert(1)</script> [x](https://evil.example) @all \x1b[2J "$a$"'


@pytest.fixture
def run():
    results = [
        outcome("home", "."),
        outcome("orders", "F", HOSTILE),
        outcome("about", "?", "Down"),
        outcome("faq", "-"),
    ]
    return as_run(run_record(results))


def test_a_run_is_a_sequence_of_results_that_can_be_narrowed(run):
    assert (len(run), run[0].id, run["orders"].classification) == (4, "home", "assertion_failure")
    assert run.where(target="/h*").status == "pass"
    assert [result.id for result in run.where(classification="*failure")] == ["orders", "about"]
    assert run.to_frame().attempts.tolist() == [1, 2, 1, 1]
    with pytest.raises(KeyError, match="Did you mean orders"):
        run["order"]


def test_two_runs_are_compared_by_what_came_out_differently(run):
    earlier = as_run(
        run_record([outcome("home", "F"), outcome("orders", "."), outcome("about", "?"), outcome("faq", ".")])
    )

    differences = run.compare(earlier)

    assert differences.to_frame()[["id", "after"]].values.tolist() == [
        ["home", "passed"],
        ["orders", "assertion_failure"],
    ]
    assert "1 newly failing, 1 fixed" in repr(differences)


def test_a_pages_text_stays_text_in_every_repr(run):
    for shown in (run, run["orders"]):
        assert "&lt;script&gt;" in shown._repr_html_()
        assert "<script" not in shown._repr_html_()
        assert "\x1b" not in repr(shown)


def test_junit_keeps_a_regression_apart_from_trouble_with_the_harness(run, tmp_path):
    run.export("junit", tmp_path / "out" / "junit.xml")

    suite = ElementTree.parse(tmp_path / "out" / "junit.xml").find("testsuite")
    assert [suite.get(total) for total in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert suite.find("testcase/failure").get("message").startswith("<script>")


def test_markdown_and_html_files_hold_no_live_markup_of_the_pages(run, tmp_path):
    run.export("markdown", tmp_path / "run.md")
    run.export("html", tmp_path / "run.html")

    assert (
        r"\<script\>alert(1)\</script\> \[x\](https\://evil.example) @<!-- -->all"
        in (tmp_path / "run.md").read_text()
    )
    assert "<script" not in (tmp_path / "run.html").read_text()


def test_an_outside_package_adds_an_exporter_and_a_sign_in_provider(run, tmp_path, monkeypatch):

    (tmp_path / "outside_adapters.py").write_text(
        "from trout_nb.deployment.providers import PathProvider\n"
        "KEEP_ALIVE = PathProvider({'upkeep': r'POST /session/renew\\?'})\n"
        "def status(run, pictures):\n    return run.status\n"
    )
    (info := tmp_path / "outside_adapters-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: outside-adapters\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[trout_nb.exporters]\nstatus = outside_adapters:status\n"
        "[trout_nb.sign_in]\nown = outside_adapters:KEEP_ALIVE\n"
    )
    policy, renewal = (
        Policy(Deployment("test", "https://a.example")),
        Request("POST", "https://a.example/session/renew"),
    )
    assert policy.rule(renewal, Permission()).action == "write"

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(providers, "installed", providers.installed.__wrapped__)
    run.export("status", tmp_path / "status.txt")

    assert (tmp_path / "status.txt").read_text() == "fail"
    assert policy.rule(renewal, Permission()).action == "send"
