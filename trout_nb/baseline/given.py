"""All the data that a screen was given, and a digest by which a later visit knows that it is the same."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import date

from trout_nb.baseline.renderings import DAY
from trout_nb.model.observation import Exchange, Observation

_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d")
_EDGES = (-366, -91, -31, -30, -15, -8, -7, -2, -1, 0, 1, 6, 7, 14, 30)


def inputs(seen: Observation) -> list[Exchange]:
    return [*(e for e in seen.exchanges if e.is_call and e.ok and "_rsc=" not in e.url), *seen.tables]


def days_in(text: str) -> set[date]:
    found = set()
    for parts in set(DAY.findall(text)):
        with suppress(ValueError):
            found.add(date(*map(int, parts)))
    return found


def _period(day: date, today: date) -> tuple[object, ...]:
    """Which of the spans that an app may count by `day` lies in."""
    edges = sum((day - today).days > edge for edge in _EDGES)
    week = day.isocalendar()[:2] == today.isocalendar()[:2]
    return edges, week, (day.year, day.month) == (today.year, today.month), day.year == today.year


def data_of(seen: Observation) -> str:
    """All that it was given. A figure such as "this week" may change when a date passes, so that counts too."""
    if "data" not in seen.memo:
        parts = set()
        for exchange in inputs(seen):
            rows = exchange.body if isinstance(exchange.body, list) else [exchange.body]
            parts.add(f"{exchange.count} {sorted(json.dumps(row, sort_keys=True) for row in rows)}")
        text = "\n".join(sorted(parts))
        ages = [_period(day, seen.at.date()) for day in sorted(days_in(text))]
        # Within a day, a booking that was to come is over.
        over = [moment < f"{seen.at:%Y-%m-%dT%H:%M}" for moment in sorted(set(_MOMENT.findall(text)))]
        seen.memo["data"] = f"{text}\n{ages}\n{over}"
    return str(seen.memo["data"])


def recency(seen: Observation) -> str:
    """A digest of the spans, such as this week, that the newest date in the data lies in."""
    newest = max(days_in(data_of(seen)), default=None)
    return digest(str(newest and _period(newest, seen.at.date())))


def digest(data: str, figure: float | None = None) -> str:
    return hashlib.sha256(f"{data}\n{figure}".encode()).hexdigest()[:8]
