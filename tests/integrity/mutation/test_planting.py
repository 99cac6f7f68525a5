import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trout_nb.integrity.mutation.operators import mutable_language_of
from trout_nb.integrity.mutation.planting import SourceFile, plants_in, spread

EVERY_LINE = range(1, 1000)


def plants(file, text, lines=EVERY_LINE):
    return plants_in(
        SourceFile(file, text if isinstance(text, bytes) else text.encode(), mutable_language_of(file)), lines
    )


@pytest.mark.parametrize(
    ("file", "text", "mutated"),
    [
        ("a.py", "a < b >= c", ["a <= b >= c", "a < b > c"]),
        ("a.py", "a == b", ["a != b"]),
        ("a.py", "a and b or c", ["a or b or c", "a and b and c"]),
        ("a.py", "a += b - -c", ["a -= b - -c", "a += b + -c"]),
        ("a.py", "a = True", ["a = False"]),
        ("a.py", "0xff, 1_000", ["256, 1_000", "0xff, 1001"]),
        ("a.py", "0.14, 2j, 1e99", ["1.14, 2j, 1e99"]),
        ("a.py", "def f(): return a, b", ["def f(): return None"]),
        ("a.py", "def f(): return(a)", ["def f(): return None"]),
        ("a.py", "if a: b\nelif c: d", ["if not (a): b\nelif c: d", "if a: b\nelif not (c): d"]),
        ("a.py", "a if b else c", ["a if not (b) else c"]),
        ("a.py", "f'{a + b} + 1'", ["f'{a - b} + 1'"]),
        ("a.js", "a <= b", ["a < b"]),
        ("a.js", "a === b != c", ["a !== b != c", "a === b == c"]),
        ("a.js", "a && b", ["a || b"]),
        ("a.js", "a+-b", ["a- -b"]),
        ("a.js", "f(9n, 017, false)", ["f(10n, 017, false)", "f(9n, 017, true)"]),
        ("a.js", "() => { return a; }", ["() => { return null; }"]),
        ("a.js", "if (a) b", ["if (!(a)) b"]),
        ("a.ts", "f<T>(a) ? b : c", ["!(f<T>(a)) ? b : c"]),
        ("a.tsx", "<a>1 + 1 & {b && c}</a>", ["<a>1 + 1 & {b || c}</a>"]),
    ],
)
def test_each_mutant_makes_one_change(file, text, mutated):
    assert [plant.content.decode() for plant in plants(file, text)] == mutated


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.py", "'a < 1'  # b + 2"),
        ("a.py", "def f(a: Literal[1]) -> Literal[True]: return None"),
        ("a.py", "if TYPE_CHECKING: import a"),
        ("a.py", "a = 1  # wouldcatch: ignore"),
        ("a.ts", "type A = 1 | true; let b: Array<number>; interface C { d: 2 }"),
        ("a.ts", "a = 1 // wouldcatch: ignore"),
        ("a.js", "function f() { return; return undefined }"),
    ],
)
def test_text_types_and_ignored_lines_are_left_alone(file, text):
    assert plants(file, text) == []


def test_an_ignore_inside_a_string_ignores_nothing():
    assert len(plants("a.py", "a = 1, '# wouldcatch: ignore'")) == 1


def test_only_the_given_lines_are_mutated():
    assert [plant.mutant.line for plant in plants("a.py", "a = 1\nb = 2\nc = 3", {2})] == [2]


def test_a_mutant_that_does_not_compile_is_invalid():
    found = plants("a.py", "match a:\n    case {1: b, 2: c}: pass")
    assert [plant.is_valid() for plant in found] == [False, True]


def test_bytes_that_are_not_utf8_are_kept():
    source = "# coding: latin-1\na = 'é', 1".encode("latin-1")
    (plant,) = plants("a.py", source)
    assert (plant.content, plant.mutant.column) == (source[:-1] + b"2", 10)


def test_the_most_is_spread_over_files_and_lines():
    found = plants("a.py", "1, 2, 3\n4\n5") + plants("b.py", "6, 7")
    assert [plant.mutant.original for plant in spread(found, 3)] == ["1", "4", "6"]


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "1", "2.5", "True", "'é😀'", "-b"]),
    lambda inner: st.builds(
        "({} {}{}{})".format,
        inner,
        st.sampled_from(["+", "-", "<", ">=", "==", "and", "or", "if c else"]),
        st.sampled_from([" ", "\n\t"]),
        inner,
    ),
    max_leaves=6,
)


@given(EXPRESSIONS, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_line_and_column_locate_a_change_that_compiles(expression, newline, encoding):
    text = f"a = {expression}\ndef f():\n    if{expression.join('()')}: return({expression})\n"
    text = text.replace("\n", newline)
    for plant in plants("a.py", text.encode(encoding)):
        mutant = plant.mutant
        start = sum(map(len, text.splitlines(keepends=True)[: mutant.line - 1])) + mutant.column - 1
        edited = text[:start] + text[start:].replace(mutant.original, mutant.replacement, 1)
        assert text.startswith(mutant.original, start)
        assert plant.content == edited.encode(encoding)
        assert ast.dump(ast.parse(edited)) != ast.dump(ast.parse(text))
