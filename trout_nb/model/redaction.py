"""Takes secrets and users' data out of text that came from a page, a server or the browser."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

HIDDEN = "•••"

_secrets: set[str] = set()
_KEYS = re.compile(
    r"eyJ[\w-]+\.[\w-]+\.[\w-]*"  # a JSON web token
    r"|\b(?:sb_secret|sk|gh[pousr])_\w{8,}"  # an API key
)
_PRIVATE = re.compile(
    _KEYS.pattern + r"|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"  # an e-mail address
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"  # a row's id
    r"|(?<=\w)\?[\w-]+=\S*"  # a query string
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def hide_secret(secret: str) -> None:
    """From now on `redact` hides `secret`, also as a URL or JSON would spell it."""
    # Hiding every "a" in a message would garble it, and give the secret away.
    if len(secret) > 3:
        _secrets.update({secret, quote(secret, safe=""), quote_plus(secret), json.dumps(secret)[1:-1]})


def redact(text: str, data: Iterable[str] = ()) -> str:
    """`text` without any known secret, any value in `data`, or anything that looks like either."""
    found = [value for value in (*_secrets, *data) if value in text]
    for value in sorted(found, key=len, reverse=True):
        text = text.replace(value, HIDDEN)
    return printable(_PRIVATE.sub(HIDDEN, text))


def without_secrets(text: str) -> str:
    """`text` without any known secret, token or key. Users' data stays."""
    for secret in sorted((secret for secret in _secrets if secret in text), key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    return _KEYS.sub(HIDDEN, text)


def printable(text: str) -> str:
    """`text` without the characters that would steer a terminal."""
    return _CONTROL.sub("", text)
