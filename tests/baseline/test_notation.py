from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trout_nb.baseline.exact.notation import mean_the_same, notations_in


def found(text):
    return [(notation, match[0]) for notation, match in notations_in(text)]


def same(was, now):
    [(notation, old)], [(other, new)] = found(was), found(now)
    return notation == other and mean_the_same(notation, old, new)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Total: $1,118.80", [("number", "$1,118.80")]),
        ("1 118,80 € TTC", [("number", "1 118,80 €")]),
        ("Page 1 of 2", [("number", "1"), ("number", "2")]),
        ("Showing 1-6", [("number", "1"), ("number", "6")]),
        ("4/5 · June 3, 2026", [("number", "4"), ("number", "5"), ("date", "June 3, 2026")]),
        ("Jun 3 10:30 AM", [("date", "Jun 3"), ("time", "10:30 AM")]),
        ("3 market stalls, 2 more", [("number", "3"), ("number", "2")]),
        ("Logged 1h 30m, 2 hours ago", [("number", "1h 30m"), ("age", "2 hours ago")]),
        ("Balance -$12.50", [("number", "-$12.50")]),
        ("#3fa85f64 x2a", []),
        ("2 × $5.00", [("number", "2"), ("number", "$5.00")]),
    ],
)
def test_values_are_found_in_a_text(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("$118.80", "118.80 USD"),
        ("$118.80", "US$ 118.8"),
        ("$1,118.80", "1.118,80 $"),
        ("$118.00", "$118"),
        ("$119", "$118.80"),
        ("$1,240.50", "$1.2k"),
        ("-$12.00", "($12.00)"),
        ("33.33%", "33%"),
        ("4.333", "4.3"),
        ("90 min", "1h 30m"),
        ("1.5h", "1h 30m"),
        ("1.33 hours", "1h 20m"),
        ("June 3, 2026", "3 Jun 2026"),
        ("June 3, 2026", "2026-06-03"),
        ("June 3rd", "03/06/26"),
        ("3 de junio de 2026", "6/3/2026"),
        ("3:05 PM", "15:05"),
        ("3 days ago", "3d ago"),
        ("32 days ago", "a month ago"),
    ],
)
def test_another_way_to_write_it_means_the_same(was, now):
    assert same(was, now)


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("$118.80", "$99.00"),
        ("$118.80", "$11,880.00"),
        ("$118.80", "$118.81"),
        ("$118.80", "$119"),
        ("$118.80", "€118.80"),
        ("$1,250", "$1.25"),
        ("-$12.00", "$12.00"),
        ("25%", "0.25%"),
        ("12", "13"),
        ("1h 30m", "1h 29m"),
        ("June 3, 2026", "June 2, 2026"),
        ("June 3, 2026", "July 3, 2026"),
        ("June 3, 2026", "Jun 3, 2025"),
        ("3:05 PM", "3:05 AM"),
        ("15:05", "22:05"),
        ("3 days ago", "4 days ago"),
    ],
)
def test_another_value_does_not(was, now):
    assert not same(was, now)


@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_two_sums_agree_only_if_their_cents_do(cents, others):
    european = f"{others / 100:,.2f} $".translate(str.maketrans(",.", ".,"))
    assert same(f"${cents / 100:,.2f}", f"USD {cents / 100:.2f}")
    assert same(f"${cents / 100:,.2f}", european) == (cents == others)


@given(*[st.dates(date(2000, 1, 1), date(2099, 1, 1))] * 2)
def test_two_dates_agree_only_if_their_days_do(day, other):
    assert same(f"{day:%B} {day.day}, {day.year}", f"{day:%d.%m.%Y}")
    assert same(f"{day:%d %b %Y}", other.isoformat()) == (day == other)


@given(
    st.sampled_from(["number", "date", "time", "age"]),
    st.text("0123456789 .,:/-$hmJun"),
    st.text(max_size=12),
)
def test_whatever_a_person_has_typed_into_a_scenario_can_be_compared(notation, was, now):
    assert mean_the_same(notation, was, was)
    assert mean_the_same(notation, was, now) in (True, False)
