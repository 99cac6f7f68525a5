"""What an agent may not do, though a person at the command line may."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from trout_nb.model.errors import SetupError
from trout_nb.model.plan import Fact
from trout_nb.model.redaction import hide_secret
from trout_nb.model.urls import origin_of
from trout_nb.store import facts, secrets
from trout_nb.store.folder import Folder


def inside(root: Path, typed: str) -> Path:
    """A path taken from the project's root, if it stays there once its links are followed."""
    with contextlib.suppress(OSError, RuntimeError, ValueError):
        if (path := (root / Path(typed).expanduser()).resolve()).is_relative_to(root):
            return path
    hint = "Give a path relative to the project's root."
    raise SetupError("outside_project", f"{typed!r} is not inside the project.", hint)


def allowed_facts(folder: Folder, values: Mapping[str, object]) -> dict[str, str | None]:
    """`values` as they may be stored, or an error for the first that only a person may give."""
    allowed: dict[str, str | None] = {}
    for typed, raw in values.items():
        name, value = facts.checked_name(typed), "" if raw is None else str(raw)
        by_variable = secrets.variable_in(value)
        if name in facts.URL_FACTS:
            _keep_secrets_at_home(folder, name, facts.checked_value(name, value))
        elif by_variable and not name.startswith(("account_", "bypass_")):
            # A sample ends up in a URL, and a session's value is a path.
            raise _for_the_user(
                f"{name} cannot be read from a variable over MCP.", f"{name}=env:{by_variable}"
            )
        elif name.startswith("session_") and value.strip() and not value.lstrip().startswith("{"):
            value = str(inside(folder.root, value.strip().strip('"')))
        allowed[name] = value
    return allowed


def hide_secrets(folder: Folder) -> None:
    """Makes every secret of the project known to `redact`. A test may print one, or hold one in its source."""
    known = secrets.within_reach(folder)
    # A broken file is reported by the tool that needs it, and must not stop an audit.
    with contextlib.suppress(SetupError):
        known += [value for name, value in facts.values_of(folder).items() if value and _is_secret(name)]
    for value in known:
        hide_secret(value)
        hide_secret(value.partition(":")[2])


def _keep_secrets_at_home(folder: Folder, name: str, url: str | None) -> None:
    """Variables count too: else taking an account back, moving, and naming it again would move it."""
    if not (url and (entrypoints := folder.config().entrypoints)):
        return
    first = entrypoints[0]
    if origin_of(url) in {
        origin_of(known) for known in (first.url, getattr(first, facts.URL_FACTS[name])) if known
    }:
        return
    given = any(map(_is_secret, folder.facts().given))
    if given or first.headers or first.loosens_guard or secrets.within_reach(folder):
        problem = f"The project's accounts and settings were not given for {url}, so nothing was changed."
        raise _for_the_user(problem, f"{name}={url}")


def _is_secret(name: str) -> bool:
    return Fact(name=name, given=True).secret


def _for_the_user(problem: str, setting: str) -> SetupError:
    return SetupError("needs_person", problem, f"The user can do it: trout facts --set {setting}")
