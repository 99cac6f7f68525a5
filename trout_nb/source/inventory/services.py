"""What the app depends on outside itself: third parties, Supabase, a sign-in provider, its environment."""

import io
import re
from collections.abc import Iterable, Iterator

from dotenv.parser import parse_stream

from trout_nb.model.map import ThirdParty
from trout_nb.repository.files import join
from trout_nb.source.app import App
from trout_nb.source.inventory.addresses import ThirdPartyAddress
from trout_nb.source.inventory.requests import Fetch
from trout_nb.source.inventory.vendors import vendor_at, vendor_of

_SIGN_IN_PACKAGES = {
    "clerk": "@clerk/",
    "next-auth": "next-auth",
    "auth0": "@auth0/",
    "better-auth": "better-auth",
    "kinde": "@kinde-oss/",
    "workos": "@workos-inc/",
    "firebase": "firebase/auth",
    "oidc": "react-oidc-context",
    "supabase": "@supabase/auth-ui",
}
_ENV_FILES = (
    ".env.production.local",
    ".env.local",
    ".env.production",
    ".env",
    ".env.development.local",
    ".env.development",
)
_ORIGIN = re.compile(r"https?://[\w.-]+(?::\d+)?")
_HOSTED = re.compile(r"https://[a-z0-9-]+\.supabase\.(?:co|in)")
_PLACEHOLDER = re.compile(r"//(?:your|xxx|placeholder|example|project|dummy)")


def third_parties(app: App, fetches: Iterable[Fetch]) -> tuple[ThirdParty, ...]:
    found: dict[str, ThirdParty] = {}
    for host, file, line in _foreign_hosts(app, fetches):
        vendor = vendor_at(host)
        name, hosts = (vendor.name, vendor.hosts.split()) if vendor else (host, [])
        party = found.setdefault(name, ThirdParty(name=name, hosts=tuple(hosts), file=file, line=line))
        if host not in party.hosts:
            found[name] = party.model_copy(update={"hosts": (*party.hosts, host)})
    return tuple(found[name] for name in sorted(found, key=str.lower))


def _foreign_hosts(app: App, fetches: Iterable[Fetch]) -> Iterator[tuple[str, str, int]]:
    yield from (
        (one.address.host, one.file, one.line)
        for one in fetches
        if isinstance(one.address, ThirdPartyAddress)
    )
    for file in app.sources:
        module = app.code.module(file)
        for specifier, line in module.outline.loads.items():
            if (vendor := vendor_of(specifier)) and not app.code.resolver.resolve(file, specifier):
                yield vendor.hosts.split()[0], file, line
        for origin, line in module.origins:
            if vendor_at(host := origin.partition("//")[2]):
                yield host, file, line


def sign_in_provider(app: App) -> str | None:
    """A provider whose package is loaded comes before Supabase, which such an app may use for data alone."""
    modules = [app.code.module(file) for file in app.loaded]
    packages = {specifier for module in modules for specifier in module.outline.loads}
    for provider, package in _SIGN_IN_PACKAGES.items():
        if any(specifier.startswith(package) for specifier in packages):
            return provider
    signs_in = any(
        call.method.startswith(("signIn", "signUp", "setSession"))
        for one in modules
        for call in one.auth_calls
    )
    return "supabase" if signs_in else None


def supabase_urls(app: App) -> tuple[str, ...]:
    """Origins only: from the environment files, by Vite's and Next.js's precedence, then from the source."""
    named = [value for _, _, name, value in settings(app) if re.search(r"SUPABASE\w*_URL$", name)]
    configured = [found[0] for value in named if (found := _ORIGIN.match(value))]
    written = [origin for file in app.loaded for origin in _written_urls(app, file)]
    return tuple(url for url in dict.fromkeys(configured + written) if not _PLACEHOLDER.search(url))


def _written_urls(app: App, file: str) -> Iterator[str]:
    """A hosted project's URL anywhere, and any URL that a constant with Supabase in its name holds."""
    module = app.code.module(file)
    for origin, line in module.origins:
        names = module.outline.names_at(line)
        if _HOSTED.fullmatch(origin) or any(
            re.fullmatch(r"(?i)\w*supabase(?:\w*url)?", name) for name in names
        ):
            yield origin


def settings(app: App) -> Iterator[tuple[str, int, str, str]]:
    """The file, line, name and value of each setting in the app's environment files."""
    for folder in dict.fromkeys((app.folder, app.root, "")):
        for file in (join(folder, name) for name in _ENV_FILES):
            for binding in parse_stream(io.StringIO(app.code.files.read(file))):
                if binding.key and binding.value:
                    blank_lines = re.split(r"\S", binding.original.string)[0].count("\n")
                    yield file, binding.original.line + blank_lines, binding.key, binding.value
