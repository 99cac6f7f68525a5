"""Rules about which tests run."""

import re
from collections import defaultdict
from collections.abc import Iterator

from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.reading.remembering import remembered
from trout_nb.integrity.reading.skips import skips_in
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.syntax.terms import Term

_EXCUSE = re.compile(r"FIXME|TODO|\b(?i:because|until|flaky|broken|skipped|ignored|disabled)\b")
_NOT_A_REASON = re.compile(
    r"/\*\*|///|.*(unslop-ignore|eslint-|@ts-|noqa|type: ignore|prettier-ignore)", re.S
)


def focused(parsed: ParsedFile) -> Iterator[Hit]:
    terms = [skip.term for skip in skips_in(parsed) if skip.effect == "focus" and skip.condition.is_empty]
    terms += [
        test.term for test in parsed.tests if parsed.language == "kotlin" and re.search("(^|> )f:", test.name)
    ]
    return (hit(parsed, term, "This focus silences the other tests.") for term in terms)


def skipped(parsed: ParsedFile) -> Iterator[Hit]:
    for skip in skips_in(parsed):
        is_explained = skip.has_reason or _is_explained(parsed, parsed.names.value(skip.term))
        if skip.effect == "skip" and not is_explained:
            yield hit(parsed, skip.term, "This skip gives no reason.")


def _is_explained(parsed: ParsedFile, skip: Term) -> bool:
    """By a comment of a few words on its line or alone on the line above, or an excuse above the test's marks."""
    is_mark = skip.holder is skip.holder.holder.first and skip.holder.holder.kind in ("function", "class")
    top = skip.holder.first.line if is_mark else skip.line
    return any(
        (
            comment.line == skip.line
            or (comment.last_line == skip.line - 1 and _is_alone(parsed, comment))
            or (comment.last_line == top - 1 and _EXCUSE.search(comment.name))
        )
        and len(re.findall(r"\w+", comment.name)) > 1
        and not _NOT_A_REASON.match(comment.name)
        for line in (skip.line, skip.line - 1, top - 1)
        for comment in _comments_by_line(parsed).get(line, ())
    )


@remembered
def _comments_by_line(parsed: ParsedFile) -> dict[int, list[Term]]:
    """By the lines on which they begin and end."""
    found = defaultdict(list)
    for comment in parsed.comments:
        for line in {comment.line, comment.last_line}:
            found[line].append(comment)
    return found


def _is_alone(parsed: ParsedFile, comment: Term) -> bool:
    return not parsed.lines[comment.line - 1][: comment.start[1]].strip()
