"""Breaks a reply on its way into the page. The server is never told."""

import json
from typing import Any

from trout_nb.model.payload import rows_in
from trout_nb.model.routes import match
from trout_nb.model.visit import Fault

Broken = tuple[int, str, bytes]
"""Status, content type and body."""


def concerns(fault: Fault, resource: str, path: str, status: int) -> bool:
    if fault.kind == "script_missing":
        return resource == "Script"
    if fault.kind == "row_leaked":
        return resource == "Document"
    if fault.kind == "redirect_dropped":
        return resource == "Document" and status >= 300
    return bool(fault.request) and match(fault.request.partition(" ")[2], path) is not None


def break_reply(fault: Fault, body: bytes) -> Broken:
    if fault.kind == "script_missing":
        return 404, "text/plain", b"Not found"
    if fault.kind == "redirect_dropped":
        return 200, "text/html", b"<main><h1>Let through</h1><button>Go on</button></main>"
    if fault.kind == "row_leaked":
        return 200, "application/json", b"[{}]"
    if fault.kind == "reply_error":
        return 500, "application/json", b'{"message": "Injected fault"}'
    content = json.loads(body)
    if fault.kind == "reply_emptied":
        (rows_in(content) or []).clear()
    else:
        _strip(content, fault.field.split("."))
    return 200, "application/json", json.dumps(content).encode()


def _strip(content: Any, field: list[str]) -> None:
    if isinstance(content, list):
        for item in content:
            _strip(item, field)
    elif isinstance(content, dict) and len(field) > 1:
        _strip(content.get(field[0]), field[1:])
    elif isinstance(content, dict):
        content.pop(field[0], None)
