"""Comments of the form `unslop-ignore RULE -- reason`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.syntax.terms import Term

_DIRECTIVE = re.compile(
    r"(?:^|#|//)[\s/*#]*unslop-ignore(?![\w-]):?(?P<rules>[\w ,\t\xa0]*)(?:(?:--|[–—])(?P<reason>.*))?", re.M
)


@dataclass(frozen=True)
class Suppression:
    comment: Term
    rules: tuple[str, ...]
    reason: str


def suppressions_in(parsed: ParsedFile) -> list[Suppression]:
    return [
        Suppression(
            comment, tuple(re.findall(r"\w+", found["rules"])), (found["reason"] or "").strip(" \t\r\xa0*/-")
        )
        for comment in parsed.comments
        for found in _DIRECTIVE.finditer(comment.name)
    ]


def reasons_in(parsed: ParsedFile) -> dict[tuple[str, int], str]:
    """For a rule and a line, why it is silenced there."""
    return {
        (rule, line): it.reason
        for it in reversed(suppressions_in(parsed))
        if it.reason
        for rule in it.rules
        for line in range(it.comment.line, it.comment.last_line + 2)
    }


def without_reason(parsed: ParsedFile) -> Iterator[Hit]:
    for suppression in suppressions_in(parsed):
        if not suppression.reason:
            yield hit(
                parsed, suppression.comment, "This ignore comment gives no reason, so it silences nothing."
            )
