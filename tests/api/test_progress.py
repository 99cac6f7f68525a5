import sys

from trout_nb.api.progress import showing_progress
from trout_nb.model import events
from trout_nb.model.events import Progress


def test_a_terminal_shows_brackets_in_a_stage_as_they_are(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")

    with showing_progress() as show:
        show(Progress("Testing app/[id]/page.tsx"))

    assert "app/[id]/page.tsx" in capsys.readouterr().err


def test_progress_says_how_long_the_rest_will_take_once_it_can_tell(monkeypatch):
    monkeypatch.setattr(events.time, "monotonic", lambda: 0)
    meter = events.Meter(100)
    monkeypatch.setattr(events.time, "monotonic", lambda: 30)
    said = []

    for meter.done in (1, 10, 80, 100):
        said.append(str(meter.progress("Recording")).removeprefix("Recording: "))

    assert said == ["1 of 100", "10 of 100, about 4 min left", "80 of 100, about 10 s left", "100 of 100"]
