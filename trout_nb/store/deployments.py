"""Resolves a name or URL to a deployment, with only the secrets and permissions that were given for it."""

import re
import unicodedata
from dataclasses import replace

from trout_nb.model.errors import SetupError
from trout_nb.model.redaction import hide_secret
from trout_nb.model.settings import Account, Config, Deployment, Entrypoint
from trout_nb.model.urls import clean_url, host_of, origin_of
from trout_nb.store import facts, secrets, trust
from trout_nb.store.folder import Folder


def resolve(folder: Folder, choice: str | None = None, trusting: bool = False) -> Deployment:
    """`choice` is an entrypoint's name or a URL; None is the first entrypoint."""
    config = folder.config()
    entrypoint, url = _choose(config, choice)
    given = {name: value for name, value in facts.values_of(folder).items() if value}
    deployment = Deployment(
        name=host_of(url),
        url=url,
        samples=_samples(folder, given, guest=entrypoint is None),
        third_parties=config.third_parties,
        devices=config.devices,
        found=folder.facts().found,
    )
    if entrypoint is None:
        note = (
            f"{url} is not one of the project's deployments, so it was visited signed out. "
            f"To use the accounts there: trout add . --url {url} --name NAME"
        )
        api_url = config.entrypoints[0].api_url if config.entrypoints else None
        return replace(deployment, guest=True, api_url=api_url, notes=(note,) if _has_secrets(given) else ())
    unset = [facts.why_unset(folder, name) for name in folder.facts().given if name not in given]
    itself = origin_of(url) == origin_of(entrypoint.url)
    deployment = replace(
        deployment,
        name=entrypoint.name if itself else deployment.name,
        api_url=entrypoint.api_url,
        supabase_urls=(entrypoint.supabase_url,) if entrypoint.supabase_url else (),
        headers=_headers(folder, entrypoint, given.get("bypass_secret")),
        accounts=_accounts(folder, given),
        notes=(*unset, *_from_testtrout(folder)),
    )
    if not entrypoint.loosens_guard:
        return deployment
    if not (trusting or trust.is_trusted(folder.root, entrypoint)):
        note = "`disposable`, `reads` and `reset` were ignored. They count once you confirm them: trout trust"
        return replace(deployment, notes=(*deployment.notes, note))
    disposable = entrypoint.disposable and itself
    return replace(
        deployment,
        reads=entrypoint.reads,
        disposable=disposable,
        reset=entrypoint.reset if disposable else None,
    )


def _choose(config: Config, choice: str | None) -> tuple[Entrypoint | None, str]:
    entrypoints = config.entrypoints
    if choice is None:
        if not entrypoints:
            hint = 'Give it with `trout add . --url URL`, or `Project(path, url="...")`.'
            raise SetupError("needs_url", "The project has no deployment URL.", hint)
        return entrypoints[0], entrypoints[0].url
    if named := next((entry for entry in entrypoints if _folded(entry.name) == _folded(choice)), None):
        return named, named.url
    if not re.search(r"[.:]|^localhost$", choice.strip()):
        hint = f"Use a URL, or one of: {', '.join(entry.name for entry in entrypoints) or '(none yet)'}."
        raise SetupError("no_such_deployment", f"There is no deployment named {choice.strip()!r}.", hint)
    url = clean_url(choice)
    matching = [
        *(entry for entry in entrypoints if entry.url == url),
        *(entry for entry in entrypoints if origin_of(entry.url) == origin_of(url)),
        *(entry for entry in entrypoints if entry.is_preview(url)),
    ]
    return next(iter(matching), None), url


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _has_secrets(given: dict[str, str]) -> bool:
    return any(not name.startswith("sample_") for name in given)


def _accounts(folder: Folder, given: dict[str, str]) -> dict[str, Account]:
    accounts = {}
    for name, value in sorted(given.items()):
        kind, _, role = name.partition("_")
        if kind == "account":
            accounts[role] = facts.account_from(name, value)
        elif kind == "session":
            accounts[role] = Account(session=folder.root / value)
    return accounts


def _headers(folder: Folder, entrypoint: Entrypoint, bypass_secret: str | None) -> dict[str, str]:
    headers = {"x-vercel-protection-bypass": bypass_secret.strip()} if bypass_secret else {}
    for name, written in entrypoint.headers.items():
        variable = secrets.variable_in(written)
        if (value := secrets.look_up(folder, variable) if variable else written) is None:
            hint = "Set it in the environment or in .trout/.env."
            raise SetupError("bad_fact", f"The header {name} needs {variable}, which is not set.", hint)
        headers[name.strip()] = value.strip()
    for name, value in headers.items():
        if not (re.fullmatch(r"[\w-]+", name, re.ASCII) and re.fullmatch(r"[ -~]*", value)):
            hint = "A header's name and value are one line of ASCII each."
            raise SetupError("bad_fact", f"The header {name!r} cannot be sent.", hint)
        if len(value) > 7:
            hide_secret(value)
    return headers


def _samples(folder: Folder, given: dict[str, str], guest: bool) -> dict[str, str]:
    """A sample goes into a URL, so a stranger gets only those that are written out in a committed file."""
    written = folder.facts().given
    samples = {name: value for name, value in given.items() if name.startswith("sample_")}
    return {name.removeprefix("sample_"): v for name, v in samples.items() if not guest or written[name] == v}


def _from_testtrout(folder: Folder) -> tuple[str, ...]:
    if not folder.awaiting_rebuild():
        return ()
    return (
        "The scenarios in .trout/scenarios/ are TestTrout's. They are kept as they are, but not run. "
        "To rebuild them: trout build",
    )
