import json
import threading

import ipywidgets
import pytest

from tests.apps.members import PASSWORD, WORDS, members_pages
from tests.apps.site import page
from trout_nb.api import forms
from trout_nb.api.jobs import Jobs
from trout_nb.store.jobs import JobLog


@pytest.fixture
def site(serve):
    return serve(members_pages())


def finish(jobs, app):
    """Waits until the queue has done all that it was given."""
    jobs.submit("Wait", app.path, lambda: app, lambda _: None).result()


def test_saving_tries_the_sign_in_and_no_widget_keeps_the_password(site, tmp_path):
    app, jobs = site.project(tmp_path, *WORDS), Jobs()
    app.look()
    form = forms.facts_form(app._workspace, jobs)
    (account,) = form.fields

    account.text.value = "env:HOME"
    assert "must start with TROUT_" in account.verdict.value
    account.text.value = f"ada:{PASSWORD}"
    assert PASSWORD not in json.dumps(ipywidgets.Widget.get_manager_state(), default=str)
    form.save.click()
    finish(jobs, app)

    assert "Now ready: /members." in form.status.value
    assert [field.name for field in form.fields] == ["account_secondary"]


def test_a_refused_account_can_be_typed_again(site, tmp_path):
    app, jobs = site.project(tmp_path, *WORDS), Jobs()
    app.look()
    form = forms.facts_form(app._workspace, jobs)

    form.fields[0].text.value, form.fields[0].secret.widget.value = "ada", "not-the-one"
    form.save.click()
    finish(jobs, app)

    assert "Could not sign in as primary" in form.status.value
    assert [field.name for field in form.fields] == ["account_primary"]


def test_facts_show_as_a_widget_and_as_a_table(site, tmp_path):
    bundle = site.project(tmp_path).facts()._repr_mimebundle_()

    assert bundle.keys() == {"application/vnd.jupyter.widget-view+json", "text/html", "text/plain"}


def test_the_settings_form_edits_deployments_paths_and_stand_ins(site, tmp_path):
    workspace = site.project(tmp_path)._workspace
    form = forms.settings_form(workspace)

    form.name.value, form.url.value, form.paths.value = "preview", "Preview.example", "hidden, /promo"
    form.host.value, form.body.value = "https://Rates.example/", '{"usd": 1}'
    for save in form.saves:
        save.click()

    assert workspace.folder.config().model_dump(mode="json", exclude_defaults=True) == {
        "entrypoints": [{"name": "preview", "url": "https://preview.example"}],
        "third_parties": [{"host": "rates.example", "stand_in": {"body": {"usd": 1}}}],
        "paths": ["/hidden", "/promo"],
        "devices": ["desktop"],
    }
    form.url.value = "not a url"
    form.saves[0].click()
    assert "is not a web address" in form.status.value


def test_a_draft_can_be_muted_or_approved_from_its_difference(serve, tmp_path):
    site = serve({"/": page("<h1>Welcome</h1><h2>Members</h2><button>Sign in</button>")})
    app = site.project(tmp_path, *WORDS)
    app.build()
    site.pages["/"] = page("<h1>Welcome</h1><button>Sign in</button>")
    app.build()
    review = forms.review(app._workspace)

    assert "- the heading &#34;Members&#34; is gone" in review.difference.value
    assert review.difference.value.count("data:image/jpeg") == 2
    review.mute.click()
    assert "needs a reason" in review.status.value
    review.reason.value = "Moved"
    review.mute.click()
    assert [check.name for check in app.suite()[0].checks if check.muted] == ["Members"]

    site.pages["/"] = page("<h1>Your club</h1><button>Sign in</button>")
    app.build()
    review.refresh()
    review.approve.click()
    assert (app.run().status, app.suite().drafts) == ("pass", ())


def test_stop_stops_the_running_job_and_those_that_wait(serve, tmp_path):
    loading, released = threading.Event(), threading.Event()
    site = serve(
        {"/": page("", "fetch('/held')"), "/held": lambda request: loading.set() or released.wait(60) or {}}
    )
    app, jobs = site.project(tmp_path), Jobs()
    queued = [jobs.submit(name, app.path, app.build, print) for name in ("Build", "Again")]

    assert loading.wait(120)
    assert [job.state for job in JobLog().all()[:2]] == ["queued", "running"]
    jobs.monitor.stop.click()

    assert [job.result().state for job in queued] == ["stopped", "stopped"]
    assert len(app.suite()) == 0
    released.set()
