"""The rule about handlers that start to swallow failures."""

from collections import Counter
from collections.abc import Iterator

from trout_nb.integrity.reading.assertions import asserts
from trout_nb.integrity.reading.handlers import Handler, swallowing_handlers
from trout_nb.integrity.reading.reading import Reading
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.seal.review import Review
from trout_nb.integrity.syntax.terms import Term


def swallowed(review: Review) -> Iterator[Hit]:
    """A handler that was there before is known by the code that it guards, or by the test that it is in."""
    old = [(reading, handler) for reading in review.before.values() for handler in _handlers(reading)]
    guarded = {handler.guarded.spelling for _, handler in old}
    allowance = Counter(test for reading, handler in old if (test := reading.test_at(handler.term)))
    for reading in review.after.values():
        for handler in sorted(_handlers(reading), key=lambda it: it.guarded.spelling not in guarded):
            test = reading.test_at(handler.term)
            earlier = (
                next((it.test for it in review.forebears(test) if allowance[it.test]), None) if test else None
            )
            if earlier:
                allowance[earlier] -= 1
            elif handler.guarded.spelling not in guarded and _hides_something(review, reading, handler):
                yield hit(
                    reading,
                    handler.term,
                    "This now catches any error, a failed assertion too, and carries on.",
                )


def _handlers(reading: Reading) -> Iterator[Handler]:
    """Outside a test, only those around an assertion count. Clean-up may well ignore errors."""
    for handler in swallowing_handlers(reading):
        attempt = handler.term.holder if handler.term.kind == "catch" else handler.term
        is_clean_up = any(it.holder.kind == "try" and it is it.holder.last for it in attempt.above())
        if asserts(reading, handler.guarded) or (reading.test_at(handler.term) and not is_clean_up):
            yield handler


def _hides_something(review: Review, reading: Reading, handler: Handler) -> bool:
    """A new test may provoke an error and ignore it, since no test relied on that error before."""
    test = reading.test_at(handler.term)
    if test is None:
        return not _was_in_the_helper(review, reading, handler)
    return bool(review.forebears(test)) or asserts(reading, handler.guarded)


def _was_in_the_helper(review: Review, reading: Reading, handler: Handler) -> bool:
    was, helper = review.before.get(reading.path), handler.term.enclosing("function")
    if was is None or helper is None:
        return False
    return not _with_a_handler(was).isdisjoint(was.functions.get(helper.name, ()))


@remembered
def _with_a_handler(reading: Reading) -> set[Term]:
    return {above for handler in _handlers(reading) for above in handler.term.above()}
