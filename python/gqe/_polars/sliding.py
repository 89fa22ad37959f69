"""Rows whose aggregates are over a frame around each row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from .. import _plan as p
from .rows import Rows

_S = TypeVar("_S", bound="Sliding")


@dataclass(frozen=True)
class Sliding(Rows):
    """`agg` gives a value for each row, over its `span` of the group in the order of `by`, and then in the rows' own."""

    span: p.Span = p.WHOLE
    by: tuple[p.SortKey, ...] = ()

    @classmethod
    def over(cls: type[_S], rows: Rows, span: p.Span, by: Sequence[p.SortKey] = ()) -> _S:
        return cls(rows.relation, rows.keys, rows.order, rows.mask, span, tuple(by))

    @property
    def plain(self) -> Rows:
        return Rows(self.relation, self.keys, self.order, self.mask)

    def agg(
        self,
        name: str,
        *args: p.Expr,
        filter: p.Expr | None = None,
        distinct: bool = False,
        order_by: Sequence[p.SortKey] = (),
        in_order: bool = False,
    ) -> p.Expr:
        # Calls that all say the same of their order share one sort.
        del in_order
        return self.plain.window(
            name, *args, span=self.span, order_by=self.by, filter=filter, distinct=distinct, own_order=order_by
        )

    def each(self, value: p.Expr, type_: p.Type, body: Callable[[p.Expr, p.Expr], p.Expr]) -> p.Expr:
        """The list of `body(value, place from 1)` over each frame. Its time grows with the frame's width."""
        return p.map_elements(self.agg("list", value), type_, body)
