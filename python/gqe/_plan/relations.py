"""Relations. Their expressions hold no windows, lookups or aggregates: `deferred.resolve` takes those out first."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from .expressions import Column, Expr, SortKey
from .types import Type


class Bound(NamedTuple):
    """One end of a span. An offset is a count or an expression; in a range, an expression is the key's value at that end."""

    kind: Literal["unbounded", "preceding", "currentRow", "following"]
    offset: int | Expr | None = None


UNBOUNDED = Bound("unbounded")
CURRENT_ROW = Bound("currentRow")


def preceding(offset: int | Expr) -> Bound:
    return CURRENT_ROW if offset == 0 else Bound("preceding", offset)


def following(offset: int | Expr) -> Bound:
    return CURRENT_ROW if offset == 0 else Bound("following", offset)


class Span(NamedTuple):
    """The rows that a window call sees: SQL's frame."""

    unit: Literal["rows", "range", "groups"] = "rows"
    start: Bound = UNBOUNDED
    end: Bound = UNBOUNDED
    exclude: Literal["NO_OTHERS", "CURRENT_ROW", "GROUP", "TIES"] = "NO_OTHERS"


def rows_between(first: int | None, last: int | None) -> Span:
    """The rows from `first` to `last`, where 0 is the current row, -1 the one before, and None the partition's end."""
    start, end = (UNBOUNDED if n is None else preceding(-n) if n < 0 else following(n) for n in (first, last))
    return Span("rows", start, end)


WHOLE = Span()
RUNNING = rows_between(None, 0)


class Combination(NamedTuple):
    """A call that combines rows, in an aggregate or a window. `order` is the order in which it takes them."""

    name: str
    args: tuple[Expr, ...] = ()
    filter: Expr | None = None
    distinct: bool = False
    order: tuple[SortKey, ...] = ()
    span: Span = WHOLE
    ignore_nulls: bool = False


class Relation:
    """`order`, if not empty, is keys without ties by which the engine already gives the rows, so no sort by them is needed."""

    order: tuple[SortKey, ...] = ()

    def unsorted(self, keys: tuple[SortKey, ...]) -> tuple[SortKey, ...]:
        """Those of the keys that a stable sort of these rows needs."""
        known = len(self.order)
        return keys[:-known] if known and keys[-known:] == self.order else keys

    def numbered(self) -> tuple[Relation, Column]:
        """Adds a BIGINT that numbers the rows from 1, in the order that they have now. It costs nothing unless it is read."""
        ordinal = Column()
        out = Window(self, (), (), (), {ordinal: Combination("row_number")})
        out.order = (SortKey(ordinal),)
        return out, ordinal

    def sorted(self, keys: tuple[SortKey, ...]) -> Relation:
        keys = self.unsorted(keys)
        return Sort(self, keys) if keys else self


@dataclass(eq=False)
class Read(Relation):
    """`source` is the part of Substrait's ReadRel that names a table. `columns` has each one's names there, and its type.

    The names are its own, and then those of the members of its structs, depth first.
    """

    source: Mapping[str, Any]
    columns: Mapping[Column, tuple[Sequence[str], Type]]


@dataclass(eq=False)
class Constants(Relation):
    """Rows of literals."""

    columns: Mapping[Column, Type]
    rows: Sequence[Sequence[Expr]]


@dataclass(eq=False)
class Extend(Relation):
    """Adds columns. If it `hides`, it drops those of its input."""

    input: Relation
    columns: Mapping[Column, Expr]
    hides: bool = False

    def __post_init__(self) -> None:
        self.order = () if self.hides else self.input.order


@dataclass(eq=False)
class Filter(Relation):
    input: Relation
    condition: Expr

    def __post_init__(self) -> None:
        self.order = self.input.order


@dataclass(eq=False)
class Sort(Relation):
    """It is stable."""

    input: Relation
    keys: tuple[SortKey, ...]


@dataclass(eq=False)
class Fetch(Relation):
    input: Relation
    offset: int
    count: int

    def __post_init__(self) -> None:
        self.order = self.input.order


@dataclass(eq=False)
class Copies(Relation):
    """Gives each row `times` times, and numbers the copies from 0. NULL and negative numbers give none."""

    input: Relation
    times: Column
    copy: Column

    def __post_init__(self) -> None:
        self.order = self.input.order and (*self.input.order, SortKey(self.copy))


@dataclass(eq=False)
class Aggregate(Relation):
    """Has only its own columns. With no keys it has one row."""

    input: Relation
    keys: Mapping[Column, Expr]
    calls: Mapping[Column, Combination]


# The engine computes these in one pass, and may sort the rows for any other.
_IN_PLACE = frozenset(
    ("row_number", "lag", "lead", "first_value", "last_value", "nth_value", "count", "sum", "avg", "min", "max")
)


@dataclass(eq=False)
class Window(Relation):
    """Adds columns. Rows with equal `keys` are peers, and `ties` orders those.

    The ties, and each call's filter, order and offsets, are columns.
    """

    input: Relation
    partition: tuple[Expr, ...]
    keys: tuple[SortKey, ...]
    ties: tuple[SortKey, ...]
    calls: Mapping[Column, Combination]

    def __post_init__(self) -> None:
        in_place = all(c.name in _IN_PLACE and not c.distinct and not c.order for c in self.calls.values())
        if in_place and not (self.partition or self.keys or self.ties):
            self.order = self.input.order


@dataclass(eq=False)
class Join(Relation):
    """The sides must have no column in common, which `deferred.project` sees to.

    A lookup is a left join in which no row has two matches, and a product with `one_row` has one match for each. Either is
    dropped if nothing reads its right side.
    """

    kind: Literal["inner", "left", "full", "semi", "anti", "lookup", "one_row"]
    left: Relation
    right: Relation
    condition: Expr


@dataclass(eq=False)
class Union(Relation):
    """Gives each input's rows in turn. Each comes with the expressions for `columns`."""

    columns: Sequence[Column]
    inputs: Sequence[tuple[Relation, Sequence[Expr]]]


def one_row() -> Relation:
    return Constants({}, [()])


def extend(relation: Relation, exprs: Sequence[Expr]) -> tuple[Relation, list[Column]]:
    """Makes a column of each expression that is not one."""
    added: dict[Column, Expr] = {}
    columns = []
    for expr in exprs:
        column = expr if isinstance(expr, Column) else Column()
        if column is not expr:
            added[column] = expr
        columns.append(column)
    return Extend(relation, added) if added else relation, columns


def rewritten(c: Combination, change: Callable[[Expr], Expr]) -> Combination:
    """The call with `change` applied to each of its expressions."""
    start, end = (Bound(b.kind, change(b.offset)) if isinstance(b.offset, Expr) else b for b in (c.span.start, c.span.end))
    return c._replace(
        args=tuple(map(change, c.args)),
        filter=c.filter and change(c.filter),
        order=rekeyed(c.order, change),
        span=c.span._replace(start=start, end=end),
    )


def rekeyed(keys: Sequence[SortKey], change: Callable[[Expr], Expr]) -> tuple[SortKey, ...]:
    return tuple(SortKey(change(key.expr), key.descending, key.nulls_first) for key in keys)


def operands(c: Combination) -> list[Expr]:
    optional = (c.filter, c.span.start.offset, c.span.end.offset)
    return [*c.args, *(key.expr for key in c.order), *(e for e in optional if isinstance(e, Expr))]
