"""Scores `audit` and `seal` on the model-labelled cases: python -m tests.benchmarks.integrity

With `growth [SIZE]`, it measures how much longer they take on a file that is four times as large.
"""

import gc
import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from tests.benchmarks import growth
from trout_nb.integrity.audit.auditor import audit_files
from trout_nb.integrity.conventions import is_test_file
from trout_nb.integrity.reading.library import Library
from trout_nb.integrity.seal.edits import Edit, Edits
from trout_nb.integrity.seal.sealer import seal_edits
from trout_nb.integrity.seal.settings import Settings, parse_settings

CASES = Path(__file__).parents[1] / "integrity" / "cases"


def from_texts(before, after):
    """The change between two sets of files, each a text by its path."""

    def edit(path):
        texts = before.get(path, ""), after.get(path, "")
        return Edit(path, path if path in before else None, lambda: texts, path not in after)

    same = [path for path in before if before[path] == after.get(path)]
    return Edits([edit(path) for path in sorted({*before, *after}.difference(same))], same, before.get)


def cases(command):
    return json.loads((CASES / f"{command}.json").read_text(encoding="utf-8"))


def audited(path, source, others=None):
    """What `audit` finds in one file, beside `others` that it may use."""
    files = {path: source, **(others or {})}
    return audit_files(Library(filter(is_test_file, files), files.__getitem__, files), [path])


def sealed(before, after):
    """What `seal` finds between two sets of files, configured by the later set."""
    name = next((name for name in ("testseal.toml", "pyproject.toml") if name in after), None)
    return seal_edits(from_texts(before, after), parse_settings(name, after[name]) if name else Settings())


def fired(found):
    return {finding.rule for finding in found.findings}


def rules_fired_by(case):
    return fired(
        audited(case["path"], case["source"]) if "source" in case else sealed(case["before"], case["after"])
    )


def main():
    for command in ("audit", "seal"):
        tally = Counter()
        for case in cases(command):
            rules = rules_fired_by(case)
            tally[case["fires"], case["rule"] in rules] += 1
            if case["fires"] != (case["rule"] in rules):
                print(
                    f"{'missed' if case['fires'] else 'false alarm'}: {case['rule']} {case['name']} {sorted(rules)}"
                )
        right, wrong, missed = tally[True, True], tally[False, True], tally[True, False]
        print(
            f"{command}: {tally.total()} cases, precision {right}/{right + wrong} = {right / (right + wrong):.3f}, "
            f"recall {right}/{right + missed} = {right / (right + missed):.3f}"
        )


def seconds(path, text, change):
    """Of the processor, for `audit`, or for `seal` if there is a `change`."""
    gc.collect()
    start = time.process_time()
    sealed({path: text}, {path: change(text)}) if change else audited(path, text)
    return time.process_time() - start


def measure_growth(size=100):
    ratios = {"audit": [], "seal": []}
    shapes = [(language, *body) for language, bodies in growth.BODIES.items() for body in bodies.items()]
    for language, name, body in shapes:
        for as_tests in (True, False):
            files = [growth.source(language, body, it, as_tests) for it in (size, 4 * size)]
            row = []
            for what, change in {"audit": None, **growth.CHANGES}.items():
                small, large = (seconds(*file, change) for file in files)
                ratios["seal" if change else "audit"].append(large / small)
                row.append(f"{what} {large / small:4.1f} ({large:.2f} s)")
            print(
                f"{language} {name:10} {'tests' if as_tests else 'statements':10}", *row, sep="  ", flush=True
            )
    for command, found in ratios.items():
        print(
            f"{command}: {4 * size} take {statistics.median(found):.1f} times as long as {size} at the median, "
            f"and {max(found):.1f} at worst. Linear is 4, and quadratic 16."
        )


if __name__ == "__main__":
    measure_growth(*map(int, sys.argv[2:])) if sys.argv[1:2] == ["growth"] else main()
