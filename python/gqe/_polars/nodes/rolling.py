"""`Expr.rolling` and `LazyFrame.rolling`: any expression over a window of time around each row."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import polars as pl

from ... import _plan as p
from ..context import Context
from ..dtypes import physical
from ..errors import Unsupported
from ..formulas import ONE, above, plus
from ..frame import Frame
from ..query import Node, Query, plan_node
from ..registry import Call, unevaluated
from ..rows import Rows
from ..sliding import Sliding
from ..timeline import Timeline
from ..value import Value
from .grouping import imploded


class _NeedsCopies(Exception):  # noqa: N818
    """The expression is not just made of aggregates of functions of one row."""


class _InPlace(Sliding):
    """It allows only what has the same value for a row in every window that has it."""

    def agg(self, name: str, *args: p.Expr, **options: Any) -> p.Expr:  # noqa: ANN401
        per_row = [*args[: 1 if name == "nth_value" else None], options.get("filter") or p.TRUE]
        if any(e.deferred or e.measured for e in [*per_row, *(key.expr for key in options.get("order_by", ()))]):
            raise _NeedsCopies
        return super().agg(name, *args, **options)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise _NeedsCopies

    window = keep = reorder = reverse = at = settle = spread = _refuse
    groups = property(_refuse)


def of_group(value: Value) -> Value:
    """A scalar as it is, and rows as a list."""
    return value if value.rows is None else imploded(value)


def _in_place(context: Context, frames: Sliding, node: int) -> Value:
    return of_group(context.over(_InPlace.over(frames, frames.span, frames.by)).evaluate(node))


def _from_copies(context: Context, frames: Sliding, nodes: Iterable[int]) -> list[Value]:
    """Makes a group for each row, of copies of its window's rows. An empty window has one row, which does not count."""
    rows, size = context.rows, frames.count()
    scalars = [rows.position(), frames.agg("first", rows.position()), size]
    copies, copy, (owner, first, size) = rows.repeat(p.call("greatest", size, ONE), scalars)
    columns = {
        name: Value(rows.at(plus(first, copy), copies, value.expr), value.dtype) for name, value in context.columns.items()
    }
    windows = Rows(copies.relation, (*copies.keys, owner), (p.SortKey(copy),)).keep(above(size, copy))
    inner = replace(context, columns=columns, rows=windows)
    values = [of_group(inner.evaluate(node)) for node in nodes]
    relation, keys, exprs = p.summarize(windows.groups, [value.expr for value in values])
    own, results = [*rows.keys, rows.position()], p.Groups(relation, tuple(keys))
    return [Value(p.lookup(own, results, expr), value.dtype) for expr, value in zip(exprs, values, strict=True)]


def _rolled(context: Context, line: Timeline, options: Node, nodes: Sequence[int]) -> list[Value]:
    """The expressions, for each of the context's rows."""
    frames = line.frames(context.rows, options.offset, options.period, options.closed_window)
    values: dict[int, Value] = {}
    for node in nodes:
        try:
            values[node] = _in_place(context, frames, node)
        except _NeedsCopies:
            continue
    if others := [node for node in nodes if node not in values]:
        values.update(zip(others, _from_copies(context, frames, others), strict=True))
    return [Value(values[node].expr, values[node].dtype, context.rows) for node in nodes]


@unevaluated("Rolling")
def _rolling_expression(call: Call) -> Value:
    context = call.context
    _, (index,) = context.align([context.evaluate(call.node.index_column)], context.rows)
    line = Timeline.of(index).checked(context.rows, Unsupported if context.rows.keys else pl.exceptions.InvalidOperationError)
    (value,) = _rolled(context, line, call.node, [call.node.function])
    return value


def keys_of(context: Context, node: Node) -> dict[str, Value]:
    """The `group_by` of a rolling or dynamic grouping."""
    _, keys = context.align([context.evaluate(key.node) for key in node.keys], context.rows)
    return {e.output_name: Value(context.rows.spread(key.expr), key.dtype) for e, key in zip(node.keys, keys, strict=True)}


def key_order(keys: Mapping[str, Value]) -> list[p.SortKey]:
    """Polars promises no order of the groups. This is the one that it gives for numbers and short strings."""
    order = []
    for key in keys.values():
        if key.dtype == pl.String:
            order.append(p.SortKey(p.call("strlen", key.expr)))
        order.append(p.SortKey(key.expr, nulls_first=physical(key.dtype) != p.VARCHAR))
    return order


@plan_node("GroupBy.rolling")
def _rolling_frame(query: Query, node: Node) -> Frame:
    frame, context = query.context(node.input)
    options, keys = node.options.rolling, keys_of(context, node)
    rows = replace(frame.rows, keys=tuple(key.expr for key in keys.values()))
    index = replace(frame.columns[options.index_column], rows=rows)
    line = Timeline.of(index).checked(rows, pl.exceptions.ComputeError if keys else pl.exceptions.InvalidOperationError)
    values = _rolled(context.over(rows), line, options, [e.node for e in node.aggs])
    columns = {**keys, options.index_column: line.value(line.ticks, index.dtype)}
    columns.update((e.output_name, value) for e, value in zip(node.aggs, values, strict=True))
    out = Frame.over(frame.rows.reorder(key_order(keys)), columns, ordered=True)
    return out if node.options.slice is None else out.slice(*node.options.slice)
