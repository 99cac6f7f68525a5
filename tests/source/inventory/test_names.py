import base64
import json

from trout_nb.source import scan

URL = "https://abcdefgh.supabase.co"


def token(**claims):
    payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    return f"eyJhbGciOiJIUzI1NiJ9.{payload}.signature"


def test_names_are_what_code_and_schema_spell_and_not_what_prose_does(vite):
    app = """
        // Ask carol.
        const { total_due } = await db.from("bills").select("payer:owner_id");
        export default () => <img alt="alice" src="/img/hero.png" title={`dave ${row.dueAt} ${row["x-y"]}`}>bob</img>;
    """
    files = {"public/logo.svg": "", "supabase/migrations/1.sql": "create table t (paid_on date);"}
    found = vite(app, files)
    assert {"total_due", "payer", "dueAt", "x-y", "hero.png", "logo.svg", "paid_on"} <= found.names
    assert found.names.isdisjoint({"alice", "bob", "carol", "dave"})
    assert "total_due" not in found.model_dump_json()


def test_the_public_key_is_paired_with_its_project_and_a_secret_one_never(vite):
    anon, other = token(role="anon", ref="abcdefgh"), token(role="anon", ref="another")
    settings = (
        f"VITE_SUPABASE_URL={URL}\nVITE_SUPABASE_ANON_KEY={token(role='service_role')}\nA=sb_secret_12345678"
    )
    assert vite("", {".env": f"{settings}\nB={other}"}).public_keys == ()
    assert vite("", {".env": f"{settings}\nB={other}\nC={anon}"}).public_keys == ((URL, anon),)


def test_a_checkout_without_settings_takes_them_from_the_environment(write, monkeypatch):
    monkeypatch.setenv("NEXT_PUBLIC_SUPABASE_URL", f" {URL}/ ")
    monkeypatch.setenv("NEXT_PUBLIC_SUPABASE_ANON_KEY", key := token(role="anon"))
    monkeypatch.setenv("NEXT_PUBLIC_SUPABASE_SERVICE_KEY", token(role="service_role"))

    assert scan(write({"app/page.tsx": "export default () => <p />;"})).public_keys == ((URL, key),)


def test_a_public_key_in_source_reaches_neither_json_nor_the_cache(write, tmp_path):
    key = "sb_publishable_1234567890"
    page = f'const db = createClient("{URL}", "{key}"); export default () => <p />;'
    root = write({"app/page.tsx": page})
    for _ in range(2):
        found = scan(root, cache=tmp_path / "cache")
        assert found.public_keys == ((URL, key),)
    assert key not in found.model_dump_json() + repr(found)
    assert not any(key.encode() in file.read_bytes() for file in (tmp_path / "cache").iterdir())


def test_a_query_tells_its_plain_constants_and_its_embedded_tables(next_app):
    page = """export default async function Page({ id }) {
        await db.from("posts").select("id, by:author_id(name, teams!inner(id)), likes.count()")
          .eq("published", true).in("state", ["live", "on hold"]).not("at", "is", null).match({ rank: 1 })
          .eq("id", id).eq("email", "a@b.example");
    }"""
    sql = "create table people (id int primary key); create table posts (author_id int references people);"
    found = next_app({"app/page.tsx": page, "supabase/migrations/1.sql": sql})
    [query] = found.data_operations
    assert [one.value for one in query.filters] == ["true", "(live,on hold)", "is.null", "1", None, None]
    assert (query.embeds, found.screens[0].reaches) == (("people", "teams"), ("people", "posts", "teams"))
