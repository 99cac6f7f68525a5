"""Checks the facts that a person gives, and puts each where it belongs."""

import os
from collections.abc import Mapping
from pathlib import Path

from trout_nb.model.errors import SetupError
from trout_nb.model.plan import Fact
from trout_nb.model.redaction import hide_secret
from trout_nb.model.settings import Account
from trout_nb.model.urls import clean_url
from trout_nb.repository.workspace import workspace_top
from trout_nb.store import secrets, testtrout
from trout_nb.store.fact_names import URL_FACTS as URL_FACTS
from trout_nb.store.fact_names import checked_name as checked_name
from trout_nb.store.folder import Folder


def give(folder: Folder, values: Mapping[str, object], entrypoint: str) -> None:
    """Stores all of `values` or, if one is bad, none. An empty value takes a fact back."""
    checked = {(name := checked_name(typed)): checked_value(name, value) for typed, value in values.items()}
    if dump := checked.get("schema_file"):
        checked["schema_file"] = _in_repository(folder, dump)
    if urls := {key: checked.pop(name) for name, key in URL_FACTS.items() if name in checked}:
        registered = any(entry.name == entrypoint for entry in folder.config().entrypoints)
        if not urls.get("url", registered):
            raise SetupError("needs_url", "The deployment has no URL.", "Give deployment_url a value.")
        folder.set_entrypoint(entrypoint, **urls)
    given = dict(folder.facts().given)
    for name, value in checked.items():
        variable = f"TROUT_{name.upper()}"
        if value is None:
            if given.pop(name, None) == f"env:{variable}":
                secrets.keep(folder, variable, None)
        elif secrets.variable_in(value) or not Fact(name=name, given=True).secret:
            given[name] = value
        else:
            secrets.keep(folder, variable, value)
            given[name] = f"env:{variable}"
    folder.update_facts(given=given)


def _in_repository(folder: Folder, typed: str) -> str:
    """From the project's root, so that the fact holds in every clone."""
    root = folder.root.resolve()
    path = os.path.realpath(root / os.path.expanduser(typed.strip('"').replace("\\", "/")))  # noqa: PTH111
    if not (os.path.isfile(path) and Path(path).is_relative_to(workspace_top(root))):  # noqa: PTH113
        hint = "Save `supabase db dump` there, and give the path from the project's folder."
        raise SetupError("bad_fact", "schema_file must be the path of an SQL file in the repository.", hint)
    return Path(os.path.relpath(path, root)).as_posix()


def values_of(folder: Folder) -> dict[str, str | None]:
    """Each given fact. None where it names a variable that is not set."""
    return {name: _value_of(folder, name, stored) for name, stored in folder.facts().given.items()}


def why_unset(folder: Folder, name: str) -> str:
    """What to tell a person of a fact that is given and has no value."""
    stored = folder.facts().given[name]
    if stored != testtrout.ACCOUNT_IN_CONFIG:
        return f"{name} is {stored}, which is not set. Set it in the environment or in .trout/.env."
    return (
        f"{name} comes from {stored}, and its variables are not both set. Their names must start with TROUT_. "
        f"Set them in the environment or in .env, or give it anew: trout facts --set {name}=EMAIL:PASSWORD"
    )


def _value_of(folder: Folder, name: str, stored: str) -> str | None:
    if stored != testtrout.ACCOUNT_IN_CONFIG:
        return secrets.look_up(folder, variable) if (variable := secrets.variable_in(stored)) else stored
    user = folder.testtrout_settings().accounts.get(name)
    halves = [_half_of(folder, written) for written in (user.email, user.password)] if user else [None]
    return ":".join(map(str, halves)) if all(halves) else None


def _half_of(folder: Folder, written: str) -> str | None:
    try:
        variable = secrets.variable_in(written)
    except SetupError:
        return None
    return secrets.look_up(folder, variable, as_testtrout=True) if variable else written


def account_from(name: str, value: str) -> Account:
    """Split at the first colon. The password is kept exactly, spaces too."""
    identifier, _, password = value.partition(":")
    if not identifier.strip() or not password:
        hint = f"Write it as {name}=EMAIL:PASSWORD, or as env:TROUT_NAME."
        raise SetupError("bad_fact", f"{name} needs a name and a password, with a colon between them.", hint)
    hide_secret(password)
    return Account(identifier.strip(), password)


def checked_value(name: str, typed: object) -> str | None:
    value = "" if typed is None else str(typed)
    if not value.strip():
        return None
    if name in URL_FACTS:
        return clean_url(value)
    if variable := secrets.variable_in(value):
        return f"env:{variable}"
    if name.startswith("account_"):
        account = account_from(name, value)
        return f"{account.identifier}:{account.password}"
    if name.startswith("session_"):
        # These two take any text, where pathlib's raise on an unknown `~name` or an overlong one.
        path = Path(os.path.expanduser(value.strip().strip('"'))).absolute()  # noqa: PTH111
        if value.lstrip().startswith("{") or not os.path.isfile(path):  # noqa: PTH113
            hint = "Save one with: python -m playwright open --save-storage=session.json URL"
            raise SetupError("bad_fact", f"{name} must be the path of a saved browser session.", hint)
        return str(path)
    return value.strip()
