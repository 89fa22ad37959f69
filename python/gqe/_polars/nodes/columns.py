"""The nodes that compute columns or drop rows by expressions."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from ... import _plan as p
from ..context import Context
from ..errors import Unsupported
from ..frame import Frame
from ..query import HEIGHT_COLUMN, Node, Query, plan_node
from ..value import Value


@plan_node("SimpleProjection", "MapFunction.rechunk", "MapFunction.hint_sorted")
def _unchanged(query: Query, node: Node) -> Frame:
    return query.frame(node.input)


@plan_node("Cache")
def _cache(query: Query, node: Node) -> Frame:
    if node.id_ not in query.caches:
        query.caches[node.id_] = query.frame(node.input)
    return query.caches[node.id_]


def _evaluate(context: Context, exprs: Sequence[Node]) -> dict[str, Value]:
    return {e.output_name: context.evaluate(e.node) for e in exprs if e.output_name != HEIGHT_COLUMN}


def _shows_order(frame: Frame, values: Sequence[Value]) -> bool:
    """A column that was computed from an arbitrary order is right only in that order."""
    return frame.ordered or any(value.expr.deferred or value.rows not in (None, frame.rows) for value in values)


@plan_node("Select")
def _select(query: Query, node: Node) -> Frame:
    frame, context = query.context(node.input)
    columns = _evaluate(context, node.expr)
    if node.expr and not columns:
        raise Unsupported("a selection of rows from a frame with no columns")
    if not columns:
        return Frame.over(frame.rows.keep(p.FALSE), {}, ordered=True)
    ordered = _shows_order(frame, list(columns.values()))
    rows, values = context.align(list(columns.values()))
    if rows is None:
        rows, exprs = context.each_group([value.expr for value in values])
        values = [Value(expr, value.dtype) for expr, value in zip(exprs, values, strict=True)]
    return Frame.over(rows, dict(zip(columns, values, strict=True)), ordered=ordered)


@plan_node("HStack")
def _with_columns(query: Query, node: Node) -> Frame:
    frame, context = query.context(node.input)
    columns = _evaluate(context, node.exprs)
    if not frame.columns or not node.should_broadcast and any(value.rows != frame.rows for value in columns.values()):
        raise Unsupported("with_columns that does not keep the height of its frame")
    ordered = _shows_order(frame, list(columns.values()))
    _, values = context.align(list(columns.values()), frame.rows)
    return Frame.over(frame.rows, {**frame.columns, **dict(zip(columns, values, strict=True))}, ordered=ordered)


@plan_node("Filter")
def _filter(query: Query, node: Node) -> Frame:
    return filtered(*query.context(node.input), node.predicate)


def filtered(frame: Frame, context: Context, predicate: Node) -> Frame:
    _, (condition,) = context.align([context.evaluate(predicate.node)], frame.rows)
    return frame if condition.expr is p.TRUE else frame.keep(condition.expr)


@plan_node("DataFrameScan")
def _in_memory(query: Query, node: Node) -> Frame:
    data = pl.DataFrame._from_pydf(node.df)
    if node.projection is not None:
        data = pl.DataFrame([data.get_column(name) for name in node.projection] or None, height=data.height)
    return query.table(data)
