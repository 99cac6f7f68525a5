"""Rules about assertions that are removed, weakened or given more room."""

import re
from collections.abc import Iterator
from dataclasses import replace

from trout_nb.integrity.conventions import language_of
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.seal import scenarios
from trout_nb.integrity.seal.lineage import VersionOfTest
from trout_nb.integrity.seal.matching import LostPromise
from trout_nb.integrity.seal.promises import Promise
from trout_nb.integrity.seal.review import Review

_DEFINED = re.compile(r"^\s*(?:export |default |async )*(?:def|class|function\*?|const) (\w+)", re.M)


def removed(review: Review) -> Iterator[Hit]:
    gone = [lost for lost in review.lost_promises if lost.loss.kind == "removed"]
    retired = _retired_names(review) if gone else set()
    for lost in gone:
        successor = next(
            (it for it in review.successors[lost.version] if it.title == lost.version.title), None
        )
        if not _is_about(lost, retired, successor is None):
            yield _from_a_test(lost, successor) if successor else _with_its_test(review, lost)
    yield from scenarios.removed(review)


def weakened(review: Review) -> Iterator[Hit]:
    yield from _replacements(review, "weakened")
    yield from scenarios.weakened(review)


def widened(review: Review) -> Iterator[Hit]:
    return _replacements(review, "widened")


def _replacements(review: Review, kind: str) -> Iterator[Hit]:
    for lost in review.lost_promises:
        if lost.loss.kind == kind and (new := lost.new):
            found = hit(new.parsed, new.site, f"An assertion of '{new.test.name}' {lost.loss.how}.")
            yield replace(found, code=f"{_marked('-', lost.old)}\n{_marked('+', new)}")


def _from_a_test(lost: LostPromise, successor: VersionOfTest) -> Hit:
    old, now = lost.old, successor.test.term
    found = hit(old.parsed, old.site, f"The test '{old.test.name}' no longer makes this assertion.")
    line = min(now.line + max(old.site.line - old.test.term.line, 0), now.last_line)
    return replace(found, file=successor.path_now, line=line, column=1, code=_marked("-", old))


def _with_its_test(review: Review, lost: LostPromise) -> Hit:
    """One finding for the whole test, placed where it used to be."""
    old, remains = lost.old, review.after.get(lost.version.path_now)
    found = hit(
        old.parsed,
        old.test.term,
        f"The test '{old.test.name}' is gone or renamed, and no test makes this assertion.",
    )
    line = max(1, min(found.line, len(remains.lines) - 1)) if remains else found.line
    return replace(found, file=lost.version.path_now, line=line, column=1, code=_marked("-", old))


def _marked(sign: str, promise: Promise) -> str:
    term = promise.written.term if promise.written.term.is_within(promise.parsed.root) else promise.site
    return "\n".join(f"{sign} {line.strip()}" for line in promise.parsed.code(term).split("\n"))


def _retired_names(review: Review) -> set[str]:
    """What the change takes out of the app altogether. Its tests go with it."""
    sources = [edit for edit in review.sources if language_of(edit.path)]
    left = {word for edit in sources for word in re.findall(r"\w+", edit.after)}
    return {name for edit in sources for name in _DEFINED.findall(edit.before)} - left


def _is_about(lost: LostPromise, retired: set[str], is_test_gone: bool) -> bool:
    used = (lost.old.claim.subject, lost.old.test.term) if is_test_gone else (lost.old.claim.subject,)
    return any(term.kind == "call" and term.verb in retired for part in used for term in part.walk())
