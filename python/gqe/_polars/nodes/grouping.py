"""group_by and unique."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from ... import _plan as p
from ..context import Context
from ..dtypes import physical
from ..frame import Frame
from ..query import Node, Query, plan_node
from ..rows import Rows
from ..value import Value


def imploded(value: Value) -> Value:
    """The list of each group's rows."""
    assert value.rows is not None
    dtype = pl.List(value.dtype)
    return Value(p.coalesce(value.rows.agg("list", value.expr, in_order=True), p.literal((), physical(dtype))), dtype)


def grouped(context: Context, keys: Mapping[str, Value], aggs: Sequence[Node], *, maintain_order: bool) -> Frame:
    """Groups the rows of a context that has no keys. With `maintain_order`, groups come as their first rows do."""
    whole = context.rows
    inner = context.over(replace(whole, keys=tuple(whole.spread(key.expr) for key in keys.values())))
    values = {e.output_name: inner.evaluate(e.node) for e in aggs}
    values = {name: value if value.rows is None else imploded(value) for name, value in values.items()}
    first = [inner.rows.agg("min", whole.place())] if maintain_order else []
    relation, key_columns, exprs = p.summarize(inner.rows.groups, [*(value.expr for value in values.values()), *first])
    named = zip([*keys.items(), *values.items()], [*key_columns, *exprs], strict=False)
    columns = {name: Value(expr, value.dtype) for (name, value), expr in named}
    if maintain_order:
        return Frame.over(Rows(relation, (), (p.SortKey(exprs[-1]),)), columns, ordered=True)
    return Frame.of(relation, columns, ordered=False)


@plan_node("GroupBy")
def _group_by(query: Query, node: Node) -> Frame:
    frame, context = query.context(node.input)
    _, keys = context.align([context.evaluate(key.node) for key in node.keys], frame.rows)
    named = {e.output_name: key for e, key in zip(node.keys, keys, strict=True)}
    out = grouped(context, named, node.aggs, maintain_order=node.maintain_order)
    return out if node.options.slice is None else out.slice(*node.options.slice)


@plan_node("Distinct")
def _unique(query: Query, node: Node) -> Frame:
    keep, subset, maintain_order, bounds = node.options
    frame = query.frame(node.input)
    keys = frame.exprs if subset is None else [frame.columns[name].expr for name in subset]
    rows = replace(frame.rows, keys=tuple(keys))
    if keep == "none":
        out = frame.keep(p.eq(rows.spread(rows.count()), p.integer(1)))
    elif keys and set(keys) == set(frame.exprs):
        rows = replace(rows, keys=tuple(frame.exprs))
        first = [rows.agg("max" if keep == "last" else "min", frame.rows.place())] if maintain_order else []
        relation, columns, order = p.summarize(rows.groups, first)
        out = Frame.of(relation.sorted(tuple(map(p.SortKey, order))), frame.holding(columns), ordered=maintain_order)
    else:
        number = (rows.reverse() if keep == "last" else rows).window("row_number")
        out = frame.keep(p.eq(number, p.integer(1)))
    out = replace(out, ordered=maintain_order)
    return out if bounds is None else out.slice(*bounds)
