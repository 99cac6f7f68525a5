"""What tells a folder from its copies, and stays the same when it is renamed."""

import ctypes
import os
import struct
import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from trout_nb.model.record import Record

_MOST_FOLDERS = 2000
_AT_FDCWD, _STATX_BTIME, _STATX_SIZE, _BTIME_OFFSET = -100, 0x800, 256, 80


class Identity(Record):
    """A deleted folder's inode is soon given to another, so only `born` makes it certain."""

    inode: int
    born: int
    """In nanoseconds since 1970. It is 0 where the file system does not say."""


def identity_of(folder: Path) -> Identity | None:
    """None if there is no such folder."""
    try:
        status = folder.stat()
    except (OSError, ValueError):
        return None
    return Identity(inode=status.st_ino, born=int(getattr(status, "st_birthtime", 0) * 1e9) or _born(folder))


def folders_near(path: Path) -> Iterator[Path]:
    """Where `path` would be if it or a folder above it was renamed, or it was moved a level up or down."""
    above = next((parent for parent in path.parents if os.path.isdir(parent)), path)  # noqa: PTH112  Never raises.
    depth = len(path.parts) - len(above.parts) + 1
    yield from islice(_below(above, depth), _MOST_FOLDERS)
    yield from islice(_below(above.parent, 2), _MOST_FOLDERS)


def _below(top: Path, depth: int) -> Iterator[Path]:
    pending = deque([(top, depth)])
    while pending:
        folder, left = pending.popleft()
        try:
            with os.scandir(folder) as entries:
                names = sorted(entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
        except OSError:
            continue
        for name in names:
            yield folder / name
            if left > 1 and not name.startswith(".") and name != "node_modules":
                pending.append((folder / name, left - 1))


def _born(folder: Path) -> int:
    """Linux gives the time of birth only through statx, which Python does not wrap."""
    statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None
    answer = ctypes.create_string_buffer(_STATX_SIZE)
    if statx is None or statx(_AT_FDCWD, os.fsencode(folder), 0, _STATX_BTIME, answer) != 0:
        return 0
    (given,) = struct.unpack_from("I", answer)
    seconds, nanoseconds = struct.unpack_from("qI", answer, _BTIME_OFFSET)
    return int(seconds * 10**9 + nanoseconds) if given & _STATX_BTIME else 0
