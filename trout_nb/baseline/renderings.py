"""The forms in which a value of a record can be on a screen, and whether it is."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from trout_nb.baseline.formats import FORMATS
from trout_nb.baseline.records import Place, is_telling, plain

Rendering = Callable[[Any, Place], bool | None]
"""Whether a place shows a value. None if the value has no such form, or the place shows nothing of the kind."""

DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?!\d)")
_CLOCK = re.compile(r"(?<![\d:])(\d{1,2}):(\d\d)(?::\d\d)?(?!\d)")
_FIGURE = re.compile(
    r"(?<![\d.,])(\d{1,3}(?:[ .,'’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)?)(?: ?([kKM])\b)?"
)
_WHOLE_DATE = re.compile(rf"(?:{FORMATS['a date'].pattern})(?:\.?,? (?:de )?(?:19|20)\d\d\b)?", re.I)
_DURATION = re.compile(r"(\d+) ?h\w*(?: ?(\d+))?", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SCALES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6}


def figures_in(texts: Iterable[str]) -> Iterator[tuple[float, float]]:
    """Each way to read each figure, with the size of its last digit. Dates and times of day are left out."""
    for text in texts:
        text = _CLOCK.sub(" ", _WHOLE_DATE.sub(" ", text))
        for written, scale in _FIGURE.findall(text):
            groups = re.split(r"\D", written)
            if len(groups) == 1 or len(groups[-1]) == 3:
                yield float("".join(groups)) * _SCALES[scale], _SCALES[scale]
            if len(groups) > 1 and written[-len(groups[-1]) - 1] in ".,":
                value = float(f"{''.join(groups[:-1])}.{groups[-1]}")
                yield value * _SCALES[scale], 10 ** -len(groups[-1]) * _SCALES[scale]


def number_of(value: Any) -> float | None:
    return abs(float(value)) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", str(value)) else None


def _number(value: Any, place: Place, scale: int = 1) -> bool | None:
    if not (number := number_of(value)):
        return None
    text = " ".join(place.texts)
    durations = {float(hours) * 60 + int(minutes or 0) for hours, minutes in _DURATION.findall(text)}
    # Markup may part a price's cents from the rest.
    parted = (figure.replace(" ", "") for figure in re.findall(r"\d+ ?[.,] ?\d\d\b", text))
    figures = figures_in([*place.texts, *parted])
    rounded = any(shown and abs(shown - number / scale) <= step / 2 + 1e-9 for shown, step in figures)
    return rounded or (scale == 1 and number in durations)


def _text(value: Any, place: Place) -> bool | None:
    return plain(re.sub(r"<[^>]*>", " ", value))[:30] in place.text if is_telling(value) else None


def _label(value: Any, place: Place) -> bool | None:
    return f" {plain(value)} " in place.text if is_telling(value) else None


def _date(value: Any, place: Place) -> bool | None:
    day = DAY.match(value) if isinstance(value, str) else None
    # Markup may part a date, and the figure before a whole one may look like its day.
    written = [
        date for text in (" ".join(place.texts), *place.texts) for date in FORMATS["a date"].findall(text)
    ]
    dates = [
        date.casefold() for date in written if re.search(r"\d", date) and not re.search("vor |ago$", date)
    ]
    if not day or not (dates := [date for date in dates if not re.fullmatch(r"\D+ \d{4}", date)]):
        return None
    month, wanted = int(day[2]), int(day[3])

    def fits(date: str) -> bool:
        numbers = [int(number) for number in re.findall(r"\d+", date)]
        named = [index + 1 for index, name in enumerate(_MONTHS) if name in date]
        return wanted in numbers and month in (named or (numbers if len(numbers) > 1 else [month]))

    return any(map(fits, dates))


def _time(value: Any, place: Place) -> bool | None:
    time = re.match(r"(?:[\d-]{10}[T ])?(\d\d):(\d\d)", value) if isinstance(value, str) else None
    if not time or not (shown := _CLOCK.findall(" ".join(place.texts))):
        return None
    return any(int(hour) % 12 == int(time[1]) % 12 and minute == time[2] for hour, minute in shown)


def _picture(value: Any, place: Place) -> bool | None:
    if not isinstance(value, str) or not re.match(
        r"https?://|/|\S+\.(png|jpe?g|webp|gif|avif|svg)$", value, re.I
    ):
        return None
    file = unquote(value).partition("?")[0].rstrip("/").rpartition("/")[2]
    return any(file in unquote(unquote(element.src)) for element in place.elements) if file else None


def _link(value: Any, place: Place) -> bool | None:
    links = [unquote(element.to) for element in place.elements if element.to]
    if isinstance(value, bool) or not links:
        return None
    return any(
        str(value) in re.split(r"[/?&=#]", link) or link.rstrip("/") == str(value).rstrip("/")
        for link in links
    )


def shows(place: Place, value: Any, form: str) -> bool | None:
    """`form` is one of `RENDERINGS`. A date or a time may be followed by its zone, as in `time Europe/Oslo`."""
    name, _, zone = form.partition(" ")
    if zone:
        try:
            moment = datetime.fromisoformat(str(value))
            value = moment.astimezone(ZoneInfo(zone)).isoformat() if moment.tzinfo else None
        except (ValueError, OverflowError, ZoneInfoNotFoundError):
            return None
    return RENDERINGS[name](value, place)


RENDERINGS: dict[str, Rendering] = {
    "text": _text,
    "label": _label,
    "number": _number,
    "hundredths": lambda value, place: _number(value, place, 100),
    "date": _date,
    "time": _time,
    "picture": _picture,
    "link": _link,
}
