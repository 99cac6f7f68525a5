"""HTML pages and JSON files, read into the same Module as source is."""

import json
import re
from html.parser import HTMLParser

from trout_nb.source.reading.module import FileOutline, HttpCall, Module
from trout_nb.source.reading.text import json_strings, phrases_in

_SHOWN_ATTRIBUTES = ("alt", "aria-label", "placeholder", "title", "value")
_LOADED_LINKS = re.compile(r"stylesheet|pre|icon")
_INLINE_IMPORT = re.compile(r"""\b(?:import|from)\s*\(?["']([./][^"']*)["']""")
_ORIGIN = re.compile(r"(?:https?:)?//([\w.-]+(?::\d+)?)")
_QUOTED_ORIGIN = re.compile(r"""["'](https://[\w.-]+)""")


def read_json(source: str) -> Module:
    try:
        phrases = "\n".join(phrases_in(json_strings(json.loads(source))))
    except (ValueError, RecursionError) as error:
        return Module(error_line=getattr(error, "lineno", 1))

    return Module(phrases=phrases.encode(errors="replace").decode())  # JSON can hold half a surrogate pair


def read_html(source: str) -> Module:
    page = _Page()
    # The standard parser raises on a marked section that it doesn't know. A browser reads one as a comment.
    page.feed(source.replace("<![", "<!"))
    page.close()
    return Module(
        outline=FileOutline(loads=page.scripts),
        requests=tuple(page.requests),
        origins=tuple(page.origins),
        phrases="\n".join(phrases_in(page.texts)),
    )


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.scripts: dict[str, int] = {}
        self.requests: list[HttpCall] = []
        self.origins: list[tuple[str, int]] = []
        self._open_tag = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open_tag, line = tag, self.getpos()[0]
        given = {name: value or "" for name, value in attrs}
        self.texts += [given.get(name, "") for name in _SHOWN_ATTRIBUTES]
        loads_link = tag == "link" and _LOADED_LINKS.search(given.get("rel", ""))
        address = given.get("href" if loads_link else "src", "")
        if remote := _ORIGIN.match(address):
            self.requests.append(HttpCall(line, (f"https://{remote[1]}/",)))
        elif tag == "script" and address:
            self.scripts[address if address.startswith(("/", ".")) else f"./{address}"] = line

    def handle_endtag(self, tag: str) -> None:
        self._open_tag = ""

    def handle_data(self, data: str) -> None:
        if self._open_tag == "script":
            self.scripts |= dict.fromkeys(_INLINE_IMPORT.findall(data), self.getpos()[0])
            self.origins += [(origin, self.getpos()[0]) for origin in _QUOTED_ORIGIN.findall(data)]
        elif self._open_tag != "style":
            self.texts.append(data)
