"""The app does not begin to complain: in a toast or an alert, or by blocking what it loads itself."""

from collections.abc import Iterator

from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.baseline.requests import INJECTED
from trout_nb.model.observation import Observation
from trout_nb.model.scenario import Check
from trout_nb.model.vocabulary import says


def _complaints(seen: Observation) -> list[str]:
    earlier = seen.before.alerts if seen.before else ()
    return [a.text for a in seen.alerts if a not in earlier and (a.severe or says(a.text, "error"))]


def _learn_alerts(recordings: Recordings, known: Known) -> Iterator[Check]:
    if not any(map(_complaints, recordings)):
        yield Check(kind="alerts", expect="no error message", evidence=in_all(recordings, "there was none"))


def _judge_alerts(check: Check, seen: Observation, known: Known) -> Miss | None:
    if not (found := _complaints(seen)):
        return None
    quoted = ". ".join(part for part in found[0].split(". ") if known.spells(part))
    said = f'it shows "{quoted}"' if quoted else "it shows one"
    if any(exchange.blocked and exchange.party != "third" for exchange in seen.exchanges):
        return Miss(f"{said}, perhaps because the guard stopped a request", harmless=True)
    return Miss(said, cause=f"alert {quoted}" if quoted else "")


def _violations(seen: Observation) -> set[str]:
    return {violation for violation in seen.violations if violation.partition(" ")[2] not in INJECTED}


def _learn_policy(recordings: Recordings, known: Known) -> Iterator[Check]:
    found = sorted(set().union(*map(_violations, recordings)))
    yield Check(
        kind="content_policy",
        expect="its content security policy to let it load what it did",
        known=tuple(found),
        evidence="only those under `known` were blocked"
        if found
        else in_all(recordings, "nothing was blocked"),
    )


def _judge_policy(check: Check, seen: Observation, known: Known) -> Miss | None:
    if new := sorted(_violations(seen) - set(check.known)):
        directive, _, what = new[0].partition(" ")
        return Miss(f"its {directive} blocks {what}", cause=f"policy {new[0]}")
    return None


ALERTS = Rule("alerts", _learn_alerts, _judge_alerts)
CONTENT_POLICY = Rule("content_policy", _learn_policy, _judge_policy)
