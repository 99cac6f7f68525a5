"""Whatever is awaited by name is something that the product can say."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import trout_nb
from trout_nb.model.map import URGENT_CODES, Map, Notice, WarningCode
from trout_nb.report.views.look import map_panel
from trout_nb.store import skills

PACKAGE = Path(trout_nb.__file__).parent
SKILLS = sorted(folder.name for folder in (PACKAGE / "skills").iterdir() if (folder / "SKILL.md").exists())


@cache
def nodes():
    return [node for file in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]


def test_each_code_that_is_acted_on_is_one_that_a_notice_is_made_with():
    makers = (it for it in nodes() if isinstance(it, ast.Yield | ast.Call))
    made = "\n".join(said for it in makers if re.match(r"\(?yield |_?[Nn]otice\(", said := ast.unparse(it)))

    assert [code for code in WarningCode if f"WarningCode.{code.name}" not in made] == []


def test_the_skill_names_exactly_the_urgent_codes():
    sentence = re.search(r"If a warning's code is (.*?)\*\*", skills.text_of(skills.BASELINE), re.S)[1]

    assert set(re.findall(r"`(\w+)`", sentence)) == set(URGENT_CODES)


@pytest.mark.parametrize("name", SKILLS)
def test_each_code_key_and_tool_that_a_skill_names_exists(name):
    texts = {it.value for it in nodes() if isinstance(it, ast.Constant)}
    fields = {ast.unparse(it.target) for it in nodes() if isinstance(it, ast.AnnAssign)}
    tools = {it.name for it in nodes() if isinstance(it, ast.FunctionDef)}

    assert set(re.findall(r"`([a-z]+(?:_[a-z]+)+)`", skills.text_of(name))) - texts - fields - tools == set()


@pytest.mark.parametrize("code", URGENT_CODES)
def test_an_urgent_warning_stands_above_the_others(code):
    warnings = [Notice(code=it, subject="", message=it) for it in ("dead_link", code)]

    panel = map_panel(Map.model_construct(warnings=warnings))

    assert [alert.text for alert in panel.alerts] == [code]
