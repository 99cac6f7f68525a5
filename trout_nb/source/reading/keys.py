"""Supabase keys: telling the one that bypasses RLS from the public one."""

import base64
import re

KEY = re.compile(r"eyJ[\w-]{8,}\.([\w-]{8,})\.[\w-]*|sb_(?:secret|publishable)_[\w-]{8,}", re.ASCII)
SERVICE_KEY_NAME = re.compile(r"SERVICE_?ROLE|SUPABASE\w*_(?:SERVICE|SECRET)_KEY")


def holds_service_key(text: str) -> bool:
    return any(
        key[0].startswith("sb_secret_") or _claim(key[1], "role") == "service_role"
        for key in KEY.finditer(text)
    )


def public_keys_in(text: str) -> dict[str, str]:
    """Each anon or publishable key, and the project that it names, if it names one."""
    return {
        key[0]: _claim(key[1], "ref")
        for key in KEY.finditer(text)
        if key[0].startswith("sb_publishable_") or _claim(key[1], "role") == "anon"
    }


def _claim(payload: str | None, name: str) -> str:
    if payload is None or len(payload) % 4 == 1:
        return ""
    claims = base64.urlsafe_b64decode(payload + "==").decode(errors="replace")
    found = re.search(rf'"{name}"\s*:\s*"([^"]*)"', claims)
    return found[1] if found else ""
