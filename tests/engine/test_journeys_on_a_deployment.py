"""Journeys on a hand-made app whose server keeps its notes. Only a disposable deployment runs them."""

import json
import re

import pytest

import trout_nb as trout
from tests.apps.site import Reply, page, trust

FORM = """<h1>Notes</h1><ul></ul><button type=button id=wipe>Delete all</button>
<form>
  <label>Title <input name=title required></label>
  <label>Seats <input name=seats type=number min=10 max=12></label>
  <label>Day <input name=day type=date></label>
  <label>Kind <select name=kind><option value="">None<option>Plain<option>Urgent</select></label>
  <label><input name=size type=radio value=s> Small</label><label><input name=size type=radio value=l> Large</label>
  <label>Picture <input name=picture type=file accept="image/*"></label>
  <div><label>Story</label><div id=story contenteditable style="min-height: 1em"></div></div>
  <div><label>Level</label><span id=level role=slider tabindex=0 aria-valuenow=0 aria-valuemax=10>o</span></div>
  <div><label>Tags</label><input id=tags></div>
  <label><input name=agreed type=checkbox required> Agreed</label>
  <button>Save</button>
</form>"""
SCRIPT = """
const [list, form, chosen] = [document.querySelector("ul"), document.forms[0], []];
const send = (method, body) => fetch("/api/notes", { method, body: JSON.stringify(body) }).then(load);
async function load() {
  list.replaceChildren(...(await (await fetch("/api/notes")).json()).map(({ title }) => {
    const row = Object.assign(document.createElement("li"), { innerHTML: "<b></b> <button>Delete</button>" });
    row.firstChild.textContent = title;
    row.lastChild.onclick = () => confirm("Sure?") && send("DELETE", { title });
    return row;
  }));
}
wipe.onclick = () => send("DELETE", {});
level.onkeydown = () => level.ariaValueNow++;
tags.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), chosen.push(tags.value));
form.onsubmit = (event) => {
  event.preventDefault();
  const given = Object.fromEntries(new FormData(form));
  send("POST", { ...given, picture: given.picture.type, story: story.textContent, level: level.ariaValueNow, chosen });
};
load();"""
WORDS = [*re.findall(r"[A-Z][a-z]+(?: all)?", FORM), "Delete"]
THERE_BEFORE = [{"title": "Marta's own note"}, {"title": "Owen's own note"}]


@pytest.fixture
def notes():
    return list(THERE_BEFORE)


@pytest.fixture
def site(serve, notes):
    def answer(request):
        given = json.loads(request.body or "{}")
        if request.method == "POST":
            notes.append(given)
        elif request.method == "DELETE":
            notes[:] = [note for note in notes if given and note["title"] != given["title"]]
        return Reply(notes)

    return serve({"/": page(FORM, SCRIPT), "/api/notes": answer})


def test_a_disposable_deployment_runs_journeys_on_rows_of_their_own_and_a_live_one_never_does(
    site, notes, tmp_path
):
    app = site.project(tmp_path, *WORDS)
    site.configure(tmp_path, disposable=True)
    trust(app)

    journeys = [one.id for one in app.build(only="journey-*")]

    assert journeys == ["journey-add-notes-anonymous", "journey-delete-notes-anonymous"]
    assert notes[:2] == THERE_BEFORE
    filled = {name: notes[-1][name] for name in ("seats", "kind", "size", "picture", "level", "agreed")}
    assert filled == {
        "seats": "12",
        "kind": "Urgent",
        "size": "s",
        "picture": "image/png",
        "level": "3",
        "agreed": "on",
    }
    assert all(notes[-1][name] for name in ("day", "story", "chosen"))
    assert "own note" not in "".join(
        file.read_text(encoding="utf-8") for file in tmp_path.glob(".trout/**/*.yaml")
    )
    assert app.run().status == "pass"

    site.pages["/api/notes"] = THERE_BEFORE
    assert "which was just saved" in app.run(only=journeys[0]).causes[0].message

    site.configure(tmp_path)
    site.received.clear()
    run = app.run()
    assert ({result.classification for result in run}, site.writes()) == ({"skipped"}, [])
    with pytest.raises(trout.SetupError, match="needs the sandbox or a disposable deployment"):
        app.journey("wipe", role="anonymous").open("/").click("Delete all").record()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("steps:\n- click: Pay\n", "first step must be `open`"),
        ("steps:\n- open: /\n- clik: Pay\n", "line 3, has the unknown key `clik`. Did you mean `click`?"),
        ("steps:\n- open: https://shop.example/\n", "takes a path of the app"),
    ],
)
def test_a_mistake_in_a_journeys_file_is_told_before_any_visit(site, tmp_path, text, said):
    app = site.project(tmp_path, files={".trout/journeys/pay.yaml": text})

    with pytest.raises(trout.SetupError, match=said):
        app.build()

    assert site.received == []
