"""The concepts, and whether a text says one."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, cast, get_args

from trout_nb.model.vocabulary.phrases import pattern_of
from trout_nb.model.vocabulary.tokeniser import tokenised

# `languages/en.toml` says what each one means.
Concept = Literal[
    "sign_in",
    "sign_up",
    "sign_out",
    "password",
    "password_change",
    "denial",
    "admin",
    "empty_state",
    "paging",
    "sends",
    "way_out",
    "search",
    "opens",
    "loading",
    "cookies",
    "reject",
    "close",
    "accept",
    "acts",
    "error",
    "not_found",
    "wrong_password",
    "maintenance",
    "visibility",
    "money",
    "personal",
]
Language = dict[Concept, dict[str, list[str]]]

_LONGEST_REMEMBERED = 200


def says(text: str, *concepts: Concept) -> bool:
    """Whether the text says any of the concepts, in any language."""
    read = _remembered(text) if len(text) <= _LONGEST_REMEMBERED else tokenised(text)
    return any(_compiled(concept).search(read) for concept in concepts)


def patterns() -> dict[str, str]:
    """The source of each concept's regular expression, for `deployment/scripts/vocabulary.js`."""
    return {concept: _pattern(concept) for concept in get_args(Concept)}


@cache
def languages() -> dict[str, Language]:
    """The files of `languages/`, by their language's code."""
    import tomllib

    paths = sorted((Path(__file__).parent / "languages").glob("*.toml"))
    return {path.stem: cast(Language, tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths}


_remembered = lru_cache(maxsize=8192)(tokenised)


@cache
def _pattern(concept: Concept) -> str:
    tables = [language[concept] for language in languages().values() if concept in language]
    return pattern_of(
        [phrase for table in tables for phrase in table["phrases"]],
        [phrase for table in tables for phrase in table.get("unless", ())],
    )


@cache
def _compiled(concept: Concept) -> re.Pattern[str]:
    return re.compile(_pattern(concept))
