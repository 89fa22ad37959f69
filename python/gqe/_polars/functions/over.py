"""`over`, and the hints that Polars leaves in its plans."""

from __future__ import annotations

from dataclasses import replace

from ... import _plan as p
from ..nodes.grouping import imploded
from ..registry import Call, unaligned, unevaluated
from ..rows import Rows
from ..value import Value


@unevaluated("Window")
def _over(call: Call) -> Value:
    node, outer = call.node, call.context
    by = [*node.partition_by, *([] if node.order_by is None else [node.order_by])]
    _, values = outer.align([outer.evaluate(e) for e in by], outer.rows)
    keys = (outer.rows.spread(value.expr) for value in values[: len(node.partition_by)] if value.rows is not None)
    rows = replace(outer.rows, keys=(*outer.rows.keys, *keys))
    if node.order_by is not None:
        rows = rows.reorder(values[-1].sort_keys(node.order_by_descending, node.order_by_nulls_last))
    inner = outer.over(rows)
    value = inner.evaluate(node.function)
    if node.options.kind == "explode":
        return _group_after_group(inner.as_rows(value), rows, outer.rows)
    if node.options.kind == "join" and value.rows is not None:
        value = imploded(value)
    _, (value,) = inner.align([value], rows)
    return Value(rows.spread(value.expr), value.dtype, outer.rows)


def _group_after_group(value: Value, grouped: Rows, outer: Rows) -> Value:
    assert value.rows is not None
    first = value.rows.spread(grouped.agg("min", outer.place()))
    rows = replace(value.rows, keys=value.rows.keys[: len(outer.keys)])
    return Value(value.expr, value.dtype, rows.reorder([p.SortKey(first)]))


@unevaluated("dynamic_pred", "dynamic_skip_batch")
def _top_k_hint(call: Call) -> Value:
    """It drops only rows that a later top-k would drop."""
    return Value(p.TRUE, call.dtype, call.context.rows)


@unaligned("set_sorted", "rechunk")
def _storage_hint(call: Call) -> Value:
    return call.args[0]
