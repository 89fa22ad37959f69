"""One value, or the differences, of each list's elements."""

from __future__ import annotations

import math
from collections.abc import Callable

import polars as pl

from ... import _plan as p
from ..dtypes import DType, holds, physical
from ..errors import Unsupported, fail
from ..registry import Call, elementwise
from ..ticks import SECONDS_PER_DAY, ZERO, integer_of
from ..value import Value, constant
from . import casts, nested_operators
from .lists import ONE, inner, kept, length, mapped, names, shifted, sliced, subject

_LOGICAL = (pl.Decimal, pl.Date, pl.Datetime, pl.Duration, pl.Time)


def total(value: Value, dtype: DType) -> p.Expr:
    element = inner(value)
    if not (element.is_numeric() or element in (pl.Boolean, pl.Duration)) or value.dtype == pl.Array and element in _LOGICAL:
        raise Unsupported(f"the sum of {value.dtype}")
    exact = p.coalesce(p.call("list_sum", value.expr), p.when(p.not_null(value.expr), ZERO))
    return p.call("wrapping_cast", exact, p.null(physical(dtype))) if dtype.is_integer() or dtype == pl.Duration else exact


def extreme(value: Value, greatest: bool) -> p.Expr:
    """NaN counts only if there is nothing else."""
    if holds(inner(value), pl.List, pl.Array, pl.Struct):
        raise Unsupported(f"the extremes of {value.dtype}")
    found = p.call("list_max" if greatest else "list_min", value.expr)
    if not (greatest and inner(value).is_float()):
        return found
    numbers = kept(value, lambda element: p.coalesce(p.not_(p.call("isnan", element.expr)), p.FALSE))
    return p.coalesce(p.call("list_max", numbers.expr), found)


def place_of_extreme(value: Value, greatest: bool) -> p.Expr:
    found = extreme(value, greatest)
    place = p.call("-", p.call("list_position", value.expr, found), ONE)
    if greatest and inner(value) in (pl.String, pl.Binary, pl.Categorical):  # of equal texts, Polars takes the last
        place = p.call("-", length(value), p.call("list_position", p.call("list_reverse", value.expr), found))
    if inner(value).is_float():  # some versions let NaN tie with the infinity that is farthest from the extreme
        tie = p.and_(
            p.eq(found, _double(-math.inf if greatest else math.inf)), p.call("list_contains", value.expr, _double(math.nan))
        )
        place = p.when(tie, fail(Unsupported, "a list of NaN and infinity", p.BIGINT), place)
    return p.when(p.not_null(found), place)


def _double(x: float) -> p.Expr:
    return p.literal(x, p.DOUBLE)


def statistic(value: Value, dtype: DType, compute: Callable[[Value], p.Expr]) -> p.Expr:
    """Polars computes it on the elements as Float64, and then casts."""
    element = inner(value)
    if not (
        element.is_numeric() or element.is_temporal() and value.dtype == pl.List or element == pl.Boolean and compute is mean
    ):
        raise Unsupported(f"an argument of {value.dtype}")
    floats = mapped(value, lambda e: p.cast(integer_of(e) if element.is_temporal() else e.expr, p.DOUBLE))
    result = compute(Value(value.expr if element == pl.Float64 else floats, pl.List(pl.Float64)))
    if element == pl.Date:
        result = p.call("*", result, _double(SECONDS_PER_DAY * 1e6))
    return casts.cast(Value(result, pl.Float64()), dtype).expr


def mean(floats: Value) -> p.Expr:
    return p.call("list_avg", floats.expr)


def median(floats: Value) -> p.Expr:
    count, ordered = p.call("list_count", floats.expr), p.call("list_sort", floats.expr)
    low, high = (p.call("list_extract", ordered, p.call("//", p.call("+", count, p.integer(n)), p.integer(2))) for n in (1, 2))
    return p.when(p.eq(low, high), low, p.call("+", low, p.call("*", p.call("-", high, low), _double(0.5))))


def variance(floats: Value, ddof: int) -> p.Expr:
    def square(element: Value) -> p.Expr:
        deviation = p.call("-", element.expr, mean(floats))
        return p.call("*", deviation, deviation)

    freedom = p.call("-", p.call("list_count", floats.expr), p.integer(ddof))
    return p.when(p.call(">", freedom, ZERO), p.call("/", p.call("list_sum", mapped(floats, square)), p.cast(freedom, p.DOUBLE)))


def spread(value: Value, dtype: DType, ddof: int, root: bool) -> p.Expr:
    if inner(value).is_temporal() and not (root and inner(value) == pl.Duration):
        raise Unsupported(f"an argument of {value.dtype}")
    return statistic(value, dtype, lambda floats: p.call("sqrt", variance(floats, ddof)) if root else variance(floats, ddof))


@elementwise(*names("Sum"))
def _sum(call: Call) -> p.Expr:
    return total(subject(call), call.dtype)


@elementwise(*names("Min", "Max"))
def _extreme(call: Call) -> p.Expr:
    if inner(subject(call)) == pl.Categorical:
        raise Unsupported("the extremes of a Categorical, which Polars takes by its codes")
    return extreme(subject(call), call.name.endswith("Max"))


@elementwise(*names("ArgMin", "ArgMax"))
def _place_of_extreme(call: Call) -> p.Expr:
    return place_of_extreme(subject(call), call.name.endswith("Max"))


@elementwise(*names("Mean", "Median"))
def _middle(call: Call) -> p.Expr:
    return statistic(subject(call), call.dtype, mean if call.name.endswith("Mean") else median)


@elementwise(*names("Std", "Var"))
def _spread(call: Call) -> p.Expr:
    return spread(subject(call), call.dtype, call.options[0], call.name.endswith("Std"))


@elementwise("ArrayFunction.Dot")
def _dot(call: Call) -> p.Expr:
    left, right = subject(call), call.args[1]
    if left.dtype != right.dtype or not inner(left).is_numeric() or inner(left) == pl.Decimal:
        raise Unsupported(f"arguments of {left.dtype} and {right.dtype}")
    return total(Value(nested_operators.binary("Multiply", left, right, left.dtype), left.dtype), call.dtype)


@elementwise("ListFunction.Diff")
def _diff(call: Call) -> p.Expr:
    value, (n, nulls) = subject(call), call.options
    if inner(value).is_nested():
        raise Unsupported(f"an argument of {value.dtype}")
    if inner(value).is_unsigned_integer():
        value = casts.cast(value, call.dtype)
    changes = nested_operators.pairwise("Minus", value, Value(shifted(value, p.integer(n)), value.dtype), call.dtype)
    if nulls == "ignore":
        return changes
    if n < 0:
        return p.call("list_slice", changes, ONE, p.integer(n - 1))
    return sliced(Value(changes, call.dtype), constant(n, pl.Int64()), constant(-1, pl.Int64()))
