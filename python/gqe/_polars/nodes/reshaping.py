"""explode, unnest and unpivot."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..errors import Unsupported
from ..frame import Frame
from ..functions.selection import exploded
from ..query import Node, Query, plan_node
from ..value import Value
from .combining import stacked


@plan_node("MapFunction.explode")
def _explode(query: Query, node: Node) -> Frame:
    _, names, empty_as_null, keep_nulls = node.function
    frame = query.frame(node.input)
    rows, elements = exploded(frame.rows, [frame.columns[name] for name in names], empty_as_null, keep_nulls)
    return Frame.over(rows, {**frame.columns, **dict(zip(names, elements, strict=True))}, ordered=frame.ordered)


@plan_node("MapFunction.unnest")
def _unnest(query: Query, node: Node) -> Frame:
    _, names, separator = node.function
    frame = query.frame(node.input)
    columns = {name: value for name, value in frame.columns.items() if name not in names}
    for name in names:
        struct = frame.columns[name]
        for place, field in enumerate(struct.dtype.fields):
            shown = field.name if separator is None else f"{name}{separator}{field.name}"
            if shown in columns:
                raise Unsupported(f"unnest that gives the column {shown!r} twice")
            columns[shown] = Value(p.member(struct.expr, place), field.dtype)
    return Frame.over(frame.rows, columns, ordered=frame.ordered)


@plan_node("MapFunction.unpivot")
def _unpivot(query: Query, node: Node) -> Frame:
    _, index, on, variable, value = node.function
    frame, context = query.context(node.input)
    dtype = query.schema().get(value)
    if not on or dtype is None or len({*index, variable, value}) < len(index) + 2:
        raise Unsupported("unpivot of no columns, or to names that are taken")
    parts = []
    for name in on:
        columns = {kept: frame.columns[kept] for kept in index}
        columns[variable] = Value(p.text(name), pl.String())
        columns[value] = context.cast(frame.columns[name], dtype)
        parts.append(Frame.over(frame.rows, columns, ordered=frame.ordered))
    return stacked(parts, ordered=True)
