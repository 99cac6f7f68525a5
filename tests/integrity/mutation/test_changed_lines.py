import pytest

from trout_nb.integrity.mutation.planting import changed_lines


@pytest.fixture
def history(sample):
    sample.commit({"a.py": "a = 1\nb = 1\nc = 1\n"}).git("switch", "-c", "work")
    sample.commit({"a.py": "a = 2\nb = 1\nc = 1\n"})
    return sample.commit({"a.py": "a = 2\nb = 2\nc = 1\n"})


def lines(sample, base=None):
    return {source.file: lines for source, lines in changed_lines(sample.root, base)[0].items()}


def test_uncommitted_lines_come_first(history):
    history.write({"a.py": "a = 2\nb = 2\nc = 2\n", "new.ts": "a", "test_a.py": "1", "vite.config.js": "1"})
    assert lines(history) == {"a.py": {3}, "new.ts": {1}}


def test_with_only_tests_uncommitted_it_is_the_newest_commit(history):
    assert lines(history.write({"test_a.py": "1"})) == {"a.py": {2}}


def test_the_newest_commits_lines_are_found_where_they_are_now(history):
    assert lines(history.write({"a.py": "b = 2\nc = 1\n"})) == {"a.py": {1}}


def test_a_lone_carriage_return_ends_a_line_though_git_does_not_count_it(sample):
    sample.commit({"a.py": "a = 1\rb = 1\nc = 1\n"})
    assert lines(sample.write({"a.py": "a = 1\rb = 1\nc = 2\n"})) == {"a.py": {3}}


def test_a_base_takes_in_every_commit_since(history):
    assert lines(history, "main") == {"a.py": {1, 2}}
