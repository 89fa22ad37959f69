"""The functions of all the rows so far: `cum_*` and `ewm_*`."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from .. import reductions
from ..errors import Unsupported, fail
from ..formulas import ZERO, above, at_least, minus, plus, ratio, times
from ..operands import double
from ..reductions import as_double, require
from ..registry import Call, sequence
from ..rows import Rows
from ..sliding import Sliding
from ..timeline import Timeline


@sequence("cum_count", "cum_sum", "cum_prod", "cum_min", "cum_max")
def _cumulative(call: Call) -> p.Expr:
    (value,), (reverse,) = call.args, call.options
    so_far = Sliding.over(call.rows, p.rows_between(0, None) if reverse else p.RUNNING)
    match call.name:
        case "cum_count":
            return so_far.agg("count", value.expr)
        case "cum_sum":
            if call.dtype.is_decimal() and call.dtype.precision != 38:
                call.dtype, call.context.query.understates_decimals = pl.Decimal(38, call.dtype.scale), True
            found = reductions.total(so_far, value, call.dtype)
        case "cum_prod":
            found = reductions.product(so_far, value, call.dtype)
        case _:
            textual = isinstance(value.dtype, pl.String | pl.Binary) and call.version >= (2, 1)
            require(value.dtype, textual or value.dtype.is_numeric() or value.dtype.is_temporal() or value.dtype == pl.Boolean)
            found = reductions.extreme(so_far, value, call.name[-3:], propagate_nans=False)
    return p.when(p.not_null(value.expr), found)


def _weighable(call: Call) -> p.Expr:
    """After an infinity, what Polars gives depends on the order of its operations."""
    x = as_double(call.args[0])
    return p.when(p.call("isinf", x), fail(Unsupported, "an infinite value", p.DOUBLE), x) if call.args[0].dtype.is_float() else x


def _step(rows: Rows, x: p.Expr) -> p.Expr:
    """The change since the last value. It is NULL for a null and for the first, which `decayed_sum` then passes over."""
    return minus(x, rows.window("lag", x, ignore_nulls=True))


def _above_mean(rows: Rows, x: p.Expr, kept: p.Expr) -> p.Expr:
    """How far each value lies above a mean that keeps such a share of the one before.

    Unlike a sum of weighted values, this is exactly zero while the values are equal, and keeps its digits far from zero.
    """
    return rows.window("decayed_sum", times(kept, _step(rows, x)), kept)


def _enough(rows: Rows, x: p.Expr, least: int, result: p.Expr) -> p.Expr:
    counted = at_least(rows.window("count", x, span=p.RUNNING), p.integer(least)) if least > 1 else p.TRUE
    return p.when(p.and_(p.not_null(x), counted), result)


@sequence("EwmFunction.Sum")
def _ewm_sum(call: Call) -> p.Expr:
    alpha, least, ignore_nulls = call.options
    x = _weighable(call)
    return _enough(
        call.rows, x, least, call.rows.window("decayed_sum", x if ignore_nulls else p.coalesce(x, double(0)), double(1 - alpha))
    )


@sequence("EwmFunction.Mean", "EwmFunction.Var", "EwmFunction.Std")
def _ewm_moment(call: Call) -> p.Expr:
    alpha, adjust, bias, least, ignore_nulls = call.options
    rows, x = call.rows, _weighable(call)
    if ignore_nulls:
        decay = p.when(p.not_null(_step(rows, x)), double(1 - alpha))
    else:
        decay = p.call("pow", double(1 - alpha), p.cast(_step(rows, p.when(p.not_null(x), rows.position())), p.DOUBLE))
    # The weight of all the earlier values, and of the row's own.
    earlier, own = (
        (p.when(p.not_null(decay), rows.window("decayed_sum", decay, decay)), double(1)) if adjust else (decay, double(alpha))
    )
    kept, added = ratio(earlier, plus(earlier, own)), ratio(own, plus(earlier, own))
    distance = _above_mean(rows, x, kept)
    if call.name.endswith("Mean"):
        return _enough(rows, x, least, minus(x, distance))
    square = p.when(above(kept, double(0)), ratio(times(added, distance, distance), kept), times(distance, double(0)))
    variance = rows.window("decayed_sum", square, kept)
    if not bias:
        pairs = rows.window("decayed_sum", times(double(2), kept, added), times(kept, kept))
        variance = p.when(above(pairs, double(0)), ratio(variance, pairs))
    return _enough(rows, x, least, variance if call.name.endswith("Var") else p.call("sqrt", variance))


@sequence("EwmFunction.MeanBy", "EwmFunction.SumBy")
def _ewm_by(call: Call) -> p.Expr:
    (value, by), (half_life,) = call.args, call.options
    require(value.dtype, value.dtype.is_float() or value.dtype in (pl.Int32, pl.Int64, pl.UInt32, pl.UInt64))
    line = Timeline.of(by)
    length = line.constant(half_life)
    if length is None or length <= 0:
        raise Unsupported("a half life that is not a fixed, positive time")
    rows, x = call.rows.reorder([p.SortKey(line.ticks)]), p.when(p.not_null(line.ticks), _weighable(call))
    elapsed = p.coalesce(_step(rows, p.when(p.not_null(x), line.ticks)), ZERO)
    decay = p.call("pow", double(0.5), ratio(p.cast(elapsed, p.DOUBLE), double(length)))
    if call.name.endswith("SumBy"):
        return p.when(p.not_null(x), rows.window("decayed_sum", x, decay))
    return minus(x, _above_mean(rows, x, decay))
