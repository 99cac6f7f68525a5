"""Code that would catch a failed assertion and carry on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from trout_nb.integrity.reading.assertions import asserts, claims_at, claims_under
from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.flow import live
from trout_nb.integrity.reading.names import Names, name_of
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.reading.tautologies import always_holds
from trout_nb.integrity.syntax.terms import Term

_LOGGING = re.compile(
    r"(.*\.)?(\w*[pP]rint\w*!?|log\w*|Logf?|debug|info|warn(ing)?|error|exception|skip\w*|xfail|write)"
)


@dataclass(frozen=True)
class ErrorHandler:
    term: Term
    guarded: Term
    """The code whose failure it would eat."""


def swallowing_handlers(parsed: ParsedFile) -> Iterator[ErrorHandler]:
    for handler in _handlers(parsed):
        yield handler
        yield from (ErrorHandler(handler.term, code) for code in wrapped_by(parsed, handler.guarded))


def _handlers(parsed: ParsedFile) -> Iterator[ErrorHandler]:
    for term in parsed.terms:
        if term.kind == "try":
            yield from _from_try(parsed, term)
        elif term.kind == "call" and term.verb == "catch" and _ignores_a_rejection(parsed, term.argument(0)):
            yield ErrorHandler(term, term.receiver)
        elif parsed.is_call(term, parsed.dialect.mufflers) and (guarded := _muffled(parsed, term)):
            yield ErrorHandler(term, guarded)


def _ignores_a_rejection(parsed: ParsedFile, callback: Term) -> bool:
    if callback.kind != "function":
        return callback.path.startswith("console.") or callback.name == "noop"
    return parsed.dialect.has_imports and not _passes_on(parsed, callback, callback.parts[1].first.name)


def _from_try(parsed: ParsedFile, attempt: Term) -> Iterator[ErrorHandler]:
    if any(statement.kind == "return" for statement in attempt.last.parts):
        yield ErrorHandler(attempt.last.last, attempt.first)
    # The first handler that fits takes the error, so `except AssertionError: raise` shields later ones.
    catch = next((part for part in attempt.parts[1:-2] if _is_broad(parsed, part.first)), None)
    if catch and not _passes_on(parsed, catch, catch.name or "error") and not _is_retried(parsed, attempt):
        yield ErrorHandler(catch, attempt.first)


def _muffled(parsed: ParsedFile, call: Term) -> Term | None:
    """The code that `suppress`, `recover` or `runCatching` guards, if the failure goes no further."""
    if (block := call.holder.holder).kind == "with":
        return block.last if _is_broad(parsed, Term("list", parts=tuple(call.arguments))) else None
    if call.verb == "recover":
        deferred = call.enclosing("function")
        return deferred.enclosing("function") if deferred and not asserts(parsed, deferred.last) else None
    whole = call.whole
    result = whole.holder if whole.holder.kind == "await" else whole
    is_dropped = result.is_statement or (
        result.holder.kind == "assign" and result.holder.first.name.startswith("_")
    )
    callbacks = whole.arguments if whole is not call else []
    is_reported = re.search("Throw|unwrap|expect", whole.path) or any(
        _passes_on(parsed, it, "") for it in callbacks
    )
    return call.last if is_dropped and not is_reported else None


def _is_broad(parsed: ParsedFile, types: Term) -> bool:
    named = (term for term in types.walk() if term.kind in ("name", "member") and not term.is_link)
    return types.is_empty or any(parsed.is_named(term, parsed.dialect.catch_alls) for term in named)


def _passes_on(parsed: ParsedFile, handler: Term, error: str) -> bool:
    """Whether the handler fails in its turn, or leaves word of the error for the code after it."""
    body = list(live(handler.last, parsed.names))
    claims = list(claims_under(parsed, handler.last))
    if handler.kind == "catch" and asserts(parsed, handler.holder.first):
        claims = [claim for claim in claims if not _takes_any_error(parsed, claim, error)]
    if claims or any(term.kind == "throw" for term in body):
        return True
    kept = (term for term in body if term.kind == "name" and term.name == error)
    kept = (
        term
        for term in kept
        if not any(claims_at(parsed, it) for it in term.above() if it.is_within(handler))
    )
    return any(not _is_logged(term, handler) for term in kept) or any(
        _is_read_later(parsed.names, term, handler) for term in body
    )


def _takes_any_error(parsed: ParsedFile, claim: Claim, error: str) -> bool:
    """`expect(error).toBeDefined()` holds for a failed assertion as well."""
    is_there = (claim.relation, claim.negated) in (("null", True), ("truthy", False))
    return (is_there and claim.subject.path == error) or always_holds(claim, parsed.names)


def _is_logged(mention: Term, handler: Term) -> bool:
    around = (term for term in mention.above() if term.is_within(handler.last))
    return (
        any(term.kind == "call" and _LOGGING.fullmatch(term.first.path) for term in around)
        or (mention.holder.kind == "assign" and mention.holder.first.name == "_")
        or mention.holder.name == "void"
    )


def _is_read_later(names: Names, term: Term, handler: Term) -> bool:
    """`failed = True` or `failures.append(case)`, for the rest of the function to look at."""
    if term.kind == "return":
        return not term.first.is_empty and term.first.name not in ("null", "undefined")
    is_record = term.kind == "assign" or (term.kind == "call" and term.verb in ("append", "push", "add"))
    owner = handler.enclosing("function")
    if not is_record or owner is None or _is_a_fallback(term, handler):
        return False
    name = term.first.chain[0].name
    return any(it.line > handler.last_line for it in names.uses_in(owner).get(name, [])[-1:])


def _is_a_fallback(term: Term, handler: Term) -> bool:
    """A value that stands in for the result of the call that failed, and says nothing of the failure."""
    if term.kind != "assign" or handler.kind != "catch" or term.last.name in ("true", "false"):
        return False
    results = (
        it for it in handler.holder.first.parts if it.kind == "assign" and it.last.kind in ("call", "await")
    )
    return any(it.first.spelling == term.first.spelling for it in results)


def _is_retried(parsed: ParsedFile, attempt: Term) -> bool:
    """A loop that tries again, and fails if it runs out of tries."""
    loop = attempt.enclosing("for", "while", "function")
    ends_on_success = any(it.kind in ("return", "jump") for it in attempt.walk())
    if loop is None or loop.kind == "function" or not ends_on_success:
        return False
    return loop.first.name == "true" or _last_line_that_can_fail(parsed, loop.holder) > attempt.last_line


@remembered
def _last_line_that_can_fail(parsed: ParsedFile, block: Term) -> int:
    return max((it.line for it in block.walk() if it.kind == "throw" or claims_at(parsed, it)), default=0)


def wrapped_by(parsed: ParsedFile, part: Term) -> Iterator[Term]:
    """The asserting code that runs inside `part` of a helper, for each use of that helper in the file."""
    for term in part.walk():
        given = parsed.names.definition(term.first) if term.kind == "call" else None
        if given and given.is_open and given.source.kind == "function":
            yield from (it for it in _callbacks(parsed, given.source) if asserts(parsed, it))
        elif (term.kind, term.name) == ("other", "yield") and (helper := term.enclosing("function")):
            blocks = (use.whole.holder.holder for use in _uses(parsed, helper))
            yield from (it.last for it in blocks if it.kind == "with" and asserts(parsed, it.last))


def _callbacks(parsed: ParsedFile, helper: Term) -> Iterator[Term]:
    for use in _uses(parsed, helper):
        decorated = use.holder.holder
        if decorated.kind == "function" and use.holder is decorated.first:
            yield decorated.last
        elif use.is_link:
            yield from use.holder.arguments


def _uses(parsed: ParsedFile, helper: Term) -> list[Term]:
    return parsed.names.uses_in(_home(parsed, helper)).get(name_of(helper), [])


def _home(parsed: ParsedFile, helper: Term) -> Term:
    """A helper that is defined in a test is used only there."""
    test = parsed.test_at(helper)
    return test.term if test else parsed.root
