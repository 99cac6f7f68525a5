"""A list keeps out the rows that it kept out, and stays sorted."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from trout_nb.baseline.checks.replies import is_field
from trout_nb.baseline.records import Place, Record, RecordSet, sources
from trout_nb.baseline.renderings import DAY, number_of
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_ANY_PAGE, Blame, Check, Miss, Occasion, Takes, in_all
from trout_nb.model.observation import Observation
from trout_nb.model.vocabulary import says

_ME, _HERE, _TODAY = "eq.:me", "eq.:id", "gte.:today"
_CONDITION = re.compile(r"(not\.)?(eq|neq|is|in)\.\(?([\w,\"-]+)\)?")
_LEAST_VALUES = 3


def titled_lists(takes: Takes, app: AppIndex) -> Iterator[tuple[str, str, list[RecordSet]]]:
    """Each request whose records stand in rows, with the field of their titles."""
    given = [sources(seen, app) for seen in takes]
    for name in sorted(set.intersection(*map(set, given))):
        first = given[0][name]
        by = first.title_field(app)
        if by and first.listed(by) and is_field(by, first.exchanges, takes[0], app):
            yield name, by, [each[name] for each in given]


def _asked(source: RecordSet) -> list[tuple[str, str]]:
    return (
        [] if source.stored else [pair for e in source.exchanges for pair in parse_qsl(urlsplit(e.url).query)]
    )


def _meets(record: Record, field: str, condition: str, source: RecordSet, seen: Observation) -> bool:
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


def _conditions(name: str, source: RecordSet, seen: Observation, app: AppIndex) -> set[tuple[str, str]]:
    """What the screen's request filters by; or what the source does, if that is seen to keep a record out."""
    found, likely = set(), set()
    for field, asked in _asked(source):
        value = asked.partition(".")[2]
        if asked.startswith("eq.") and value and value in (seen.user_id, source.asked_for):
            found.add((field, _ME if value == seen.user_id else _HERE))
        elif re.match(rf"gte?\.{seen.at:%Y-%m-%d}", asked):
            found.add((field, _TODAY))
        elif (plain := _CONDITION.fullmatch(asked)) and all(
            word in ("true", "false", "null") or app.spells(word) for word in re.findall(r"[\w-]+", plain[3])
        ):
            found.add((field, asked))
    for one in app.filters_on(seen.visit.target, name.rpartition("/")[2]) if source.stored else ():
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
    places: list[Place], field: str, condition: str, source: RecordSet, seen: Observation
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


def _direction(source: RecordSet, by: str, field: str) -> str | None:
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


def _table(request: str) -> str:
    return request.rpartition("/")[2]


class OnlyMatchingRows(Check):
    kind = "only"
    occasions = frozenset({Occasion.SCREEN})
    blame = Blame.DATA + 5
    for_live_data = True

    request: str
    field: str
    condition: str
    """As PostgREST spells it. `:me` is the role's id, `:id` the one in the address, and `:today` the day."""
    by: str
    """The field whose text shows which row of the screen is which record."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        for name, by, given in titled_lists(takes, app):
            for field, condition in sorted(_conditions(name, given[0], takes[0], app)):
                pairs = zip(given, takes, strict=True)
                if not any(
                    _strays(source.listed(by), field, condition, source, seen) for source, seen in pairs
                ):
                    yield cls(
                        expect=f"only rows of {_table(name)} whose {field} is {_in_words(condition)}",
                        request=name,
                        field=field,
                        condition=condition,
                        by=by,
                        evidence=in_all(takes, "it was filtered so, and showed no other"),
                    )

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        if (source := sources(seen, app).get(self.request)) is None:
            return None
        places = source.listed(self.by)
        strays = _strays(places, self.field, self.condition, source, seen)
        # A new list of their own, such as "Past events", is an addition.
        lists = {place.group for place in places if not any(place is stray for stray in strays)}
        if not (count := sum(stray.group in lists or not lists for stray in strays)):
            return None
        kept = f"rows of {_table(self.request)} whose {self.field} is {_in_words(self.condition)}"
        return Miss(f"the list had only {kept}, and now shows {count} other{'s' * (count > 1)}")

    def subject(self) -> tuple[object, ...]:
        return self.request, self.field, self.condition


class Order(Check):
    kind = "order"
    occasions = ON_ANY_PAGE
    blame = Blame.DATA + 6
    for_live_data = True

    request: str
    field: str
    direction: str
    by: str
    by_request: bool = False
    """The request itself asks for that order."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        for name, by, given in titled_lists(takes, app):
            first = given[0].records[0]
            asked = [re.split("[.,]", value)[0] for key, value in _asked(given[0]) if key == "order"]
            dates = sorted(
                (f for f, v in first.items() if v and DAY.match(str(v[0]))), key=lambda f: f.endswith("ed_at")
            )
            numbers = [
                f for f, v in first.items() if v and number_of(v[0]) is not None and not f.endswith("id")
            ]
            earlier = sources(takes[0].before, app).get(name) if takes[0].before else None
            for field in dict.fromkeys([*asked, *dates, *numbers, by]):
                ways = {_direction(source, by, field) for source in given} - {None}
                if earlier and ways & {_direction(earlier, by, field)} - {"neither"}:
                    # The step left the order as it was, and that is the screen's own scenario's to check.
                    break
                if ways in ({"ascending"}, {"descending"}) and is_field(
                    field, given[0].exchanges, takes[0], app
                ):
                    way = str(ways.pop())
                    yield cls(
                        expect=f"the rows of {_table(name)} in {way} order of {field}",
                        request=name,
                        field=field,
                        direction=way,
                        by=by,
                        by_request=field in asked,
                        evidence=in_all(takes, "they were"),
                    )
                    break

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        source = sources(seen, app).get(self.request)
        if source is None or (way := _direction(source, self.by, self.field)) in (None, self.direction):
            return None
        rows = f"the rows of {_table(self.request)}"
        if way != "neither":
            # Which way a screen sorts is its owner's choice. Which way a control that a person used sorts is not.
            return Miss(f"{rows} run the other way by {self.field}", harmless=not seen.before)
        if self.by_request and not source.stored and "order" not in dict(_asked(source)):
            return Miss(f"{rows} are no longer sorted")
        return Miss(f"{rows} are in another order than by {self.field}", harmless=True)

    def subject(self) -> tuple[object, ...]:
        return self.request, self.field
