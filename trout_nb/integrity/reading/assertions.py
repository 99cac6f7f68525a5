"""Finds the assertions that code makes, itself or through helpers, in each form that test libraries have."""

import re
from collections.abc import Iterator
from dataclasses import replace

from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.flow import live_parts
from trout_nb.integrity.reading.names import name_of
from trout_nb.integrity.reading.parsed_file import Helper, ParsedFile
from trout_nb.integrity.reading.refining import refine
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.reading.verbs import claims_of_verb
from trout_nb.integrity.syntax.terms import NOTHING, Term

_PROPERTY_CHECKS = re.compile(
    r"ok|true|false|null|undefined|NaN|exists?|empty|finite|frozen|sealed|called(Once|Twice|Thrice)?"
    r"|rejected|fulfilled|visible|checked|disabled|enabled|json|html"
)
_TAKES_A_MATCHER = re.compile(r"(not)?(to|should)(not|eventually)?", re.I)
_NARROWS = re.compile(r"as|describedAs|withMessage|extracting|has\w*That|using\w+|that|withContext|forEach")
_ASSERTING_NAME = re.compile(r"_?(XCT)?([aA]ssert|[eE]xpect)(?![a-z])\w*!?")
_CHECKING_NAME = re.compile(r"_?(?i:check|verify|ensure|validate|should|must|require|compare)(?![a-z])\w*!?")
_ASSERTER = re.compile(r"[a-z]\w*Assert(s|ions?)?|assert(s|ions)")
_CHECKING_WORD = re.compile(r"assert|expect|verif|should|validate|check(?!out|box|s?In|_in)", re.I)
_TEST_SUPPORT = re.compile(
    r"help|util|support|test|fixture|assert|common|shared|page|robot|^self|^this", re.I
)


@remembered
def claims_at(parsed: ParsedFile, term: Term) -> list[Claim]:
    """What `term` itself asserts. Usually nothing."""
    if term.kind not in ("call", "member", "throw"):
        return []
    found = _failure(parsed, term) or list(_fluent(parsed, term)) or _direct(parsed, term)
    return [plain for claim in found for plain in refine(claim)]


def steps_in(parsed: ParsedFile, term: Term) -> list[Claim | Helper]:
    """The assertions that are written in `term`, and the helpers that it calls."""
    if not term.parts and term.kind != "name":
        return []
    # Not `remembered`, whose extra frame at each level would lower the depth of code that can be read.
    if (key := (steps_in, term)) not in parsed.answers:
        inside = (step for part in live_parts(term, parsed.names) for step in steps_in(parsed, part))
        parsed.answers[key] = [*(claims_at(parsed, term) or parsed.functions_for(term)), *inside]
    steps: list[Claim | Helper] = parsed.answers[key]
    return steps


def claims_under(parsed: ParsedFile, term: Term, seen: set[Term] | None = None) -> Iterator[Claim]:
    """Each assertion that `term` can reach, itself or through helpers."""
    seen = set() if seen is None else seen
    for step in steps_in(parsed, term):
        if isinstance(step, Claim):
            yield step
        elif step.function not in seen:
            seen.add(step.function)
            yield from claims_under(step.parsed, step.function.last, seen)


@remembered
def asserts(parsed: ParsedFile, term: Term) -> bool:
    return next(claims_under(parsed, term), None) is not None


def is_named_as_a_check(name: str) -> bool:
    return _CHECKING_WORD.search(name) is not None


def _failure(parsed: ParsedFile, term: Term) -> list[Claim]:
    """A failure asserts whatever keeps it from being reached: a condition, or an error before it."""
    around = term.holder.holder if term.is_statement else NOTHING
    if not _is_failure(parsed, term, around):
        return []
    if around.kind == "if":
        return [
            Claim(
                term, "truthy", around.first, negated=term.holder is around.parts[1], condition=around.first
            )
        ]
    if around.kind == "try" and around.parts[1].kind == "catch":
        action = next((it for it in reversed(around.first.parts) if it is not term), NOTHING)
        return [Claim(term, "raises", action, around.parts[1].first.first)]
    return [Claim(term, "fails", is_implicit=around.kind == "catch" and term.kind != "throw")]


def _is_failure(parsed: ParsedFile, term: Term, around: Term) -> bool:
    if term.kind != "throw":
        is_reported = term.path in ("done()", "reject()") and term.argument(0).verb == "Error"
        return is_reported or parsed.is_call(term, parsed.dialect.failures)
    # Anywhere else, a throw is most likely what a fake does.
    is_check = (
        around.kind == "if"
        or "Assertion" in term.first.verb
        or (around.kind == "try" and around.first.first is not term)
    )
    return is_check and not parsed.is_named(term.first, parsed.dialect.skips)


def _fluent(parsed: ParsedFile, term: Term) -> Iterator[Claim]:
    """`expect(subject).not.toBe(1)` and `subject.should.equal(1)`."""
    if term.kind == "member" and (term.is_link or not _PROPERTY_CHECKS.fullmatch(term.name)):
        return
    below = term.chain[:-1]
    opener = next((link for link in below if _opens(parsed, link) and link is not term.first), None)
    if opener is None or term.kind == "throw" or _NARROWS.fullmatch(term.verb):
        return
    modifiers = {
        link.verb
        for link in below[below.index(opener) + 1 :]
        if link is not term.first or term.kind == "member"
    }
    subject = opener.argument(0) if opener.kind == "call" else opener.first
    claim = Claim(term, "other", subject, negated="not" in modifiers, verb=term.verb)
    if _TAKES_A_MATCHER.fullmatch(term.verb) and term.argument(0).kind == "call":
        yield from _matched(
            Claim(term, "other", subject, negated="not" in term.verb.lower()), term.argument(0)
        )
    elif "rejects" in modifiers and "throw" not in term.verb.lower():
        yield Claim(term, "raises", subject)
        yield Claim(term, "says", subject, term.argument(0))
    elif "expectTypeOf" in opener.path or any(_NARROWS.fullmatch(word) for word in modifiers):
        yield claim.about(subject, "other", term.argument(0))
    else:
        yield from claims_of_verb(claim, term.arguments)


def _opens(parsed: ParsedFile, link: Term) -> bool:
    if link.kind == "member":
        return link.name == "should" and link.holder.kind == "member"
    return parsed.is_call(link, parsed.dialect.openers)


def _matched(claim: Claim, matcher: Term) -> Iterator[Claim]:
    """Hamcrest, Gomega and Nimble pass the verb as an argument: `is(not(nullValue()))`."""
    if matcher.verb.lower() in ("is", "is_", "not") and matcher.argument(0).kind == "call":
        return _matched(
            claim.about(claim.subject, "other", flip=matcher.verb.lower() == "not"), matcher.argument(0)
        )
    said = Claim(
        claim.term, "other", claim.subject, negated=claim.negated, verb=matcher.verb.removesuffix("Value")
    )
    return claims_of_verb(said, matcher.arguments) if matcher.kind == "call" else iter([said])


def _direct(parsed: ParsedFile, term: Term) -> list[Claim]:
    if term.kind != "call" or _checks_nothing_itself(parsed, term):
        return []
    if term.verb == "match" and term.is_statement and parsed.names.value(term.receiver).verb == "raises":
        return [Claim(term, "says", term.receiver, term.argument(0))]
    dialect, arguments = parsed.dialect, parsed.dialect.operands(term.arguments)
    is_implicit = _is_implicit(parsed, term)
    if parsed.is_call(term, dialect.openers) and not is_implicit:
        has_matcher = term.verb.lower().replace("_", "") == "assertthat" and len(arguments) > 1
        return list(_matched(Claim(term, "other", arguments[-2]), arguments[-1])) if has_matcher else []
    if not term.receiver.is_empty and re.fullmatch(dialect.postfix, term.verb):
        return _postfix(term)
    if parsed.is_call(term, dialect.asserts) and not parsed.functions_for(term, here_only=True):
        return list(_prefix(parsed, term, arguments or [term.last]))
    if is_implicit or (_sounds_like_a_check(parsed, term) and not parsed.functions_for(term)):
        return [_opaque(term, arguments or [term.receiver], is_implicit)]
    return []


def _checks_nothing_itself(parsed: ParsedFile, call: Term) -> bool:
    """It only logs, only groups other assertions, or is a context manager that is never entered."""
    return (
        call.path == "console.assert()"
        or (call.verb in ("assertAll", "assertSoftly") and any(asserts(parsed, it) for it in call.arguments))
        or (
            call.path in ("pytest.raises()", "self.assertRaises()")
            and len(call.arguments) == 1
            and call.is_statement
            and call.holder.holder.first is not call.holder
        )
    )


def _prefix(parsed: ParsedFile, term: Term, arguments: list[Term]) -> Iterator[Claim]:
    """`assert_equal(subject, 1)`, by whatever name it was imported."""
    verb = parsed.names.qualified(term.first).rpartition(".")[2].strip("?") or term.verb
    verb = "throws" if "throws" in term.options else "snapshot" if "snapshot" in term.path else verb
    return claims_of_verb(Claim(term, "other", arguments[0], verb=verb), arguments[1:])


def _opaque(term: Term, arguments: list[Term], is_implicit: bool) -> Claim:
    """A check of which only the name is known. Mockito's `verify(mock).save()` is about a call."""
    given = Term("list", parts=tuple(arguments[1:]))
    if is_implicit and "verify" in term.verb.lower() and term.receiver.path in ("?", "Mockito"):
        return Claim(term, "called_with", arguments[0], given, verb=term.verb)
    return Claim(term, "other", arguments[0], given, verb=term.verb, is_implicit=is_implicit)


def _postfix(term: Term) -> list[Claim]:
    subject = term.receiver
    while subject.kind == "call" and subject.verb == term.verb and not subject.receiver.is_empty:
        subject = subject.receiver
    claim = Claim(term, "other", subject, verb=term.verb)
    if term.verb == "should" and term.argument(0).kind == "text":  # Cypress: `should("have.length", 2)`
        return list(claims_of_verb(replace(claim, verb=term.argument(0).name), term.arguments[1:]))
    if term.verb in ("should", "expect", "assert"):
        return [claim.about(subject, "other", Term("list", parts=tuple(term.arguments)))]
    return list(claims_of_verb(claim, term.arguments))


def _is_implicit(parsed: ParsedFile, term: Term) -> bool:
    if term.verb in ("unwrap", "expect") and parsed.language == "rust":
        return term.is_statement
    is_checked = term.options.get("check", NOTHING).name == "true" or (
        term.verb == "@Test" and any(name.startswith("expected") for name in term.options)
    )
    if term.verb in ("waitFor", "wait_for") and not term.receiver.is_empty:
        return all(it.kind == "map" for it in term.arguments) and _is_in_a_check(parsed, term)
    # A page object's locator looks for nothing until it is used.
    if parsed.is_script and term.verb.startswith("getBy") and term.chain[0].name in ("this", "page"):
        return _is_in_a_check(parsed, term) and parsed.is_call(term, parsed.dialect.implicit_checks)
    return is_checked or parsed.is_call(term, parsed.dialect.implicit_checks)


def _is_in_a_check(parsed: ParsedFile, term: Term) -> bool:
    """In a test, or in a helper that is there to check or to wait. Elsewhere a wait only paces an action."""
    name = next((name_of(it) for it in term.above() if it.kind == "function" and name_of(it)), "")
    return parsed.test_at(term) is not None or is_named_as_a_check(name) or name.startswith("wait")


def _sounds_like_a_check(parsed: ParsedFile, term: Term) -> bool:
    """For a helper whose body is out of sight. `validate(form)` from the app's own code is not one."""
    if parsed.language == "go":
        is_given_t = len(parsed.dialect.operands(term.arguments)) < len(term.arguments)
        return (
            is_given_t
            and term.is_statement
            and not re.match(r"set[uU]p|new|seed|clean|start|write", term.verb, re.I)
        )
    if _ASSERTING_NAME.fullmatch(term.verb):
        return term.verb != "expect" and not term.verb.startswith("expectation")
    if parsed.is_script and _ASSERTER.fullmatch(term.receiver.verb) and term.is_statement:
        return True
    if not _CHECKING_NAME.fullmatch(term.verb) or (term.holder.kind == "assign"):
        return False
    if parsed.is_script and term.verb == "check":
        return False  # It ticks a box.
    if parsed.is_script and _is_on_a_fixture(parsed, term):
        return True
    source = parsed.names.origin(term) or term.receiver.path.strip("?")
    return bool(_TEST_SUPPORT.search(source)) if source else not parsed.dialect.has_imports


def _is_on_a_fixture(parsed: ParsedFile, call: Term) -> bool:
    """`test("title", async ({ cart }) => cart.shouldBeEmpty())`, or on what `new Cart(page)` makes of one."""
    head, test = call.chain[0], parsed.test_at(call)
    if test is None or test.function.parts[1].first.kind != "map" or "each" in test.term.path:
        return False
    given = (parsed.names.definition(it.chain[0]) for it in (head, *parsed.names.value(head).arguments))
    return any(it is not None and it.source is test.function for it in given)
