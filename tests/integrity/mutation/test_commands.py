import pytest

from trout_nb.integrity.mutation.commands import given_suite, suite_for
from trout_nb.integrity.mutation.operators import mutable_language_of
from trout_nb.integrity.mutation.planting import SourceFile


@pytest.mark.parametrize(
    ("line", "is_pytest"),
    [
        ("pytest", True),
        (".venv/bin/python3.12 -m pytest -q -k 'not slow'", True),
        ("pytest && mypy .", False),
        ("pytest tests/*.py", False),
        ("pytest -k 'unclosed", False),
        ("MODE=strict pytest", False),
        ("pytest-watch", False),
    ],
)
def test_only_pytest_with_nothing_for_a_shell_is_forked(tmp_path, line, is_pytest):
    assert given_suite(tmp_path, line).is_pytest == is_pytest


@pytest.mark.parametrize(("file", "folder"), [("api/shop/a.py", "api"), ("web/ui/src/a.ts", "web/ui")])
def test_in_a_monorepo_the_tests_run_in_the_files_own_project(sample, file, folder):
    jest = '{"scripts": {"test": "jest"}}'
    sample.write({"api/pyproject.toml": "", "package.json": jest, "web/ui/package.json": jest})
    assert (
        suite_for(sample.root, SourceFile(file, b"", mutable_language_of(file))).folder
        == sample.root / folder
    )
