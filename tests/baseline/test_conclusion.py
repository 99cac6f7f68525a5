import pytest

from tests.apps.runs import as_run, outcome, run_record
from trout_nb.baseline import shards
from trout_nb.baseline.conclusion import concluded
from trout_nb.model.errors import InconclusiveError
from trout_nb.model.map import Map
from trout_nb.model.scenario import Shard
from trout_nb.model.verdict import RunRecord
from trout_nb.report.exporters import markdown


def run(*results):
    return concluded(run_record([]), results, Map())


def passed(name="a", **fields):
    return outcome(name, ".", **{"checks": 10, "access": "shown"} | fields)


def skipped(name="b", **fields):
    return outcome(name, "-", checks=10, role="primary", **fields)


@pytest.mark.parametrize(
    ("results", "status", "note"),
    [
        ([passed(muted=3)], "pass", ""),
        ([passed(muted=9)], "inconclusive", "9 of 10 checks are muted"),
        ([passed(), passed("c"), skipped()], "inconclusive", "Every signed-in scenario was skipped"),
        ([passed(), skipped(selected=False)], "pass", ""),
        ([passed(), skipped(also_on_base=True)], "warning", ""),
        ([skipped(selected=False)], "inconclusive", "No scenario was selected"),
        ([passed(role="admin"), *map(skipped, "bcde")], "inconclusive", "4 of 5 scenarios were skipped"),
        ([outcome("a", "F", checks=10, muted=9)], "fail", "9 of 10 checks"),
    ],
)
def test_a_run_that_checked_next_to_nothing_is_no_pass(results, status, note):
    found = run(*results)
    assert (found.status, len(found.notes)) == (status, bool(note))
    assert note in "".join(found.notes)


def test_a_run_says_how_much_it_checked_in_every_form():
    record = run(passed(muted=2), skipped(), skipped("c", selected=False))
    found = as_run(record)

    assert found.to_dict()["counts"] == {
        "scenarios": 2,
        "skipped": 1,
        "not_selected": 1,
        "checks": 20,
        "muted": 2,
    }
    assert found.to_dict()["coverage"]["screens"] == {"reached": 1, "total": 3}
    for shown in (repr(found), found._repr_html_(), markdown(record, lambda _: ())):
        assert (
            "Reached 1 of 3 screens and 0 of 0 writes. 2 of 20 checks muted, 1 of 2 scenarios skipped."
            in shown
        )
        assert "1 not selected, 1 passed, 1 skipped" in shown
    with pytest.raises(InconclusiveError, match="signed-in"):
        found.raise_for_status()
    assert (found.where(id="a").status, found.where(id="a").notes) == ("pass", ())


def test_a_limit_is_one_note_with_its_screens():
    limit = "only 400 elements were read"
    found = run(passed(limit=limit), passed("b", limit=limit))
    assert found.notes == (f"Limit: on /a, /b, {limit}, so nothing there is reported as gone.",)
    assert repr(as_run(found)).count("Limit") == 1


def merged(*results):
    """Each result is run by a shard of its own, and read back from that shard's JSON."""
    parts = []
    for index, own in enumerate(results, 1):
        part = run(*(one if one is own else skipped(one.id, selected=False) for one in results))
        part = part.model_copy(update={"shard": Shard(index=index, count=len(results), split="s")})
        parts.append(RunRecord.model_validate(as_run(part).to_dict(), extra="ignore"))
    return shards.merged(parts, Map())


def test_merged_shards_are_judged_as_a_whole():
    whole = merged(passed(), passed("b", muted=10))
    assert (whole.status, whole.notes, whole.coverage.screens.reached) == ("pass", (), 2)
    whole = merged(passed(), skipped())
    assert (whole.status, as_run(whole).counts.skipped, len(whole.notes)) == ("inconclusive", 1, 1)
