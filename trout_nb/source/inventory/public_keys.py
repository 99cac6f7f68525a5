"""The key with which any visitor may ask each of the app's Supabase projects. It is never cached."""

import os
import re
from collections.abc import Iterator

from trout_nb.source.app import App
from trout_nb.source.inventory.services import settings, supabase_urls
from trout_nb.source.reading.keys import public_keys_in

_HOSTED = re.compile(r"https://([a-z0-9-]+)\.supabase\.(?:co|in)")
# Where a checkout has no .env.local, as in CI, the app's own settings are in the environment.
_PUBLIC_SETTING = re.compile(r"NEXT_PUBLIC_SUPABASE_\w+")


def public_keys(app: App) -> tuple[tuple[str, str], ...]:
    """A key goes with the project that it names, or else with the URL in its own file, or with the only one."""
    given = {name: value.strip() for name, value in os.environ.items() if _PUBLIC_SETTING.fullmatch(name)}
    named_urls = [
        value.rstrip("/") for name, value in given.items() if name.endswith("_URL") and "://" in value
    ]
    urls = tuple(dict.fromkeys([*supabase_urls(app), *named_urls]))
    found: dict[str, str] = {}
    for whole, text in (*_texts(app), *((" ".join(named_urls), value) for value in given.values())):
        beside = [url for url in urls if url in whole]
        for key, project in public_keys_in(text).items():
            named = [url for url in urls if _project(url) == project != ""]
            others = [url for url in beside or urls if not (project and _project(url))]
            if len(fitting := named or others) == 1:
                found.setdefault(fitting[0], key)
    return tuple((url, found[url]) for url in urls if url in found)


def _project(url: str) -> str:
    return found[1] if (found := _HOSTED.fullmatch(url)) else ""


def _texts(app: App) -> Iterator[tuple[str, str]]:
    """Each text that may hold a key, after the whole of its file."""
    yield from ((app.code.files.read(file), value) for file, _, _, value in settings(app))
    for file in app.loaded:
        for line in app.code.module(file).public_key_lines:
            yield (whole := app.code.files.read(file)), whole.split("\n")[line - 1]
