"""The names that a fact can have."""

import difflib
import re

from trout_nb.model.errors import SetupError

URL_FACTS = {"deployment_url": "url", "api_url": "api_url", "supabase_url": "supabase_url"}

_NAME = re.compile(
    r"(account|session)_(?!anonymous$)[a-z][a-z0-9_]*|sample_\w+|bypass_secret|schema_file", re.ASCII
)
_USUAL = (
    *URL_FACTS,
    "account_primary",
    "account_secondary",
    "session_primary",
    "sample_id",
    "bypass_secret",
    "schema_file",
)


def checked_name(typed: str) -> str:
    name = typed.strip().lower().replace("-", "_")
    if name in URL_FACTS or _NAME.fullmatch(name):
        return name
    nearest = difflib.get_close_matches(name, _USUAL, n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else f"Facts are named like {', '.join(_USUAL)}."
    # What was typed as a name may be a password that lost its name.
    quoted = f" {name}" if re.fullmatch(r"[a-z_]+", name) else " of that name"
    raise SetupError("bad_fact", f"There is no fact{quoted}.", hint)


def checked_stored(typed: str) -> str:
    """A name in facts.yaml, which holds no address."""
    if (name := checked_name(typed)) in URL_FACTS:
        raise SetupError("bad_fact", f"{name} is kept in config.yaml.", f"Use: trout facts --set {name}=URL")
    return name
