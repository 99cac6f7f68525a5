"""A small site whose list of orders is fetched, with a button that opens a dialog."""

from tests.apps.site import page

WORDS = (
    "Home",
    "Orders",
    "Help",
    "Welcome",
    "Your orders",
    "Export",
    "Details",
    "Send by post",
    "Ask us",
    "Print",
)
ROWS = [{"id": n, "name": name} for n, name in enumerate(("Brook rod", "Click reel", "Dry fly"), 1)]
NAV = "<nav><a href=/>Home</a><a href=/orders>Orders</a><a href=/help>Help</a></nav>"
EXPORT = "<button>Export</button>"
DETAILS = "<button onclick='post.hidden = false'>Details</button><h2 id=post hidden>Send by post</h2>"
LIST = """fetch("/api/orders").then((reply) => reply.json()).then((rows) =>
    document.querySelector("ul").innerHTML = rows.map?.((row) => `<li>${row.name}</li>`).join("") ?? "")"""


def orders(controls=EXPORT + DETAILS, script=""):
    return page(f"{NAV}<h1>Your orders</h1>{controls}<ul></ul>", f"{LIST}; {script}")


def pages():
    return {
        "/": page(f"{NAV}<h1>Welcome</h1>"),
        "/help": page(f"{NAV}<h1>Ask us</h1>"),
        "/orders": orders(),
        "/api/orders": ROWS,
    }
