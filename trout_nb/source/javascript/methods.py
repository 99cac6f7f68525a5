"""The methods of arrays, strings, objects and promises that route tables and URLs are built with."""

from collections.abc import Callable

from trout_nb.source.javascript.scope import Evaluator
from trout_nb.source.javascript.values import (
    MAX_SIZE,
    UNKNOWN,
    Name,
    Record,
    Text,
    Value,
    concatenate,
    one_of,
    options,
)

_PROMISE = Name("", ("Promise",))
_OBJECT = Name("", ("Object",))
_DENO_ENV = Name("", ("Deno", "env"))
_TIDYING = frozenset({"trim", "toString", "replace", "replaceAll"})


def call(method: str, receiver: Value, given: list[Value], evaluator: Evaluator) -> Value:
    """The result of `receiver.method(...given)`, or UNKNOWN if it is not one of these."""
    first = given[0] if given else None
    if method == "then":
        return evaluator.apply(first, receiver)
    if method in ("catch", "finally"):
        return receiver
    if receiver == _PROMISE and method in ("all", "resolve"):
        return first
    if receiver == _DENO_ENV and isinstance(first, str):
        return evaluator.member(receiver, first)
    if (
        receiver == _OBJECT
        and method in _OBJECT_METHODS
        and isinstance(found := evaluator.force(first), Record)
    ):
        return [_OBJECT_METHODS[method](key, value) for key, value in found.items()]
    if method in _ARRAY_METHODS and (arrays := _arrays(receiver, evaluator)):
        return one_of([_ARRAY_METHODS[method](items, given, evaluator) for items in arrays])
    return _string_method(method, receiver, given, evaluator)


def _arrays(value: Value, evaluator: Evaluator) -> list[list[Value]]:
    return [option for option in options(evaluator.force(value)) if isinstance(option, list)]


def _string_method(method: str, receiver: Value, given: list[Value], evaluator: Evaluator) -> Value:
    if method not in _TIDYING and method not in _STRING_METHODS:
        return UNKNOWN
    subject = evaluator.force(receiver)
    words = [word for word in map(evaluator.force, given) if isinstance(word, str)]
    if isinstance(subject, str) and method in _STRING_METHODS and len(words) == len(given):
        return _STRING_METHODS[method](subject, [*words, "", ""])
    # A base URL with its last slash trimmed is still that base URL.
    is_address = isinstance(options(subject)[0], Name | Text) or str(subject).startswith(("/", "http"))
    return receiver if method in _TIDYING and is_address else UNKNOWN


def _mapped(items: list[Value], given: list[Value], evaluator: Evaluator) -> list[Value]:
    return [evaluator.apply(given[0], item, UNKNOWN) for item in items] if given else items


def _filtered(items: list[Value], given: list[Value], evaluator: Evaluator) -> Value:
    verdicts = _mapped(items, given, evaluator)
    return [item for item, kept in zip(items, verdicts, strict=True) if evaluator.truth(kept) is not False]


def _flattened(items: list[Value], evaluator: Evaluator) -> Value:
    groups = [group for item in items for group in _arrays(item, evaluator) or [[item]]]
    return [item for group in groups for item in group][:MAX_SIZE]


def _joined(items: list[Value], given: list[Value], _: Evaluator) -> Value:
    separator = given[0] if given else ","
    return concatenate([piece for item in items for piece in (separator, item)][1:])


_ARRAY_METHODS: dict[str, Callable[[list[Value], list[Value], Evaluator], Value]] = {
    "map": _mapped,
    "filter": _filtered,
    "join": _joined,
    "flatMap": lambda items, given, evaluator: _flattened(_mapped(items, given, evaluator), evaluator),
    "flat": lambda items, _, evaluator: _flattened(items, evaluator),
    "concat": lambda items, given, evaluator: _flattened([items, *given], evaluator),
    **dict.fromkeys(("sort", "toSorted", "reverse"), lambda items, *_: items),
}
_OBJECT_METHODS: dict[str, Callable[[str, Value], Value]] = {
    "keys": lambda key, _: key,
    "values": lambda _, value: value,
    "entries": lambda key, value: [key, value],
}
_STRING_METHODS: dict[str, Callable[[str, list[str]], Value]] = {
    "replace": lambda subject, words: subject.replace(words[0], words[1], 1),
    "startsWith": lambda subject, words: subject.startswith(words[0]),
    "toLowerCase": lambda subject, _: subject.lower(),
}
