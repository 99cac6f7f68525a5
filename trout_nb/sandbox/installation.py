"""Fetches the sandbox's packages, once, into a folder of their own."""

import hashlib
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from trout_nb.model.errors import SetupError
from trout_nb.model.events import Listener, Progress
from trout_nb.model.redaction import redact

_SCRIPTS = Path(__file__).with_name("node")
_SQL = Path(__file__).with_name("sql")
_EMPTY = "empty.tar.gz"
_NPM_SECONDS = 600
_STILL_LIVE = "Live checks do not need it."


def sql_file(name: str) -> str:
    return (_SQL / f"{name}.sql").read_text(encoding="utf-8")


def installed(home: Path, make_empty: Callable[[Path], bytes], listener: Listener) -> Path:
    """The image of an empty Supabase. The packages and the scripts that run them are beside it."""
    own = sorted([*_SCRIPTS.glob("*.*"), *_SQL.glob("*.sql")])
    digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in own)).hexdigest()[:12]
    folder = home / "sandbox" / digest
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "install.lock"):
            if not (folder / _EMPTY).exists():
                listener(Progress("Installing the sandbox, which is done once"))
                shutil.copytree(_SCRIPTS, folder, dirs_exist_ok=True)
                _fetch_packages(folder)
                (folder / "empty.tmp").write_bytes(make_empty(folder))
                (folder / "empty.tmp").replace(folder / _EMPTY)
    except OSError as error:
        hint = f"Check the folder's permissions and the disk's free space. {_STILL_LIVE}"
        raise SetupError("no_sandbox", f"Cannot install the sandbox in {folder}: {error}.", hint) from None
    return folder / _EMPTY


def _fetch_packages(folder: Path) -> None:
    if not (npm := shutil.which("npm")):
        hint = f"Install Node.js, which comes with npm, and try again. {_STILL_LIVE}"
        raise SetupError(
            "no_sandbox", "The sandbox fetches its packages with npm, which is not installed.", hint
        )
    hint = f"Check the network and npm's registry, and try again. {_STILL_LIVE}"
    command = [
        npm,
        "ci",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--fetch-retries=0",
        "--loglevel=error",
    ]
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_NPM_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise SetupError(
            "no_sandbox", f"The sandbox's packages took over {_NPM_SECONDS} s to fetch.", hint
        ) from None
    if done.returncode:
        said = redact(done.stderr.decode(errors="replace").partition("\n")[0].strip())
        raise SetupError("no_sandbox", f"The sandbox's packages could not be fetched ({said}).", hint)
