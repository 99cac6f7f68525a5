"""Which tables, views and functions a statement can change the answers of.

Names go without their schema, and an object depends on every word in the statements that made it. Both err on
the side of too many.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from trout_nb.source.linking.codebase import closure
from trout_nb.source.schema.trees import inner, parse_statement, pg, postgast, words

SIGN_IN, STORAGE = "auth.", "storage."
"""What stands for all of Supabase's own schema of that name."""

_ANY = "*"
_PROSE = re.compile(r'^\s*--.*|(?<=policy )(?:if exists )?"[^"]*"', re.MULTILINE)
_WRITES = (pg.InsertStmt, pg.UpdateStmt, pg.DeleteStmt, pg.TruncateStmt, pg.MergeStmt)
_NO_EFFECT = (pg.CommentStmt, pg.TransactionStmt, pg.NotifyStmt, pg.AlterPublicationStmt)
_ON_A_TABLE = (pg.OBJECT_POLICY, pg.OBJECT_TRIGGER, pg.OBJECT_RULE)
_NAMED = (pg.OBJECT_TABLE, pg.OBJECT_VIEW, pg.OBJECT_MATVIEW, pg.OBJECT_INDEX)
_PLACED = (*_ON_A_TABLE, *_NAMED, pg.OBJECT_FUNCTION)


class SchemaDependencies:
    """`history` is every statement of every migration."""

    def __init__(self, history: Iterable[str]) -> None:
        self.made: set[str] = set()
        self._dependents: defaultdict[str, set[str]] = defaultdict(set)
        self._sets_off: defaultdict[str, set[str]] = defaultdict(set)
        blocks = [_words(sql) for sql in history if not self._learn(sql)]
        for named in blocks:  # what a block does to the objects that it names is unknown
            for name in named & self.made:
                self._dependents[name] |= named & self.made

    def reached_by(self, sql: str) -> set[str] | None:
        """What the statement changes, and all that depends on that. None if it could be anything."""
        statement = _parsed(sql)
        if (changed := _subjects(statement)) is None or {SIGN_IN, STORAGE} & changed:
            return None
        changed |= _referenced(statement)
        if isinstance(statement, _WRITES):
            changed |= closure(_words(sql) & self.made, lambda name: self._sets_off[name] & self.made)
        return closure(changed and {*changed, _ANY}, lambda name: self._dependents[name]) - {_ANY}

    def _learn(self, sql: str) -> bool:
        """Whether it is known what the statement is about."""
        statement, named = _parsed(sql), _words(sql)
        subjects = _subjects(statement)
        if subjects is None or isinstance(statement, _WRITES):
            return subjects is not None
        is_function = isinstance(statement, pg.CreateFunctionStmt)
        if SIGN_IN in subjects and "update" not in named:
            return True  # a trigger on signing up, which no visit does
        self.made |= subjects
        for name in named | ({_ANY} if is_function and "execute" in named else set()):
            self._dependents[name] |= subjects
        for subject in subjects:
            self._dependents[subject] |= {SIGN_IN} if "supabase_auth_admin" in named else set()
            if is_function or isinstance(statement, pg.CreateTrigStmt):
                self._sets_off[subject] |= named
        return True


def _words(sql: str) -> set[str]:
    """Every name that the statement may use. A policy's own name, which is often a sentence, is not one."""
    code = _PROSE.sub("", sql.lower())
    return {*re.findall(r"\w+", code), *re.findall(r'"([^"]*)"', code)}


def _parsed(sql: str) -> Any:
    try:
        return inner(parse_statement(sql))
    except postgast.PgQueryError:
        return None


def _subjects(statement: Any) -> set[str] | None:
    names = _names(statement)
    return None if names is None else {_bare(name) for name in names}


def _referenced(statement: Any) -> set[str]:
    """The targets of its foreign keys. A second way between two tables makes the API refuse to join them."""
    keys = (node for _, node in postgast.walk(statement) if isinstance(node, pg.Constraint))
    return {_bare(_relation(key.pktable)) for key in keys if key.HasField("pktable")} - {SIGN_IN, STORAGE}


def _bare(name: list[str]) -> str:
    return f"{name[-2]}." if len(name) > 1 and f"{name[-2]}." in (SIGN_IN, STORAGE) else name[-1].lower()


def _names(statement: Any) -> list[list[str]] | None:
    match statement:
        case _ if isinstance(statement, _NO_EFFECT):
            return []
        case pg.CreateFunctionStmt():
            return [words(statement.funcname)]
        case pg.AlterFunctionStmt():
            return [words(statement.func.objname)]
        case pg.CreateEnumStmt() | pg.AlterEnumStmt():
            return [words(statement.type_name)]
        case pg.ViewStmt():
            return [_relation(statement.view)]
        case pg.CreateTableAsStmt():
            return [_relation(statement.into.rel)]
        case pg.CreatePolicyStmt() | pg.AlterPolicyStmt():
            return [_relation(statement.table)]
        case pg.CreateStmt() | pg.AlterTableStmt() | pg.IndexStmt() | pg.CreateTrigStmt():
            return [_relation(statement.relation)]
        case pg.RenameStmt() if statement.HasField("relation"):
            renamed = [[statement.newname]] if statement.rename_type in _NAMED else []
            return [_relation(statement.relation), *renamed]
        case pg.DropStmt() if statement.remove_type in _PLACED:
            end = -1 if statement.remove_type in _ON_A_TABLE else None
            return [_object(node)[:end] for node in statement.objects]
        case pg.GrantStmt() if statement.targtype == pg.ACL_TARGET_OBJECT and statement.objtype in _PLACED:
            return [_object(node) for node in statement.objects]
        case _ if isinstance(statement, _WRITES):
            return [_relation(node) for _, node in postgast.walk(statement) if isinstance(node, pg.RangeVar)]
    return None


def _relation(relation: pg.RangeVar) -> list[str]:
    return [relation.schemaname, relation.relname]


def _object(node: pg.Node) -> list[str]:
    if node.HasField("range_var"):
        return _relation(node.range_var)
    return words(node.list.items or node.object_with_args.objname)
