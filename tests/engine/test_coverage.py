import yaml

from tests.apps.site import page, trust

SOURCE = """export default function Notes() {
  const save = () => fetch("/api/notes", { method: "POST" });
  const pay = () => fetch("/api/checkout", { method: "POST" });
  return <main><h1>Notes</h1>
    <form onSubmit={save}><input aria-label="Title" /><button>Save</button></form>
    {due && <button onClick={pay}>Pay now</button>}
  </main>;
}"""
FORM = "<h1>Notes</h1><form><input name=title aria-label=Title><button>Save</button></form>"
SEND = """document.forms[0].onsubmit = (event) => { event.preventDefault();
  fetch("/api/notes", { method: "POST", body: JSON.stringify({ title: event.target.title.value }) }) }"""


def test_a_write_counts_once_it_succeeds_and_the_rest_is_listed(serve, tmp_path):
    site = serve({"/": page(FORM, SEND), "/api/notes": {}})
    app = site.project(tmp_path)
    (tmp_path / "package.json").write_text('{"dependencies": {"next": "15"}}')
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/index.tsx").write_text(SOURCE)

    built = app.build()

    untested = {"POST /api/checkout", 'branch "Pay now"'}
    assert {gap["target"] for gap in built.to_dict()["gaps"]} == {*untested, "POST /api/notes"}
    assert "reaches 1 of 1 screen and 0 of 2 writes" in repr(built)
    assert "POST /api/checkout" in built._repr_html_()
    assert app.run().to_dict()["coverage"] == built.to_dict()["coverage"]

    config = {"entrypoints": [{"url": site.url, "disposable": True}]}
    (tmp_path / ".trout/config.yaml").write_text(yaml.safe_dump(config))
    trust(app)

    assert app.run().coverage.writes.reached == 1
    assert app.build().gaps.coverage.writes.reached == 1
    assert {gap.target for gap in app.gaps()} == untested
