"""A value is recognised however it is formatted, and a wrong one is not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trout_nb.baseline import renderings
from trout_nb.baseline.records import Place

STYLES = st.sampled_from(
    [(",", ".", "${}"), (".", ",", "{} €"), (" ", ",", "{} kr"), ("’", ".", "CHF {}"), ("", ".", "{}")]
)


def shows(form, value, *texts):
    return renderings.shows(Place([], list(texts), []), value, form)


def money(cents, style):
    thousands, point, template = style
    return template.format(f"{cents // 100:,}".replace(",", thousands) + f"{point}{cents % 100:02}")


@given(st.integers(100, 10**9), STYLES)
def test_a_sum_is_found_in_each_style_and_a_hundred_times_it_is_not(cents, style):
    assert shows("number", cents / 100, money(cents, style))
    assert shows("hundredths", cents, money(cents, style))
    assert shows("number", cents / 100, money(cents * 100, style)) is False


@pytest.mark.parametrize(
    ("form", "value", "text", "answer"),
    [
        ("number", 4.46, "4.5 stars", True),
        ("number", 12400, "12.4k views", True),
        ("number", 90, "1 h 30 min", True),
        ("number", 12, "12:30 on 12/03/2025", False),
        ("date", "2025-03-14T09:00:00Z", "Mar 14, 2025", True),
        ("time Europe/Oslo", "2025-07-14T09:00:00+00:00", "11:00", True),
        ("time Europe/Oslo", "2025-07-14T09:00:00+00:00", "09:00", False),
        ("date Asia/Tokyo", "2025-03-14T20:00:00Z", "15 Mar 2025", True),
        ("time Nowhere/Known", "2025-07-14T09:00:00Z", "09:00", None),
        ("date", "2025-03-14", "14.03.2025", True),
        ("date", "2025-03-14", "Mar 13, 2025", False),
        ("date", "2025-03-14", "3 days ago", None),
        ("time", "2025-03-14T17:30:00Z", "5:30 PM", True),
        ("time", "17:30:00", "18:30", False),
        ("text", "<p>Wash the <b>leeks</b></p>", "1. Wash the leeks", True),
        ("label", "paid", "Unpaid", False),
    ],
)
def test_a_value_in_its_form(form, value, text, answer):
    assert shows(form, value, text) is answer
