"""Each test changes a tiny project, and traces that change."""

from textwrap import dedent

import pytest

from trout_nb.repository.edits import ChangedFile
from trout_nb.source.impact import impact_of


@pytest.fixture
def traced(write):
    """Takes a project and its changes: a file's new text, a pair to find and replace, or None to delete it."""

    def traced(files, changes, folder=""):
        top, edits = write(files), []
        for path, change in sorted(changes.items()):
            was = dedent(files[path]).lstrip("\n") if path in files else None
            edits.append(ChangedFile(path, None if was is None else lambda was=was: was))
            if change is None:
                (top / path).unlink()
            elif isinstance(change, tuple):
                assert change[0] in was
                write({path: was.replace(*change)})
            else:
                write({path: change})
        return impact_of(top, top / folder, edits)

    return traced
