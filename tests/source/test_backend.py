import pytest

from trout_nb.repository.files import Files
from trout_nb.source.backend.shapes import Shapes


def plain(shape):
    if shape.kind == "array":
        return [plain(shape.item)]
    return (
        {key: plain(inner) for key, inner in shape.keys.items()}
        if shape.kind == "object"
        else shape.words or shape.kind
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("row.extra?.city.trim()", {"city": "text"}),
        ("(row.extra as any[] || []).map((line) => line.price * 2)", [{"price": "number"}]),
        ("row.extra.filter(Boolean).map(({ name }) => name)", [{"name": ""}]),
        ("function f(row) { const { a } = row.extra; for (const b of a) b.c }", {"a": [{"c": ""}]}),
        ("row.extra.reduce((sum, line) => sum + line.count.toFixed(), 0)", [{"count": "number"}]),
        ("interface Line { sku: string }\ninterface Row { extra: Array<Line> | null }", [{"sku": "text"}]),
        ("insert({ extra: { tags: ['a'], on: true } })", {"tags": [["a"]], "on": "boolean"}),
        ("if (row.extra === 'paid') {} switch (row.extra) { case 'due': }", ["paid", "due"]),
        ("type Row = { extra: 'a' | 'b' }", ["a", "b"]),
        ("const extra = 1; extra.toFixed()", ""),
    ],
)
def test_a_column_s_shape_is_how_the_code_uses_it(tmp_path, code, expected):
    (tmp_path / "page.tsx").write_text(code)
    assert plain(Shapes(Files(tmp_path), "").of("orders", "extra")) == expected


def test_of_a_common_name_only_the_files_that_name_the_table_count(tmp_path):
    for number in range(20):
        (tmp_path / f"other{number}.ts").write_text("reply.data.unrelated")
    (tmp_path / "page.ts").write_text("from('orders'); row.data.total")
    assert plain(Shapes(Files(tmp_path), "").of("orders", "data")) == {"total": ""}
