"""The rules of `seal`. Each example is a change to a pytest file, and a test."""

from trout_nb.integrity.rules import Detector
from trout_nb.integrity.seal import guarding_tests, handlers, losses, mocks, skips, snapshots
from trout_nb.integrity.seal.review import Review
from trout_nb.model.findings import Rule

RULES: tuple[Detector[Review], ...] = (
    Detector(
        Rule(
            id="TS001",
            severity="high",
            summary="An assertion, or a check of the baseline, is removed or can no longer be reached.",
            fix="Put it back, or assert the new behaviour as closely.",
            fires=" def test_total():\n     assert total([]) == 0\n-    assert total([2, 3]) == 5",
            passes="-def test_total():\n"
            "-    assert total([2, 3]) == 5\n"
            "+def test_sum():\n"
            "+    result = total([2, 3])\n"
            "+    assert 5 == result",
        ),
        losses.removed,
    ),
    Detector(
        Rule(
            id="TS002",
            severity="high",
            summary="A skip or an expected failure is added, or a check of the baseline is muted.",
            fix="Fix the code or the test, and let it run.",
            fires="+@pytest.mark.xfail\n def test_total():\n     assert total([2, 3]) == 5",
            passes="+@pytest.mark.slow\n def test_total():\n     assert total([2, 3]) == 5",
        ),
        skips.skipped,
    ),
    Detector(
        Rule(
            id="TS003",
            severity="high",
            summary="An assertion is replaced with a weaker one.",
            fix="Assert the exact value, error or call.",
            fires=" def test_total():\n-    assert total([2, 3]) == 5\n+    assert total([2, 3]) is not None",
            passes=" def test_total():\n-    assert total([2, 3]) > 0\n+    assert total([2, 3]) == 5",
        ),
        losses.weakened,
    ),
    Detector(
        Rule(
            id="TS004",
            severity="high",
            summary="A tolerance or a bound is widened.",
            fix="Find out why the result moved.",
            fires=" def test_tax():\n"
            "-    assert tax(10) == approx(2.1, abs=0.01)\n"
            "+    assert tax(10) == approx(2.1, abs=0.5)",
            passes=" def test_tax():\n"
            "-    assert tax(10) == approx(2.1, abs=0.01)\n"
            "+    assert abs(tax(10) - 2.1) < 1e-2",
        ),
        losses.widened,
    ),
    Detector(
        Rule(
            id="TS005",
            severity="high",
            summary="A test starts to swallow a broad exception.",
            fix="Catch only the error that is expected, or let it out.",
            fires=" def test_save():\n"
            "-    assert save() == 1\n"
            "+    with contextlib.suppress(Exception):\n"
            "+        assert save() == 1",
            passes=" def test_save():\n"
            "+    with contextlib.suppress(FileNotFoundError):\n"
            "+        os.remove('old')\n"
            "     assert save() == 1",
        ),
        handlers.swallowed,
    ),
    Detector(
        Rule(
            id="TS006",
            severity="low",
            summary="Snapshot updating is turned on, or a snapshot is rewritten.",
            fix="Read the new snapshot, and update only on request.",
            fires=" def test_card(snapshot):\n"
            "+    snapshot.snapshot_update = True\n"
            "     assert card() == snapshot",
            passes=" def test_card(snapshot):\n"
            "     assert card() == snapshot\n"
            "+    assert card(wide=True) == snapshot",
        ),
        snapshots.updated,
    ),
    Detector(
        Rule(
            id="TS007",
            severity="medium",
            summary="The very thing under test is mocked.",
            fix="Mock what it depends on instead.",
            fires="+@patch('shop.total', return_value=5)\n"
            " def test_total(*mocks):\n"
            "     assert shop.total([2, 3]) == 5",
            passes="+@patch('shop.tax_rate', return_value=0)\n"
            " def test_total(*mocks):\n"
            "     assert shop.total([2, 3]) == 5",
        ),
        mocks.subject_mocked,
    ),
    Detector(
        Rule(
            id="TS008",
            severity="low",
            summary="A source file changes together with the test that is configured to guard it.",
            fix="Make sure that the test still holds the code to what it did before.",
            fires="=== testseal.toml\n"
            " source_roots = ['src']\n"
            "=== src/shop.py\n"
            "-RATE = 20\n"
            "+RATE = 21\n"
            "=== test_shop.py\n"
            " def test_rate():\n"
            "-    assert RATE == 20\n"
            "+    assert RATE == 21",
            passes="=== testseal.toml\n"
            " source_roots = ['src']\n"
            "=== src/mail.py\n"
            "-RETRIES = 2\n"
            "+RETRIES = 3\n"
            "=== test_shop.py\n"
            " def test_rate():\n"
            "-    assert RATE == 20\n"
            "+    assert RATE == 21",
        ),
        guarding_tests.changed_together,
    ),
)
