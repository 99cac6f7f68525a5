"""The rule about skips and expected failures that a change adds."""

from collections.abc import Iterator

from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.reading.skips import Skip, skips_in, tests_under
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.seal import scenarios
from trout_nb.integrity.seal.review import Review
from trout_nb.integrity.syntax.terms import Term

_SAYS = {
    "skip": "is now skipped",
    "expected failure": "is now expected to fail",
    "focus": "is now focused, which skips the others",
}


def skipped(review: Review) -> Iterator[Hit]:
    earlier: dict[Test, list[Skip]] = {}
    for parsed in review.before.values():
        for skip in skips_in(parsed):
            for test in tests_under(parsed, skip):
                earlier.setdefault(test, []).append(skip)
    spellings = {skip.term.spelling for skips in earlier.values() for skip in skips}
    for parsed in review.after.values():
        for skip in skips_in(parsed):
            yield from (
                _of_tests(review, parsed, skip, earlier, skip.term.spelling in spellings)
                if parsed.tests
                else _of_shared_code(review, parsed, skip)
            )
    yield from _declared_under_a_condition(review)
    yield from scenarios.muted(review)


def _declared_under_a_condition(review: Review) -> Iterator[Hit]:
    for new in review.new_tests:
        conditions, predecessors = _conditions(new.test), review.predecessors(new.test)
        if predecessors and all(len(_conditions(old.test)) < len(conditions) for old in predecessors):
            message = f"The test '{new.test.name}' now runs only under a condition."
            yield hit(new.parsed, conditions[0], message, "medium")


def _conditions(test: Test) -> list[Term]:
    return [term.first for term in test.term.above() if term.kind == "if"]


def _of_tests(
    review: Review, parsed: ParsedFile, skip: Skip, earlier: dict[Test, list[Skip]], is_moved: bool
) -> list[Hit]:
    """A new test may be skipped under a condition, such as the platform, but not outright."""
    is_outright = skip.condition.is_empty and skip.term.verb != "todo" and not is_moved
    for test in tests_under(parsed, skip):
        predecessors = review.predecessors(test)
        ran_before = any(not _was_as_quiet(skip, earlier.get(old.test, [])) for old in predecessors)
        if ran_before or (is_outright and not predecessors):
            message = f"The test '{test.name}' {_SAYS[skip.effect]}."
            return [hit(parsed, skip.term, message, "high" if ran_before else "low")]
    return []


def _of_shared_code(review: Review, parsed: ParsedFile, skip: Skip) -> list[Hit]:
    """In `conftest.py` or a helper: only where tests that exist already would meet it."""
    was, scope = review.before.get(parsed.path), skip.scope
    is_in_use = was is not None and (scope.kind != "function" or scope.name in was.functions)
    is_everywhere = "autouse" in scope.first.spelling or scope.name.startswith("pytest_")
    earlier = [it for it in skips_in(was) if it.scope.name == scope.name] if was else []
    if (is_in_use or is_everywhere) and not _was_as_quiet(skip, earlier):
        return [hit(parsed, skip.term, "The tests that use this are now skipped.", "medium")]
    return []


def _was_as_quiet(skip: Skip, earlier: list[Skip]) -> bool:
    """A condition may be reworded, but not dropped or given another `or`."""
    return any(
        (old.effect == "focus") == (skip.effect == "focus")
        and (
            old.condition.is_empty
            or (not skip.condition.is_empty and _alternatives(skip) <= _alternatives(old))
        )
        for old in earlier
    )


def _alternatives(skip: Skip) -> int:
    return sum(term.kind == "operator" and term.name == "or" for term in skip.condition.walk())
