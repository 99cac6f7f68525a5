"""The rule about calls that leave the machine."""

import re
from collections.abc import Iterator

from trout_nb.integrity.audit.surroundings import is_replaced, mentions
from trout_nb.integrity.reading.parsed_file import ParsedFile
from trout_nb.integrity.rules import Hit, hit
from trout_nb.integrity.syntax.terms import Term
from trout_nb.integrity.syntax.values import leading_text

_URL = re.compile(r"(?:https?|wss?)://(?:[^/@]*@)?([\w.-]+)(?![\w.-]*\{\}\.)", re.I)
_HOST = re.compile(r"([\w-]+(?:\.[\w-]+)+)(?::\d+)?$")
_TAKES_A_HOST = re.compile(r"HTTPS?Connection|create_connection|connect|Dial\w*|Socket")
_INSIDE = re.compile(
    r"[^.]*|(127|10|0|192\.168|192\.0\.2|172\.(1[6-9]|2\d|3[01]))(\.\d+)+|.*\.(localhost|local|test|invalid|internal|example)",
    re.I,
)
_STUBS = (
    r"nock|setupServer|setupWorker|fetchMock\w*|enableFetchMocks|MockAdapter|AxiosMockAdapter|MockAgent|routeFromHAR"
    r"|intercept|fulfill|responses|respx\w*|requests_mock|httpx_mock|aioresponses|httpretty|vcr|use_cassette|pook"
    r"|(Mock|ASGI|WSGI)Transport|RequestsMock|httpmock|gock|Transport|MockEngine|MockRestServiceServer|addInterceptor"
    r"|protocolClasses|registerClass|HTTPStubs|adapter|mount"
)


def real_network(parsed: ParsedFile) -> Iterator[Hit]:
    for call in parsed.calls_to(parsed.dialect.requests):
        if call.verb in ("Data", "String") and "contentsOf" not in call.options:
            continue
        host = next(_hosts(parsed, call), None)
        if (
            host
            and not _INSIDE.fullmatch(host)
            and not (is_replaced(parsed, call) or mentions(parsed, call, _STUBS))
        ):
            yield hit(parsed, call, f"This calls {host}, and nothing stubs it.")


def _hosts(parsed: ParsedFile, call: Term) -> Iterator[str]:
    """From the address that is asked for, or else from the client's base. Never from a body or a header."""
    expanded = parsed.names.expand(call)
    takes_a_method = call.verb in ("request", "open", "stream") or call.verb.startswith("Dial")
    addresses = [
        value
        for name, value in expanded.options.items()
        if name in ("url", "from", "with", "for", "contentsOf", "baseURL")
    ]
    for place in (*addresses, *expanded.arguments[: 1 + takes_a_method], expanded.first):
        for term in _texts(place):
            text = leading_text(term)
            if found := _URL.match(text) or (_TAKES_A_HOST.fullmatch(call.verb) and _HOST.match(text)):
                yield found[1]


def _texts(term: Term) -> Iterator[Term]:
    if term.kind == "text" or (term.kind == "operator" and term.name == "+"):
        yield term
    elif not (term.kind == "keyword" and term.name in ("headers", "body", "json", "data")):
        for part in term.parts:
            yield from _texts(part)
