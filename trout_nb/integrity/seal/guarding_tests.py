"""The rule about a source file that changes together with the test that guards it."""

import posixpath
import re
from collections.abc import Iterator

from trout_nb.integrity.conventions import language_of
from trout_nb.integrity.rules import Hit
from trout_nb.integrity.seal.review import Review
from trout_nb.integrity.seal.settings import Settings, matches
from trout_nb.repository.files import is_under, join


def changed_together(review: Review) -> Iterator[Hit]:
    tests = [edit for edit in review.edits if edit.path in review.after or edit.path in review.before]
    for source in review.sources:
        for test in tests:
            if _guards(review.settings, test.path, source.path):
                pairs = enumerate(zip(test.before.splitlines(), test.after.splitlines(), strict=False), 1)
                line = next((at for at, (was, now) in pairs if was != now), 1)
                message = f"This test changes together with {source.path}, which it guards."
                yield Hit(test.path, line, message, "", (source.path,), confidence="low")


def _guards(settings: Settings, test: str, source: str) -> bool:
    if any(
        matches(source, (glob,)) and matches(test, tests) for glob, tests in settings.guarding_tests.items()
    ):
        return True
    is_in_a_root = any(is_under(source, join(root)) for root in settings.source_roots)
    return is_in_a_root and language_of(source) is not None and _stem(source) == _stem(test) != "__init__"


def _stem(path: str) -> str:
    return re.sub(r"^test_|_test$", "", posixpath.basename(path).partition(".")[0])
