from hypothesis import given, settings
from hypothesis import strategies as st

from trout_nb.source.reading.reader import MODULE, read_as_json, read_module

FRAGMENTS = [
    *(
        "import ",
        "export ",
        "default ",
        "const ",
        "let ",
        "function ",
        "class ",
        "enum ",
        "return ",
        "await ",
    ),
    *(
        "a",
        "db",
        " from ",
        '"/x"',
        "'use server'",
        "`${",
        "}`",
        "<A ",
        "/>",
        "</A>",
        "...",
        "=>",
        " as ",
        "é",
    ),
    *(
        ".from(",
        ".select(",
        ".rpc(",
        ".storage",
        ".channel(",
        ".on(",
        ".auth.x(",
        "fetch(",
        "import(",
        "axios",
    ),
    *(".functions.invoke(", "queryKey: [", ".map(", ".then(", ".push(", "new URL(", "type=", '"password"'),
    *'(){}[],;:=?*&\n\\"',
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=25), st.sampled_from(["a.ts", "a.tsx", "a.html", "a.json"])
)
def test_any_jumble_of_code_is_read_into_a_module_that_can_be_stored(fragments, path):
    module = read_module(path, "".join(fragments))
    assert MODULE.validate_json(MODULE.dump_json(module)) == module


def test_code_nested_without_end_is_reported_and_does_not_stop_the_scan():
    assert read_module("a.ts", "const " + "[" * 3000 + "a" + "]" * 3000 + " = b;").error_line == 1


def test_half_a_character_in_json_can_be_stored():
    stored = read_as_json(("a.json", r'["cut \ud83d"]'))
    assert MODULE.validate_json(stored).phrases == "cut ?"
