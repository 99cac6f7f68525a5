"""Output for finding out why something happened, by category. It holds no secret and no user's data."""

import contextlib
import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, get_args

from trout_nb.model.errors import SetupError
from trout_nb.model.redaction import redact

Category = Literal["guard", "ready", "learn", "judge", "sandbox"]

VARIABLE = "TROUT_DEBUG"


def debug(category: Category, message: str, *values: object) -> None:
    """Writes a line to standard error, if its category is asked for."""
    if category in chosen():
        print(redact(f"{category}: {message % values}"), file=sys.stderr)


def chosen() -> frozenset[str]:
    return _categories(os.environ.get(VARIABLE, ""))


@contextlib.contextmanager
def debugging(typed: str | None) -> Iterator[None]:
    """Asks for the categories in `typed`, if it is given, until the block ends."""
    earlier = os.environ.get(VARIABLE, "")
    _categories(typed := earlier if typed is None else typed)
    os.environ[VARIABLE] = typed
    try:
        yield
    finally:
        os.environ[VARIABLE] = earlier


@lru_cache
def _categories(typed: str) -> frozenset[str]:
    names, valid = frozenset(typed.lower().replace(",", " ").split()), get_args(Category)
    if unknown := sorted(names - {*valid, "all"}):
        hint = f"The categories are {', '.join(valid)} and all."
        raise SetupError("bad_debug", f"There is no debug category {unknown[0]!r}.", hint)
    return frozenset(valid) if "all" in names else names
