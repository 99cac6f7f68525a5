"""Assertions that may run after their test has ended, because nothing waits for them."""

import math
import re

from trout_nb.integrity.languages.dialect import marks_of
from trout_nb.integrity.reading.assertions import asserts, claims_at
from trout_nb.integrity.reading.names import is_fixture, parameter_names
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import Term

_PROMISED = re.compile(
    r"expect(?!TypeOf).*\.(resolves|rejects|eventually|poll)\b|expectAsync|assert\.(rejects|doesNotReject)|t\.throwsAsync"
)
_WEB_FIRST = re.compile(
    r"to(Be(Attached|Checked|Disabled|Editable|Empty|Enabled|Focused|Hidden|InViewport|OK|Visible)|ContainText|Pass"
    r"|Have(Attribute|Class|Count|CSS|Id|Screenshot|Text|Title|URL|Values?))"
)
_POLLS = re.compile(r"(vi\.)?waitFor|test\.step")
_WAITS = re.compile(
    r"done|resolve|Promise|wait\w*|fulfill\w*|join\w*|await\w*|sleep|(advance|run)\w*(Timer|Time|Tick|Idle)\w*|tick\w*"
    r"|useFakeTimers|flush\w*|assertions|hasAssertions|plan|confirmation|recv|end"
)


def is_floating(parsed: ParsedFile, statement: Term) -> bool:
    """Whether `statement` starts something that asserts later, and drops it."""
    if statement.kind == "operator" and statement.name == "void":
        return _is_deferred(parsed, statement.first)
    if statement.kind == "assign" and statement.first.kind == "name":
        owner, name = statement.enclosing("function") or parsed.root, statement.first.name
        return (
            _PROMISED.match(statement.last.path) is not None
            and len(parsed.names.uses_in(owner)[name]) == 1
            and _is_deferred(parsed, statement.last)
        )
    return statement.is_statement and _is_deferred(parsed, statement)


def _is_deferred(parsed: ParsedFile, call: Term) -> bool:
    if call.kind != "call" or any(link.kind == "await" for link in call.chain):
        return False
    if claims_at(parsed, call):
        return bool(
            _PROMISED.match(call.path) or (_WEB_FIRST.fullmatch(call.verb) and _is_playwright(parsed))
        )
    if call.verb == "forEach" or call.verb == "map":
        return _is_async(call.argument(0)) and asserts(parsed, call.argument(0))
    if parsed.is_call(call, _POLLS.pattern):
        return asserts(parsed, call)
    if any(parsed.is_call(link, parsed.dialect.detached) for link in call.chain):
        callbacks = (term for link in call.chain for term in link.arguments)
        return (
            call.chain[0].name != "cy"
            and any(asserts(parsed, it) for it in callbacks)
            and not _may_be_waited_for(parsed, call)
        )
    if not parsed.is_script and call.first.kind == "member" and call.first.first.kind == "call":
        return False  # Only its name would say whose method it is.
    helpers = parsed.functions_for(call) if parsed.dialect.has_imports else []
    return bool(helpers) and all(
        _is_async(it.function) and not is_fixture(it.function) and asserts(it.parsed, it.function.last)
        for it in helpers
    )


def _is_async(function: Term) -> bool:
    return function.kind == "function" and "async" in marks_of(function)


@remembered
def _is_playwright(parsed: ParsedFile) -> bool:
    modules = (term.last.name for term in parsed.root.parts if term.kind == "import")
    return parsed.language != "python" and (
        any("playwright" in module for module in modules)
        or any("page" in parameter_names(test.function) for test in parsed.tests)
    )


def _may_be_waited_for(parsed: ParsedFile, call: Term) -> bool:
    test = parsed.test_at(call)
    if test is None:
        return True
    has_callback = any(it.kind == "name" and it.name != "t" for it in test.function.parts[1].parts)
    return (has_callback and test.term.kind == "call") or _waits_until(parsed, test.function) > call.last_line


@remembered
def _waits_until(parsed: ParsedFile, function: Term) -> float:
    """The line of its last `await`, or no end if it waits in another way."""
    terms = list(function.walk())
    if any(it.kind == "call" and _WAITS.fullmatch(it.verb) and it.receiver.path != "Promise" for it in terms):
        return math.inf
    return max((term.line for term in terms if term.kind == "await"), default=0)
