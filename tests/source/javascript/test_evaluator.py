import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trout_nb.source.javascript.evaluator import local_scope
from trout_nb.source.javascript.script import Script
from trout_nb.source.javascript.values import Name, OneOf, Unknown


def value_of(source):
    """The value of the last statement."""
    script = Script("a.ts", source)
    return local_scope(script).forced(script.statements[-1].children[0])


@pytest.mark.parametrize(
    "source",
    [
        'const a = "/sh"; a + "op"',
        'const a = "shop"; `/${a}`',
        'const P = { A: { B: "/shop" } } as const; P.A["B"]',
        'const { a: [, b] } = { a: ["", "/shop"] }; b',
        'const { a = "/shop" } = {}; a',
        'enum P { Shop = "/shop" }; P.Shop',
        'const at = (name) => `/${name}`; at("shop")',
        'function f(x) { if (!x) return "/"; return x.to; } f({ to: "/shop" })',
        'const o = { ...{ a: "/" }, a: "/shop" }; Object.freeze(o).a',
        '["", "shop"].map((one) => one).join("/")',
        'Object.values({ a: "/", b: "/shop" }).filter((one) => one !== "/")[0]',
        'const all = []; all.push("/shop"); all[0]',
        'function Page() {} Page.path = "/shop"; Page.path',
        'const a = "/shop"; { const a = "/other"; } a',
        'undefined ?? (false || "/shop")',
    ],
)
def test_a_constant_is_worked_out(source):
    assert value_of(source) == "/shop"


def test_a_variable_that_is_assigned_again_may_be_either_value():
    found = value_of('let a = "x"; if (c) a = "y"; a')
    assert isinstance(found, OneOf)
    assert found.options == ("x", "y")


def test_an_import_stays_a_name_until_files_are_linked():
    assert value_of('import { P as Q } from "./p"; Q.A') == Name("./p", ("P", "A"), "a.ts")


@pytest.mark.parametrize(
    "source",
    [
        "const a = b; const b = a; a",
        "const f = (x) => f(x); f(1)",
        "const o = { a: o.a }; o.a",
        'const a0 = "xx";' + "".join(f"const a{n + 1} = a{n} + a{n};" for n in range(30)) + "a30",
    ],
    ids=["variables", "calls", "members", "doubling"],
)
def test_what_never_ends_does_not_hang_the_scan(source):
    assert not isinstance(value_of(source), str)


def test_a_parameter_hides_a_constant_of_the_same_name():
    assert isinstance(value_of('const a = "x"; ((a) => a)(1 - 1)'), Unknown)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text(), st.booleans())
def test_any_string_survives_being_written_as_a_literal(text, ascii_only):
    assert value_of(f"({json.dumps(text, ensure_ascii=ascii_only)})") == text
