"""Where the server starts when it answers a GET, and what it is given there."""

from tree_sitter import Node

from trout_nb.source.effects import calls, rendering
from trout_nb.source.effects.statements import Body
from trout_nb.source.effects.tracer import ServerTracer
from trout_nb.source.effects.values import DATA, UNSET, Container, Foreign, Value, either, get_request
from trout_nb.source.frameworks.protocol import ServerCode

_ACTION_ARGUMENTS = 12


def run(entry: ServerCode, tracer: ServerTracer) -> None:
    if entry.kind == "script":
        _run_script(entry.file, tracer)
        return
    name, *keys = entry.path
    value = tracer.export(entry.file, name)
    if value == UNSET and keys:
        value = tracer.variable(name, tracer.file_scope(entry.file))
    for key in keys:
        value = tracer.member(_options(value), key)
    if entry.kind == "component":
        rendering.render(value, DATA, tracer)
    elif entry.kind == "action":
        tracer.call(value, [DATA] * _ACTION_ARGUMENTS)
    elif value != UNSET or not keys:
        _answer(value, tracer)


def _answer(handler: Value, tracer: ServerTracer) -> None:
    for one in handler:
        if isinstance(one, Container):
            calls.run_callbacks([(one,)], get_request(), tracer)
        elif one not in UNSET or handler == UNSET:
            tracer.call((one,), [get_request(), DATA, DATA])


def _options(value: Value) -> Value:
    """The options that a package made the value from, as in `createFileRoute("/")({ loader })`."""
    return either(
        tuple(held for held in one.held if isinstance(held, Container))
        if isinstance(one, Foreign)
        else (one,)
        for one in value
    )


def _run_script(file: str, tracer: ServerTracer) -> None:
    """An edge function hands its handler to `serve`, or exports it."""
    scope = tracer.file_scope(file)
    statements: list[Node] = [one for one in scope.script.statements if one.type.endswith("_statement")]
    for statement in statements:
        if statement.type != "export_statement":
            Body(tracer).run(statement, scope.inner())
    if any(
        one.type == "export_statement" and b"export default" in (one.text or b"")[:16] for one in statements
    ):
        _answer(tracer.export(file, "default"), tracer)
