"""Polars' reductions of a column, over groups or over the frames of `Sliding` rows. Each gives an expression."""

from __future__ import annotations

import math
import sys

import polars as pl

from .. import _plan as p
from .dtypes import DType
from .errors import Unsupported
from .formulas import ONE, ZERO, above, minus, plus, ratio, times
from .functions.casts import wrap
from .operands import double
from .rows import Rows
from .sliding import Sliding
from .value import Value

NAN = double(math.nan)
DAY_MICROSECONDS = 86_400 * 10**6


def require(dtype: DType, allowed: bool) -> None:
    if not allowed:
        raise Unsupported(f"an argument of {dtype}")


def is_plain_number(dtype: DType) -> bool:
    """Whether it is an integer, a float or a Boolean, which counts as 0 or 1."""
    return bool(dtype.is_integer() or dtype.is_float() or dtype == pl.Boolean)


def ticks(value: Value) -> p.Expr:
    """The value, but a Date as its days and a Boolean as 0 or 1."""
    if value.dtype == pl.Date:
        return p.retype(value.expr, p.BIGINT)
    return p.cast(value.expr, p.TINYINT) if value.dtype == pl.Boolean else value.expr


def as_double(value: Value, *, temporal: bool = False) -> p.Expr:
    dtype = value.dtype
    require(dtype, is_plain_number(dtype) or dtype.is_decimal() or (temporal and dtype.is_temporal()))
    return p.cast(ticks(value), p.DOUBLE)


def from_double(result: p.Expr, dtype: DType) -> p.Expr:
    """A mean or quantile of `as_double`, in the unit of Polars' result."""
    if dtype == pl.Date:
        result = times(result, double(DAY_MICROSECONDS))
    return p.call("trunc", result) if dtype.is_temporal() else result


def total(rows: Rows, value: Value, dtype: DType) -> p.Expr:
    """The sum as a `dtype`, or NULL if there are no values."""
    require(value.dtype, is_plain_number(value.dtype) or isinstance(value.dtype, pl.Decimal | pl.Duration))
    found = rows.agg("sum", value.expr)
    return found if dtype.is_float() or dtype.is_decimal() else wrap(found, dtype)


def product(rows: Rows, value: Value, dtype: DType) -> p.Expr:
    require(value.dtype, is_plain_number(value.dtype) and value.dtype != pl.Int128)
    if dtype.is_float():
        return rows.agg("direct_product", as_double(value))
    return wrap(rows.agg("direct_product", wrap(ticks(value), pl.Int64())), dtype)


def mean(rows: Rows, value: Value) -> p.Expr:
    exact = value.dtype.is_integer() or value.dtype.is_decimal() or value.dtype.is_temporal()
    return from_double(rows.agg("avg", ticks(value) if exact else as_double(value)), value.dtype)


def extreme(rows: Rows, value: Value, which: str, *, propagate_nans: bool) -> p.Expr:
    """`which` is "min" or "max". gqe has NaN above all numbers, and so also above their negations."""
    require(value.dtype, not value.dtype.is_nested())
    if value.dtype.is_float() and propagate_nans == (which == "min"):
        return p.call("-", rows.agg("max" if which == "min" else "min", p.call("-", value.expr)))
    return rows.agg(which, value.expr)


def sampled(rows: Rows, name: str, args: list[p.Expr], ddof: int) -> p.Expr:
    """The aggregate "var" or "covar", with any number of degrees of freedom lost."""
    if ddof in (0, 1):
        return rows.agg(f"{name}_{'samp' if ddof else 'pop'}", *args)
    count = p.cast(rows.agg("regr_count", args[0], args[-1]), p.DOUBLE)
    return p.when(above(count, double(ddof)), ratio(times(rows.agg(f"{name}_pop", *args), count), minus(count, double(ddof))))


def _standardized(rows: Rows, x: p.Expr, power: int) -> tuple[p.Expr, p.Expr]:
    """The number of values, and their central moment in units of their deviation. That is NaN if they do not vary."""
    count, centre = p.cast(rows.agg("count", x), p.DOUBLE), rows.agg("avg", x)

    def moment(k: int) -> p.Expr:
        def term(value: p.Expr) -> p.Expr:
            return times(*[minus(value, centre)] * k)

        if isinstance(rows, Sliding):
            return ratio(p.call("list_sum", rows.each(x, p.DOUBLE, lambda value, _: term(value))), count)
        return rows.agg("avg", term(x))

    noise = times(double(sys.float_info.epsilon), centre)
    flat = p.or_(p.eq(rows.agg("min", x), rows.agg("max", x)), p.call("<=", moment(2), times(noise, noise)))
    return count, p.when(flat, NAN, ratio(moment(power), p.call("pow", moment(2), double(power / 2))))


def skew(rows: Rows, value: Value, bias: bool) -> p.Expr:
    n, biased = _standardized(rows, as_double(value), 3)
    if bias:
        return biased
    return p.when(above(n, double(2)), times(ratio(p.call("sqrt", times(n, minus(n, double(1)))), minus(n, double(2))), biased))


def kurtosis(rows: Rows, value: Value, fisher: bool, bias: bool) -> p.Expr:
    n, biased = _standardized(rows, as_double(value), 4)
    excess = minus(biased, double(3))
    if not bias:
        scale = ratio(minus(n, double(1)), times(minus(n, double(2)), minus(n, double(3))))
        excess = p.when(above(n, double(3)), times(scale, plus(times(plus(n, double(1)), excess), double(6))))
    return excess if fisher else plus(excess, double(3))


def quantile(rows: Rows, x: p.Expr, fraction: p.Expr, method: str) -> p.Expr:
    """Of DOUBLEs, among which NaN is the greatest."""
    sliding = isinstance(rows, Sliding)
    count = p.cast(rows.agg("count", x) if sliding else rows.window("count", x, in_order=False), p.DOUBLE)
    along = times(minus(count, double(1)), fraction)

    def at(place: p.Expr) -> p.Expr:
        number = plus(p.call("greatest", p.cast(place, p.BIGINT), ZERO), ONE)
        if sliding:
            return rows.agg("nth_value", x, number, order_by=[p.SortKey(x)])
        return rows.window("nth_value", x, number, order_by=[p.SortKey(x)], in_order=False)

    floor = p.call("floor", along)
    low, high = at(floor), at(p.call("ceil", along))
    # Only outside a rolling function does Polars take two equal infinities for the value between them.
    level = p.eq(along, floor) if sliding else p.eq(low, high)
    found = {
        "lower": low,
        "higher": high,
        "nearest": at(p.call("round", along)),
        "equiprobable": at(minus(p.call("ceil", times(count, fraction)), double(1))),
        "midpoint": p.when(level, low, ratio(plus(low, high), double(2))),
        "linear": p.when(level, low, plus(times(minus(along, floor), minus(high, low)), low)),
    }[method]
    return found if sliding else rows.agg("min", found)


def rank(rows: Rows, value: Value, method: str, descending: bool = False) -> p.Expr:
    """From 1, and NULL for a null."""
    keys = value.sort_keys(descending, nulls_last=True)
    first = rows.window("rank", order_by=keys, in_order=False)
    last = rows.window("count", span=p.Span("range", p.UNBOUNDED, p.CURRENT_ROW), order_by=keys, in_order=False)
    ranks = {
        "min": first,
        "max": last,
        "average": ratio(p.cast(plus(first, last), p.DOUBLE), double(2)),
        "dense": rows.window("dense_rank", order_by=keys, in_order=False),
        "ordinal": rows.window("row_number", order_by=keys),
    }
    if method not in ranks:
        raise Unsupported(f"the method {method!r}")
    return p.when(p.not_null(value.expr), ranks[method])
