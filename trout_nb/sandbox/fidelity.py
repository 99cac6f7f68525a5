"""What the code uses and the sandbox lacks, and what would mend that."""

from collections.abc import Iterator

from trout_nb.model.blueprint import Blueprint, qualified
from trout_nb.model.sandbox import SandboxRecord, SandboxWarning

GIVE_A_DUMP = "Save `supabase db dump` as a file of the repository, then: trout facts --set schema_file=FILE"
_PLATFORM = ("auth", "storage", "information_schema", "pg_catalog")


def lacks(record: SandboxRecord, blueprint: Blueprint) -> Iterator[SandboxWarning]:
    for failure in record.failed_statements:
        if failure.on_rows:
            message = (
                f"A later migration fails on the seed's rows, as it may on production's: {failure.message}."
            )
            fix = "The seed is not refreshed until it works on them. If they are at fault, edit .trout/sandbox/."
            yield SandboxWarning(
                code="migration_fails",
                subject=failure.table,
                message=message,
                fix=fix,
                file=failure.file,
                line=failure.line,
            )
    for path in blueprint.unread:
        message = f"{path} is too large or is not UTF-8, so it was not applied."
        yield SandboxWarning(
            code="file_not_read", subject=path, message=message, fix="Split it, or save it as UTF-8."
        )
    used = {
        (one.operation == "rpc", qualified(one.schema_name, one.table)): one
        for one in blueprint.operations[::-1]
        if one.table
    }
    for (is_function, name), use in sorted(used.items()):
        if use.schema_name in _PLATFORM or (
            use.table in record.functions if is_function else name in record.relations
        ):
            continue
        kind = "function" if is_function else "table"
        file = None if is_function else blueprint.file_that_creates(name)
        yield SandboxWarning(
            code=f"missing_{kind}",
            subject=name,
            message=f"The code uses the {kind} {name}, which the sandbox lacks.",
            fix=f"{file} creates it: trout facts --set schema_file={file}" if file else GIVE_A_DUMP,
            file=use.file,
            line=use.line,
        )
    for table in record.tables:
        if table.origin == "types":
            message = (
                f"{table.name} is made from the generated types, so its policies are not known or checked."
            )
            yield SandboxWarning(
                code="table_from_types", subject=table.name, message=message, fix=GIVE_A_DUMP
            )
