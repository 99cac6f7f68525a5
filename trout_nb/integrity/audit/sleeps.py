"""The rule about fixed, real sleeps."""

import re
from collections.abc import Iterator

from trout_nb.integrity.audit.surroundings import is_replaced, mentions
from trout_nb.integrity.reading.names import name_of, parameter_names
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import number_of

_FAKE_TIMERS = (
    r"useFakeTimers|fakeAsync|timers|clock|runTest|runBlockingTest|start_paused|pause|synctest|autojump_clock"
)
_VAGUE_NAMES = ("wait", "delay", "pause", "cy.wait")


def sleeps(parsed: ParsedFile) -> Iterator[Hit]:
    real = (call for call in _candidates(parsed) if _is_real(parsed, call))
    for site in dict.fromkeys(site for call in real for site in _sites(parsed, call)):
        if not (_is_zero(parsed, site) or _is_polling(parsed, site) or _is_faked(parsed, site)):
            yield hit(parsed, site, "This waits for a fixed time.")


def _candidates(parsed: ParsedFile) -> Iterator[Term]:
    yield from parsed.calls_to(parsed.dialect.sleeps)
    promised = parsed.calls_to(r"(util\.)?promisify\(\)")
    yield from (call for call in promised if parsed.names.value(call.first).argument(0).name == "setTimeout")
    # Go's `<-time.After(d)`, where it is not one case of a `select`.
    yield from (call for call in parsed.calls_to(r"time\.After") if call.holder.is_statement)


def _is_real(parsed: ParsedFile, call: Term) -> bool:
    if call.verb == "setTimeout":
        return _is_pause(call)
    if call.verb == "run":
        return "until" in call.options
    if parsed.dialect.has_imports and parsed.names.qualified(call.first) in _VAGUE_NAMES:
        duration = parsed.names.value(call.argument(0))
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


def _sites(parsed: ParsedFile, call: Term) -> list[Term]:
    """A helper that sleeps for as long as it is told is reported where it is called."""
    named = (it for it in call.above() if it.kind == "function" and name_of(it))
    helper, used = next(named, None), {term.name for term in call.walk()}
    if helper is None or not re.search(r"sleep|wait|delay|pause|tick|timeout", name_of(helper), re.I):
        return [call]
    if (
        _is_polling(parsed, call)
        or not used.intersection(parameter_names(helper))
        or parsed.dialect.is_test(helper, parsed.path)
    ):
        return [call]
    return parsed.calls_by_verb.get(name_of(helper), [])


def _is_zero(parsed: ParsedFile, call: Term) -> bool:
    is_timer = call.verb == "setTimeout" and call.holder.kind != "await"
    duration = call.argument(1) if is_timer else call.argument(0)
    return number_of(parsed.names.fixed(duration)) == 0 or (is_timer and duration.is_empty)


def _is_polling(parsed: ParsedFile, call: Term) -> bool:
    """A loop that ends as soon as its condition is met doesn't wait for a fixed time."""
    loop = call.enclosing("while", "for")
    return loop is not None and _ends_early(parsed, loop)


@remembered
def _ends_early(parsed: ParsedFile, loop: Term) -> bool:
    is_counted = loop.kind == "for" or len(loop.parts) > 3 or loop.first.name == "for_clause"
    return not is_counted or any(term.kind in ("return", "jump") for term in loop.last.walk())


def _is_faked(parsed: ParsedFile, call: Term) -> bool:
    is_on_the_wall_clock = re.search(r"Thread|thread|SECONDS|waitForTimeout", parsed.names.qualified(call))
    is_python_time = parsed.names.qualified(call.first) == "time.sleep" and parsed.language == "python"
    return is_replaced(parsed, call) or (
        not (is_on_the_wall_clock or is_python_time) and mentions(parsed, call, _FAKE_TIMERS)
    )
