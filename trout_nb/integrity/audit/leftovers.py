"""The rules about unseeded random data and debug output."""

import re
from collections.abc import Iterator

from trout_nb.integrity.audit.surroundings import checks_types, in_force, is_replaced, mentions, reach_of
from trout_nb.integrity.reading.assertions import claims_under
from trout_nb.integrity.reading.claims import is_type_check
from trout_nb.integrity.reading.flow import live
from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.syntax.terms import Term

_CLOCK = re.compile(r"now|time|time_ns|nanoTime|currentTimeMillis", re.I)
_GENERATOR = re.compile(r"Random|RandomState|default_rng|New|Chance|Faker")
_CAPTURES = r"caps(ys|ysbinary)|capfd|redirect_std(out|err)|setOut|setErr|CliRunner|runner|Stdout|stdout"


def unseeded(parsed: ParsedFile) -> Iterator[Hit]:
    for draws, seeds in parsed.dialect.randomness:
        seeding = [call for call in parsed.calls_to(seeds) if _has_fixed_argument(call)] if seeds else []
        seeded = reach_of(parsed, seeding)
        for call in parsed.calls_to(draws):
            is_seeded = _has_own_seed(parsed, call) or in_force(parsed, seeded, call)
            if not (
                is_seeded or is_replaced(parsed, call) or _only_checks_types(parsed, parsed.test_at(call))
            ):
                yield hit(
                    parsed, call, "This draws random data with no seed, so a failure can't be repeated."
                )


def debug_output(parsed: ParsedFile) -> Iterator[Hit]:
    for call in parsed.calls_to(parsed.dialect.prints):
        stream = (
            call.argument(0)
            if call.verb.startswith("Fprint")
            else call.options.get("file") or call.options.get("to")
        )
        if (stream and not stream.path.startswith(("sys.", "os.Std"))) or _is_put_away(parsed, call):
            continue
        if not (_is_a_program(call) or is_replaced(parsed, call) or _is_captured(parsed, call)):
            yield hit(parsed, call, "This is leftover debug output.")


def _has_fixed_argument(call: Term) -> bool:
    given = (term for part in call.parts[1:] for term in part.walk())
    return bool(call.parts[1:]) and not any(
        _CLOCK.fullmatch(term.verb) or term.name == "null" for term in given
    )


def _has_own_seed(parsed: ParsedFile, call: Term) -> bool:
    """`Random(7).choice(xs)`, `xs.random(generator)` or `Int.random(in: 1...6, using: &generator)`."""
    if "using" in call.options or (
        parsed.language == "kotlin" and call.verb in ("random", "shuffled") and call.arguments
    ):
        return True
    if (call.verb == "UUID" and call.parts[1:]) or (call.path == "Collections.shuffle()" and call.parts[2:]):
        return True
    makers = (link for link in parsed.names.expand(call.first).chain if link.kind == "call")
    return any(
        _GENERATOR.fullmatch(it.verb) and _has_fixed_argument(it) and it.argument(0).kind != "text"
        for it in makers
    )


@remembered
def _only_checks_types(parsed: ParsedFile, test: Test | None) -> bool:
    claims = list(claims_under(parsed, test.term)) if test else []
    return bool(claims) and all(map(is_type_check, claims))


def _is_put_away(parsed: ParsedFile, call: Term) -> bool:
    """A helper for debugging prints nothing while no test calls it, nor does code written for the compiler."""
    helper = call.enclosing("function")
    if test := parsed.test_at(call):
        return checks_types(parsed, test) and call not in _live_in(parsed, test)
    if helper is None or not re.search("debug|dump|print", helper.name, re.I):
        return False
    return _is_unused(parsed, helper)


@remembered
def _live_in(parsed: ParsedFile, test: Test) -> set[Term]:
    return set(live(test.function, parsed.names))


@remembered
def _is_unused(parsed: ParsedFile, helper: Term) -> bool:
    return all(term.is_within(helper) for term in parsed.terms if term.verb == helper.name)


def _is_a_program(call: Term) -> bool:
    """An example, a benchmark or a script's entry point is meant to print."""
    return any(
        (term.kind == "function" and re.match(r"Example|Benchmark|(Test)?[mM]ain$", term.name))
        or (term.kind == "if" and "__main__" in term.first.spelling)
        for term in call.above()
    )


def _is_captured(parsed: ParsedFile, call: Term) -> bool:
    is_debugger = call.verb in ("breakpoint", "set_trace", "debugger")
    return not is_debugger and call.argument(0).path != "os.Stdout" and mentions(parsed, call, _CAPTURES)
