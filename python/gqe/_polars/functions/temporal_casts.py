"""Casts to and from Date, Datetime, Duration and Time."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import Unsupported, fail
from ..query import Query
from ..registry import Call, elementwise
from ..ticks import NANOS_PER_SECOND, SECONDS_PER_DAY, Clock, between, floored, integer_of, scaled, truncated, within
from ..value import Value
from . import casts, temporal_format, temporal_parse
from .temporal_fields import names


def as_integer(value: Value) -> Value:
    """`to_physical`."""
    if value.dtype == pl.Date:
        return Value(p.retype(value.expr, p.INTEGER), pl.Int32(), value.rows)
    return Value(value.expr, pl.Int64(), value.rows)


def cast(value: Value, dtype: DType, strict: bool = False) -> Value:
    source = value.dtype
    if source == dtype:
        return value
    if source == pl.Null:
        return Value(p.null(physical(dtype)), dtype, value.rows)
    if source == pl.String and Query.version < (2, 0):
        return Value(temporal_parse.cast(value.expr, dtype, strict), dtype, value.rows)
    if dtype == pl.String and not isinstance(source, pl.Duration):
        return Value(temporal_format.formatted(value, "%T" if source == pl.Time else "iso"), dtype, value.rows)
    if dtype.is_integer() or dtype.is_float():
        return casts.cast(as_integer(value), dtype, strict)
    if source.is_integer() or source.is_float() or source == pl.Boolean:
        held = casts.cast(value, pl.Int32() if dtype == pl.Date else pl.Int64(), strict).expr
        if dtype == pl.Time:
            held = _if_between(held, 0, SECONDS_PER_DAY * NANOS_PER_SECOND - 1, held, dtype, strict)
    else:
        held = _converted(value, dtype, strict)
    return Value(p.retype(held, p.DATE) if dtype == pl.Date else held, dtype, value.rows)


def _if_between(x: p.Expr, low: int, high: int, result: p.Expr, dtype: DType, strict: bool) -> p.Expr:
    failure = fail(pl.exceptions.InvalidOperationError, f"conversion to `{dtype}` failed: a value is out of range", p.BIGINT)
    return p.case([(between(x, low, high), result), *([(p.not_null(x), failure)] if strict else [])])


def _converted(value: Value, dtype: DType, strict: bool) -> p.Expr:
    """From one temporal dtype to the integer of another."""
    source, x = value.dtype, integer_of(value)

    def finer(factor: int) -> p.Expr:
        return _if_between(x, -(2**63 // factor), (2**63 - 1) // factor, p.call("*", x, p.integer(factor)), dtype, strict)

    match source, dtype:
        case pl.Date(), pl.Datetime():
            return finer(Clock.of(dtype).per_day)
        case pl.Datetime(), pl.Date():
            days = floored(x, Clock.of(source).per_day)
            return _if_between(days, -(2**31), 2**31 - 1, days, dtype, strict) if source.time_unit == "ms" else days
        case pl.Datetime(), pl.Time():
            clock = Clock.of(source)
            return scaled(within(x, clock.per_day), NANOS_PER_SECOND // clock.per_second)
        case (pl.Datetime(), pl.Datetime()) | (pl.Duration() | pl.Time(), pl.Duration()):
            old, new = Clock.of(source).per_second, Clock.of(dtype).per_second
            return finer(new // old) if new > old else (floored if source == pl.Datetime else truncated)(x, old // new)
    raise Unsupported(f"a cast from {source} to {dtype}")


@elementwise(*names("CastTimeUnit"))
def _cast_time_unit(call: Call) -> p.Expr:
    (value,) = call.args
    if not isinstance(value.dtype, pl.Datetime | pl.Duration):
        raise Unsupported(f"an argument of {value.dtype}")
    old, new = Clock.of(value.dtype).per_second, Clock.of(call.dtype).per_second
    return scaled(value.expr, new // old) if call.version < (2, 0) and new > old else cast(value, call.dtype, True).expr


@elementwise(*names("TimeStamp"))
def _timestamp(call: Call) -> p.Expr:
    (value,), (unit,) = call.args, call.options
    if not isinstance(value.dtype, pl.Date | pl.Datetime):
        raise Unsupported(f"an argument of {value.dtype}")
    return cast(value, pl.Datetime(unit)).expr
