"""The rows that an expression has a value for, and what can be computed across them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import _plan as p
from .._plan import relations
from .._plan.relations import Combination


@dataclass(frozen=True)
class Rows:
    """Those rows of a relation that pass `mask`, divided into groups by `keys`, and in `order` within each.

    In `select` there are no keys, and in `group_by` and `over` there are, so what is written with these methods works in all
    three. Dropping and reordering rows changes only `mask` and `order`, which is free until it matters. `order` has no ties.

    Any expression given to a method may hold the results of others: an aggregate then stands for its group's value.
    """

    relation: p.Relation
    keys: tuple[p.Expr, ...]
    order: tuple[p.SortKey, ...]
    mask: p.Expr | None = None

    @property
    def groups(self) -> p.Groups:
        return p.Groups(self.relation, self.keys)

    def spread(self, expr: p.Expr) -> p.Expr:
        """The expression with its aggregates given to each row."""
        return p.spread(expr, self.groups)

    def agg(
        self,
        name: str,
        *args: p.Expr,
        filter: p.Expr | None = None,
        distinct: bool = False,
        order_by: Sequence[p.SortKey] = (),
        in_order: bool = False,
    ) -> p.Expr:
        """One of gqe's aggregates, for each group. Over no rows it is what it is in SQL.

        It takes its rows by `order_by`, and then with `in_order` in their own order.
        """
        conditions = [c for c in (self.mask, filter) if c is not None]
        order = (*order_by, *(self.order if in_order else ()))
        call = Combination(name, args, p.and_(*conditions) if conditions else None, distinct, order)
        return p.measure(self.groups, relations.rewritten(call, self.spread))

    def window(
        self,
        name: str,
        *args: p.Expr,
        span: p.Span = p.WHOLE,
        partition: Sequence[p.Expr] = (),
        order_by: Sequence[p.SortKey] = (),
        in_order: bool = True,
        filter: p.Expr | None = None,
        distinct: bool = False,
        ignore_nulls: bool = False,
        own_order: Sequence[p.SortKey] = (),
    ) -> p.Expr:
        """One of gqe's window functions or aggregates, for each row, within its group as `partition` further divides it.

        Rows that are equal in `order_by` are peers. With `in_order`, peers have their own order; turn it off where the result
        does not depend on that, since it may then spare numbering the rows. The function takes each span in `own_order`.
        """
        if self.mask is not None:  # the other rows are a partition of their own, which must not fail
            partition = (self.mask, *partition)
            args = tuple(arg if arg.kind in ("literal", "column") else p.when(self.mask, arg) for arg in args)
        call = relations.rewritten(Combination(name, args, filter, distinct, tuple(own_order), span, ignore_nulls), self.spread)
        keys = (*self.keys, *map(self.spread, partition))
        return p.window(call, keys, relations.rekeyed(order_by, self.spread), self.order if in_order else ())

    def count(self) -> p.Expr:
        """The number of rows in each group, as a BIGINT."""
        return self.agg("count")

    def position(self) -> p.Expr:
        """Each row's place in its group, as a BIGINT from 0."""
        return p.call("-", self.window("row_number"), p.integer(1))

    def place(self) -> p.Expr:
        """A BIGINT that rises with the order in each group. It may have gaps, and so may cost less than `position`."""
        (key, *others) = self.order
        return self.position() if others or key.descending else key.expr

    def keep(self, condition: p.Expr) -> Rows:
        """The rows for which the condition is true. Expressions over these rows hold for those too."""
        passes = p.coalesce(self.spread(condition), p.FALSE)
        return replace(self, mask=passes if self.mask is None else p.and_(self.mask, passes))

    def reorder(self, keys: Sequence[p.SortKey]) -> Rows:
        """The rows after a stable sort. Expressions over these rows hold for those too."""
        return replace(self, order=(*relations.rekeyed(keys, self.spread), *self.order))

    def reverse(self) -> Rows:
        return replace(self, order=tuple(key.reversed() for key in self.order))

    def at(self, place: p.Expr, asker: Rows, value: p.Expr) -> p.Expr:
        """For each row of `asker`, the value that these rows have at a place in the same group, or NULL if they are too few."""
        own, keys = [*asker.keys, asker.spread(place)], [*self.keys, self.position()]
        if self.mask is not None:
            own, keys, value = [*own, p.TRUE], [*keys, self.mask], p.when(self.mask, value)
        return p.lookup(own, p.Groups(self.relation, tuple(keys)), self.spread(value))

    def settle(self, exprs: Sequence[p.Expr]) -> tuple[Rows, list[p.Column]]:
        """Gives the same rows as a relation that has no others, and the expressions as columns of it.

        Of the expressions over these rows, only columns hold for those.
        """
        parts = [*map(self.spread, exprs), *self.keys, *(key.expr for key in self.order)]
        relation, (mask, *parts) = p.resolve(self.relation, [self.mask or p.TRUE, *parts])
        relation, columns = relations.extend(relation if self.mask is None else relations.Filter(relation, mask), parts)
        keys, order = columns[len(exprs) : len(exprs) + len(self.keys)], columns[len(exprs) + len(self.keys) :]
        settled = Rows(relation, tuple(keys), tuple(key._replace(expr=e) for key, e in zip(self.order, order, strict=True)))
        return settled, columns[: len(exprs)]

    def repeat(self, times: p.Expr, exprs: Sequence[p.Expr] = ()) -> tuple[Rows, p.Column, list[p.Column]]:
        """Gives each row so many times; a BIGINT that numbers its copies from 0; and the expressions over the new rows."""
        rows, (count, *columns) = self.settle([times, *exprs])
        copy = p.Column()
        return Rows(relations.Copies(rows.relation, count, copy), rows.keys, (*rows.order, p.SortKey(copy))), copy, columns
