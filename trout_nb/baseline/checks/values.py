"""Each record's own values are in its own place on the screen, whatever those values are today."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from trout_nb.baseline.checks.replies import is_field
from trout_nb.baseline.checks.rule import Miss, Recordings, Rule, in_all
from trout_nb.baseline.known import Known
from trout_nb.baseline.records import Place, Record, Source, plain, sources
from trout_nb.baseline.renderings import DAY, number_of, shows
from trout_nb.model.observation import Observation
from trout_nb.model.scenario import Check

_ID = re.compile(r"(^|[._])id$|[a-z]Id$")
_SLUG = re.compile(r"(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+){2,}")
_SUBJECT, _LIST = None, True
_MOST_ZONES = 3
_WHAT = {"picture": "the picture in", "link": "a link with", "time": "the time in"}


def _places(source: Source, by: str, rows: bool | None) -> list[Place]:
    return source.listed(by) if rows else list(filter(None, [source.subject(by)]))


def _shows(place: Place, field: str, form: str, every: bool) -> bool | None:
    """A list in a record must be there whole if `every`, and else in part, as tags are on a card."""
    answers = []
    for record in place.records:
        found = [shows(place, value, form) for value in record.get(field, ())]
        if judged := [one for one in found if one is not None]:
            answers.append(all(judged) if every else any(judged))
    return any(answers) if answers else None


def _forms(field: str, values: list[Any], known: Known) -> list[list[str]]:
    """The forms that are worth trying. Of those in one list, the first that fits is taken."""
    if _ID.search(field) or all(_SLUG.fullmatch(str(value)) for value in values):
        return [["link"]]
    if all(number_of(value) is not None for value in values):
        return [["number", "hundredths"]]
    # A word of the source, such as a status, may be shown by another word.
    chosen = all(isinstance(v, str) and (known.confirms(v) or re.fullmatch(r"[a-z_]+", v)) for v in values)
    zones = known.zones[:_MOST_ZONES] if DAY.match(str(values[0])) else []
    moments = [[*(f"{form} {zone}" for zone in zones), form] for form in ("date", "time")]
    return [["label" if chosen else "text"], *moments, ["picture", "link"]]


def _is_convincing(values: list[Any], form: str) -> bool:
    """A small number is on many a screen by chance, and so is a row's position, or one time of day."""
    if form.startswith("time"):
        return len({re.findall(r"\d\d:\d\d|$", str(value))[0] for value in values}) > 1
    if form not in ("number", "hundredths", "link"):
        return True
    numbers = {number_of(value) for value in values} - {0}
    if None in numbers or form == "link":
        return len(set(map(str, values))) > 1 or len(str(values[0])) > 3
    least = 1000 if form == "hundredths" else 10
    large = any(number and (number >= least or number % 1) for number in numbers)
    counting = numbers == set(range(1, len(numbers) + 1))
    return not counting and (large or len(numbers) > 1)


def _gist(value: Any, form: str) -> object:
    if length := {"date": 10, "time": 16}.get(form.partition(" ")[0]):
        return str(value)[:length]
    return number_of(value) or plain(str(value))


def _fits(places: list[Place], field: str, form: str, every: bool) -> bool:
    answers = [_shows(place, field, form, every) for place in places]
    having = [one for place, one in zip(places, answers, strict=True) if _has(place.records, field)]
    return True in answers and False not in answers and having.count(True) * 2 > len(having)


def _shown_fields(takes: list[list[Place]], every: bool, known: Known) -> list[tuple[str, list[str]]]:
    """Each form and the fields that are shown in it. Fields that agree in every record cannot be told apart."""
    places = [place for take in takes for place in take]
    alike: dict[tuple[object, ...], list[str]] = defaultdict(list)
    for field in dict.fromkeys(field for place in places for record in place.records for field in record):
        values = [value for place in places for record in place.records for value in record.get(field, ())]
        for forms in _forms(field, values, known) if values else ():
            form = next((form for form in forms if _fits(places, field, form, every)), None)
            if form and _is_convincing(values, form):
                alike[form, *(_gist(value, form) for value in values)].append(field)
    return [(str(form), fields) for (form, *_), fields in alike.items()]


def _has(records: list[Record], field: str) -> bool:
    return any(any(record.get(field, ())) for record in records)


def _learn(recordings: Recordings, known: Known) -> Iterator[Check]:
    takes = [sources(seen, known) for seen in recordings]
    for name in sorted(set.intersection(*map(set, takes))):
        first = takes[0][name]
        is_named = partial(is_field, group=first.exchanges, seen=recordings[0], known=known)
        if (by := first.title_field(known)) and not is_named(by):
            continue
        for rows in (_SUBJECT, _LIST):
            places = [_places(take[name], by, rows) for take in takes]
            for form, fields in _shown_fields(places, not rows, known) if all(places) else ():
                field, *others = list(filter(is_named, fields)) or [""]
                what = f"{_WHAT.get(form.partition(' ')[0], 'the')} {field}"
                origin = f"the table {name.rpartition('/')[2]}" if first.stored else name
                check = Check(
                    kind="value",
                    expect=f"{'each row' if rows else 'it'} to show {what} of its record in {origin}",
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
