"""`is_in` of a column, as a join. Searching the column's list for each row would take their product in time."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..registry import SHORTCUTS, Call
from ..value import Value


def _among_rows(call: Call) -> Value | None:
    context, (nulls_equal,) = call.context, call.options
    among = context.query.expression(call.node.input[1])
    if type(among).__name__ != "Agg" or among.name != "implode":
        return None
    needle, values = context.evaluate(call.node.input[0]), context.evaluate(among.arguments[0])
    if needle.rows is None or values.rows is None or needle.dtype != values.dtype:
        return None
    rows, (value,) = values.rows.settle([values.expr])
    distinct, keys, _ = p.summarize(p.Groups(rows.relation, (*rows.keys, value)), [])
    found = p.not_null(p.lookup([*needle.rows.keys, needle.expr], p.Groups(distinct, tuple(keys)), p.TRUE))
    return Value(found if nulls_equal else p.when(p.not_null(needle.expr), found), pl.Boolean(), needle.rows)


SHORTCUTS["BooleanFunction.IsIn"] = _among_rows
