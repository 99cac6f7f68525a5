"""The rule about fixed, real sleeps."""

import re
from collections.abc import Iterator

from trout_nb.integrity.audit.surroundings import is_replaced, mentions
from trout_nb.integrity.reading.names import name_of, parameter_names
from trout_nb.integrity.reading.reading import Reading
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import number_of

_FAKE_TIMERS = (
    r"useFakeTimers|fakeAsync|timers|clock|runTest|runBlockingTest|start_paused|pause|synctest|autojump_clock"
)
_VAGUE_NAMES = ("wait", "delay", "pause", "cy.wait")


def sleeps(reading: Reading) -> Iterator[Hit]:
    real = (call for call in _candidates(reading) if _is_real(reading, call))
    for site in dict.fromkeys(site for call in real for site in _sites(reading, call)):
        if not (_is_zero(reading, site) or _is_polling(reading, site) or _is_faked(reading, site)):
            yield hit(reading, site, "This waits for a fixed time.")


def _candidates(reading: Reading) -> Iterator[Term]:
    yield from reading.calls_to(reading.dialect.sleeps)
    promised = reading.calls_to(r"(util\.)?promisify\(\)")
    yield from (call for call in promised if reading.names.value(call.first).argument(0).name == "setTimeout")
    # Go's `<-time.After(d)`, where it is not one case of a `select`.
    yield from (call for call in reading.calls_to(r"time\.After") if call.holder.is_statement)


def _is_real(reading: Reading, call: Term) -> bool:
    if call.verb == "setTimeout":
        return _is_pause(call)
    if call.verb == "run":
        return "until" in call.options
    if reading.dialect.has_imports and reading.names.qualified(call.first) in _VAGUE_NAMES:
        duration = reading.names.value(call.argument(0))
        return number_of(duration) is not None and (call.holder.kind == "await" or not call.receiver.is_empty)
    return bool(call.parts[1:])


def _is_pause(timer: Term) -> bool:
    """`setTimeout` is a sleep when the test goes on from it, and not when it sets a deadline or a reply."""
    if timer.receiver.path not in ("?", "window", "globalThis", "global", "timers"):
        return False
    callback = timer.argument(0)
    if timer.holder.kind == "await" or callback.name == "done":
        return True
    promise = timer.enclosing("function")
    if promise is not None and promise.holder.verb == "Promise":
        wakes = callback.last.last if callback.last.kind == "block" else callback.last
        resolved = wakes.first if callback.kind == "function" and not wakes.arguments else callback
        return resolved.name in parameter_names(promise)[:1] and timer.holder.kind != "assign"
    return any(term.path == "done()" and not term.arguments for term in callback.walk())


def _sites(reading: Reading, call: Term) -> list[Term]:
    """A helper that sleeps for as long as it is told is reported where it is called."""
    named = (it for it in call.above() if it.kind == "function" and name_of(it))
    helper, used = next(named, None), {term.name for term in call.walk()}
    if helper is None or not re.search(r"sleep|wait|delay|pause|tick|timeout", name_of(helper), re.I):
        return [call]
    if (
        _is_polling(reading, call)
        or not used.intersection(parameter_names(helper))
        or reading.dialect.is_test(helper, reading.path)
    ):
        return [call]
    return reading.calls_by_verb.get(name_of(helper), [])


def _is_zero(reading: Reading, call: Term) -> bool:
    is_timer = call.verb == "setTimeout" and call.holder.kind != "await"
    duration = call.argument(1) if is_timer else call.argument(0)
    return number_of(reading.names.fixed(duration)) == 0 or (is_timer and duration.is_empty)


def _is_polling(reading: Reading, call: Term) -> bool:
    """A loop that ends as soon as its condition is met doesn't wait for a fixed time."""
    loop = call.enclosing("while", "for")
    return loop is not None and _ends_early(reading, loop)


@remembered
def _ends_early(reading: Reading, loop: Term) -> bool:
    is_counted = loop.kind == "for" or len(loop.parts) > 3 or loop.first.name == "for_clause"
    return not is_counted or any(term.kind in ("return", "jump") for term in loop.last.walk())


def _is_faked(reading: Reading, call: Term) -> bool:
    is_on_the_wall_clock = re.search(r"Thread|thread|SECONDS|waitForTimeout", reading.names.qualified(call))
    is_python_time = reading.names.qualified(call.first) == "time.sleep" and reading.language == "python"
    return is_replaced(reading, call) or (
        not (is_on_the_wall_clock or is_python_time) and mentions(reading, call, _FAKE_TIMERS)
    )
