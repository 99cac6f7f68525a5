"""What a replay leaves: the Map's items, and what the security rules need to know beside them."""

from dataclasses import dataclass

from trout_nb.model.map import Function, Notice, Policy, Table, View

Grants = frozenset[tuple[str, str]]
"""Pairs of a role and a privilege, such as `("anon", "select")`."""


@dataclass(frozen=True)
class TableFacts:
    """`rls_file` and `rls_line` are where row-level security was last set, or the table made."""

    table: Table
    grants: Grants
    rls_file: str
    rls_line: int


@dataclass(frozen=True)
class ViewFacts:
    view: View
    grants: Grants
    checks_caller: bool


@dataclass(frozen=True)
class FunctionFacts:
    """`touches` are the tables that its body names. It `checks_caller` if it asks who is calling."""

    function: Function
    grants: Grants
    returns: str
    touches: tuple[str, ...]
    writes: bool
    checks_caller: bool


@dataclass(frozen=True)
class Schema:
    """`names` are those of its relations and columns, and the words that define its views and functions."""

    tables: tuple[TableFacts, ...] = ()
    policies: tuple[Policy, ...] = ()
    views: tuple[ViewFacts, ...] = ()
    functions: tuple[FunctionFacts, ...] = ()
    unresolved: tuple[Notice, ...] = ()
    names: tuple[str, ...] = ()
