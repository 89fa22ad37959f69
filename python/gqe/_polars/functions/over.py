"""`over`, and the hints that Polars leaves in its plans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ... import _plan as p
from ..context import describe
from ..nodes.grouping import imploded
from ..registry import Call, unaligned, unevaluated
from ..rows import Rows
from ..value import Value, sort_keys


def _order(call: Call) -> tuple[Sequence[int], Sequence[bool], Sequence[bool]]:
    """The keys of `order_by`, and their flags. Polars encodes several as one, which it shows from 2.2 on."""
    node, query = call.node, call.context.query
    if node.order_by is None:
        return (), (), ()
    name, keys, options = describe(query, query.expression(node.order_by))
    if name == "row_encode_ordered" and not node.order_by_descending:
        return keys, options[0] or [False], options[1] or [False]
    return [node.order_by], [node.order_by_descending], [node.order_by_nulls_last]


@unevaluated("Window")
def _over(call: Call) -> Value:
    node, outer = call.node, call.context
    order_by, descending, nulls_last = _order(call)
    _, values = outer.align([outer.evaluate(e) for e in (*node.partition_by, *order_by)], outer.rows)
    keys = (outer.rows.spread(value.expr) for value in values[: len(node.partition_by)] if value.rows is not None)
    rows = replace(outer.rows, keys=(*outer.rows.keys, *keys))
    rows = rows.reorder(sort_keys(values[len(node.partition_by) :], descending, nulls_last))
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
