"""The parts that need no database."""

import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trout_nb.model.blueprint import Blueprint, Statement
from trout_nb.model.patterns import example
from trout_nb.sandbox import statements

ATOMS = st.sampled_from(
    ["a", "-", r"\.", r"\d", r"\w", "[A-Z]", "[a-f0-9]", r"[^@\s]", ".", "(ab|cd)", "(?:x[0-9])"]
)
REPEATS = st.sampled_from(["", "?", "+", "*", "{3}", "{2,5}", "{7,}"])
NAMES = st.text(st.characters(codec="utf-8", exclude_characters='"\0'), min_size=1, max_size=12)


@given(st.lists(st.tuples(ATOMS, REPEATS), max_size=6), st.integers())
def test_an_example_matches_its_pattern(parts, seed):
    pattern = "^" + "".join(atom + repeat for atom, repeat in parts) + "$"
    assert re.fullmatch(pattern, example(pattern, Random(seed)))


def test_a_posix_class_is_understood_and_a_broken_pattern_gives_nothing():
    assert re.fullmatch(r"[A-Z]{2}\d{4}", example("^[[:upper:]]{2}[[:digit:]]+$", Random(0)))
    assert example("(", Random(0)) is None


@given(NAMES)
def test_a_quoted_name_is_read_back_as_it_is(name):
    assert statements.table_of(f"alter table public.{statements.quoted(name)} add a int") == name


@given(st.lists(st.text(max_size=8), max_size=4))
def test_constants_are_read_back_as_they_are(texts):
    assert statements.texts_in(", ".join(map(statements.literal, texts))) == texts


@pytest.mark.parametrize(
    ("sql", "table"),
    [
        ("CREATE TABLE IF NOT EXISTS Public.Orders (id int)", "orders"),
        (
            'create policy "Users can act on orders" on billing.invoices for select using (true)',
            "billing.invoices",
        ),
        ("drop policy if exists own on orders", "orders"),
        ("create unique index on orders (a)", "orders"),
        ("create index concurrently by_a on orders (a)", "orders"),
        ("create trigger t before update of a on orders for each row execute function f()", "orders"),
        ("revoke update (role) on table public.profiles from authenticated", "profiles"),
        ("grant execute on function f() to anon", None),
        ("grant select on all tables in schema public to anon", None),
        ("select 1 from a join b on c", None),
    ],
)
def test_a_statement_s_table(sql, table):
    assert statements.table_of(sql) == table


@pytest.mark.parametrize(
    "sql",
    [
        "status in ('a', 'b') and kind = 'c'",
        "(status = ANY (ARRAY['a'::text, 'b'::text]))",
        "((status)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[]))",
        "status = 'a'::state OR status = 'b' OR old_status = 'c'",
    ],
)
def test_the_labels_that_a_column_is_compared_with(sql):
    assert statements.compared_with("status", sql) == ["a", "b"]


@pytest.mark.parametrize(("after", "earlier"), [("2_b.sql", 3), ("25_gone.sql", 2), ("", 1), ("9.sql", 4)])
def test_the_seed_loads_after_its_migration_or_where_that_was(after, earlier):
    files = ["schema.sql", "1_a.sql", "2_b.sql", "3_c.sql"]
    blueprint = Blueprint(migrations=tuple(Statement(f"supabase/migrations/{file}", 1, "") for file in files))
    assert len(blueprint.split(after)[0]) == earlier
