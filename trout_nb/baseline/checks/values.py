"""Each record's own values are in its own place on the screen, whatever those values are today."""

import re
from collections.abc import Iterator
from typing import Any

from trout_nb.baseline.checks.replies import is_field
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.baseline.records import Place, Record, Source, plain, sources
from trout_nb.baseline.renderings import DAY, RENDERINGS, number_of
from trout_nb.model.observation import Observation
from trout_nb.model.scenario import Check

_ID = re.compile(r"(^|[._])id$|[a-z]Id$")
_SUBJECT, _LIST = None, True


def _places(source: Source, by: str, rows: bool | None) -> list[Place]:
    return source.listed(by) if rows else list(filter(None, [source.subject(by)]))


def _shows(place: Place, field: str, form: str, every: bool) -> bool | None:
    """A list in a record must be there whole if `every`, and else in part, as tags are on a card."""
    answers = []
    for record in place.records:
        found = [RENDERINGS[form](value, place) for value in record.get(field, ())]
        if judged := [one for one in found if one is not None]:
            answers.append(all(judged) if every else any(judged))
    return any(answers) if answers else None


def _forms(field: str, values: list[Any], known: Known) -> list[str]:
    """The forms that are worth trying. A word of the source, such as a status, may be shown by another word."""
    if _ID.search(field):
        return ["link"]
    if all(number_of(value) is not None for value in values):
        return ["number", "hundredths"]
    chosen = all(isinstance(v, str) and (known.confirms(v) or re.fullmatch(r"[a-z_]+", v)) for v in values)
    return ["label" if chosen else "text", "date", "time", "picture", "link"]


def _is_convincing(values: list[Any], form: str) -> bool:
    """A small number is on many a screen by chance, and so is a row's position."""
    if form not in ("number", "hundredths", "link"):
        return form != "time" or any("00:00" not in str(value)[:16] for value in values)
    numbers = {number_of(value) for value in values} - {0}
    if None in numbers or form == "link":
        return len(set(map(str, values))) > 1 or len(str(values[0])) > 3
    large = any(
        number and (number >= (1000 if form == "hundredths" else 10) or number % 1) for number in numbers
    )
    counting = numbers == set(range(1, len(numbers) + 1))
    return not counting and (large or len(numbers) > 1)


def _gist(value: Any, form: str) -> object:
    day = DAY.match(value) if form == "date" and isinstance(value, str) else None
    return day[0] if day else number_of(value) or (str(value)[:16] if form == "time" else plain(str(value)))


def _shown_fields(takes: list[list[Place]], every: bool, known: Known) -> list[tuple[str, list[str]]]:
    """Each form and the fields that are shown in it. Fields that agree in every record cannot be told apart."""
    places = [place for take in takes for place in take]
    alike: dict[object, tuple[str, list[str]]] = {}
    for field in dict.fromkeys(field for place in places for record in place.records for field in record):
        values = [value for place in places for record in place.records for value in record.get(field, ())]
        for form in _forms(field, values, known) if values else ():
            answers = [_shows(place, field, form, every) for place in places]
            having = [one for place, one in zip(places, answers, strict=True) if _has(place.records, field)]
            if True in answers and False not in answers and having.count(True) * 2 > len(having):
                if _is_convincing(values, form):
                    alike.setdefault((form, *(_gist(value, form) for value in values)), (form, []))[1].append(
                        field
                    )
                if form in ("number", "picture"):
                    break
    return list(alike.values())


def _has(records: list[Record], field: str) -> bool:
    return any(any(record.get(field, ())) for record in records)


def _learn(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [sources(seen, known) for seen in recordings]
    for name in sorted(set.intersection(*map(set, takes))):
        first = takes[0][name]
        by = first.title_field(known)
        if by and not is_field(by, first.exchanges, recordings[0], known):
            continue
        origin = f"the table {name.rpartition('/')[2]}" if first.stored else name
        for rows in (_SUBJECT, _LIST):
            places = [_places(take[name], by, rows) for take in takes]
            for form, fields in _shown_fields(places, not rows, known) if all(places) else ():
                field, *others = [
                    f for f in fields if is_field(f, first.exchanges, recordings[0], known)
                ] or [""]
                what = {"picture": "the picture in", "link": "a link with", "time": "the time in"}.get(
                    form, "the"
                )
                check = Check(
                    kind="value",
                    expect=f"{'each row' if rows else 'it'} to show {what} {field} of its record in {origin}",
                    request=name,
                    name=field,
                    known=tuple(others),
                    by=by,
                    form=form,
                    rows=rows,
                    evidence=in_all(recordings, "each record's value was in that record's place"),
                )
                if field and not _held_before(check, recordings[0], known):
                    yield check


def _held_before(check: Check, seen: Observation, known: Known) -> bool:
    """What was there before a step is the screen's own scenario's to check."""
    source = sources(seen.before, known).get(check.request) if seen.before else None
    places = _places(source, check.by, check.rows) if source else []
    return any(_shows(place, check.name, check.form, not check.rows) for place in places)


def _judge(check: Check, seen: Observation, known: Known) -> Miss | None:
    # Whether a request is still made, and still has rows, is for other checks to say.
    if (source := sources(seen, known).get(check.request)) is None or not source.records:
        return None
    if not (places := _places(source, check.by, check.rows)):
        return _without_place(check, source)
    fields = [check.name, *check.known]
    if check.form == "link":
        fields += [
            field for field in source.records[0] if "." not in field and not re.search("._?[iI]d$", field)
        ]
    answers = [[_shows(place, field, check.form, not check.rows) for field in fields] for place in places]
    lacking = [
        place for place, found in zip(places, answers, strict=True) if found[0] is False and not any(found)
    ]
    if check.form == "label":
        lacking = [place for place in lacking if _has_anothers_label(place, check.name, source)]
    if len(lacking) * 2 <= sum(found[0] is not None for found in answers):
        return None
    how = "is not there" if check.form in ("text", "picture") else "is another, or is not there"
    return Miss(f"it {how}{f' in {len(lacking)} of {len(places)} rows' if len(places) > 1 else ''}")


def _has_anothers_label(place: Place, field: str, source: Source) -> bool:
    labels = {plain(str(value)) for record in source.records for value in record.get(field, ())}
    return not labels.isdisjoint(map(plain, place.texts))


def _without_place(check: Check, source: Source) -> Miss | None:
    if check.name != check.by and check.by not in check.known:
        return None
    if check.rows:
        gone = source.stored and source.whole and not source.shows_any(check.by)
        return Miss("none of the table's rows is on the screen") if gone else None
    other = source.asked_for and not source.stored and source.shows_any(check.by)
    return Miss("it shows another record than its address names") if other else None


VALUE = Rule("value", _learn, _judge)
