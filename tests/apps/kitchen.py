"""A recipe site that draws itself in the browser from a PostgREST-like backend, and can be edited by replacing text."""

import copy
import json
from urllib.parse import parse_qsl

from tests.apps.site import Reply, page

NAMES = ("Leek soup", "Plum tart", "Nettle pesto", "Barley stew")
RECIPES = [
    {
        "id": 11 + n,
        "title": name,
        "price": (15, 8.5, 21, 12.25)[n],
        "stock": 3,
        "published": True,
        "steps": [f"Wash the {name}", f"Warm the {name}", f"Serve the {name}"],
        "parts": [{"part": "Butter", "grams": 120 + n}, {"part": "Flour", "grams": 340 + n}],
    }
    for n, name in enumerate(NAMES)
]
DRAFT = RECIPES[0] | {"id": 15, "title": "Secret sauce", "published": False}

WORDS = (
    *("Kitchen", "Recipes", "Our recipes", "More", "Opening hours", "We open at nine"),
    *("Find", "Search recipes"),
    *("Steps", "Related", "Add to basket", "Sold out", "Page not found", "Your email", "Share", "Link ready"),
    *("Good morning", "Good evening", "Try our soups", "Try our tarts", "Something went wrong", "Close"),
)

SOURCE = {
    "package.json": '{"dependencies": {"react-router-dom": "6", "@supabase/supabase-js": "2", "vite": "5"}}',
    "src/App.tsx": """import { Route, Routes } from "react-router-dom";
        import { createClient } from "@supabase/supabase-js";
        const db = createClient(import.meta.env.VITE_URL, import.meta.env.VITE_KEY);
        const Home = () => { db.from("recipes").select().eq("published", true); return <p />; };
        const Recipe = ({ steps, parts, part, grams }) => { db.from("recipes").select(); return <p />; };
        export default () => <Routes><Route path="/" element={<Home />} />
          <Route path="/recipes/:id" element={<Recipe />} /><Route path="*" element={<p />} /></Routes>;""",
    "supabase/migrations/1_recipes.sql": """create table recipes (id int, title text, published boolean);
        alter table recipes enable row level security;
        create policy shown on recipes for select using (published);""",
}

MARKUP = """<style>body {font-family: sans-serif} .card {cursor: pointer}</style>
<header><nav><a href=/>Recipes</a></nav></header><main id=main></main>
<section aria-label=Notifications><ol data-sonner-toaster id=toasts></ol></section><script src=/app.js></script>"""

SCRIPT = """
new Worker("/worker.js");
const get = async (query) => (await fetch("/rest/v1/" + query, { headers: { apikey: "key" } })).json();
const euros = (sum) => sum.toFixed(2).replace(".", ",") + " €";
const toast = (type, text) => toasts.insertAdjacentHTML("beforeend", `<li data-type=${type}>${text}</li>`);
const card = (one) => `<div class=card onclick="location.assign('/recipes/${one.id}')"><h3>${one.title}</h3>
  <b>${euros(one.price)}</b></div>`;
const openMenu = () => extra.innerHTML = `<div role=menu>
  <div role=menuitem onclick="showHours()">Opening hours</div></div>`;
const showHours = () => extra.innerHTML = `<div role=dialog><h2>We open at nine</h2><button>Close</button></div>`;
const openSearch = () => extra.innerHTML = `<div role=dialog>
  <input placeholder="Search recipes" oninput="seek(this.value)"><ul id=hits></ul></div>`;
const seek = (term) => hits.innerHTML = all.filter((one) => one.title.toLowerCase().includes(term.toLowerCase()))
  .map((one) => `<li>${one.title}</li>`).join("");
let all;
(async () => {
  all = await get("recipes?select=*&published=eq.true");
  const id = location.pathname.match(/^\\/recipes\\/(\\d+)$/)?.[1];
  if (location.pathname === "/") {
    main.innerHTML = `<h1>Our recipes</h1><h2>GREETING</h2><h2>OFFER</h2><input type=email placeholder="Your email">
      <button aria-haspopup=menu onclick="openMenu()">More</button><button onclick="openSearch()">Find</button>
      <button onclick="toast('success', 'Link ready')">
        <svg class="lucide lucide-share" width=20 height=20></svg></button>
      <div>${all.map(card).join("")}</div><div id=extra></div>`;
  } else if (id) {
    await import("/recipe.js");
    await get("profiles?id=eq.1");
    const [one] = await get("recipes?select=*&id=eq." + id);
    try {
      main.innerHTML = `<h1>${one.title}</h1><p>${euros(one.price)}</p>
        ${one.stock ? "<button>Add to basket</button>" : "<button disabled>Sold out</button>"}
        <h2>Steps</h2><ol>${one.steps.map((step) => `<li>${step}</li>`).join("")}</ol>
        <ul>${one.parts.map(({ part, grams }) => `<li><span>${grams} g</span> <span>${part}</span></li>`).join("")}</ul>
        <h2>Related</h2><div>${all.filter((other) => other.id !== one.id).map(card).join("")}</div>`;
    } catch (error) {
      console.error(error);
      main.innerHTML = "<h1>Something went wrong</h1>";
    }
  } else main.innerHTML = "<h1>Page not found</h1>";
})();"""


class Kitchen:
    """The pages of a `Site`. Its server picks a greeting by the hour, and an offer for each new visitor."""

    def __init__(self):
        self.repair()

    def repair(self):
        self.script, self.rows, self.headers = SCRIPT, copy.deepcopy(RECIPES), {}
        self.greeting, self.offers = "Good morning", ["Try our soups", "Try our tarts"]
        self.pages = {
            "/app.js": self._script,
            "/recipe.js": "export {}",
            "/worker.js": "onmessage = Object",
            "/rest/v1/recipes": self._recipes,
            "/rest/v1/profiles": Reply({"code": "PGRST116"}, 406),
            "*": self._page,
        }

    def edit(self, old, new):
        assert old in self.script
        self.script = self.script.replace(old, new)

    def _page(self, request):
        if "offer=" not in request.headers.get("cookie", ""):
            self.offers.reverse()
            cookie = {"set-cookie": f"offer={self.offers[0].split()[-1]}; Path=/"}
            return Reply(page(MARKUP), headers=self.headers | cookie)
        return Reply(page(MARKUP), headers=self.headers)

    def _script(self, request):
        offer = "Try our " + request.headers.get("cookie", "").rpartition("=")[2]
        text = self.script.replace("GREETING", self.greeting).replace("OFFER", offer)
        return Reply(
            text, headers={"cache-control": "no-store", "content-type": "text/javascript; charset=utf-8"}
        )

    def _recipes(self, request):
        filters = [(name, value[3:]) for name, value in parse_qsl(request.query) if value.startswith("eq.")]
        return [row for row in self.rows if all(json.dumps(row[name]) == value for name, value in filters)]
