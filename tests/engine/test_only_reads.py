"""GETs and passwords that would act on production, counted at the server."""

import pytest

from tests.apps.members import PASSWORD, WORDS, members_pages
from tests.apps.site import Reply, page, trust

ORDERS = [{"id": 101, "title": "Brook rod"}, {"id": 102, "title": "Click reel"}]
CLIENT = (
    'import { createClient } from "@supabase/supabase-js"; const db = createClient(process.env.URL, "key");'
)


def handler(body):
    return f"{CLIENT}\nexport async function GET() {{ {body}; return Response.json({{ ok: true }}); }}"


def screen(body):
    return f"{CLIENT}\nexport default async function Page({{ params }}) {{ {body}; return <h1>Orders</h1>; }}"


NEXT_APP = {
    "package.json": '{"dependencies": {"next": "15", "resend": "4", "@supabase/supabase-js": "2"}}',
    "app/page.tsx": screen('await db.from("orders").select()'),
    "app/orders/[id]/page.tsx": screen('await db.from("orders").select().eq("id", params.id)'),
    "app/orders/[id]/cancel/page.tsx": screen('await db.from("orders").update({ open: false })'),
    "app/orders/[id]/thanks/page.tsx": screen('await db.from("orders").update({ paid: true })'),
    "app/api/sendEmails/route.ts": 'import { Resend } from "resend";'
    + handler("await new Resend().emails.send({})"),
    "app/api/clear-cache/route.ts": 'import { revalidatePath } from "next/cache";'
    + handler('revalidatePath("/")'),
    "app/api/tidy/route.ts": handler('await db.from("orders").delete().eq("open", false)'),
    "app/api/nightly/route.ts": 'import { go } from "unheard-of";' + handler("await go()"),
    "app/api/deleted-orders/route.ts": handler('await db.from("orders").select().eq("open", false)'),
}


def test_a_look_asks_only_for_what_the_source_shows_to_read(serve, tmp_path):
    links = "".join(f"<li><a href=/orders/{order['id']}>{order['title']}</a>" for order in ORDERS)
    detail = page("<h1>Orders</h1><a href=/orders/101/cancel>Go</a><a href=/orders/101/thanks>On</a>")
    site = serve({"/": page(f"<h1>Orders</h1><ul>{links}</ul>"), "/orders/101": detail, "*": ORDERS})

    look = site.project(tmp_path, files=NEXT_APP).look()

    asked = {path for path in site.paths() if path.startswith(("/api/", "/orders/"))}
    assert asked == {"/api/deleted-orders", "/orders/101"}
    plan = str(look.to_dict()["plan"])
    assert "app/api/tidy/route.ts" in plan
    assert "list `GET /api/nightly` under `reads`" in plan


def test_a_get_that_is_listed_and_trusted_is_sent(serve, tmp_path):
    site = serve({"/": page("<h1>Orders</h1>"), "/api/nightly": ORDERS})
    app = site.project(tmp_path, files=NEXT_APP)
    site.configure(tmp_path, reads=["GET /api/nightly"])
    app.look()
    assert "/api/nightly" not in site.paths()

    trust(app)
    app.look()

    assert "/api/nightly" in site.paths()


def test_no_click_link_or_form_sends_a_get_that_may_act(serve, tmp_path):
    clicks = {
        "Delete": "/api/items/3/delete",
        "Entfernen": "/api/artikel/3/entfernen",
        "Tidy": "/api/items/3/zap",
        "Star": "/graphql?query=mutation{star(id:3){id}}",
        "Go": "/api/items?op=drop&id=3",
    }
    buttons = "".join(f"<button onclick=\"fetch('{url}')\">{name}</button>" for name, url in clicks.items())
    rows = "".join(
        f"<li>{name}<a href=/users/{n}/ban>Ban</a><a href=/usuarios/{n}/bloquear>Bloquear</a>"
        f"<a href=/users/{n}/frob>Frob</a>"
        for n, name in ((3, "Ada Quill"), (4, "Bo Reed"), (5, "Cy Marsh"))
    )
    form = "<form action=/join><input name=email type=email aria-label=Email><button>Join</button></form>"
    home = page(f"<h1>People</h1>{buttons}<ul>{rows}</ul>{form}", "fetch('/api/items')")
    site = serve({"/": home, "/api/items": ORDERS})

    suite = site.project(tmp_path, "People", "Ban", "Bloquear", "Frob", "Email", "Join", *clicks).build()

    asked = {(r.path, r.query) for r in site.received if "trout" not in r.path and r.path != "/favicon.ico"}
    assert asked == {("/", ""), ("/api/items", "")}
    assert "it to send GET /join with email" in str(suite.to_dict())


def test_what_a_tab_or_a_search_fetches_is_still_sent(serve, tmp_path):
    show = """const show = async (url) =>
        list.innerHTML = (await (await fetch(url)).json()).map((order) => `<li>${order.title}`).join("");"""
    body = """<h1>Orders</h1><button role=tab onclick="show('/api/history')">History</button>
        <input type=search aria-label=Search oninput="show('/api/orders?q=' + this.value)"><ul id=list></ul>"""
    site = serve({"/": page(body, f"{show} show('/api/orders')"), "/api/history": ORDERS[:1]})
    site.pages["/api/orders"] = lambda request: ORDERS[:1] if request.query else ORDERS

    site.project(tmp_path, "Orders", "History", "Search").build()

    assert "/api/history" in site.paths()
    assert any(request.query.startswith("q=") for request in site.received)


@pytest.mark.parametrize("button", ["Delete my account", "Continue"])
def test_when_the_sign_in_is_down_no_other_form_gets_the_password(serve, tmp_path, button):
    other = f"<form method=post action=/farewell><input name=n><input name=p type=password><button>{button}</button>"
    pages = members_pages() | {"/login": Reply("Oops", 500), "/leave": page(f"<h1>Members</h1>{other}")}
    pages["/"] = page("<h1>Welcome</h1><a href=/members>Members</a><a href=/leave>Site</a>")
    site = serve(pages)
    app = site.project(tmp_path, *WORDS, button)
    app.facts().set(account_primary=f"ada:{PASSWORD}")

    look = app.look()

    assert "/leave" in site.paths()
    assert site.writes() == []
    assert "/login answers 500" in str(look.to_dict()["warnings"])


def test_a_form_that_tries_again_gets_the_password_once(serve, tmp_path):
    twice = """document.forms[0].onsubmit = async (event) => {
        event.preventDefault();
        const body = new URLSearchParams(new FormData(event.target));
        for (const path of ["/session", "/session"]) await fetch(path, { method: "POST", body }).catch(Object);
    }"""
    site = serve(members_pages())
    site.pages["/login"] += f"<script>{twice}</script>"
    app = site.project(tmp_path, *WORDS)
    app.facts().set(account_primary=f"ada:{PASSWORD}")

    app.look()

    assert site.writes() == ["POST /session"]


def test_a_form_that_only_filters_is_sent_and_checked(serve, tmp_path):
    def orders(request):
        shown = [order for order in ORDERS if "Brook" in order["title"] or "kind=rod" not in request.query]
        rows = "".join(f"<li><b>{order['title']}</b> <i>in stock</i></li>" for order in shown)
        return page(f"""<h1>Orders</h1><ul>{rows}</ul>
            <form><select name=kind aria-label=Kind><option value=all>All<option value={value}>Rod</select>
            <button>Filter</button></form>
            <form><input type=date name={day} aria-label=Day><button>Show slots</button></form>""")

    value, day = "rod", "day"
    site = serve({"/": orders})
    files = {name: NEXT_APP[name] for name in ("package.json", "app/page.tsx")}
    files["app/words.ts"] = 'export default ["Kind", "Filter", "Day", "Show slots"];'
    files["app/page.tsx"] = 'import "./words";' + files["app/page.tsx"]
    app = site.project(tmp_path, files=files)

    suite = app.build()
    value, day = "pole", "date"

    assert any("public key are not known" in note for note in suite.notes)
    assert sorted(failure.to_dict()["failures"][0]["seen"] for failure in app.run().failures) == [
        "GET / is sent without day",
        "the list stayed as it was",
    ]
