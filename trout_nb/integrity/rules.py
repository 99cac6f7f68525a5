"""What audit and seal share: a rule beside the code that applies it, and the making of findings."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.syntax.terms import Term
from trout_nb.model.findings import Confidence, Finding, Rule, fingerprint
from trout_nb.model.redaction import printable

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Hit:
    """A place that breaks a rule. `identity` tells it from others without the help of line numbers."""

    file: str
    line: int
    message: str
    code: str
    identity: tuple[str, ...]
    column: int = 1
    confidence: Confidence = "high"


@dataclass(frozen=True)
class Detector(Generic[Subject]):
    rule: Rule
    find: Callable[[Subject], Iterable[Hit]]


def hit(parsed: ParsedFile, term: Term, message: str, confidence: Confidence = "high") -> Hit:
    test = parsed.test_at(term)
    is_whole = term.kind in ("function", "class") or (test is not None and test.term is term)
    before = parsed.lines[term.line - 1].encode()[: term.start[1]]
    return Hit(
        parsed.path,
        term.line,
        message,
        textwrap.dedent(parsed.code(term)),
        (test.name if test else "", "" if is_whole else term.spelling),
        len(before.decode(errors="ignore")) + 1,
        confidence,
    )


def as_findings(rule: Rule, hits: Iterable[Hit]) -> Iterator[Finding]:
    """One finding for each line. Places that are alike are told apart by their order."""
    alike: Counter[tuple[str, ...]] = Counter()
    by_line = {(it.file, it.line, it.identity[0]): it for it in reversed(list(hits))}
    for _, it in sorted(by_line.items()):
        identity = (rule.id, it.file, *it.identity)
        alike[identity] += 1
        yield Finding(
            rule=rule.id,
            severity=rule.severity,
            file=it.file,
            line=it.line,
            column=it.column,
            message=printable(it.message),
            fingerprint=fingerprint(*identity, alike[identity]),
            confidence=it.confidence,
            code=printable(it.code),
        )


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda it: (it.file, it.line, it.column, it.rule)))
