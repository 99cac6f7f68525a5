"""Applies every rule of `audit` to a set of files."""

from collections.abc import Iterator, Sequence

from trout_nb.integrity.audit.rules import RULES
from trout_nb.integrity.audit.suppressions import reasons_in
from trout_nb.integrity.reading.library import Library
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.rules import as_findings, in_order
from trout_nb.model.findings import Finding, Inspection

# A file with no test in it is a fixture or a script, which may well print or sleep.
_FOR_ANY_FILE = ("FOCUSED_TEST", "SUPPRESSION_WITHOUT_REASON", "SKIPPED_TEST")


def audit_files(library: Library, paths: Sequence[str]) -> Inspection:
    parsed_files = list(filter(None, map(library.parsed, paths)))
    found = in_order(finding for parsed in parsed_files for finding in _findings(parsed))
    findings = tuple(finding for finding in found if not finding.reason)
    unread = tuple(library.unread[path] for path in paths if path in library.unread)
    has_error = any(finding.severity == "error" for finding in findings)
    return Inspection(
        status="fail" if has_error else "warning" if findings or unread else "pass",
        files_scanned=len(parsed_files),
        findings=findings,
        suppressed=tuple(finding for finding in found if finding.reason),
        unread=unread,
    )


def _findings(parsed: ParsedFile) -> Iterator[Finding]:
    reasons = reasons_in(parsed)
    for detector in RULES:
        if parsed.tests or detector.rule.id in _FOR_ANY_FILE:
            for finding in as_findings(detector.rule, detector.find(parsed)):
                yield finding.model_copy(update={"reason": reasons.get((finding.rule, finding.line), "")})
