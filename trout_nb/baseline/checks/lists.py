"""A list keeps out the rows that it kept out, and stays sorted."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from trout_nb.baseline.checks.replies import is_field
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.baseline.records import Place, Record, Source, sources
from trout_nb.baseline.renderings import DAY, number_of
from trout_nb.model.observation import Observation
from trout_nb.model.scenario import Check
from trout_nb.model.vocabulary import says

_ME, _HERE, _TODAY = "eq.:me", "eq.:id", "gte.:today"
_CONDITION = re.compile(r"(not\.)?(eq|neq|is|in)\.\(?([\w,\"-]+)\)?")
_LEAST_VALUES = 3


def titled_lists(recordings: Recordings, known: Known) -> Iterator[tuple[str, str, list[Source]]]:
    """Each request whose records stand in rows, with the field of their titles."""
    takes = [sources(seen, known) for seen in recordings]
    for name in sorted(set.intersection(*map(set, takes))):
        first = takes[0][name]
        by = first.title_field(known)
        if by and first.listed(by) and is_field(by, first.exchanges, recordings[0], known):
            yield name, by, [take[name] for take in takes]


def _asked(source: Source) -> list[tuple[str, str]]:
    return (
        [] if source.stored else [pair for e in source.exchanges for pair in parse_qsl(urlsplit(e.url).query)]
    )


def _meets(record: Record, field: str, condition: str, source: Source, seen: Observation) -> bool:
    """A record meets a condition that cannot be put to it."""
    if field not in record:
        return True
    value = str(next(iter(record[field]), "null")).casefold()
    if condition == _TODAY:
        # The day differs by time zone, and the clock of a recording is shifted.
        return bool(seen.visit.take) or value[:10] >= f"{seen.at - timedelta(days=2):%Y-%m-%d}"
    if condition in (_ME, _HERE):
        wanted = seen.user_id if condition == _ME else source.asked_for
        return not wanted or value == wanted.casefold()
    found = _CONDITION.fullmatch(condition)
    return not found or (value in found[3].casefold().replace('"', "").split(",")) != _negates(found)


def _conditions(name: str, source: Source, seen: Observation, known: Known) -> set[tuple[str, str]]:
    """What the screen's request filters by; or what the source does, if that is seen to keep a record out."""
    found, likely = set(), set()
    for field, asked in _asked(source):
        value = asked.partition(".")[2]
        if asked.startswith("eq.") and value and value in (seen.user_id, source.asked_for):
            found.add((field, _ME if value == seen.user_id else _HERE))
        elif re.match(rf"gte?\.{seen.at:%Y-%m-%d}", asked):
            found.add((field, _TODAY))
        elif (plain := _CONDITION.fullmatch(asked)) and all(
            word in ("true", "false", "null") or known.spells(word)
            for word in re.findall(r"[\w-]+", plain[3])
        ):
            found.add((field, asked))
    for one in known.filters_on(seen.visit.target, name.rpartition("/")[2]) if source.stored else ():
        ways = {"eq": [_ME, _HERE], "gte": [_TODAY], "gt": [_TODAY]}.get(one.operator, [])
        likely |= {
            (one.column or "", way) for way in ([f"{one.operator}.{one.value}"] if one.value else ways)
        }
    flags = (f for f, values in source.records[0].items() if values and isinstance(values[0], bool))
    likely |= {
        (field, f"eq.{value}") for field in flags if says(field, "visibility") for value in ("true", "false")
    }
    kept_out = {
        pair for pair in likely if not all(_meets(record, *pair, source, seen) for record in source.records)
    }
    return {(field, way) for field, way in found | kept_out if field in source.records[0] and field != "id"}


def _strays(
    places: list[Place], field: str, condition: str, source: Source, seen: Observation
) -> list[Place]:
    return [
        p for p in places if not any(_meets(record, field, condition, source, seen) for record in p.records)
    ]


def _in_words(condition: str) -> str:
    if found := _CONDITION.fullmatch(condition):
        return f"{'not ' * _negates(found)}{found[3].replace(',', ' or ')}"
    return {_ME: "the role's own", _HERE: "the one in the address", _TODAY: "not past"}.get(
        condition, condition
    )


def _negates(condition: re.Match[str]) -> bool:
    return bool(condition[1]) != (condition[2] == "neq")


def _learn_only(recordings: Recordings, known: Known) -> Iterator[Check]:
    for name, by, takes in titled_lists(recordings, known):
        for field, condition in sorted(_conditions(name, takes[0], recordings[0], known)):
            pairs = zip(takes, recordings, strict=True)
            if not any(_strays(source.listed(by), field, condition, source, seen) for source, seen in pairs):
                yield Check(
                    kind="only",
                    expect=f"only rows of {name.rpartition('/')[2]} whose {field} is {_in_words(condition)}",
                    request=name,
                    name=field,
                    query=condition,
                    by=by,
                    evidence=in_all(recordings, "it was filtered so, and showed no other"),
                )


def _judge_only(check: Check, seen: Observation, known: Known) -> Miss | None:
    if (source := sources(seen, known).get(check.request)) is None:
        return None
    places = source.listed(check.by)
    strays = _strays(places, check.name, check.query, source, seen)
    # A new list of their own, such as "Past events", is an addition.
    lists = {place.group for place in places if not any(place is stray for stray in strays)}
    mixed = [stray for stray in strays if stray.group in lists or not lists]
    return Miss(f"it shows {len(mixed)} other{'s' * (len(mixed) > 1)}") if mixed else None


def _direction(source: Source, by: str, field: str) -> str | None:
    """Which way the longest list runs by `field`: `ascending`, `descending`, `neither`, or None if it cannot tell."""
    places = source.listed(by)
    longest = Counter(place.group for place in places).most_common(1)
    found = [
        {_key(value) for r in p.records for value in r.get(field, ())}
        for p in places
        if p.group == longest[0][0]
    ]
    keys = [one.pop() for one in found if len(one) == 1]
    if len(set(keys)) < _LEAST_VALUES or len(set(map(type, keys))) > 1:
        return None
    if all(a <= b for a, b in pairwise(keys)):
        return "ascending"
    return "descending" if all(a >= b for a, b in pairwise(keys)) else "neither"


def _key(value: Any) -> Any:
    return float(value) if number_of(value) is not None else str(value).casefold()


def _learn_order(recordings: Recordings, known: Known) -> Iterator[Check]:
    for name, by, takes in titled_lists(recordings, known):
        first = takes[0].records[0]
        asked = [re.split("[.,]", value)[0] for key, value in _asked(takes[0]) if key == "order"]
        dates = sorted(
            (f for f, v in first.items() if v and DAY.match(str(v[0]))), key=lambda f: f.endswith("ed_at")
        )
        numbers = [f for f, v in first.items() if v and number_of(v[0]) is not None and not f.endswith("id")]
        earlier = sources(recordings[0].before, known).get(name) if recordings[0].before else None
        for field in dict.fromkeys([*asked, *dates, *numbers, by]):
            ways = {_direction(source, by, field) for source in takes} - {None}
            if earlier and ways & {_direction(earlier, by, field)} - {"neither"}:
                # The step left the order as it was, and that is the screen's own scenario's to check.
                break
            if ways in ({"ascending"}, {"descending"}) and is_field(
                field, takes[0].exchanges, recordings[0], known
            ):
                way = str(ways.pop())
                yield Check(
                    kind="order",
                    expect=f"the rows of {name.rpartition('/')[2]} in {way} order of {field}",
                    request=name,
                    name=field,
                    by=by,
                    form=way,
                    usable=field in asked,
                    evidence=in_all(recordings, "they were"),
                )
                break


def _judge_order(check: Check, seen: Observation, known: Known) -> Miss | None:
    source = sources(seen, known).get(check.request)
    if source is None or (way := _direction(source, check.by, check.name)) in (None, check.form):
        return None
    if way != "neither":
        # Which way a screen sorts is its owner's choice. Which way a control that a person used sorts is not.
        return Miss("they run the other way", harmless=not seen.before)
    unsorted = check.usable and not source.stored and "order" not in dict(_asked(source))
    return Miss("they are no longer sorted") if unsorted else Miss("they are in another order", harmless=True)


ONLY = Rule("only", _learn_only, _judge_only)
ORDER = Rule("order", _learn_order, _judge_order)
