"""The export of the demo shop's baseline, under the real Playwright Test and Vitest."""

import re
from typing import get_args

import pytest

import trout_nb as trout
from tests.apps.exported import configure, playwright_test, verdicts, vitest_run
from trout_nb.model.scenario import Kind

# An assertion failed, and not the sign-in or the runner.
UNMET = r"Expected the |expect\("


def exported(app):
    """Writes the export, and gives the scenarios that have a test."""
    left_out = {one["scenario"] for one in app.generate().not_exported if not one["kind"]}
    return [one for one in app.suite() if one.id not in left_out]


def one_of_each_kind(app):
    """Those that sign in and have a parameter come first, since they use most of the export."""
    ordered = sorted(exported(app), key=lambda one: (one.role != "anonymous", ":" in one.target))
    return {one.kind: one.id for one in ordered}


def only(ids):
    return f"--grep= ({'|'.join(ids)})$"


def test_each_assertion_has_its_evidence_and_audit_finds_nothing(shop_app):
    export = shop_app.generate()

    specs = "".join((shop_app.path / file).read_text() for file in export.files if "/support/" not in file)
    omitted = {
        (one["scenario"], one["kind"]) for one in export.not_exported if "last step" not in one["reason"]
    }
    checks = [
        check
        for one in shop_app.suite()
        for check in one.checks
        if check.kind != "steps" and not check.step and not omitted & {(one.id, ""), (one.id, check.kind)}
    ]
    assert len(re.findall(r"// observed: \S.*\n +(?:await )?expect\(", specs)) == len(checks)
    found = trout.audit("tests/trout", project=shop_app.path)
    assert (found.status, found.findings, found.suppressed, found.unread) == ("pass", (), (), ())
    assert found.to_dict()["files_scanned"] >= len(export.to_frame().query("tests > 0"))


def test_each_kind_of_scenario_passes_and_no_write_reaches_the_server(shop, shop_app):
    chosen = one_of_each_kind(shop_app)

    found = verdicts(playwright_test, shop_app.path, only(chosen.values()))
    found |= verdicts(vitest_run, shop_app.path, "endpoints", f"--testNamePattern={chosen['endpoint']}")

    assert set(chosen) == set(get_args(Kind)) - {"policy", "journey"}
    assert {name: found[name] for name in chosen.values()} == dict.fromkeys(chosen.values(), "passed")
    assert (shop.writes(), shop.third_party_calls()) == ([], [])


def test_it_fails_where_the_shop_is_broken(shop, shop_app):
    shop_app.generate()
    configure(shop_app.path, expect={"timeout": 500})
    shop.break_with("query-500")

    found = verdicts(
        playwright_test, shop_app.path, only(["screen-orders-primary", "screen-orders-anonymous"])
    )

    assert found["screen-orders-anonymous"] == "passed"
    assert re.match(UNMET, found["screen-orders-primary"])
    assert shop.writes() == []


@pytest.mark.full
def test_the_whole_export_passes_and_no_write_reaches_the_server(shop, shop_app):
    scenarios = exported(shop_app)

    found = verdicts(playwright_test, shop_app.path) | verdicts(vitest_run, shop_app.path)

    assert found == {one.id: "passed" for one in scenarios}
    assert (shop.writes(), shop.third_party_calls()) == ([], [])


@pytest.mark.full
@pytest.mark.parametrize(
    ("fault", "broken"),
    [
        ("white-screen", "screen-home-anonymous"),
        ("route-removed", "screen-about-anonymous"),
        ("guard-dropped", "screen-orders-anonymous"),
    ],
)
def test_it_fails_on_the_shops_other_faults(shop, shop_app, fault, broken):
    shop_app.generate()
    shop.break_with(fault)

    assert re.match(UNMET, verdicts(playwright_test, shop_app.path, only([broken]))[broken])
