"""A request that the browser is about to send."""

import base64
import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from email import policy
from email.parser import BytesParser
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from trout_nb.model.urls import origin_of

READING = frozenset({"GET", "HEAD", "OPTIONS"})

_FILE = re.compile(
    r"\.([cm]?[jt]sx?|css|map|wasm|svg|png|jpe?g|webp|gif|avif|ico|woff2?|[ot]tf|mp[34]|webm)$", re.I
)
_MUTATION = re.compile(r"(^|\})[\s,]*mutation\b\s*\w*\s*[({@]")


@dataclass(frozen=True, repr=False)
class Request:
    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    """With lower-case names."""
    body: bytes = b""
    resource: str = "Fetch"
    """Chromium's kind: `Document`, `Script`, `Image` and so on."""
    redirected: bool = False
    """The server itself sent the browser here."""

    @cached_property
    def origin(self) -> str:
        return origin_of(self.url)

    @cached_property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    @cached_property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))

    @property
    def reads(self) -> bool:
        """It only reads, also for a server that honours a method override."""
        override = self.query.get("_method") or self.headers.get("x-http-method-override")
        return self.method == "OPTIONS" or {self.method, (override or "GET").upper()} <= READING

    @property
    def is_file(self) -> bool:
        """It asks for code, a style, a font or a picture that is served as it lies."""
        return bool(_FILE.search(self.path)) or self.resource in ("Script", "Stylesheet", "Font")

    @property
    def is_prefetch(self) -> bool:
        purpose = self.headers.get("sec-purpose", "") + self.headers.get("purpose", "")
        return "next-router-prefetch" in self.headers or "prefetch" in purpose

    @property
    def is_mutation(self) -> bool:
        """Its address holds a GraphQL mutation, which many servers run for a GET too."""
        return any(_MUTATION.search(re.sub(r"#.*", "", value)) for value in self.query.values())

    @cached_property
    def content(self) -> Any:
        """The body as data, whether it is JSON or a form. None if it is neither."""
        kind = self.headers.get("content-type", "")
        if "multipart/form-data" in kind:
            form = BytesParser(policy=policy.HTTP).parsebytes(
                f"content-type: {kind}\n\n".encode() + self.body
            )
            return {
                str(part.get_param("name", header="content-disposition")): _text(
                    part.get_payload(decode=True)
                )
                for part in form.iter_parts()
            }
        if "x-www-form-urlencoded" in kind:
            return dict(parse_qsl(_text(self.body), keep_blank_values=True))
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    @property
    def fields(self) -> tuple[str, ...]:
        """The names of the fields that it carries with a value."""
        content = self.query if self.method == "GET" else self.content
        rows = content if isinstance(content, list) else [content]
        names = {
            key for row in rows if isinstance(row, dict) for key in row if row[key] not in ("", None, {}, [])
        }
        # React numbers the fields of a server action's form, and adds its own under `$`.
        bare = {re.sub(r"^_?\d+_", "", name) for name in names}
        return tuple(sorted(name for name in bare if re.fullmatch(r"[^\W\d][\w-]*", name)))

    def carries(self, secret: str) -> bool:
        """Whether one of its values is exactly `secret`."""
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        with contextlib.suppress(ValueError):
            if scheme.lower() == "basic" and _text(base64.b64decode(token)).partition(":")[2] == secret:
                return True
        return any(value in (secret, secret.strip()) for value in _leaves(self.content))

    def shows(self, secret: str | None) -> bool:
        """Whether it is a GET with `secret` in its address, which hosts log. A form with no script does that."""
        return self.method == "GET" and bool(secret) and secret in self.query.values()


def _text(content: object) -> str:
    return content.decode(errors="replace") if isinstance(content, bytes) else ""


def _leaves(content: Any) -> Iterator[str]:
    if isinstance(content, dict | list):
        for value in content.values() if isinstance(content, dict) else content:
            yield from _leaves(value)
    elif isinstance(content, str):
        # React doubles a leading `$` in the arguments of a server action.
        yield from (content, content.removeprefix("$"))
