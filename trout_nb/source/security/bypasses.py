"""Views and functions that run with their owner's rights, and so go round row-level security."""

from collections.abc import Iterable, Iterator

from trout_nb.model.blueprint import qualified
from trout_nb.model.map import Notice
from trout_nb.source.linking.codebase import closure
from trout_nb.source.schema.result import FunctionFacts
from trout_nb.source.security.exposure import Exposure, quoted
from trout_nb.source.security.policies import is_always_true


def view_bypasses_rls(exposure: Exposure) -> Iterator[Notice]:
    reads = {qualified(one.view.schema_name, one.view.name): one.view.reads for one in exposure.schema.views}
    private = _protected(exposure) - _readable_by_all(exposure)
    for facts in exposure.schema.views:
        view, name = facts.view, quoted(facts.view.schema_name, facts.view.name)
        group = exposure.who_may(view.schema_name, facts.grants, "select")
        behind = closure(view.reads, lambda one: reads.get(one, ())) & private
        if group and behind and not view.security_invoker and not facts.checks_caller:
            message = (
                f"The view {view.name} reads {_listed(behind)} past row-level security. "
                f"{group} can read all that it shows."
            )
            close = f"revoke all on {name} from public, anon, authenticated;"
            fix = close if view.materialized else f"alter view {name} set (security_invoker = on);"
            yield Notice(
                code="view_bypasses_rls",
                subject=view.name,
                message=message,
                file=view.file,
                line=view.line,
                fix=fix,
            )


def function_bypasses_rls(exposure: Exposure) -> Iterator[Notice]:
    protected = _protected(exposure)
    private = protected - _readable_by_all(exposure)
    for facts in filter(_acts_for_anyone, exposure.schema.functions):
        function = facts.function
        group = exposure.who_may(function.schema_name, facts.grants, "execute")
        if group and (behind := (protected if facts.writes else private).intersection(facts.touches)):
            verb = "change" if facts.writes else "read"
            message = (
                f"The function {function.name} is security definer and never asks who is calling. "
                f"{group} can call it to {verb} data past row-level security. It uses {_listed(behind)}."
            )
            signature = f"{quoted(function.schema_name, function.name)}({', '.join(function.arguments)})"
            yield Notice(
                code="function_bypasses_rls",
                subject=function.name,
                message=message,
                file=function.file,
                line=function.line,
                fix=f"revoke execute on function {signature} from public, anon, authenticated;",
            )


def _acts_for_anyone(facts: FunctionFacts) -> bool:
    """A trigger can't be called, and a yes-or-no lookup is how policies are meant to check roles."""
    is_harmless = facts.returns.endswith("trigger") or (facts.returns == "boolean" and not facts.writes)
    return facts.function.security_definer and not facts.checks_caller and not is_harmless


def _protected(exposure: Exposure) -> set[str]:
    return {"auth.users", *(qualified(*key) for key, facts in exposure.tables.items() if facts.table.rls)}


def _readable_by_all(exposure: Exposure) -> set[str]:
    reads = (one for one in exposure.schema.policies if one.command in ("select", "all") and one.permissive)
    open_reads = (one for one in reads if is_always_true(one.using) and {"public", "anon"} & set(one.roles))
    return {qualified(one.schema_name, one.table) for one in open_reads}


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))
