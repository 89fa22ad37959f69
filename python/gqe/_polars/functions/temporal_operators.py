"""Operators of which either side is a Date, Datetime, Duration or Time."""

from __future__ import annotations

from typing import Literal

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import Unsupported
from ..ticks import Clock, floored, integer_of
from ..value import Value
from . import casts, comparisons, operators
from .temporal_casts import as_integer, cast

_Unit = Literal["ms", "us", "ns"]
_SUMS = {"Plus": "wrapping_add", "Minus": "wrapping_subtract"}


def binary(name: str, left: Value, right: Value, dtype: DType) -> p.Expr:
    expr = None
    if name in comparisons.SYMBOLS:
        expr = _compared(name, left, right)
    elif pl.Null in (left.dtype, right.dtype) and name in _SUMS and dtype.is_temporal():
        expr = p.null(physical(dtype))
    elif name in _SUMS:
        expr = _sum(_SUMS[name], left, right, dtype)
    elif name == "Multiply" and left.dtype != pl.Duration:
        expr = _product(name, right, left)
    elif name in ("Multiply", "TrueDivide", "Divide"):
        expr = _product(name, left, right)
    if expr is None:
        raise Unsupported(f"operands of {left.dtype} and {right.dtype}")
    return expr


def _compared(name: str, left: Value, right: Value) -> p.Expr | None:
    """Polars has already cast temporal operands to one dtype. Beside a number, one counts as the integer that holds it."""
    for held, number in ((pl.Int64(), pl.Int32), (pl.Int64(), pl.Int64), (pl.Float64(), pl.Float64)):
        if number in (left.dtype, right.dtype):
            return comparisons.compare(name, casts.cast(left, held), casts.cast(right, held))
    return None


def _sum(function: str, left: Value, right: Value, dtype: DType) -> p.Expr | None:
    def in_unit(value: Value, unit: _Unit) -> p.Expr:
        kind = pl.Duration if isinstance(value.dtype, pl.Duration | pl.Time) else pl.Datetime
        return cast(value, kind(unit)).expr

    adds = function == "wrapping_add"
    match left.dtype, right.dtype:
        case pl.Date(), pl.Duration():
            unit: _Unit = "ms" if right.dtype.time_unit == "ms" else "us"
            moment = p.call(function, in_unit(cast(left, pl.Datetime("us")), unit), in_unit(right, unit))
            return cast(Value(moment, pl.Datetime(unit)), dtype).expr
        case pl.Duration(), pl.Date() if adds:
            days = p.call("+", floored(left.expr, Clock.of(left.dtype).per_day), integer_of(right))
            return cast(Value(days, pl.Int64()), dtype).expr
        case (pl.Datetime() | pl.Duration(), pl.Duration()):
            fits = True
        case pl.Duration(), pl.Datetime():
            fits = adds
        case (pl.Date() | pl.Datetime(), pl.Date() | pl.Datetime()) | (pl.Time(), pl.Time()):
            fits = not adds and len({side.dtype.time_zone for side in (left, right) if side.dtype == pl.Datetime}) < 2
        case _:
            fits = False
    return p.call(function, in_unit(left, dtype.time_unit), in_unit(right, dtype.time_unit)) if fits else None


def _product(name: str, duration: Value, by: Value) -> p.Expr | None:
    """A Duration times a number, or divided by one or by another Duration."""
    if duration.dtype != pl.Duration:
        return None
    divides = name != "Multiply"
    if by.dtype.is_integer():
        return p.call("floored_quotient" if divides else "wrapping_multiply", duration.expr, casts.cast(by, pl.Int64()).expr)
    if by.dtype == pl.Duration and divides:
        ticks, unit = (casts.cast(as_integer(cast(side, duration.dtype)), pl.Float64()) for side in (duration, by))
        return p.call("/", ticks.expr, unit.expr)
    if not by.dtype.is_float():
        return None
    result = operators.binary(name, casts.cast(as_integer(duration), by.dtype), by, by.dtype, by_scalar=by.rows is None)
    return casts.cast(result, pl.Int64()).expr
