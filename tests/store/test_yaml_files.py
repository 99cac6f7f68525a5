import sqlite3

import pytest

from trout_nb import SetupError
from trout_nb.store import history

CLEAN = "entrypoints:\n  - name: live\n    url: https://shop.example\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("https://shop.example", "' Shop.Example/ '").encode(),
        (CLEAN + "paths:\nthird_parties:\n").encode(),
    ],
    ids=["crlf", "bom", "typed-url", "empty-keys"],
)
def test_a_config_reads_the_same_however_it_was_saved(folder, saved):
    folder.config_file.write_text(CLEAN)
    clean = folder.config()
    folder.config_file.write_bytes(saved)

    assert folder.config() == clean


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (
            CLEAN + "    disposible: true\n",
            r"config.yaml, line 4, has the unknown key `disposible`. Did you mean `disposable`",
        ),
        (CLEAN + "\tpaths: []\n", r"line 4, is not valid YAML"),
        (CLEAN + "    url: https://other.example\n", r"line 4, has the key `url` twice"),
        (CLEAN.replace("https://", "ftp://"), r"line 3, has a bad `url`"),
        ("entrypoints:\n  - name: live\n", r"line 2, lacks the key `url`"),
        (CLEAN + "<<<<<<< HEAD\n", r"line 4, has merge-conflict markers"),
        ("version: 99\n", r"format version 99.*Upgrade"),
        ("- a list\n", r"must be a set of"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_broken_config_is_named_with_its_line_and_the_fix(folder, content, said):
    folder.config_file.write_text(content)

    with pytest.raises(SetupError, match=said):
        folder.config()


def test_changing_a_url_keeps_a_persons_comments(folder):
    folder.config_file.write_text(f"# Ask before changing.\n{CLEAN}paths: [/hidden]  # not linked\n")

    folder.set_entrypoint("live", url="https://new.example")

    assert folder.config().entrypoints[0].url == "https://new.example"
    assert folder.config_file.read_text().count("# ") == 2


def test_a_history_from_a_later_release_is_refused_and_left_alone(folder):
    sqlite3.connect(history.database(folder.root)).execute("PRAGMA user_version = 99").connection.close()

    with pytest.raises(SetupError, match="version 99"), history.connect(folder.root):
        pass
