"""What a repository says about its backend: all that a sandbox is built from."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from trout_nb.model.map import DataOperation, ForeignKey


@dataclass(frozen=True, slots=True)
class Statement:
    file: str
    line: int
    text: str

    @property
    def migration(self) -> str:
        """The file's name, by which migrations are ordered."""
        return self.file.rpartition("/")[2]

    @property
    def digest(self) -> str:
        """The same wherever the statement is moved to, and however it is spaced."""
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class TypedColumn:
    """`type` is `string`, `number`, `boolean`, `Json`, `unknown` or an enum's name."""

    name: str
    type: str
    is_array: bool = False
    nullable: bool = False
    optional: bool = False
    """An insert may leave it out."""


@dataclass(frozen=True)
class TypedTable:
    """A table as Supabase's generated types describe it."""

    schema: str
    name: str
    columns: tuple[TypedColumn, ...]
    foreign_keys: Mapping[str, Sequence[ForeignKey]] = field(default_factory=dict)
    """By the constraint's name, which queries use as a hint. Each is listed again for every view of its table."""
    unique: tuple[tuple[str, ...], ...] = ()


@dataclass
class Shape:
    """What the source takes a value to be. `kind` is empty when nothing shows it."""

    kind: Literal["", "object", "array", "text", "number", "boolean"] = ""
    keys: dict[str, "Shape"] = field(default_factory=dict)
    item: "Shape | None" = None
    words: list[str] = field(default_factory=list)
    """The texts that it is compared with or set to."""

    def key(self, name: str) -> "Shape":
        self.kind = self.kind if self.kind == "array" else "object"
        return self.keys.setdefault(name, Shape())

    def element(self) -> "Shape":
        self.kind, self.item = "array", self.item or Shape()
        return self.item

    def is_a(self, kind: Literal["object", "text", "number", "boolean"]) -> None:
        self.kind = self.kind or kind

    def may_be(self, word: str) -> None:
        self.is_a("text")
        if word and word not in self.words:
            self.words.append(word)


@dataclass(frozen=True)
class Blueprint:
    migrations: tuple[Statement, ...] = ()
    seed: tuple[Statement, ...] = ()
    """Those of `supabase/seed.sql`."""
    dump: tuple[Statement, ...] = ()
    typed_tables: tuple[TypedTable, ...] = ()
    enums: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Those of the generated types."""
    operations: tuple[DataOperation, ...] = ()
    buckets: tuple[str, ...] = ()
    """Those that the code uses."""
    unread: tuple[str, ...] = ()
    """The SQL files that are too large, or not UTF-8."""
    shape_of: Callable[[str, str], Shape] = field(default=lambda table, column: Shape(), repr=False)
    file_that_creates: Callable[[str], str | None] = field(default=lambda table: None, repr=False)
    """An SQL file other than a migration that creates a table."""

    @property
    def last_migration(self) -> str:
        return self.migrations[-1].migration if self.migrations else ""

    @property
    def without_source(self) -> "Blueprint":
        """All that a stored seed needs, and light enough to send to a worker."""
        return replace(self, shape_of=Blueprint.shape_of, file_that_creates=Blueprint.file_that_creates)

    def operations_on(self, name: str) -> list[DataOperation]:
        """Those that are made as a user, on a table or a function."""
        return [
            one
            for one in self.operations
            if one.as_a_user and qualified(one.schema_name, one.table or "") == name
        ]

    def split(self, after: str) -> tuple[tuple[Statement, ...], tuple[Statement, ...]]:
        """The statements up to the end of that migration, and the rest. If it is gone, names decide."""
        places = [place for place, one in enumerate(self.migrations, 1) if one.migration == after]
        earlier = (not one.migration[0].isdigit() or one.migration <= after for one in self.migrations)
        end = max(places) if places else sum(earlier)
        return self.migrations[:end], self.migrations[end:]

    @property
    def digest(self) -> str:
        """Of all that decides what the database is like, and of what the code asks of it."""
        parts = (
            self.migrations,
            self.seed,
            self.dump,
            self.typed_tables,
            self.enums,
            self.buckets,
            self.schemas,
        )
        asked = sorted(
            {
                (
                    one.operation,
                    one.schema_name,
                    str(one.table),
                    one.columns,
                    one.selection,
                    one.nulls,
                    one.conflict,
                )
                for one in self.operations
            }
        )
        return hashlib.sha256(ascii((parts, asked)).encode()).hexdigest()

    @property
    def schemas(self) -> list[str]:
        """Those that the code asks the API for."""
        return ["public", *sorted({one.schema_name for one in self.operations} - {"public"})]


def qualified(schema: str, name: str) -> str:
    """A relation's name as people write it: bare if it is in `public`."""
    return name if schema == "public" else f"{schema}.{name}"
