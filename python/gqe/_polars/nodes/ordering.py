"""The nodes that sort, cut and number rows."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import physical
from ..frame import Frame
from ..query import Node, Query, plan_node
from ..value import Value, sort_keys


@plan_node("Sort")
def _sort(query: Query, node: Node) -> Frame:
    frame, context = query.context(node.input)
    _, by = context.align([context.evaluate(e.node) for e in node.by_column], frame.rows)
    _, nulls_last, descending = node.sort_options
    keys = sort_keys(by, descending, nulls_last)
    relation, exprs = p.resolve(frame.relation, [key.expr for key in keys])
    order = (*(key._replace(expr=e) for key, e in zip(keys, exprs, strict=True)), *(frame.order if frame.ordered else ()))
    out = Frame.of(relation.sorted(order), frame.columns, ordered=True)
    return out if node.slice is None else out.slice(*node.slice[:2])


@plan_node("Slice")
def _slice(query: Query, node: Node) -> Frame:
    return query.frame(node.input).slice(node.offset, node.len)


@plan_node("MapFunction.row_index")
def _row_index(query: Query, node: Node) -> Frame:
    _, name, offset = node.function
    return indexed(query.frame(node.input), name, offset)


def indexed(frame: Frame, name: str, offset: int) -> Frame:
    dtype = pl.get_index_type()
    index = p.cast(p.call("+", frame.rows.position(), p.integer(offset)), physical(dtype))
    return Frame.over(frame.rows, {name: Value(index, dtype), **frame.columns}, ordered=True)
