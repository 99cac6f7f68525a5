"""The rows that a table's policies hold back, as a filter. SQLite says whether that filter is right."""

import itertools
import re
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trout_nb.baseline.hidden_rows import by_policies, query_of
from trout_nb.baseline.judge import judge
from trout_nb.baseline.learn import learn
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Column, Map, Policy, Table
from trout_nb.model.observation import Exchange, Observation
from trout_nb.model.scenario import Subject
from trout_nb.model.visit import Visit

COLUMNS = {"published": (1, 0, None), "owner": ("me", "you", None), "state": ("live", "draft", "gone", None)}
POSTS = Table(name="posts", rls=True, columns=tuple(Column(name=name, type="text") for name in COLUMNS))


def hidden(role, *usings, **policy):
    policies = [Policy(table="posts", name="p", using=using, **policy) for using in usings]
    rows = by_policies(POSTS, Map(policies=tuple(policies)), role)
    return query_of(rows) if rows else None


@pytest.mark.parametrize(
    ("role", "using", "query"),
    [
        ("anonymous", "published", "published=eq.false"),
        ("anonymous", '("posts"."published" = TRUE)', "published=eq.false"),
        ("anonymous", "true", None),
        ("anonymous", "auth.uid() = owner", ""),
        ("primary", "(select auth.uid()) = owner", "owner=neq.:me"),
        ("primary", "published or owner = auth.uid()", "published=eq.false&owner=neq.:me"),
        ("primary", "published and state = 'live'::state", "or=(published.eq.false,state.neq.live)"),
        ("primary", "state in ('live', 'gone')", "state=neq.live&state=neq.gone"),
        ("primary", "auth.role() = 'authenticated'", None),
        ("anonymous", "auth.role() = 'authenticated'", ""),
        ("primary", "is_member(auth.uid(), owner)", None),
    ],
)
def test_a_policy_gives_the_filter_of_what_it_holds_back(role, using, query):
    assert hidden(role, using) == query


def test_a_policy_for_another_role_or_command_lets_nothing_through():
    assert hidden("anonymous", "true", roles=("authenticated",)) == ""
    assert hidden("primary", "true", command="insert") == ""


CONDITIONS = st.recursive(
    st.sampled_from(
        [
            *("published", "not published", "published = false", "published is true", "true", "false"),
            *("owner = auth.uid()", "owner is null", "owner is not null", "length(state) > 4"),
            *("state = 'live'", "state <> 'draft'", "state in ('live', 'gone')"),
        ]
    ),
    lambda inner: st.tuples(
        st.sampled_from(["({} or {})", "{} and {}", "{} or {}", "not ({} and {})"]), inner, inner
    ).map(lambda parts: parts[0].format(*parts[1:])),
    max_leaves=5,
)


def as_sql(part):
    if isinstance(part, bool):
        return str(part)
    if not isinstance(part, str):
        return f"({f' {part.by} '.join(map(as_sql, part.parts))})"
    column, operator, value = re.fullmatch(r"(\w+)\.(eq|neq|is|not\.is)\.:?(\w+)", part).groups()
    sign = {"eq": "=", "neq": "<>", "is": "is", "not.is": "is not"}[operator]
    return f"{column} {sign} {value if value in ('true', 'false', 'null') else repr(value)}"


@given(CONDITIONS)
def test_no_row_that_a_policy_lets_through_is_called_hidden(using):
    rows = by_policies(POSTS, Map(policies=(Policy(table="posts", name="p", using=using),)), "primary")
    database = sqlite3.connect(":memory:")
    database.execute(f"create table posts ({', '.join(COLUMNS)})")
    database.executemany("insert into posts values (?, ?, ?)", itertools.product(*COLUMNS.values()))
    allowed = using.replace("auth.uid()", "'me'")

    both = database.execute(f"select * from posts where ({allowed}) and {as_sql(rows)}").fetchall()

    database.close()
    assert both == []


def test_where_the_policies_do_not_say_a_table_is_judged_by_what_two_accounts_get():
    def read(role, ids, owner=None):
        rows = [{"id": f"booking-{n:012}"} for n in ids]
        reply = Exchange("GET", "http://db.test/rest/v1/bookings", "supabase", "document", 200, body=rows)
        return Observation(Visit(role, "/rest/v1/bookings", "/"), status=200, exchanges=(reply,), owner=owner)

    def both(mine, owners):
        return read("secondary", mine, read("primary", owners))

    known = AppIndex(Map())
    subject = Subject(
        kind="authorization", target="/rest/v1/bookings", role="secondary", owner="primary", base="supabase"
    )
    scenario = learn(subject, [both([1], [1, 2, 3, 4])] * 3, known)

    assert judge(scenario, both([1, 2], [1, 2, 3, 4]), known).failures == ()
    assert judge(scenario, both([1, 5], [1, 5]), known).failures == ()
    (failure,) = judge(scenario, both([1, 2, 3, 4], [1, 2, 3, 4]), known).failures
    assert failure.seen == "secondary can now read the private rows of the table bookings"
