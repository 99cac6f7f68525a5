"""Finds the figures, dates and times in a text, and tells whether two mean the same however they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from trout_nb.baseline.formats import CURRENCY, MONTH

Notation = Literal["date", "age", "time", "number"]

_YEAR = r"(?:,? (?:de )?\d{4}(?![\d:]))"
_ORDINAL = r"(?:st|nd|rd|th|er)?"
_DIGITS = r"\d{1,3}(?:[ ,.'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)?"
_SIGN = r"(?:(?<![^\s(:])[-−])"
_HOURS, _MINUTES = r"h(?:ours?|rs?)?\b", r"m(?:in(?:ute)?s?)?\b"
_PATTERNS: dict[Notation, str] = {
    "date": r"\d{4}[-/.年]\d\d?[-/.月]\d\d?(?!\d)日?T?|\b\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)\b"
    rf"|\b\d\d?{_ORDINAL}\.? (?:de |of )?{MONTH}\b\.?{_YEAR}?"
    rf"|\b{MONTH}\.? \d\d?{_ORDINAL}(?![\w:]|[.,]\d){_YEAR}?|\b{MONTH}\.?{_YEAR}",
    "age": r"\b(?:\d+|an?) ?[a-z]+ ago\b|\b(?:il y a|hace|há|vor) \d+ [^\W\d]+",
    "time": r"(?<![\d:])\d{1,4}:\d\d(?::\d\d(?:\.\d+)?)?(?!\d)(?: ?[ap]\.?m\b\.?)?",
    "number": rf"(?<![\w.,])\d+ ?{_HOURS} ?\d+ ?{_MINUTES}"
    rf"|\({CURRENCY} ?(?:{_DIGITS})\)"
    rf"|{_SIGN}?(?:{CURRENCY} ?[-−]?|(?<![a-z\d_]))(?:{_DIGITS})(?![a-z]*\d)"
    rf"(?:(?-i:[kKMB])\b| ?{_HOURS}| ?{_MINUTES})?(?: ?(?:{CURRENCY}(?! ?\d)|%))?",
}
_ANY = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()), re.I)
_MONTHS = ("jan|ene", "f", "m[aä]r", "a[pvb]", "ma[yi]", "jui?n", "jui?l", "a[uog]", "s", "o", "n", "d")
_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
_SIGNS = {
    "USD": "$",
    "CAD": "$",
    "AUD": "$",
    "MXN": "$",
    "BRL": "$",
    "EUR": "€",
    "GBP": "£",
    "INR": "₹",
    "RS": "₹",
}

_Day = tuple[int | None, int, int | None]
"""The year, the month and the day, as far as they are written."""


def notations_in(text: str) -> Iterator[tuple[Notation, re.Match[str]]]:
    for found in _ANY.finditer(text):
        yield next(name for name in _PATTERNS if found[name]), found


def mean_the_same(notation: Notation, was: str, now: str) -> bool:
    if was == now:
        return True
    match notation:
        case "number":
            return any(old.is_written_as(new) for old, new in product(amounts(was), amounts(now)))
        case "date":
            days = product(_days(was), _days(now))
            return any(
                all(None in pair or pair[0] == pair[1] for pair in zip(*two, strict=True)) for two in days
            )
        case "time":
            return not _minutes(was).isdisjoint(_minutes(now))
        case "age":
            # "32 days ago" may rightly become "a month ago".
            (old, old_unit), (new, new_unit) = _age(was), _age(now)
            return old == new or old_unit != new_unit


@dataclass(frozen=True)
class Amount:
    value: float
    step: float
    """What its last digit is worth."""
    currency: str = ""

    def is_written_as(self, now: "Amount") -> bool:
        """Any figure may gain digits, and one that is no money may lose some. Money may only be abbreviated."""
        if self.currency and now.currency and self.currency != now.currency:
            return False
        may_round = self.step > now.step or (self.step < now.step and (now.step > 1 or not self.currency))
        return abs(self.value - now.value) <= 1e-9 + may_round * max(self.step, now.step) / 2


def amounts(written: str) -> list[Amount]:
    """Each way to read a figure, the likeliest first. A duration is its own number, and also so many minutes."""
    if both := re.fullmatch(rf"(\d+) ?{_HOURS} ?(\d+) ?{_MINUTES}", written, re.I):
        minutes = int(both[1]) * 60 + int(both[2])
        return [Amount(minutes, 1), Amount(minutes / 60, 1 / 60)]
    digits = "".join(re.findall(_DIGITS, written)[:1]) or "0"
    unit = written.partition(digits)[2].strip()
    currency = "".join(re.findall(CURRENCY, written, re.I)[:1]).upper()
    scale = _SCALES.get(re.split(r"\W", unit)[0], 1)
    sign = -1 if re.search(r"[-−(]", written) else 1
    *groups, last = re.split(r"\D", digits)
    readings = [(float("".join([*groups, last])), 1.0)] if not groups or _is_grouped(groups, last) else []
    if groups and digits[-len(last) - 1] in ".," and not (currency and readings):
        readings.append((float(f"{''.join(groups)}.{last}"), 10.0 ** -len(last)))
    scales = [scale, 60] if re.fullmatch(_HOURS, unit, re.I) else [scale]
    return [
        Amount(sign * value * by, step * by, _SIGNS.get(currency, currency))
        for by in scales
        for value, step in readings or [(0.0, 1.0)]
    ]


def _is_grouped(groups: list[str], last: str) -> bool:
    return len(last) == 3 and len(groups[0]) <= 3 and int(groups[0]) > 0


def _days(written: str) -> list[_Day]:
    numbers = [int(number) for number in re.findall(r"\d+", written)]
    if name := re.search(rf"\b{MONTH}\b", written, re.I):
        month = next(at for at, start in enumerate(_MONTHS, 1) if re.match(start, name[0], re.I))
        year, day = ([n for n in numbers if (n > 31) == is_year] for is_year in (True, False))
        return [(year[0] if year else None, month, day[0] if day else None)]
    if len(numbers) != 3:
        return []
    first, second, third = numbers
    if first > 31:
        return [(first, second, third)]
    return [(2000 + third if third < 100 else third, *order) for order in ((first, second), (second, first))]


def _minutes(written: str) -> set[int]:
    """Since midnight. Without "am" or "pm", 3:00 may be either, and 03:00 or 15:00 is on a clock of 24 hours."""
    if not (found := re.match(r"(\d+):(\d\d)[^ap]*([ap])?", written.lower())):
        return set()
    hour = int(found[1])
    hours = [hour % 12 + 12 * (found[3] == "p")] if found[3] else [hour, hour + 12 * (len(found[1]) == 1)]
    return {one * 60 + int(found[2]) for one in hours}


def _age(written: str) -> tuple[int, str]:
    found = re.search(r"(\d+|\ban?\b) ?([^\W\d]+)(?: ago)?$", written.lower())
    if not found:
        return 0, ""
    return int(found[1]) if found[1].isdigit() else 1, found[2][: 2 if found[2].startswith("mo") else 1]
