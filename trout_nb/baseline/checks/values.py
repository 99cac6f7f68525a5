"""Each record's own values are in its own place on the screen, whatever those values are today."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, Self

from trout_nb.baseline.checks.replies import is_field
from trout_nb.baseline.records import Place, Record, RecordSet, plain, sources
from trout_nb.baseline.renderings import DAY, number_of, shows
from trout_nb.model.app_index import AppIndex
from trout_nb.model.check import ON_CONTENT, Blame, Check, Miss, Takes, in_all
from trout_nb.model.observation import Observation

_ID = re.compile(r"(^|[._])id$|[a-z]Id$")
_SLUG = re.compile(r"(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+){2,}")
_MOST_ZONES = 3
_WHAT = {"picture": "the picture in", "link": "a link with", "time": "the time in"}


def _places(source: RecordSet, by: str, rows: bool) -> list[Place]:
    return source.listed(by) if rows else list(filter(None, [source.subject(by)]))


def _shows(place: Place, field: str, form: str, every: bool) -> bool | None:
    """A list in a record must be there whole if `every`, and else in part, as tags are on a card."""
    answers = []
    for record in place.records:
        found = [shows(place, value, form) for value in record.get(field, ())]
        if judged := [one for one in found if one is not None]:
            answers.append(all(judged) if every else any(judged))
    return any(answers) if answers else None


def _forms(field: str, values: list[Any], app: AppIndex) -> list[list[str]]:
    """The forms that are worth trying. Of those in one list, the first that fits is taken."""
    if _ID.search(field) or all(_SLUG.fullmatch(str(value)) for value in values):
        return [["link"]]
    if all(number_of(value) is not None for value in values):
        return [["number", "hundredths"]]
    # A word of the source, such as a status, may be shown by another word.
    chosen = all(isinstance(v, str) and (app.confirms(v) or re.fullmatch(r"[a-z_]+", v)) for v in values)
    zones = app.source.zones[:_MOST_ZONES] if DAY.match(str(values[0])) else []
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


def _shown_fields(takes: list[list[Place]], every: bool, app: AppIndex) -> list[tuple[str, list[str]]]:
    """Each form and the fields that are shown in it. Fields that agree in every record cannot be told apart."""
    places = [place for take in takes for place in take]
    alike: dict[tuple[object, ...], list[str]] = defaultdict(list)
    for field in dict.fromkeys(field for place in places for record in place.records for field in record):
        values = [value for place in places for record in place.records for value in record.get(field, ())]
        for forms in _forms(field, values, app) if values else ():
            form = next((form for form in forms if _fits(places, field, form, every)), None)
            if form and _is_convincing(values, form):
                alike[form, *(_gist(value, form) for value in values)].append(field)
    return [(str(form), fields) for (form, *_), fields in alike.items()]


def _has(records: list[Record], field: str) -> bool:
    return any(any(record.get(field, ())) for record in records)


def _has_anothers_label(place: Place, field: str, source: RecordSet) -> bool:
    labels = {plain(str(value)) for record in source.records for value in record.get(field, ())}
    return not labels.isdisjoint(map(plain, place.texts))


class Value(Check):
    kind = "value"
    occasions = ON_CONTENT
    blame = Blame.DATA + 3
    varies_by_row = reads_whole_page = True
    for_live_data = True

    request: str
    field: str
    form: str
    """How the value is shown, such as `text`, `hundredths` or `date Europe/Paris`."""
    in_rows: bool = False
    """Each row shows its record's. Otherwise the screen is about one record."""
    by: str = ""
    """The field whose text shows which row of the screen is which record."""
    equal_fields: tuple[str, ...] = ()
    """Those that had the same value in every record, so that the screen may as well show them."""

    @classmethod
    def learn(cls, takes: Takes, app: AppIndex) -> Iterator[Self]:
        given = [sources(seen, app) for seen in takes]
        for name in sorted(set.intersection(*map(set, given))):
            first = given[0][name]
            is_named = partial(is_field, group=first.exchanges, seen=takes[0], app=app)
            if (by := first.title_field(app)) and not is_named(by):
                continue
            for rows in (False, True):
                places = [_places(each[name], by, rows) for each in given]
                for form, fields in _shown_fields(places, not rows, app) if all(places) else ():
                    field, *others = list(filter(is_named, fields)) or [""]
                    origin = f"the table {name.rpartition('/')[2]}" if first.stored else name
                    check = cls(
                        expect=f"{'each row' if rows else 'it'} to show {_what(field, form)} of its record in {origin}",
                        request=name,
                        field=field,
                        form=form,
                        in_rows=rows,
                        by=by,
                        equal_fields=tuple(others),
                        evidence=in_all(takes, "each record's value was in that record's place"),
                    )
                    if field and not check._held_before(takes[0], app):
                        yield check

    def judge(self, seen: Observation, app: AppIndex) -> Miss | None:
        # Whether a request is still made, and still has rows, is for other checks to say.
        if (source := sources(seen, app).get(self.request)) is None or not source.records:
            return None
        if not (places := _places(source, self.by, self.in_rows)):
            return self._without_place(source)
        fields = [self.field, *self.equal_fields]
        if self.form == "link":
            fields += [f for f in source.records[0] if "." not in f and not re.search("._?[iI]d$", f)]
        judged = [(place, self._is_in(place, self.field)) for place in places]
        lacking = [
            place
            for place, shown in judged
            if shown is False and not any(self._is_in(place, f) for f in fields)
        ]
        if self.form == "label":
            lacking = [place for place in lacking if _has_anothers_label(place, self.field, source)]
        if len(lacking) * 2 <= sum(shown is not None for _, shown in judged):
            return None
        how = "is missing" if self.form in ("text", "picture") else "is wrong or missing"
        where = f" in {len(lacking)} of {len(places)} rows" if len(places) > 1 else ""
        return Miss(f"{_what(self.field, self.form)} from {self.request.rpartition('/')[2]} {how}{where}")

    def subject(self) -> tuple[object, ...]:
        return self.request, self.field, self.form, self.in_rows

    def is_looser_than(self, earlier: Self) -> bool:
        return self.by != earlier.by or not set(self.equal_fields) <= set(earlier.equal_fields)

    def _is_in(self, place: Place, field: str) -> bool | None:
        return _shows(place, field, self.form, every=not self.in_rows)

    def _held_before(self, seen: Observation, app: AppIndex) -> bool:
        """What was there before a step is the screen's own scenario's to check."""
        source = sources(seen.before, app).get(self.request) if seen.before else None
        places = _places(source, self.by, self.in_rows) if source else []
        return any(self._is_in(place, self.field) for place in places)

    def _without_place(self, source: RecordSet) -> Miss | None:
        if self.by not in (self.field, *self.equal_fields):
            return None
        if self.in_rows:
            gone = source.stored and source.whole and not source.shows_any(self.by)
            return (
                Miss(f"none of the rows of {self.request.rpartition('/')[2]} is on the screen")
                if gone
                else None
            )
        other = source.asked_for and not source.stored and source.shows_any(self.by)
        return Miss("the screen shows another record than its address names") if other else None


def _what(field: str, form: str) -> str:
    return f"{_WHAT.get(form.partition(' ')[0], 'the')} {field}"
