"""`is_in` of a column or of many constants, as a join. Searching their list for each row would take their product in time."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..context import Context
from ..errors import Unsupported
from ..registry import SHORTCUTS, Call
from ..value import Value
from .casts import cast
from .comparisons import comparable
from .selection import elements

# Up to so many constants are written into the plan, where they keep the rows in order and let a scan skip some.
_FEW_CONSTANTS = 4096


def _candidates(context: Context, node: int) -> Value | None:
    """The elements of a list that all the rows of a group share, as rows."""
    query = context.query
    e = query.expression(node)
    match type(e).__name__:
        case "Agg" if e.name == "implode":
            return context.evaluate(e.arguments[0])
        case "Cast" if isinstance(e.dtype, pl.List) and (values := _candidates(context, e.expr)):
            return cast(values, e.dtype.inner, strict=e.options == 0)
        case "Literal" if isinstance(e.dtype, pl.List) and not context.confined:
            if type(e.value).__name__ == "PySeries":
                lists = pl.Series._from_pyseries(e.value)
                if len(lists) == 1 and lists[0] is not None and (len(lists[0]) > _FEW_CONSTANTS or not query.sole(e)):
                    return query.column(lists[0])
            elif len(e.value or ()) > _FEW_CONSTANTS and not query.hidden.nanoseconds(e.value, e.dtype):
                return query.column(pl.Series(e.value, dtype=e.dtype.inner))
        case "Function" if (whole := context.evaluate(node)).rows is None and whole.expr.measured:
            context.forbid(p.is_null(whole.expr), Unsupported, "is_in of a null list")
            return elements(context.as_rows(whole), False, False)
    return None


def _among_rows(call: Call) -> Value | None:
    context, (nulls_equal,) = call.context, call.options
    if (values := _candidates(context, call.node.input[1])) is None:
        return None
    needle = context.evaluate(call.node.input[0])
    if needle.rows is None or values.rows is None:
        return None
    needle, values = comparable(needle, values, ordering=False)
    assert needle.rows is not None and values.rows is not None
    rows, (value,) = values.rows.settle([values.expr])
    distinct, keys, _ = p.summarize(p.Groups(rows.relation, (*rows.keys, value)), [])
    own = [*needle.rows.keys[: len(rows.keys)], needle.expr]
    found = p.not_null(p.lookup(own, p.Groups(distinct, tuple(keys)), p.TRUE))
    return Value(found if nulls_equal else p.when(p.not_null(needle.expr), found), pl.Boolean(), needle.rows)


SHORTCUTS["BooleanFunction.IsIn"] = _among_rows
