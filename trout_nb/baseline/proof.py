"""Chooses the faults with which a scenario must show that it can fail."""

from trout_nb.model.observation import Observation
from trout_nb.model.scenario import Scenario
from trout_nb.model.visit import Fault


def faults_for(scenario: Scenario, seen: Observation) -> list[Fault]:
    """`seen` is a healthy visit. Faults aim at what is the screen's own, not at what every screen fetches."""
    if scenario.kind == "authorization":
        return [Fault("session_leaked" if scenario.owner else "row_leaked")]
    if scenario.steps:
        return [Fault("controls_dead")]
    if not any(check.kind == "status" for check in scenario.checks):
        by_server = any(e.resource == "document" and (e.status or 0) >= 300 for e in seen.exchanges)
        return [Fault("redirect_dropped" if by_server else "script_missing")]
    if scenario.base or any(check.kind == "shown" for check in scenario.checks):
        return _reply_faults(scenario)
    return [Fault("content_removed"), *_reply_faults(scenario)[:1]]


def _reply_faults(scenario: Scenario) -> list[Fault]:
    shown = [check for check in scenario.checks if check.kind == "shown"]
    fed = [check.request for check in shown]
    replies = [
        c for c in scenario.checks if c.kind == "reply" and (c.rows or c.request in fed or scenario.base)
    ]
    if not replies:
        return [Fault("reply_error", f"GET {scenario.target}")] if scenario.kind == "endpoint" else []
    reply = max(replies, key=lambda check: fed.count(check.request))
    field = next(
        (check.name for check in shown if check.request == reply.request), next(iter(reply.fields), "")
    )
    faults = [Fault("reply_error", reply.request)]
    if reply.rows:
        faults.append(Fault("reply_emptied", reply.request))
    if field:
        faults.append(Fault("field_stripped", reply.request, field))
    return faults
