"""The GitHub token with which private repositories are cloned."""

import contextlib
import os
import re
import subprocess

from trout_nb.model.errors import SetupError
from trout_nb.model.redaction import hide_secret
from trout_nb.store import home
from trout_nb.store.writing import write


def token() -> tuple[str, str] | None:
    """The token and where it is from: `GITHUB_TOKEN`, then `gh`, then the `file` that `keep` wrote."""
    for source, read in (("GITHUB_TOKEN", _from_environment), ("gh", _from_gh), ("file", _from_file)):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            if found := read().strip():
                hide_secret(found)
                return found, source
    return None


def keep(typed: str) -> None:
    if not re.fullmatch(r"[\w.-]{8,}", found := typed.strip(), re.ASCII):
        hint = (
            "Make one that can read contents at https://github.com/settings/tokens, and paste only the token."
        )
        raise SetupError("bad_token", "That is not a GitHub token.", hint)
    write(home.path() / "github-token", found, private=True)


def _from_environment() -> str:
    return os.environ.get("GITHUB_TOKEN", "")


def _from_gh() -> str:
    command = ["gh", "auth", "token", "--hostname", "github.com"]
    return subprocess.run(command, capture_output=True, text=True, timeout=10, check=True).stdout


def _from_file() -> str:
    return (home.path() / "github-token").read_text(encoding="utf-8")
