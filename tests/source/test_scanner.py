import pytest

from trout_nb.model.errors import SetupError
from trout_nb.model.map import Map
from trout_nb.source import scan
from trout_nb.source.reading import reader

PROJECT = {
    "package.json": '{"dependencies": {"next": "15"}}',
    "app/page.tsx": 'import { T } from "./names"; export default () => db.from(T).select().eq("a", "Hello");',
    "app/names.ts": 'export const T = "orders";',
    "supabase/migrations/1.sql": "create table orders (id int); create policy p on orders using (true);",
}


def test_a_missing_folder_is_a_setup_error(tmp_path):
    with pytest.raises(SetupError, match="is not a folder"):
        scan(tmp_path / "nowhere")


def test_the_json_has_the_agreed_keys_and_no_phrases(scanned):
    found = scanned(PROJECT)
    dumped = found.model_dump(mode="json", by_alias=True)
    assert {"schema", "name", "rls", "columns", "foreign_keys"} <= dumped["tables"][0].keys()
    assert {"schema", "table", "name", "command", "roles", "using", "check"} <= dumped["policies"][0].keys()
    assert "Hello" in found.phrases
    assert "Hello" not in repr(found) + str(dumped)
    assert Map.model_validate(dumped).tables == found.tables


def test_nothing_is_written_in_the_repository(write, tmp_path):
    root = write(PROJECT)
    before = set(root.rglob("*"))
    scan(root, cache=tmp_path / "cache")
    assert set(root.rglob("*")) == before


def test_what_is_unresolved_is_listed_and_a_broken_file_is_still_read(vite):
    found = vite("""
        import Gone from "./Gone";
        import "./look.css";
        const a = = 1;
        export const f = (kind) => db.from(kind).select();
        fetch(pick());
    """)
    assert sorted((one.line, one.code) for one in found.unresolved) == [
        (1, "import"),
        (3, "syntax_error"),
        (4, "table"),
        (5, "url"),
    ]


def test_a_rescan_reads_only_the_edited_file_and_sees_what_it_changes_elsewhere(write, tmp_path, monkeypatch):
    scan(root := write(PROJECT), cache=tmp_path / "cache")
    write({"app/names.ts": 'export const T = "others";'})
    expected, read, read_module = scan(root), [], reader.read_module
    monkeypatch.setattr(
        reader, "read_module", lambda path, source: read.append(path) or read_module(path, source)
    )
    found = scan(root, cache=tmp_path / "cache")
    assert (found, found.screens[0].reaches, read) == (expected, ("others",), ["app/names.ts"])


def test_a_broken_or_unusable_cache_changes_nothing(write, tmp_path):
    expected = scan(root := write(PROJECT), cache=tmp_path / "cache")
    (stored,) = (tmp_path / "cache").iterdir()
    stored.write_text("not a database" * 100)
    assert scan(root, cache=tmp_path / "cache") == expected
    assert scan(root, cache=stored / "under a file") == expected


@pytest.mark.parametrize("path", ["supabase/migrations/1.sql", "tsconfig.json", "src/main.tsx"])
def test_a_needed_file_that_windows_saved_as_utf16_is_named_with_the_fix(write, path):
    page = '<script src="%VITE_CDN%/a.js"></script><script type="module" src="/src/main.tsx"></script>'
    root = write({"index.html": page, "src/main.tsx": 'import "@/cart";', "src/cart.ts": "", path: ""})
    (root / path).write_text("{}", encoding="utf-16")
    [notice] = scan(root).unresolved
    assert (notice.code, notice.file) == ("unreadable", path)
    assert "Save it as UTF-8" in notice.message
