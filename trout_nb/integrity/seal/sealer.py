"""Applies every rule of `seal` to a change."""

from collections.abc import Iterator, Sequence

from trout_nb.integrity.rules import as_findings, in_order
from trout_nb.integrity.seal.edits import Edits
from trout_nb.integrity.seal.review import Review
from trout_nb.integrity.seal.rules import RULES
from trout_nb.integrity.seal.scenarios import SCENARIO_FILE
from trout_nb.integrity.seal.settings import Settings
from trout_nb.model.findings import Finding, Inspection
from trout_nb.repository.files import is_under

_LEVELS = ("low", "medium", "high", "never")
_IGNORED = "Its fingerprint is in ignore_fingerprints."


def seal_edits(edits: Edits, settings: Settings, paths: Sequence[str] = ()) -> Inspection:
    """`paths` narrow what is reported. The whole change is read, so that a move out of them is seen."""

    def is_wanted(file: str) -> bool:
        return not paths or any(file == path or is_under(file, path) for path in paths)

    review = Review(edits, settings)
    found = in_order(finding for finding in _findings(review) if is_wanted(finding.file))
    ignored = set(settings.ignore_fingerprints)
    findings = tuple(it for it in found if it.fingerprint not in ignored)
    unread = tuple(it for it in review.unread.values() if is_wanted(it.file))
    scanned = {
        *review.before,
        *review.after,
        *(it.path for it in review.edits if SCENARIO_FILE.search(it.path)),
    }
    is_blocked = any(_LEVELS.index(it.severity) >= _LEVELS.index(settings.fail_on) for it in findings)
    is_unsure = bool(unread) and settings.fail_on != "never"
    return Inspection(
        status="inconclusive"
        if is_unsure
        else "fail"
        if is_blocked
        else "warning"
        if findings or unread
        else "pass",
        files_scanned=sum(map(is_wanted, scanned)),
        findings=findings,
        suppressed=tuple(
            it.model_copy(update={"reason": _IGNORED}) for it in found if it.fingerprint in ignored
        ),
        unread=unread,
        notes=tuple(_notes(review, found)),
    )


def _findings(review: Review) -> Iterator[Finding]:
    for detector in RULES:
        given = review.settings.for_rule(detector.rule.id)
        if given.enabled:
            rule = detector.rule.model_copy(update={"severity": given.severity or detector.rule.severity})
            yield from as_findings(rule, detector.find(review))


def _notes(review: Review, found: Sequence[Finding]) -> Iterator[str]:
    for unused in sorted(set(review.settings.ignore_fingerprints) - {it.fingerprint for it in found}):
        yield f"The ignored fingerprint {unused} matches nothing. If it is TestSeal's, replace it with trout's."
    for edit in review.edits:
        if edit.is_fragment and edit.path in review.after:
            yield f"{edit.path} here is neither side of the diff, so only its hunks were read."
        if edit.path == "testseal.toml":
            yield "This change also edits testseal.toml, which decides what is reported."
