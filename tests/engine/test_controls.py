"""Controls whose effect is easy to overlook, on small hand-made sites."""

from tests.apps import forms
from tests.apps.site import page

PICKER = """
const [picker, list] = document.querySelectorAll("[role]");
picker.onclick = async () => {
  const tasks = await (await fetch("/api/tasks")).json();
  list.innerHTML = tasks.slice(0, MOST).map((task) => `<div role=option>${task.title}</div>`).join("");
};
list.onclick = ({ target }) => { picker.textContent = target.textContent; list.innerHTML = ""; };"""


def failed(run):
    return [(failure.kind, failure.target) for failure in run.failures]


def test_a_button_that_asks_first_is_checked_and_never_confirmed(serve, tmp_path):
    body = "<h1>Your list</h1><button>Clear all</button>"
    asks = 'document.querySelector("button").onclick = () => confirm("Are you sure?") && fetch("/cleared")'
    site = serve({"/": page(body, asks)})
    app = site.project(tmp_path, "Your list", "Clear all", "Are you sure?")
    app.build()
    assert app.run().status == "pass"

    site.pages["/"] = page(body)

    assert failed(app.run()) == [("interaction", "/")]
    assert "/cleared" not in site.paths()


def test_a_picker_may_offer_other_rows_but_not_none(serve, tmp_path):
    body = "<h1>Timer</h1><button role=combobox>Choose a task</button><div role=listbox></div>"
    tasks = [{"id": 1, "title": "Paint the shed"}, {"id": 2, "title": "Feed the cat"}]
    site = serve({"/": page(body, f"const MOST = 9; {PICKER}"), "/api/tasks": tasks})
    app = site.project(tmp_path, "Timer", "Choose a task")
    app.build()

    site.pages["/api/tasks"] = [{"id": 3, "title": "Buy stamps"}]
    assert app.run().status == "pass"

    site.pages["/"] = page(body, f"const MOST = 0; {PICKER}")
    run = app.run()
    assert failed(run) == [("interaction", "/")]
    assert "offers nothing to choose" in run.causes[0].message


def test_a_form_that_two_screens_share_loses_a_field_for_one_cause(serve, tmp_path):
    def screens(field):
        sends = f"""document.forms[0].onsubmit = (event) => {{
          event.preventDefault();
          fetch("/api/tasks", {{ method: "POST", body: JSON.stringify({{ {field}: "x" }}) }});
        }}"""
        form = "<nav><a href=/tasks>Tasks</a></nav><form><input aria-label=Title><button>Add</button></form>"
        return {"/": page(f"<h1>Today</h1>{form}", sends), "/tasks": page(f"<h1>Tasks</h1>{form}", sends)}

    site = serve(screens("title"))
    app = site.project(tmp_path, "Today", "Tasks", "Title", "Add")
    app.build()

    site.pages.update(screens("name"))

    (cause,) = app.run().causes
    assert sorted(cause.targets) == ["/", "/tasks"]


def test_a_form_is_sent_with_its_pickers_and_radio_buttons_filled_in(serve, tmp_path):
    site = serve({"/": forms.report_form("reason")})
    app = site.project(tmp_path, *forms.NAMES)
    app.build()
    assert app.run().status == "pass"

    site.pages["/"] = forms.report_form("why")

    run = app.run()
    assert failed(run) == [("write", "/")]
    assert "is sent without reason" in run.causes[0].message
    assert site.writes() == []


def test_a_message_box_is_sent_by_its_icon(serve, tmp_path):
    body = """<h1>Chat</h1><div><input aria-label=Message oninput="this.nextSibling.disabled = false"
      ><button disabled><svg class="lucide lucide-send" width=20 height=20></svg></button></div>"""
    sends = 'document.querySelector("button").onclick = () => fetch("/api/messages", { method: "POST" })'
    site = serve({"/": page(body, sends)})
    app = site.project(tmp_path, "Chat", "Message")
    app.build()
    assert app.run().status == "pass"

    site.pages["/"] = page(body)

    assert (failed(app.run()), site.writes()) == ([("write", "/")], [])


def test_a_build_says_that_it_tolerates_a_dead_link(serve, tmp_path):
    site = serve({"/": page("<h1>Welcome</h1><a href=/profile>Profile</a>")})

    assert "`trout look` lists 1" in repr(site.project(tmp_path, "Welcome", "Profile").build())
