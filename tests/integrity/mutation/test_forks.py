from pathlib import Path

import pytest

from trout_nb.integrity.mutation.forks import CleanRun, ConsecutiveTests


def survey(story):
    """One test for each letter: it `r`eaches the line, `l`eaves traces, or is `q`uiet."""
    stretches = [
        ConsecutiveTests(
            tests=[f"{kind}{index}"], reached=[("a.py", 1)] * (kind == "r"), leaves_traces=kind == "l"
        )
        for index, kind in enumerate(story)
    ]
    return CleanRun(stretches=stretches)


@pytest.mark.parametrize(
    ("story", "first"),
    [("qr", ("r1",)), ("lqrqrl", ("l0", "r2", "r4")), ("lrq", ()), ("qql", ()), ("", ())],
)
def test_a_shortcut_leaves_out_quiet_tests_and_exists_only_if_some_come_before(story, first):
    assert survey(story).shortcut(Path("a.py"), 1) == first
