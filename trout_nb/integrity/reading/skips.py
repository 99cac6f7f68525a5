"""Where a file skips tests, expects them to fail, or runs only some of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from trout_nb.integrity.reading.names import name_of, parameter_names
from trout_nb.integrity.reading.parsed_file import ParsedFile, Test
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import NOTHING, Term
from trout_nb.integrity.syntax.values import truth_of

Effect = Literal["skip", "expected failure", "focus"]

_OPTIONS: dict[str, Effect] = {"skip": "skip", "todo": "skip", "only": "focus", "fails": "expected failure"}
_SKIPS_WHEN = {"skipif": True, "skipIf": True, "skipUnless": False, "runIf": False}
_REASON_IN_A_TITLE = re.compile(r"#\d|[A-Z]{2,}-\d|https?:|\b(because|until|blocked|flaky)\b")


@dataclass(frozen=True)
class Skip:
    term: Term
    effect: Effect
    scope: Term
    """The test, class, group, helper or file that it applies to."""
    condition: Term = NOTHING
    has_reason: bool = False


@remembered
def skips_in(parsed: ParsedFile) -> list[Skip]:
    return [skip for skip in (*_skips_in(parsed), *_uncollected(parsed)) if not _never_applies(skip.term)]


def _skips_in(parsed: ParsedFile) -> Iterator[Skip]:
    dialect = parsed.dialect
    patterns: dict[Effect, str] = {
        "focus": dialect.focus,
        "skip": dialect.skips,
        "expected failure": dialect.expected_failures,
    }
    declares = f"{dialect.test_calls}|{dialect.group_calls}"
    any_of_them = "|".join([declares, *patterns.values()])
    for term in parsed.terms:
        if term.kind not in ("call", "member", "name") or term.is_link or not _is_in_use(term):
            continue
        mark = term if term.kind == "call" else parsed.names.value(term)
        if not parsed.is_named(mark, any_of_them):
            if _is_the_contexts_skip(parsed, term):
                yield _called(parsed, term, mark, "skip")
            continue
        is_declaration = parsed.is_call(term, declares) and _declares(parsed, term)
        for effect, pattern in patterns.items():
            if parsed.is_named(mark, pattern) and not parsed.functions_for(term, here_only=True):
                if is_declaration:
                    yield _declared(parsed, term, effect)
                elif effect != "focus" or parsed.language in ("python", "go"):
                    yield _called(parsed, term, mark, effect)
        if is_declaration:
            yield from _from_options(term)


def tests_under(parsed: ParsedFile, skip: Skip) -> list[Test]:
    scope = skip.scope
    if around := parsed.test_at(scope):
        return [around]
    return _tests_by_scope(parsed).get(scope) or _tests_using(
        parsed, name_of(scope) if scope.kind == "function" else ""
    )


@remembered
def _tests_by_scope(parsed: ParsedFile) -> dict[Term, list[Test]]:
    found = defaultdict(list)
    for test in parsed.tests:
        for scope in test.term.above():
            found[scope].append(test)
    return found


def _tests_using(parsed: ParsedFile, name: str) -> list[Test]:
    return _tests_by_word(parsed).get(name, []) if name else []


@remembered
def _tests_by_word(parsed: ParsedFile) -> dict[str, list[Test]]:
    found = defaultdict(list)
    for test in parsed.tests:
        for word in {*parameter_names(test.function), *(it.verb for it in test.term.walk())}:
            found[word].append(test)
    return found


def _uncollected(parsed: ParsedFile) -> Iterator[Skip]:
    """`__test__ = False` hides a module, class or function from pytest. A base class is meant to be hidden."""
    bases = {base.verb for term in parsed.terms if term.kind == "class" for base in term.parts[1].parts}
    for term in parsed.terms:
        if term.kind == "assign" and term.first.verb == "__test__" and truth_of(term.last) is False:
            named = (it for it in parsed.root.parts if it.name and it.name == term.first.first.name)
            scope = (
                next(named, None) if term.first.kind == "member" else term.enclosing("class") or parsed.root
            )
            if scope and scope.name not in bases:
                yield Skip(term, "skip", scope, has_reason=True)


def _never_applies(skip: Term) -> bool:
    calls = (link for link in skip.chain if link.kind == "call" and link.verb in _SKIPS_WHEN)
    return any(truth_of(call.argument(0)) is (not _SKIPS_WHEN[call.verb]) for call in calls)


def _is_the_contexts_skip(parsed: ParsedFile, call: Term) -> bool:
    """`it("title", ({ skip }) => skip())`, whatever the test calls its context."""
    if call.kind != "call" or call.verb != "skip" or len(call.chain) > 3 or not call.is_statement:
        return False
    given, test = parsed.names.definition(call.chain[0]), parsed.test_at(call)
    return bool(given and test and test.term.kind == "call" and given.source is test.function)


def _is_in_use(term: Term) -> bool:
    """A mark that is only given a name, or an error that is only caught, skips nothing."""
    holder = term.holder
    if holder.kind == "assign":
        return holder.last is term and (holder.first.name == "pytestmark" or term.verb == "importorskip")
    is_mark = holder.holder.kind in ("function", "class") and holder is holder.holder.first
    return term.kind == "call" or is_mark or holder.kind in ("throw", "list") or holder.name == "marks"


def _declares(parsed: ParsedFile, call: Term) -> bool:
    """`it.skip("title", ...)` declares a test, but Playwright's `test.skip(condition, "why")` doesn't."""
    title = call.argument(0)
    has_callback = any(parsed.names.value(it).kind == "function" for it in call.arguments[1:])
    return title.kind == "text" or has_callback or "fn" in call.options


def _declared(parsed: ParsedFile, call: Term, effect: Effect) -> Skip:
    links = parsed.names.value(call.first).chain
    stated = (it.argument(0) for it in links if it.kind == "call" and it.verb in ("skipIf", "runIf"))
    condition = _unless_certain(next(stated, NOTHING))
    is_evident = call.verb == "todo" or not condition.is_empty
    return Skip(
        call, effect, call, condition, is_evident or bool(_REASON_IN_A_TITLE.search(call.argument(0).name))
    )


def _from_options(call: Term) -> Iterator[Skip]:
    """`test("title", { skip: "why" }, ...)`"""
    for option, value in call.options.items():
        if option in _OPTIONS and truth_of(value) is not False:
            has_reason = value.kind != "constant" or option == "todo"
            yield Skip(call, _OPTIONS[option], call, _unless_certain(value), has_reason)


def _called(parsed: ParsedFile, term: Term, mark: Term, effect: Effect) -> Skip:
    """A decorator, an annotation, or a call in the body of a test."""
    if mark.verb == "importorskip":
        return Skip(term, effect, _scope(parsed, term), mark.argument(0), has_reason=True)
    given, options = mark.arguments, mark.options
    stated = (
        given.pop(0)
        if given and _takes_a_condition(parsed, mark)
        else options.get("condition") or options.get("if")
    )
    condition = _unless_certain(stated or _condition_around(term))
    reasons = [*given, *(options[name] for name in ("reason", "msg", "value") if name in options)]
    has_reason = any(it.kind != "text" or it.name.strip() for it in reasons)
    # Mocha's `this.skip()` has no place for a reason but its condition.
    is_evident = mark.path == "this.skip()" and not condition.is_empty
    return Skip(term, effect, _scope(parsed, term), condition, has_reason or is_evident)


def _takes_a_condition(parsed: ParsedFile, mark: Term) -> bool:
    may_take_one = parsed.language in ("javascript", "typescript") or mark.verb == "xfail"
    return mark.verb.lower().endswith(("if", "unless")) or (may_take_one and mark.argument(0).kind != "text")


def _condition_around(term: Term) -> Term:
    branch = term.enclosing("if", "catch", "function") or NOTHING
    return {"if": branch.first, "catch": branch}.get(branch.kind, NOTHING)


def _unless_certain(condition: Term) -> Term:
    return condition if truth_of(condition) is None else NOTHING


def _scope(parsed: ParsedFile, term: Term) -> Term:
    owner = term.enclosing("function", "class")
    if owner is None:
        return parsed.root
    is_hook = re.fullmatch(parsed.dialect.hooks, owner.name or owner.holder.first.path)
    if is_hook or "autouse" in owner.first.spelling:
        return owner.enclosing("function", "class") or parsed.root
    return owner
