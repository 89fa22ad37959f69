"""The functions of how often, and where first, each value comes."""

from __future__ import annotations

from dataclasses import replace

from ... import _plan as p
from ..formulas import ONE, above, ratio
from ..registry import Call, sequence
from ..rows import Rows
from ..value import Value


@sequence("BooleanFunction.IsFirstDistinct", "BooleanFunction.IsLastDistinct")
def _is_first_or_last(call: Call) -> p.Expr:
    span = p.RUNNING if "First" in call.name else p.rows_between(0, None)
    return p.eq(call.rows.window("count", span=span, partition=call.exprs), ONE)


@sequence("BooleanFunction.IsUnique", "BooleanFunction.IsDuplicated")
def _is_unique(call: Call) -> p.Expr:
    count = call.rows.window("count", partition=call.exprs, in_order=False)
    return p.eq(count, ONE) if "Unique" in call.name else above(count, ONE)


def _tally(call: Call) -> tuple[Rows, p.Expr, p.Expr, p.Expr]:
    """A row for each value, in the order in which they first come; the value; how often it comes; and its first position."""
    rows, (x, position, rising) = call.rows.settle([*call.exprs, call.rows.position(), call.rows.place()])
    alike = replace(rows, keys=(*rows.keys, x))
    measures = [alike.count(), alike.agg("min", position), alike.agg("min", rising)]
    relation, (*keys, value), (count, first, order) = p.summarize(alike.groups, measures)
    return Rows(relation, tuple(keys), (p.SortKey(order),)), value, count, first


@sequence("unique_counts", "arg_unique")
def _of_each_value(call: Call) -> Value:
    rows, _, count, first = _tally(call)
    return Value(p.cast(count if call.name == "unique_counts" else first, call.type), call.dtype, rows)


@sequence("value_counts")
def _value_counts(call: Call) -> Value:
    sort, _, _, normalize = call.options
    rows, value, count, _ = _tally(call)
    amount = ratio(p.cast(count, p.DOUBLE), rows.window("sum", p.cast(count, p.DOUBLE), in_order=False)) if normalize else count
    entry = p.make_struct(value, p.cast(amount, call.type.parts[1]))
    return Value(entry, call.dtype, rows.reorder([p.SortKey(count, descending=True)]) if sort else rows)


@sequence("mode")
def _mode(call: Call) -> Value:
    rows, value, count, _ = _tally(call)
    return Value(value, call.dtype, rows.keep(p.eq(count, rows.agg("max", count))))
