"""Answers about a file that are worked out once, since each takes a walk through the file or a whole test."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, cast


class Remembers(Protocol):
    answers: dict[Hashable, Any]


Question = TypeVar("Question", bound=Callable[..., Any])


def remembered(question: Question) -> Question:
    """The answers are kept by the first argument, and so go when it does."""

    @wraps(question)
    def ask(keeper: Remembers, *about: Hashable) -> Any:
        if (key := (question, *about)) not in keeper.answers:
            keeper.answers[key] = question(keeper, *about)
        return keeper.answers[key]

    return cast(Question, ask)
