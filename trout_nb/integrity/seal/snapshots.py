"""The rule about snapshots that are regenerated, or set to be."""

import re
from collections import Counter
from collections.abc import Iterator

from trout_nb.integrity.reading.claims import Claim
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.seal.edits import Edit
from trout_nb.integrity.seal.review import Review
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import truth_of

_SNAPSHOT = re.compile(r"\.(snap|snapshot|ambr)$|(^|/)(__snapshots__|snapshots|[^/]+-snapshots)/")
_CONFIGURATION = re.compile(
    r"\.(toml|ini|cfg|ya?ml|sh|env)$|(^|/)(package\.json|Makefile|justfile|noxfile\.py|\.env[^/]*)$|\.config\.\w+$"
)
_FLAG = (
    r"--(snapshot-update|(test-)?update-?[sS]napshots?(?![= ]+(none|missing|false))|force-regen|regen-all"
    r"|inline-snapshot[= ]\S*(fix|update))"
)
_UPDATES = re.compile(
    rf"{_FLAG}|\b(jest|vitest|playwright test|ava|(npm|yarn|pnpm)( run)? test)\b[^&|;]* (-u|--update)(?![\w-])"
    r"|\b(update|updateSnapshots?)\W*:\s*(true|.all.|.changed.)|\b(UPDATE_SNAPSHOTS?|SNAPSHOT_UPDATE)\W*[:=]\W*(1|true|all)"
)
_ON_REQUEST = re.compile(r'\s*("[^"]*(update|snap)[^"]*"\s*:\s*"(?!all|changed)|#|//|;)')
_SWITCH = re.compile(r"(update_?snapshots?|snapshots?_?update|force_regen)", re.I)


def updated(review: Review) -> Iterator[Hit]:
    for edit in review.edits:
        if _SNAPSHOT.search(edit.path):
            yield from _regenerated(edit)
        elif _CONFIGURATION.search(edit.path):
            yield from _configured(edit)
    known = {term.spelling for parsed in review.before.values() for term in _switches(parsed)}
    for parsed in review.after.values():
        added = (term for term in _switches(parsed) if term.spelling not in known)
        yield from (hit(parsed, term, "This turns on snapshot updating.", "low") for term in added)
    yield from _rewritten_inline(review)


def _regenerated(edit: Edit) -> Iterator[Hit]:
    """A snapshot file that only gains entries has had none rewritten."""
    if edit.old_path and not edit.deleted:
        before, after = edit.before.splitlines(), edit.after.splitlines()
        if gone := Counter(filter(None, before)) - Counter(after):
            line = next(
                (at for at, (was, now) in enumerate(zip(before, after, strict=False), 1) if was != now), 1
            )
            code = f"- {next(iter(gone)).strip()[:200]}" if "\0" not in edit.before else ""
            yield Hit(
                edit.path, line, "A stored snapshot is rewritten.", code, (edit.path, *gone), confidence="low"
            )


def _configured(edit: Edit) -> Iterator[Hit]:
    def switches(text: str) -> list[tuple[int, str]]:
        lines = enumerate(text.splitlines(), 1)
        return [
            (at, line.strip()) for at, line in lines if _UPDATES.search(line) and not _ON_REQUEST.match(line)
        ]

    earlier, later = switches(edit.before), switches(edit.after)
    for at, line in later if len(later) > len(earlier) else ():
        if line not in (text for _, text in earlier):
            yield Hit(
                edit.path,
                at,
                "This turns on snapshot updating.",
                f"+ {line[:200]}",
                (line,),
                confidence="low",
            )


def _switches(parsed: ParsedFile) -> Iterator[Term]:
    for term in parsed.terms:
        if term.kind in ("assign", "keyword") and truth_of(term.last):
            name = term.name if term.kind == "keyword" else term.first.verb or term.first.last.name
            is_about_snapshots = "snapshot" in (term.holder.whole.path + term.first.path).lower()
            if _SWITCH.fullmatch(name.strip("_")) or (name in ("update", "record") and is_about_snapshots):
                yield term
        elif term.kind == "call" and (
            re.fullmatch(r"snapshots?\.(update|regenerate)\(\)", term.path)
            or (term.verb in ("setenv", "stubEnv") and _SWITCH.fullmatch(term.argument(0).name))
            or (term.verb in ("main", "append", "extend") and re.search(_FLAG, term.spelling))
        ):
            yield term


def _rewritten_inline(review: Review) -> Iterator[Hit]:
    for old, successors in review.successors.items():
        if old in review.untouched:
            continue
        was = {_content(it.claim) for it in old.promises if _is_inline(it.claim)}
        now = [it for successor in successors[:1] if was for it in successor.promises if _is_inline(it.claim)]
        if was - {_content(it.claim) for it in now}:
            changed = (it for it in now if _content(it.claim) not in was)
            yield from (hit(it.parsed, it.site, "An inline snapshot is rewritten.", "low") for it in changed)


def _is_inline(claim: Claim) -> bool:
    return (
        claim.relation == "snapshot"
        and ("Inline" in claim.verb or claim.verb == "==")
        and not claim.expected.is_empty
    )


def _content(claim: Claim) -> str:
    """Without its indentation, which changes when a test moves."""
    return re.sub(r"\\n|\s", "", claim.expected.spelling)
