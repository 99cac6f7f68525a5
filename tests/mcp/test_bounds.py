"""What no agent can do over MCP."""

import pytest
from mcp import MCPError

import trout_nb as trout
from trout_nb.store import deployments
from trout_nb.store.folder import Folder

pytestmark = pytest.mark.anyio

HOME, ELSEWHERE = "http://127.0.0.1:5173", "http://127.0.0.1:5174"
FAKE = "def test_nothing():\n    assert True\n"


async def test_the_tools_take_no_command_and_approve_nothing(agent):
    tools = (await agent.client.list_tools()).tools

    assert {tool.name: sorted(tool.input_schema["properties"]) for tool in tools} == {
        **{name: [] for name in ("look", "facts", "plan", "sandbox", "suite", "load_test_unslop_rules")},
        "set_facts": ["values"],
        "explain": ["id"],
        "propose_journey": ["name", "role", "steps"],
        "build": ["sandbox"],
        "run": ["against", "base", "changed_since", "only", "sandbox"],
        "audit_test_slop": ["paths"],
        "seal_tests": ["base", "fail_on", "head", "paths", "staged"],
        "mutate_diff": ["base", "max"],
        "run_tests": ["timeout"],
        "find_missing_tests": ["base", "staged"],
    }


@pytest.mark.parametrize(("tool", "name"), [("mutate_diff", "cmd"), ("run", "trust"), ("run", "agianst")])
async def test_an_unknown_argument_is_refused_and_not_dropped(agent, tool, name):
    assert (await agent(tool, **{name: "x"}))["error"]["message"] == f"{tool} has no argument '{name}'."


@pytest.mark.parametrize("name", ["disposable", "reads", "reset", "previews", "headers"])
async def test_no_fact_loosens_the_guard(agent, sample, name):
    reply = await agent("set_facts", values={"deployment_url": HOME, name: "true"})

    assert reply["error"]["code"] == "bad_fact"
    assert not (sample.root / ".trout").exists()


async def test_no_path_leaves_the_project(agent, sample, tmp_path):
    (outside := tmp_path / "test_outside.py").write_text(FAKE)
    (sample.root / "link").symlink_to(tmp_path)
    (sample.root / "test_link.py").symlink_to(outside)

    for path in (str(outside), "../test_outside.py", "link/test_outside.py", "test_link.py", "a\0b"):
        replies = [
            await agent("audit_test_slop", paths=[path]),
            await agent("seal_tests", paths=[".", path]),
            await agent("set_facts", values={"Session-Primary": path}),
        ]
        assert [reply["error"]["code"] for reply in replies] == ["outside_project"] * 3
    assert (await agent("audit_test_slop", paths=["."]))["findings"] == []


async def test_a_saved_session_is_found_from_the_projects_root(agent, sample):
    sample.write({"session.json": "{}"})

    await agent("set_facts", values={"deployment_url": HOME, "session_primary": "session.json"})

    assert (
        deployments.resolve(Folder(sample.root)).accounts["primary"].session == sample.root / "session.json"
    )


@pytest.mark.parametrize("tool", ["seal_tests", "mutate_diff", "find_missing_tests"])
async def test_a_ref_is_never_an_option_of_git(agent, sample, tmp_path, tool):
    sample.commit()

    assert (await agent(tool, base=f"--output={tmp_path}/written"))["error"]["code"] == "unknown_ref"
    assert not (tmp_path / "written").exists()


@pytest.mark.parametrize("name", ["deployment_url", "api_url", "supabase_url"])
async def test_a_new_url_does_not_inherit_the_accounts(agent, sample, monkeypatch, name):
    monkeypatch.setenv("TROUT_OWNER", "ada:caddis-fly-7")
    await agent("set_facts", values={"deployment_url": HOME, "account_primary": "env:TROUT_OWNER"})
    config = Folder(sample.root).config()

    with_them = await agent("set_facts", values={name: ELSEWHERE})
    await agent("set_facts", values={"account_primary": None})
    without_them = await agent("set_facts", values={name: ELSEWHERE})

    assert with_them["error"]["code"] == without_them["error"]["code"] == "needs_person"
    assert Folder(sample.root).config() == config


async def test_a_url_can_be_corrected_while_there_is_no_secret(agent):
    await agent("set_facts", values={"deployment_url": ELSEWHERE, "sample_id": 7})
    await agent("set_facts", values={"deployment_url": HOME})

    assert (await agent.read("config"))["entrypoints"][0]["url"] == HOME


@pytest.mark.parametrize("name", ["sample_id", "sample_token", "session_primary"])
async def test_a_variable_cannot_become_part_of_a_url_or_a_path(agent, name):
    assert (await agent("set_facts", values={name: "env:TROUT_OWNER"}))["error"]["code"] == "needs_person"


async def test_no_reply_holds_a_secret_that_the_project_spells_out(agent, sample):
    config = f"entrypoints: [{{url: '{HOME}', headers: {{X-Key: sedge-3}}, reset: 'db --password sedge-4'}}]"
    test = "def test_it():\n    print('sedge-1', open('.trout/.env').read())\n    assert False\n"
    sample.write({".trout/config.yaml": config, "test_it.py": test})
    sample.write({".trout/.env": "TROUT_OWNER=ada:sedge-1\nTROUT_UNUSED=sedge-2\n"})

    audited, tested = await agent("audit_test_slop"), await agent("run_tests")
    await agent("set_facts", values={"account_primary": "bo:sedge-5"})
    await agent("set_facts", values={"account_secondary": "sedge-6"})
    await agent("set_facts", values={"bo:sedge-7": ""})
    mistyped = await agent.client.call_tool("set_facts", {"values": {"account_primary": ["bo", "sedge-8"]}})
    await agent.read("config")

    assert "•••" in "".join(finding["code"] for finding in audited["findings"])
    assert "TROUT_UNUSED=•••" in tested["output"]
    assert mistyped.is_error
    assert "sedge" not in agent.told + mistyped.model_dump_json()


async def test_reading_the_plan_visits_nothing(agent, sample, serve):
    site = serve()
    trout.Project(sample.root, url=site.url).facts().set()

    with pytest.raises(MCPError, match="Call the tool look"):
        await agent.read("plan")

    assert site.connections == 0
