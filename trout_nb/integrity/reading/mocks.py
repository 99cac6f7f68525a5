"""The mocks in a file, and what each stands in for."""

import re
from dataclasses import dataclass

from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.syntax.terms import Term

_ON_AN_OBJECT = re.compile(r"object|setattr|spyOn|spy|stub|method|replace")
_GIVES_BEHAVIOUR = re.compile(
    r"mock(Return|Resolved|Rejected|Implementation)\w*|returnValue|callFake|resolveTo"
)


@dataclass(frozen=True)
class Mock:
    term: Term
    target: str
    """A dotted name, a module, or the variable that holds the mock. Empty if it has none."""
    calls_through: bool = False
    """A spy: the real code still runs."""

    @property
    def is_module(self) -> bool:
        return re.fullmatch(r"(jest|vi|.*mock)\.(\w*[mM]ock\w*|module)", self.term.first.path) is not None


@remembered
def mocks_in(parsed: ParsedFile) -> list[Mock]:
    """One that is only a part of another, such as a function in a mocked module, is left out."""
    found = {call for call in parsed.calls if parsed.is_call(call, parsed.dialect.mocks)}
    outermost = [call for call in parsed.calls if call in found and not found.intersection(call.above())]
    # `service.total = lambda: 5` replaces a method as surely as any library does.
    swaps = [
        it.last
        for it in parsed.terms
        if it.kind == "assign" and it.first.kind == "member" and it.last.kind == "function"
    ]
    return [Mock(term, _target(parsed, term), _calls_through(parsed, term)) for term in (*outermost, *swaps)]


def _target(parsed: ParsedFile, call: Term) -> str:
    first, second = parsed.names.value(call.argument(0)), call.argument(1)
    if first.kind == "text":
        return first.name
    if first.first.name == "import":
        return first.argument(0).name
    if _ON_AN_OBJECT.fullmatch(call.verb) and second.kind == "text":
        return f"{parsed.names.qualified(call.argument(0))}.{second.name}"
    holder = call.whole.holder
    if holder.kind != "assign":
        return holder.name if holder.kind == "keyword" else ""
    given = holder.first
    return f"{parsed.names.qualified(given.first)}.{given.name}" if given.kind == "member" else given.path


def _calls_through(parsed: ParsedFile, call: Term) -> bool:
    if "wraps" in call.options or "spy" in call.options:
        return True
    if call.verb == "method":
        return len(call.arguments) < 3
    if call.first.path not in ("jest.spyOn", "vi.spyOn", "mocker.spy"):
        return False
    return call not in _given_behaviour(parsed)


@remembered
def _given_behaviour(parsed: ParsedFile) -> set[Term]:
    uses = (it for it in parsed.calls if _GIVES_BEHAVIOUR.fullmatch(it.verb))
    return {term for use in uses for term in (*use.chain, parsed.names.value(use.receiver))}
