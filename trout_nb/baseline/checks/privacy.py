"""What only one account could see, another still cannot: in replies, and on the screen by direct link."""

import hashlib
import json
import re
from collections.abc import Iterator

from trout_nb.baseline import requests
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.baseline.refusal import stayed
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.payload import records_in, strings_in
from trout_nb.model.scenario import Check
from trout_nb.model.visit import ANONYMOUS

_WITNESSES = 8
_TELLING = re.compile(r"(?=.*[^\W\d_TZ]).{8,}")


def identities(exchange: Exchange) -> set[str]:
    """The rows of a reply that are somebody's. Two people's `{"count": 0}` are not the same row."""
    found = set()
    for row in records_in(exchange.body) if exchange.ok else []:
        if isinstance(row.get("id"), str) and len(row["id"]) >= 16:
            found.add(row["id"])
        elif "id" in row or any(isinstance(value, str) and _TELLING.match(value) for value in row.values()):
            found.add(json.dumps(row, sort_keys=True))
    return found


def replayable(owner: Observation, known: Known) -> dict[tuple[str, str], Exchange]:
    """The owner's GETs that returned somebody's rows."""
    return {
        key: found[0]
        for key, group in requests.replies(owner, known).items()
        if (found := [exchange for exchange in group if exchange.method == "GET" and identities(exchange)])
    }


def shared_rows(seen: Observation, known: Known) -> dict[tuple[str, str], int]:
    """For each replayed GET, how many of the owner's rows the other role got too."""
    replays = {replay.url: replay for replay in seen.replays if replay.status}
    return {
        key: len(identities(exchange) & identities(replays[exchange.url]))
        for key, exchange in (replayable(seen.owner, known) if seen.owner else {}).items()
        if exchange.url in replays
    }


def _names(seen: Observation) -> tuple[str, str]:
    return (
        seen.owner.visit.role if seen.owner else "",
        "a visitor" if seen.visit.role == ANONYMOUS else seen.visit.role,
    )


def _learn_replies(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [shared_rows(seen, known) for seen in recordings]
    owner, _ = _names(recordings[0])
    for name, query in sorted(takes[0]):
        if all(take.get((name, query)) == 0 for take in takes):
            yield Check(
                kind="private_reply",
                expect=f"{name} to hold back {owner}'s rows",
                request=name,
                query=query,
                evidence=in_all(
                    recordings, "the same request with this role's session returned none of them"
                ),
            )


def _judge_reply(check: Check, seen: Observation, known: Known) -> Miss | None:
    shared = shared_rows(seen, known)
    count = shared.get((check.request, check.query))
    if count is None:
        count = (
            sum(found for (name, _), found in shared.items() if name == check.request)
            if len(shared) == 1
            else 0
        )
    if count:
        return Miss(
            f"{_names(seen)[1]} now gets {count} of them",
            cause=f"leak {check.request}",
            request=check.request,
        )
    return None


def _exclusive(seen: Observation, known: Known) -> tuple[int, int]:
    """How many of the owner's texts are data, and how many of those this role does not see."""
    owner = seen.owner
    data = (
        {text for text in owner.texts if known.is_data(text, owner) and not known.confirms(text)}
        if owner
        else set()
    )
    return len(data), len(data - set(seen.texts))


def _learn_screen(recordings: Recordings, known: Known) -> Iterator[Check]:
    counts = [_exclusive(seen, known) for seen in recordings]
    if all(hidden and hidden * 2 >= data for data, hidden in counts):
        expect = f"the screen not to show {_names(recordings[0])[0]}'s data"
        yield Check(kind="private_screen", expect=expect, evidence=in_all(recordings, "it was not shown"))


def _judge_screen(check: Check, seen: Observation, known: Known) -> Miss | None:
    data, hidden = _exclusive(seen, known)
    alike = data and hidden * 10 <= data and stayed(seen)
    if alike and seen.owner and not _other_figures(seen, seen.owner) and _shows_its_data(seen.owner, known):
        return Miss(f"{_names(seen)[1]} now sees it")
    return None


def _other_figures(seen: Observation, owner: Observation) -> bool:
    """Two people's own rows can have the same words, such as a status, and differ only in sums and dates.

    One figure that differs may be a clock.
    """
    figures = {text for text in owner.texts if any(map(str.isdigit, text))}
    hidden = len(figures - set(seen.texts))
    return hidden > 1 and hidden * 2 > len(figures)


def _shows_its_data(owner: Observation, known: Known) -> bool:
    """When a screen is broken for both roles they see the same thing too, and it is nobody's data."""
    healthy = owner.status == 200 and stayed(owner) and not (owner.errors or requests.failed(owner, known))
    replies = replayable(owner, known).values()
    fetched = {text for exchange in replies for text in strings_in(exchange.body)}
    rendered_by_server = not any(
        exchange.is_call and exchange.party != "site" for exchange in owner.exchanges
    )
    return (
        healthy
        and not known.is_not_found(owner)
        and (rendered_by_server or not fetched.isdisjoint(owner.texts))
    )


def _leaks(seen: Observation) -> bool | None:
    """Whether the database gave a row. None if it could not be asked, as when the table or the token is gone."""
    answer = seen.exchanges[-1] if seen.exchanges else None
    if answer and answer.ok and isinstance(answer.body, list):
        return bool(answer.body)
    # PostgreSQL's code for a role that has no grant.
    denied = answer and isinstance(answer.body, dict) and answer.body.get("code") == "42501"
    return False if denied else None


def _rows_given(seen: Observation | None) -> set[str]:
    """A digest of each row that a read of a table gave."""
    rows = identities(seen.exchanges[-1]) if seen and seen.exchanges else ()
    return {hashlib.sha256(row.encode()).hexdigest()[:8] for row in rows}


def _learn_table(recordings: Recordings, known: Known) -> Iterator[Check]:
    withheld = set.intersection(*(_rows_given(seen.owner) - _rows_given(seen) for seen in recordings))
    answered = {_leaks(seen) for seen in recordings}
    if (withheld and None not in answered) if recordings[0].owner else answered == {False}:
        target = recordings[0].visit.target
        what = "the rows under `known` came to the owner alone"
        yield Check(
            kind="private_table",
            expect=f"the table {target.rpartition('/')[2]} to hold back its private rows",
            request=f"GET {target}",
            known=tuple(sorted(withheld)[:_WITNESSES]),
            evidence=in_all(
                recordings, what if withheld else "a read of those that `hidden` describes returned none"
            ),
        )


def _judge_table(check: Check, seen: Observation, known: Known) -> Miss | None:
    if (leaks := _leaks(seen)) is None:
        return Miss(f"it could not be asked (it answered {seen.status})", harmless=True)
    if seen.owner:
        # One row may rightly come to be shared. Here nothing is held back any more, not even what was.
        owners = _rows_given(seen.owner)
        leaks = owners <= _rows_given(seen) and len(owners & set(check.known)) * 2 > len(check.known)
    who = _names(seen)[1]
    return (
        Miss(f"{who} can now read them", cause=f"leak {check.request}", request=check.request)
        if leaks
        else None
    )


PRIVATE_TABLE = Rule("private_table", _learn_table, _judge_table)
PRIVATE_REPLY = Rule("private_reply", _learn_replies, _judge_reply)
PRIVATE_SCREEN = Rule("private_screen", _learn_screen, _judge_screen)
