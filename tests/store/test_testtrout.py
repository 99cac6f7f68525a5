import pytest

import trout_nb as trout
from tests.apps.checks import a_check
from tests.apps.members import PASSWORD, WORDS, members_pages
from trout_nb.model.scenario import Scenario
from trout_nb.store import deployments, facts, trust
from trout_nb.store.folder import Folder

CONFIG = """\
version: 1
project:
  framework: vite-react
entrypoints:
  - name: deployment
    kind: web
    url: URL
    disposable: false
    api_url: ''
    allow:
      - read
    headers: {}
  - {name: local, kind: web, url: 'http://localhost:5173', disposable: true, allow: [read, write]}
  - {name: half, kind: web, url: 'http://localhost:5174', disposable: true, allow: [read]}
login:
  path: /login
  email_selector: getByLabel('Email')
  discovered: true
supabase:
  url: env:SUPABASE_URL
  service_role_key: env:SUPABASE_SERVICE_ROLE_KEY
  isolation: local_reset
test_users:
  - role: owner
    email: env:TROUT_OWNER_EMAIL
    password: env:TROUT_OWNER_PASSWORD
substitution:
  network: allowlist
  allowlist: [api.rates.example]
  on_unmatched_request: passthrough
run:
  certification_runs: 3
  samples:
    jobId: '0042'
"""
SCENARIO = """\
schema_version: 1
id: scenario:page:members
title: The members' page still loads
kind: browser_journey
when: [{action: navigate, target: {url: /members}}]
then: [{kind: no_console_errors}]
"""


def left_by_testtrout(root, url="https://shop.example", config=CONFIG, password=PASSWORD):
    (root / ".trout/scenarios").mkdir(parents=True)
    files = {
        ".trout/config.yaml": config.replace("URL\n", f"{url}\n", 1),
        ".trout/facts.yaml": "schema_version: 1\nfacts: [{id: account_primary, kind: account, known: true}]\n",
        ".trout/plan.yaml": "schema_version: 1\ncandidates: []\n",
        ".trout/scenarios/scenario_page_members.yaml": SCENARIO,
        ".env": f"TROUT_OWNER_EMAIL=ada@example.com\nTROUT_OWNER_PASSWORD={password}\n",
    }
    for name, text in files.items():
        (root / name).write_text(text)
    return Folder(root)


def test_it_is_rebuilt_with_its_account_and_its_own_files_stay(serve, tmp_path):
    site = serve(members_pages())
    folder = left_by_testtrout(tmp_path, site.url)
    site.project(tmp_path, *WORDS)
    theirs = [folder.config_file, folder.path / "scenarios/scenario_page_members.yaml", tmp_path / ".env"]
    before = [file.read_bytes() for file in theirs]
    app = trout.Project(tmp_path)

    suite = app.build()
    run = app.run()

    assert "screen-members-primary" in [scenario.id for scenario in suite]
    assert "To rebuild them: trout build" in " ".join(suite.notes)
    assert (run.status, run.notes) == ("pass", ())
    assert [file.read_bytes() for file in theirs] == before


@pytest.mark.parametrize("password", ["plain", "has a #hash", "'half quoted", r"back\nslash", "a=b:c"])
def test_its_accounts_and_samples_are_read_as_it_read_them(tmp_path, password):
    deployment = deployments.resolve(left_by_testtrout(tmp_path, password=password))

    account = deployment.accounts["primary"]
    assert (account.identifier, account.password) == ("ada@example.com", password)
    assert (deployment.samples, deployment.found.sign_in) == ({"jobid": "0042"}, "/login")


def test_its_users_get_our_roles_and_their_passwords_are_not_copied(tmp_path):
    users = "".join(f"  - {{role: {r}, email: {r}, password: pw-{r}}}\n" for r in ("Admin", "buyer", "a-b"))
    folder = left_by_testtrout(tmp_path, config=CONFIG.replace("test_users:\n", f"test_users:\n{users}"))

    facts.give(folder, {"sample_id": "7"}, "deployment")

    names = {role: account.identifier for role, account in deployments.resolve(folder).accounts.items()}
    assert names == {"primary": "ada@example.com", "secondary": "buyer", "admin": "Admin", "a_b": "a-b"}
    assert "pw-" not in (folder.path / "facts.yaml").read_text()


def test_its_account_can_be_replaced_and_taken_back(tmp_path):
    folder = left_by_testtrout(tmp_path)

    facts.give(folder, {"account_primary": "bo:other"}, "deployment")
    assert deployments.resolve(folder).accounts["primary"].identifier == "bo"
    facts.give(folder, {"account_primary": ""}, "deployment")
    assert deployments.resolve(folder).accounts == {}


def test_it_cannot_ask_for_another_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("CLOUD_KEY", "not-for-the-app")
    folder = left_by_testtrout(tmp_path, config=CONFIG.replace("TROUT_OWNER_PASSWORD", "CLOUD_KEY"))

    deployment = deployments.resolve(folder)

    assert deployment.accounts == {}
    assert "must start with TROUT_" in deployment.notes[0]


def test_its_accounts_do_not_follow_the_project_to_another_url(tmp_path):
    folder = left_by_testtrout(tmp_path)

    with pytest.raises(trout.SetupError, match="not one of the project's deployments"):
        trout.Project(folder.root, url="other.example").facts().set(sample_id="1")


def test_none_of_its_settings_loosens_the_guard_without_trust(tmp_path):
    folder = left_by_testtrout(tmp_path)
    local = deployments.resolve(folder, "local")
    assert (local.disposable, local.reset, local.third_parties) == (False, None, ())

    trust.confirm(folder.root, list(folder.config().entrypoints))

    assert [deployments.resolve(folder, name).disposable for name in ("local", "half")] == [True, False]


def test_adding_a_deployment_keeps_the_rest_of_its_config(tmp_path):
    folder = left_by_testtrout(tmp_path)

    folder.set_entrypoint("staging", url="https://staging.example")

    assert list(deployments.resolve(folder, "staging").accounts) == ["primary"]
    assert "certification_runs: 3" in folder.config_file.read_text()


def test_a_scenario_of_ours_never_takes_the_place_of_one_of_its(tmp_path):
    folder = left_by_testtrout(tmp_path)
    (theirs := folder.path / "scenarios/home.yaml").write_text(SCENARIO)
    check = a_check(expect="a title", kind="title")

    with pytest.raises(trout.SetupError, match=r"home\.yaml is TestTrout's"):
        folder.save_scenarios(
            [Scenario(id="home", kind="screen", target="/", role="primary", checks=[check])]
        )

    assert theirs.read_text() == SCENARIO
