"""The service-role key where a browser gets it. The key itself is never kept or shown."""

from collections.abc import Iterator

from trout_nb.model.map import Notice, WarningCode
from trout_nb.source.inventory.services import settings
from trout_nb.source.reading.keys import SERVICE_KEY_NAME, holds_service_key
from trout_nb.source.security.exposure import Exposure

_PUBLIC_PREFIXES = ("VITE_", "NEXT_PUBLIC_", "REACT_APP_", "PUBLIC_")
_RISK = "Anyone who opens the site can copy it, then read and change every table past row-level security."
_FIX = "Rotate the key in Supabase's dashboard, and use the new one only in server code. No SQL can limit it."


def service_key_in_browser(exposure: Exposure) -> Iterator[Notice]:
    app = exposure.app
    holders = {name for _, _, name, value in settings(app) if holds_service_key(value)}
    for file in sorted(app.browser_files):
        module = app.code.module(file)
        found = dict.fromkeys(module.service_key_lines, "service-role key")
        for name, line in module.variables:
            if name.startswith(_PUBLIC_PREFIXES) and (name in holders or SERVICE_KEY_NAME.search(name)):
                found[line] = name
        for line, subject in sorted(found.items()):
            if app.in_browser(file, line):
                message = f"Code that is sent to browsers holds the service-role key. {_RISK}"
                yield Notice(
                    code=WarningCode.SERVICE_KEY_IN_BROWSER,
                    subject=subject,
                    message=message,
                    file=file,
                    line=line,
                    fix=_FIX,
                )
