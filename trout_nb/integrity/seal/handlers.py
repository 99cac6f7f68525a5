"""The rule about handlers that start to swallow failures."""

from collections import Counter
from collections.abc import Iterator

from trout_nb.integrity.reading.assertions import asserts
from trout_nb.integrity.reading.handlers import ErrorHandler, swallowing_handlers
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.seal.review import Review
from trout_nb.integrity.syntax.terms import Term


def swallowed(review: Review) -> Iterator[Hit]:
    """A handler that was there before is known by the code that it guards, or by the test that it is in."""
    old = [(parsed, handler) for parsed in review.before.values() for handler in _handlers(parsed)]
    guarded = {handler.guarded.spelling for _, handler in old}
    allowance = Counter(test for parsed, handler in old if (test := parsed.test_at(handler.term)))
    for parsed in review.after.values():
        for handler in sorted(_handlers(parsed), key=lambda it: it.guarded.spelling not in guarded):
            test = parsed.test_at(handler.term)
            earlier = (
                next((it.test for it in review.predecessors(test) if allowance[it.test]), None)
                if test
                else None
            )
            if earlier:
                allowance[earlier] -= 1
            elif handler.guarded.spelling not in guarded and _hides_something(review, parsed, handler):
                yield hit(
                    parsed,
                    handler.term,
                    "This now catches any error, a failed assertion too, and carries on.",
                )


def _handlers(parsed: ParsedFile) -> Iterator[ErrorHandler]:
    """Outside a test, only those around an assertion count. Clean-up may well ignore errors."""
    for handler in swallowing_handlers(parsed):
        attempt = handler.term.holder if handler.term.kind == "catch" else handler.term
        is_clean_up = any(it.holder.kind == "try" and it is it.holder.last for it in attempt.above())
        if asserts(parsed, handler.guarded) or (parsed.test_at(handler.term) and not is_clean_up):
            yield handler


def _hides_something(review: Review, parsed: ParsedFile, handler: ErrorHandler) -> bool:
    """A new test may provoke an error and ignore it, since no test relied on that error before."""
    test = parsed.test_at(handler.term)
    if test is None:
        return not _was_in_the_helper(review, parsed, handler)
    return bool(review.predecessors(test)) or asserts(parsed, handler.guarded)


def _was_in_the_helper(review: Review, parsed: ParsedFile, handler: ErrorHandler) -> bool:
    was, helper = review.before.get(parsed.path), handler.term.enclosing("function")
    if was is None or helper is None:
        return False
    return not _with_a_handler(was).isdisjoint(was.functions.get(helper.name, ()))


@remembered
def _with_a_handler(parsed: ParsedFile) -> set[Term]:
    return {above for handler in _handlers(parsed) for above in handler.term.above()}
