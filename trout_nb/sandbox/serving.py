"""Answers many visits from one database, so that each sees the seed and its own writes alone."""

from pathlib import Path

from trout_nb.model.backend import PICTURES, Answer, Call
from trout_nb.sandbox.lite import Lite

_PICTURE = Path(__file__).with_name("node") / "picture.svg"
_NEXT_TRANSACTION = "select pg_snapshot_xmax(pg_current_snapshot())::text"
_SIGNS_IN = "/auth/v1/token"


class Server:
    """Before it answers another visit, the rows are reset and that visit's writes are made again.

    Most visits write nothing and share the seed as it is. A second Postgres would cost seconds, and most of a gigabyte.
    """

    def __init__(self, lite: Lite) -> None:
        self._lite = lite
        self._held: list[Call] | None = []
        """The writes that the database has on top of the seed. None if it has others."""

    def answer(self, call: Call, written: list[Call]) -> Answer:
        if call.path.startswith(PICTURES):
            return Answer(200, {"content-type": "image/svg+xml"}, _PICTURE.read_bytes())
        if self._held != written:
            self._lite.reset()
            for number, earlier in enumerate(written):
                self._send(earlier, written[:number])
            self._held = list(written)
        if call.method in ("GET", "HEAD"):
            return self._send(call, written)
        before = self._lite.value(_NEXT_TRANSACTION)
        answer = self._send(call, written)
        if call.path.startswith(_SIGNS_IN):
            # A session outlasts a reset, and a refresh token can be spent only once.
            self._held = None
        elif self._lite.value(_NEXT_TRANSACTION) != before:
            written.append(call)
            self._held = list(written)
        return answer

    def _send(self, call: Call, earlier: list[Call]) -> Answer:
        if call.method != "GET" or "/rpc/" in call.path:
            self._lite.reseed(f"{call.path} {sum(one.path == call.path for one in earlier)}")
        return self._lite.fetch(call.method, call.path, call.headers, call.body)
