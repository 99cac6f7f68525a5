import pytest

SHARED = {
    "lib/db.ts": 'import { createClient } from "@supabase/supabase-js"; export const db = createClient();',
    "lib/actions.ts": """
        "use server";
        import { createSafeActionClient } from "next-safe-action";
        import { db } from "./db";
        export async function cancel(id) { await db.from("orders").update({ id }); }
        export const safe = createSafeActionClient().action(async () => db.from("orders").delete());
    """,
    "ui/Like.tsx": """
        "use client";
        import { db } from "@/lib/db";
        export default function Like() { return <a onClick={() => db.from("likes").insert({})} />; }
    """,
    "ui/Count.tsx": """
        import { db } from "@/lib/db";
        export default async function Count() { await db.from("views").insert({}); return null; }
    """,
}
IMPORTS = """
    import { cache, Suspense } from "react"; import { redirect } from "next/navigation";
    import dynamic from "next/dynamic"; import Link from "next/link";
    import { db } from "@/lib/db"; import { cancel, safe } from "@/lib/actions";
    import Like from "@/ui/Like"; import Count from "@/ui/Count";
    const Lazy = dynamic(() => import("@/ui/Count"));
    const orders = cache(async () => (await db.from("orders").select()).data);
"""


def page(body):
    return f"{IMPORTS} export default async function Page({{ params, children }}) {{ {body} }}"


def effects(found):
    return {one.route: one.effects and [effect.what for effect in one.effects] for one in found.screens}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            'const all = await orders(); if (!all) redirect("/"); return all.map((o) => <Link>{o.id}</Link>);',
            (),
        ),
        ("return <form action={cancel.bind(null, 1)}><Like go={safe} /><a formAction={safe} /></form>;", ()),
        ('async function go() { "use server"; await cancel(1); } return <form action={go} />;', ()),
        ("await cancel((await params).id);", ["updates orders"]),
        ("await safe();", ["deletes from orders"]),
        ("return <Suspense><p>{params.a && <Count />}</p></Suspense>;", ["inserts into views"]),
        ("return <Like><Count /></Like>;", ["inserts into views"]),
        ("return <Lazy />;", ["inserts into views"]),
    ],
)
def test_rendering_runs_server_components_and_what_they_call(next_app, body, expected):
    assert effects(next_app(SHARED | {"app/page.tsx": page(body)})) == {"/": expected}


def test_a_page_has_the_effects_and_tables_of_its_layouts_slots_and_metadata(next_app):
    files = {
        "app/layout.tsx": page("await orders(); return children;"),
        "app/page.tsx": '"use client"; export default () => <p />;',
        "app/(shop)/layout.tsx": page("return <Count />;"),
        "app/(shop)/a/page.tsx": page(""),
        "app/b/page.tsx": page("") + "export const generateMetadata = () => cancel(1);",
        "app/c/page.tsx": page(""),
        "app/c/@side/default.tsx": page("safe();"),
    }
    found = next_app(SHARED | files)
    assert effects(found) == {
        "/": (),
        "/a": ["inserts into views"],
        "/b": ["updates orders"],
        "/c": ["deletes from orders"],
    }
    assert [one.reaches for one in found.screens[:2]] == [("orders",), ("orders", "views")]


def test_the_pages_router_runs_only_its_data_functions(next_app):
    files = {
        "pages/a.tsx": page(""),
        "pages/b.tsx": page("")
        + "export const getServerSideProps = async () => ({ props: await orders() });",
        "pages/c.tsx": page("") + "export async function getServerSideProps({ query }) { cancel(query.id); }",
        "pages/d.tsx": page("") + "\nPage.getInitialProps = () => cancel(1);",
    }
    writes = ["updates orders"]
    assert effects(next_app(SHARED | files)) == {"/a": None, "/b": (), "/c": writes, "/d": writes}


def test_an_app_that_renders_in_the_browser_has_no_server_code(routed):
    assert effects(routed('<Route path="/" element={<Home />} />')) == {"/": None}


def test_tanstack_start_runs_loaders_and_handlers(scanned):
    above = """import { createFileRoute, createRootRoute } from "@tanstack/react-router";
        import { createServerFn } from "@tanstack/react-start"; import { db } from "../../lib/db";
        const wipe = createServerFn().handler(() => db.from("a").delete()); const P = () => <a onClick={wipe} />;
        export const Route ="""
    found = scanned(
        SHARED
        | {
            "package.json": '{"dependencies": {"@tanstack/react-start": "1"}}',
            "src/routes/__root.tsx": f"{above} createRootRoute({{ beforeLoad: () => db.auth.getUser() }});",
            "src/routes/a.tsx": f'{above} createFileRoute("/a")({{ component: P }});',
            "src/routes/b.tsx": f'{above} createFileRoute("/b")({{ component: P, loader: () => wipe() }});',
            "src/routes/b.c.tsx": f'{above} createFileRoute("/b/c")({{ component: P }});',
            "src/routes/d.ts": f'{above} createFileRoute("/d")({{ server: {{ handlers: {{ GET: wipe }} }} }});'.replace(
                "<a onClick={wipe} />", "1"
            ),
        }
    )
    assert effects(found) == {"/a": (), "/b": ["deletes from a"], "/b/c": ["deletes from a"]}
    assert [one.what for one in found.endpoints[0].effects] == ["deletes from a"]


def test_react_router_runs_the_loaders_of_a_route_and_its_parents(scanned):
    module = 'import { db } from "../lib/db"; export default () => <p />; export const '
    files = {
        "package.json": "{}",
        "app/routes.ts": """import { route } from "@react-router/dev/routes";
            export default [route("a", "a.tsx"), route("b", "b.tsx", [route("c", "c.tsx")])];""",
        "app/root.tsx": module + "loader = () => null;",
        "app/a.tsx": module + "action = () => db.auth.signOut();",
        "app/b.tsx": module + "loader = () => db.auth.signOut();",
        "app/c.tsx": module + "other = 1;",
    }
    assert effects(scanned(SHARED | files)) == {"/a": (), "/b": ["signs out"], "/b/c": ["signs out"]}
