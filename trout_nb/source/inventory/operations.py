"""Data operations and server actions."""

from collections.abc import Iterable, Iterator

from trout_nb.model.map import DataOperation, Filter, ServerAction, Table
from trout_nb.source.app import App
from trout_nb.source.javascript.values import Text, Value
from trout_nb.source.linking.codebase import Symbol


def data_operations(app: App, tables: Iterable[Table] = ()) -> Iterator[DataOperation]:
    """The foreign keys of `tables` tell which table an embedded column leads to."""
    made = {table.name: table for table in tables}
    for file in app.sources:
        for query in sorted(app.code.module(file).queries, key=lambda one: one.line):
            table = app.code.evaluator.force(Text(query.table))
            yield DataOperation(
                file=file,
                line=query.line,
                operation=query.operation,
                table=table if isinstance(table, str) and table else None,
                schema_name=query.schema,
                columns=query.columns,
                filters=tuple(
                    Filter(operator=f.operator, column=f.column, value=f.value) for f in query.filters
                ),
                embeds=tuple(dict.fromkeys(_embedded(table, path, made) for path in query.embeds)),
                in_browser=app.in_browser(file, query.line),
            )


def _embedded(table: Value, path: tuple[str, ...], made: dict[str, Table]) -> str:
    """The table at the end of nested embeds, each of which names a table or the column of a foreign key."""
    name = table if isinstance(table, str) else ""
    for step in path:
        keys = made[name].foreign_keys if name in made and step not in made else ()
        spellings = ((key, (key.columns[0], f"{name}_{key.columns[0]}_fkey")) for key in keys if key.columns)
        name = next((key.table for key, names in spellings if step in names), step)
    return name


def server_actions(app: App) -> Iterator[ServerAction]:
    for file in app.sources:
        module = app.code.module(file)
        exported = _exported_actions(app, file) if module.outline.directive == "use server" else ()
        for name, line in dict.fromkeys((*exported, *module.inline_actions)):
            yield ServerAction(file=file, name=name, line=line)


def _exported_actions(app: App, file: str) -> Iterator[tuple[str, int]]:
    """What the file exports, but for what it only passes on from another file of actions."""
    outline = app.code.module(file).outline
    for name, local in outline.exports.items():
        origin = app.code.exported(file, name)
        if local in outline.definitions:
            yield local if name == "default" else name, outline.definitions[local].line
        elif isinstance(origin, Symbol) and app.code.module(origin.file).outline.directive != "use server":
            yield name, outline.loads.get(outline.imports[local].module, 1)
