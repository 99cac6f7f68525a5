"""A step can still be taken, and still does what it did."""

import re
from collections.abc import Iterator
from dataclasses import replace

from trout_nb.baseline import requests
from trout_nb.baseline.checks.finds import listed
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.payload import records_in
from trout_nb.model.redaction import redact
from trout_nb.model.scenario import Check
from trout_nb.model.vocabulary import says


def _learn_steps(recordings: Recordings, known: Known) -> Iterator[Check]:
    step = recordings[0].visit.steps[-1]
    befores = [seen.before for seen in recordings if seen.before]
    paging = says(step.name, "paging")
    yield Check(
        kind="steps",
        expect="that the steps can be taken",
        name=step.name if step.name in befores[0].values else "",
        count=min(len(listed(before, known)) for before in befores) if paging else 0,
        evidence=in_all(recordings, "the control could be used"),
    )


def _judge_steps(check: Check, seen: Observation, known: Known) -> Miss | None:
    if not seen.stuck:
        return None
    # There is no next page of a list that fits on one, and no filter for a value that no row has.
    longest = max((len(records_in(exchange.body)) for exchange in seen.exchanges), default=0)
    fits = 0 < len(listed(seen, known)) < check.count and longest < check.count
    unused = bool(check.name and seen.values) and check.name not in seen.values and not seen.blank
    return Miss(seen.detail, harmless=fits or unused)


def writes_of(seen: Observation, known: Known) -> dict[str, Exchange]:
    """The writes that the last step made or tried to make, less those that the screen makes by itself.

    What a form sends counts even if it is a GET.
    """
    submits = bool(seen.visit.steps) and seen.visit.steps[-1].do == "submit"

    first = next(iter(seen.exchanges), None)

    def counts(exchange: Exchange) -> bool:
        by_form = submits and exchange.resource == "document" and bool(exchange.sent) and exchange is first
        return exchange.method not in ("GET", "HEAD", "OPTIONS") or exchange.is_stopped_get or by_form

    def of(visit: Observation) -> dict[str, Exchange]:
        found = (e for e in visit.exchanges if e.party != "third" and counts(e))
        return {requests.name_of(e, seen, known): e for e in found if e.blocked or not e.session}

    earlier = of(seen.before) if seen.before else {}
    return {
        name: write
        for name, write in of(seen).items()
        if name not in earlier or write.sent != earlier[name].sent
    }


def _learn_sends(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [writes_of(seen, known) for seen in recordings]
    for name in sorted(set.intersection(*map(set, takes))):
        fields = sorted(set.intersection(*(set(take[name].sent) for take in takes)))
        fate = "it was stopped before it left" if takes[0][name].blocked else "it was sent"
        expect = f"it to send {name}{' with ' if fields else ''}{', '.join(fields)}"
        yield Check(
            kind="sends",
            expect=expect,
            request=name,
            known=tuple(fields),
            rows=all(_matches_rows(take[name]) for take in takes) or None,
            evidence=in_all(recordings, fate),
        )


def _matches_rows(write: Exchange) -> bool | None:
    """Whether an update or a delete that went through found any row. None if its reply does not say."""
    if write.method not in ("PATCH", "DELETE") or write.party != "supabase" or not write.ok:
        return None
    return bool(write.count) if write.count is not None else None if write.body is None else bool(write.body)


def _judge_sends(check: Check, seen: Observation, known: Known) -> Miss | None:
    writes = writes_of(seen, known)
    if (write := writes.get(check.request)) is None:
        return Miss(f"it sent {', '.join(sorted(writes)) or 'nothing'}")
    if missing := [field for field in check.known if field not in write.sent]:
        said = f"the request has no {', '.join(missing)}"
        return Miss(said, cause=f"{check.request}: {said}", request=check.request)
    if not write.blocked and not write.ok:
        return Miss(f"it answered {write.status}", cause=check.request, request=check.request)
    if check.rows and _matches_rows(write) is False:
        return Miss("it matched no row, so nothing was saved", cause=check.request, request=check.request)
    return None


def column_reads(seen: Observation, known: Known) -> list[Exchange]:
    """For each stopped write to a table, a GET of no rows that names its columns. The database says if they exist."""
    return [
        replace(
            write, method="GET", url=f"{write.url.partition('?')[0]}?select={','.join(write.sent)}&limit=0"
        )
        for write in writes_of(seen, known).values()
        if write.blocked
        and write.method != "GET"
        and write.sent
        and write.party == "supabase"
        and re.search(r"/rest/v1/[^/]+$", write.path)
    ]


def _learn_columns(recordings: Recordings, known: Known) -> Iterator[Check]:
    if all(seen.replays and all(read.ok for read in seen.replays) for seen in recordings):
        evidence = in_all(recordings, "a read of no rows found those columns")
        yield Check(kind="columns", expect="the table to have the columns that it writes", evidence=evidence)


def _judge_columns(check: Check, seen: Observation, known: Known) -> Miss | None:
    for read in seen.replays:
        # PostgreSQL's codes for an unknown column and table, and newer PostgREST's own for the latter.
        if isinstance(read.body, dict) and read.body.get("code") in ("42703", "42P01", "PGRST205"):
            return Miss(
                f"the database says: {redact(str(read.body.get('message')))[:120]}", request=read.path
            )
    return None


def _difference(seen: Observation) -> str:
    if seen.before is None:
        return ""
    before, after = (
        (*one.texts, *one.frame_texts, *(a.text for a in one.alerts)) for one in (seen.before, seen)
    )
    return "" if before == after else "adds" if set(after) - set(before) else "differs"


def _learn_changes(recordings: Recordings, known: Known) -> Iterator[Check]:
    if all(ways := set(map(_difference, recordings))):
        name = "adds" if ways == {"adds"} else "differs"
        expect = "something new to show" if name == "adds" else "the screen to change"
        yield Check(kind="changes", expect=expect, name=name, evidence=in_all(recordings, "it did"))


def _judge_changes(check: Check, seen: Observation, known: Known) -> Miss | None:
    way = _difference(seen)
    return None if way in ("adds", check.name) else Miss("nothing new shows" if way else "nothing changed")


def _shows_opened(seen: Observation, known: Known) -> bool:
    """On the same screen the row is still there, so its words must have come once more."""
    earlier = "\n".join(seen.before.texts) if seen.before and seen.before.path == seen.path else ""
    now = "\n".join((*seen.texts, *seen.entries))
    titles = [text.rstrip(".…") for text in seen.opened if known.is_data(text, seen)]
    still = all(title in now for title in titles)
    return any(now.count(title) > (earlier.count(title) if still else 0) for title in titles[:2])


def _learn_opens(recordings: Recordings, known: Known) -> Iterator[Check]:
    if all(_shows_opened(seen, known) for seen in recordings):
        evidence = in_all(recordings, "the row's own words were in what it opened")
        yield Check(kind="opens", expect="it to open that row", evidence=evidence)


def _judge_opens(check: Check, seen: Observation, known: Known) -> Miss | None:
    if _shows_opened(seen, known) or not any(known.is_data(text, seen) for text in seen.opened):
        return None
    missing = any(says(text, "not_found") for text in seen.texts)
    return Miss("it says that it is not found" if missing else "what it shows is not that row")


STEPS = Rule("steps", _learn_steps, _judge_steps)
SENDS = Rule("sends", _learn_sends, _judge_sends)
COLUMNS = Rule("columns", _learn_columns, _judge_columns)
CHANGES = Rule("changes", _learn_changes, _judge_changes)
OPENS = Rule("opens", _learn_opens, _judge_opens)
