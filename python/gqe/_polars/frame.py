"""A translated LazyFrame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from .. import _plan as p
from .._plan import relations
from .rows import Rows
from .value import Value


@dataclass(frozen=True)
class Frame:
    """Named columns of a relation. Each Value's expression is a Column, and its `rows` mean nothing.

    The rows always have an `order`, as keys without ties, so that everything that looks at it sees the same one. It ends with
    an ordinal, which is computed only if something must restore that order: a relation that the engine keeps in order needs
    none. Unless the frame is `ordered`, Polars promises no order, and the result is not sorted by it.
    """

    relation: p.Relation
    columns: Mapping[str, Value]
    order: tuple[p.SortKey, ...]
    ordered: bool

    @staticmethod
    def of(relation: p.Relation, columns: Mapping[str, Value], *, ordered: bool) -> Frame:
        """The frame whose order is that in which the engine gives the relation's rows."""
        relation, ordinal = relation.numbered()
        order = (p.SortKey(ordinal),)
        return Frame.over(Rows(relation, (), order), columns, ordered=ordered)

    @staticmethod
    def over(rows: Rows, columns: Mapping[str, Value], *, ordered: bool) -> Frame:
        """The frame that has these rows, and any expressions over them as its columns."""
        rows, exprs = rows.settle([value.expr for value in columns.values()])
        settled = {name: Value(expr, value.dtype) for (name, value), expr in zip(columns.items(), exprs, strict=True)}
        return Frame(rows.relation, settled, rows.order, ordered)

    @property
    def rows(self) -> Rows:
        return Rows(self.relation, (), self.order)

    @property
    def exprs(self) -> list[p.Expr]:
        return [value.expr for value in self.columns.values()]

    def holding(self, exprs: Sequence[p.Expr]) -> dict[str, Value]:
        """The frame's names and dtypes, for other expressions."""
        return {name: Value(expr, value.dtype) for (name, value), expr in zip(self.columns.items(), exprs, strict=True)}

    def in_order(self) -> p.Relation:
        """The relation, sorted if the engine would not give it in an order that Polars promises."""
        return self.relation.sorted(self.order) if self.ordered else self.relation

    def keep(self, condition: p.Expr) -> Frame:
        relation, (plain,) = p.resolve(self.relation, [self.rows.spread(condition)])
        return replace(self, relation=relations.Filter(relation, plain))

    def slice(self, offset: int, length: int) -> Frame:
        """As in Polars, a negative offset counts from the end."""
        if offset >= 0:
            return Frame.of(relations.Fetch(self.in_order(), offset, length), self.columns, ordered=True)
        last = relations.Fetch(self.relation.sorted(self.rows.reverse().order), max(0, -offset - length), min(length, -offset))
        return replace(self, relation=last, ordered=True)

    def apart(self, exprs: Sequence[p.Expr] = ()) -> tuple[Frame, list[p.Column]]:
        """The frame and the expressions in new columns, so that it can be joined to any other, even to itself."""
        width, extra = len(self.columns), len(self.columns) + len(exprs)
        relation, columns = p.project(self.relation, [*self.exprs, *exprs, *(key.expr for key in self.order)])
        order = tuple(key._replace(expr=column) for key, column in zip(self.order, columns[extra:], strict=True))
        return Frame(relation, self.holding(columns[:width]), order, self.ordered), columns[width:extra]
