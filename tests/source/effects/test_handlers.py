import pytest

from trout_nb.source import scan

CLIENT = {
    "lib/db.ts": """
        import { createServerClient } from "@supabase/ssr";
        import { cookies } from "next/headers";
        export async function connect() {
          const store = await cookies();
          return createServerClient("u", "k", { cookies: { remove(name) { store.delete(name); } } });
        }
    """,
    "supabase/migrations/1.sql": """
        create table orders (id int);
        create function total() returns int language sql as $$ select count(*) from orders $$;
        create function purge() returns void language sql as $$ delete from orders $$;
        create function tidy() returns void language plpgsql as $$ begin perform purge(); end $$;
        create function run(q text) returns void language plpgsql as $$ begin execute q; end $$;
        create function ask(q text) returns void language plpgsql stable as $$ begin execute q; end $$;
    """,
}


def said(effects):
    return None if effects is None else [one.what + ("" if one.certain else "?") for one in effects]


@pytest.fixture
def get(next_app):
    """The effects of a route handler, given its body and what stands above it."""

    def get(body, above="", files=None):
        source = f"""import {{ connect }} from "@/lib/db";\n{above}
            export async function GET(request) {{ const db = await connect(); {body} }}"""
        found = next_app(CLIENT | {"app/api/a/route.ts": source} | (files or {}))
        return said(found.endpoints[0].effects)

    return get


@pytest.mark.parametrize(
    "body",
    [
        'const { data } = await db.from("orders").select().eq("a", 1); return Response.json(data.map(r => r.id));',
        "const { data: { user } } = await db.auth.getUser(); return new Response(user.email.trim());",
        'await db.rpc("total"); await db.rpc("ask"); await db.rpc("other", {}, { get: true });',
        'await db.storage.from("a").createSignedUrl("b", 60);',
        'const seen = new Map(); seen.delete("a"); new URL(request.url).searchParams.delete("b");',
        'await (await fetch("https://rates.example/latest", { cache: "no-store" })).json();',
        'const unused = () => db.from("orders").delete();',
    ],
)
def test_a_handler_that_only_reads_has_no_effects(get, body):
    assert get(body) == []


@pytest.mark.parametrize(
    ("body", "effect"),
    [
        ('await db.from("orders").delete().eq("id", 1);', "deletes from orders"),
        ('let q = db.from("orders"); if (request.x) q = q.update({}); await q;', "updates orders"),
        ('await Promise.all([1].map((id) => db.from("orders").upsert({ id })));', "upserts into orders"),
        ('connect().then((one) => one.from("orders").insert({}));', "inserts into orders"),
        ('request.locals.db.from("orders").insert({});', "inserts into orders"),
        ('try { return 1; } catch { await db.from("orders").insert({}); }', "inserts into orders"),
        ('for (const f of [() => db.from("orders").delete()]) f();', "deletes from orders"),
        ('let n = false; for (;;) { if (n) db.from("orders").delete(); n = true; }', "deletes from orders"),
        ('await db.rpc("tidy");', "calls the database function tidy, which writes"),
        ('await db.rpc("run");', "calls the database function run, whose body could not be followed?"),
        ('await db.rpc("other");', "calls the database function other, which no migration defines?"),
        ("await db.auth.signOut();", "signs out"),
        ("await db.auth.admin.deleteUser(1);", "calls Supabase Auth's deleteUser"),
        ('await db.storage.from("a").remove(["b"]);', "calls Supabase Storage's remove"),
        ('await db.functions.invoke("mail");', "calls the edge function mail"),
        ('await fetch("https://a.example/b?key=1", { method: "POST" });', "sends a POST to a.example"),
        ('await fetch(new Request("/b", { method: "delete" }));', "sends a DELETE"),
        ('await fetch("/b", request.init);', "sends a request whose method is only known at run time?"),
        ("await fetch(process.env.HOOK);", "fetches a URL that is only known at run time?"),
        ('await fetch("https://chat.example/bot/sendMessage");', "fetches a URL that may act?"),
        ("request.thing.launch();", "calls launch, which could not be followed?"),
        ('(await import("next/cache")).revalidatePath("/");', "clears a cache"),
    ],
)
def test_what_a_handler_does_is_named(get, body, effect):
    assert get(body) == [effect]


PRISMA = 'import { PrismaClient } from "@prisma/client"; const p = globalThis.p ?? new PrismaClient();'
DRIZZLE = 'import { drizzle } from "drizzle-orm/pg"; import { sql } from "drizzle-orm"; const d = drizzle();'
POOL = 'import { Pool } from "pg"; let pool; if (process.env.A) { pool = new Pool(); }'
WRITES = ["writes to the database"]


@pytest.mark.parametrize(
    ("above", "body", "effects"),
    [
        (PRISMA, "(await p.user.findMany()).map((one) => one.at.toISOString());", []),
        (PRISMA, "await p.$transaction((tx) => tx.user.deleteMany());", WRITES),
        (DRIZZLE, "await d.select().from(1).limit(1); await d.execute(sql`select ${1}`);", []),
        (DRIZZLE, "await d.insert(1).values({});", WRITES),
        (POOL, 'await pool.query("select updated_at from a");', []),
        (POOL, "await pool.query(`update ${request.t} set a = 1`);", WRITES),
        (POOL, "await pool.query(request.q);", ["runs SQL that could not be followed?"]),
        ('import { Resend } from "resend";', "await new Resend().emails.send({});", ["sends mail"]),
        ('import S from "stripe"; const s = new S();', "await s.prices.list();", []),
        ('import axios from "axios"; const a = axios.create({});', 'await a.put("/b");', ["sends a PUT"]),
        ('import { revalidateTag } from "next/cache";', '["a"].forEach(revalidateTag);', ["clears a cache"]),
        ('import { kit } from "kit";', "kit.get();", ["calls into the package kit?"]),
        ('import { go } from "./gone";', "go();", ["calls into ./gone, for which no file was found?"]),
        ('import { format } from "date-fns";', "format(new Date());", []),
    ],
)
def test_a_package_is_judged_by_the_call_and_an_unknown_one_is_in_doubt(get, above, body, effects):
    assert get(body, above) == effects


SERVICE = {
    "lib/index.ts": 'export * from "./orders";',
    "lib/orders.ts": """
        class Base { constructor(protected db) {} get rows() { return this.db.from("orders"); } }
        export class Orders extends Base {
          list() { return this.rows.select(); }
          drop() { return this.rows.delete(); }
          static of(db) { return new Orders(db); }
        }
        export const load = (db, create = false) => create ? db.from("orders").insert({}) : null;
        export const retry = (work) => work().catch(() => retry(work));
        export const api = { send: (path, init) => fetch(`https://a.example${path}`, { ...init }) };
    """,
}


@pytest.mark.parametrize(
    ("body", "effects"),
    [
        ("lib.Orders.of(db).list(); lib.load(db); lib.api.send('/a');", []),
        ("lib.Orders.of(db).drop();", ["deletes from orders"]),
        ("lib.load(db, true);", ["inserts into orders"]),
        ("lib.api.send('/a', { method: 'PATCH' });", ["sends a PATCH to a.example"]),
        ("lib.retry(() => db.from('orders').select());", []),
    ],
)
def test_only_the_part_of_the_projects_code_that_is_called_counts(get, body, effects):
    assert get(body, 'import * as lib from "@/lib";', SERVICE) == effects


def test_each_method_has_its_own_handler_and_a_wrapper_is_seen_through(next_app):
    wipe = 'async () => (await connect()).from("orders").delete()'
    above = 'import { connect } from "@/lib/db"; const guarded = (f) => (...all) => f(...all);'
    files = {
        "app/api/a/route.ts": f"{above} export const GET = guarded(() => 1), POST = guarded({wipe});",
        "app/api/b/route.ts": f"{above} export const POST = {wipe};",
        "app/api/c/route.ts": f"{above} const run = guarded({wipe}); export {{ run as GET }};",
        "app/api/d/route.ts": "export const GET = () => fetch(`${process.env.SITE}/api/c?x=1`);",
    }
    found = [said(one.effects) for one in next_app(CLIENT | files).endpoints]
    assert found == [[], None, ["deletes from orders"], ["deletes from orders"]]


@pytest.mark.parametrize(
    ("body", "writes"),
    [
        ('if (req.method === "POST") wipe(); else res.status(200).json([]);', False),
        ('if (req.method !== "POST") { return res.status(405).end(); } wipe();', False),
        ('if (req.method !== "POST") { res.status(405).end(); } wipe();', True),
        ('const { method } = req; switch (method) { case "GET": break; default: wipe(); }', False),
        ('switch (req.method) { case "GET": case "DELETE": wipe(); }', True),
        ('if (!["PUT", "POST"].includes(req.method)) throw new Error(); wipe();', False),
        ('if (req.method === "POST" && req.body) wipe();', False),
        ('if (req.method === "POST" || req.query.force) wipe();', True),
        ("({ GET() {}, POST: wipe })[req.method]();", False),
        ('await res.revalidate("/");', True),
    ],
)
def test_one_handler_for_all_methods_counts_what_a_get_reaches(next_app, body, writes):
    source = f"""import {{ connect }} from "@/lib/db";
        async function wipe() {{ (await connect()).from("orders").delete(); }}
        export default async function handler(req, res) {{ {body} }}"""
    [endpoint] = next_app(CLIENT | {"pages/api/a.ts": source}).endpoints
    assert [one.certain for one in endpoint.effects] == [True] * writes


def test_serverless_functions_are_followed(scanned):
    edge = """import { createClient } from "https://esm.sh/@supabase/supabase-js@2";
        import { serve } from "https://deno.land/std@0.168.0/http/server.ts";
        const db = createClient(Deno.env.get("URL"));"""
    wipe = 'await db.from("a").delete();'
    found = scanned(
        {
            "api/old.js": 'module.exports = (req, res) => require("../lib/mail").send();',
            "lib/mail.js": 'const m = require("nodemailer"); exports.send = () => m.createTransport().sendMail();',
            "supabase/functions/a/index.ts": f"{edge} serve(async (req) => {{ {wipe} }});",
            "supabase/functions/b/index.ts": f'{edge} Deno.serve(async (r) => {{ if (r.method == "PUT") {wipe} }});',
        }
    )
    assert [said(one.effects) for one in found.endpoints] == [["sends mail"], ["deletes from a"], []]


def test_a_rescan_sees_a_change_in_what_a_handler_imports(write, tmp_path):
    handler = 'import { work } from "../../work"; export const GET = () => work();'
    write({"package.json": '{"dependencies": {"next": "15"}}', "app/a/route.ts": handler})
    for body, expected in (("1", []), ("1", []), ('fetch("/b", { method: "PUT" })', [("work.ts", 1)])):
        found = scan(write({"work.ts": f"export const work = () => {body};"}), cache=tmp_path / "cache")
        assert [(one.file, one.line) for one in found.endpoints[0].effects] == expected
