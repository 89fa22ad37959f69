"""Making dates, times and durations of their parts."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from ... import _plan as p
from ..dtypes import DType
from ..errors import Unsupported, fail
from ..registry import Call, elementwise
from ..ticks import NANOS_PER_SECOND, Clock, between, scaled, truncated
from ..value import Value, constant
from . import casts, operators
from .temporal_fields import date_field, names, time_field

_PART_DTYPES = (pl.Int32(), pl.Int8(), pl.Int8(), pl.Int8(), pl.Int8(), pl.Int8(), pl.Int32())
_DURATION_NANOS = (7 * 86_400 * 10**9, 86_400 * 10**9, 3600 * 10**9, 60 * 10**9, 10**9, 10**6, 10**3, 1)


def _parts(values: Sequence[Value], strict: bool) -> list[p.Expr]:
    return [p.cast(casts.cast(value, dtype, strict).expr, p.BIGINT) for value, dtype in zip(values, _PART_DTYPES, strict=False)]


def _date(year: p.Expr, month: p.Expr, day: p.Expr, *others: p.Expr) -> p.Expr:
    """The days since 1970. It is NULL if any part is, even one of the others."""
    invalid = fail(pl.exceptions.ComputeError, "Invalid date components supplied", p.BIGINT)
    first = p.call("make_date", year, month, p.integer(1))
    days = p.call("+", p.retype(first, p.BIGINT), p.call("-", day, p.integer(1)))
    in_month = p.and_(p.call(">=", day, p.integer(1)), p.call("<=", day, p.call("days_in_month", first)))
    missing = p.or_(*map(p.is_null, (year, month, day, *others)))
    no_month = p.not_(p.and_(between(year, -262_143, 262_142), between(month, 1, 12)))
    return p.case([(missing, p.null(p.BIGINT)), (no_month, invalid), (in_month, days)], invalid)


def _datetime(parts: Sequence[p.Expr], nanos: p.Expr, ambiguous: Value, dtype: DType) -> p.Expr:
    clock, (hour, minute, second) = Clock.of(dtype), parts[3:6]
    leap = p.and_(p.eq(second, p.integer(59)), between(nanos, 0, 2 * NANOS_PER_SECOND - 1))
    fraction_fits = p.or_(between(nanos, 0, NANOS_PER_SECOND - 1), leap)
    valid = p.and_(between(hour, 0, 23), between(minute, 0, 59), between(second, 0, 59), fraction_fits)
    seconds = p.call("+", scaled(p.call("+", scaled(hour, 60), minute), 60), second)
    time = p.call("+", scaled(seconds, clock.per_second), truncated(nanos, NANOS_PER_SECOND // clock.per_second))
    invalid = fail(pl.exceptions.ComputeError, "Invalid time components supplied", p.BIGINT)
    time = p.when(p.and_(p.not_(valid), *map(p.not_null, (*parts[:6], nanos))), invalid, time)
    wall = p.call("+", p.call("*", _date(*parts[:6], nanos), p.integer(clock.per_day)), time)
    return wall if clock.is_utc else clock.instant(wall, ambiguous)


def _nanos(micros: p.Expr) -> p.Expr:
    return p.cast(p.call("wrapping_cast", scaled(micros, 1000), p.null(p.INTEGER)), p.BIGINT)


@elementwise(*names("DatetimeFunction"))
def _from_parts(call: Call) -> p.Expr:
    parts = _parts(call.args, strict=False)
    return _datetime(parts, _nanos(parts[6]), call.args[7], call.dtype)


@elementwise(*names("Replace"))
def _replace(call: Call) -> p.Expr:
    value, *given = call.args
    own = [date_field(value, field) for field in ("Year", "Month", "Day")]
    if value.dtype != pl.Date:
        own += [time_field(value, field) for field in ("Hour", "Minute", "Second", "Nanosecond")]
    new = _parts(given[: len(own)], strict=True)
    new[6:] = map(_nanos, new[6:])
    parts = [old if arg.dtype == pl.Null else p.coalesce(part, old) for arg, part, old in zip(given, new, own, strict=False)]
    made = p.retype(_date(*parts), p.DATE) if value.dtype == pl.Date else _datetime(parts, parts[6], given[7], call.dtype)
    return p.when(p.not_null(value.expr), made)


@elementwise(*names("Duration"))
def _duration(call: Call) -> p.Expr:
    tick = NANOS_PER_SECOND // Clock.of(call.dtype).per_second
    if any(arg.dtype not in (pl.Int64, pl.Float64) for arg in call.args):
        raise Unsupported("a part that is neither Int64 nor Float64")
    own = _DURATION_NANOS.index(tick)
    total = call.args[own]
    for arg, unit in reversed(list(zip(call.args, _DURATION_NANOS, strict=True))):  # floats are summed in Polars' order
        if unit == tick or arg.is_literal and arg.literal == 0:
            continue
        if unit > tick:
            term = operators.binary("Multiply", arg, constant(unit // tick, arg.dtype), arg.dtype).expr
        elif arg.dtype == pl.Int64:
            term = truncated(arg.expr, tick // unit)
        else:
            term = p.call("trunc", p.call("/", arg.expr, p.literal(float(tick // unit), p.DOUBLE)))
        dtype = pl.Int64() if total.dtype == arg.dtype == pl.Int64 else pl.Float64()
        total = operators.binary("Plus", casts.cast(total, dtype), casts.cast(Value(term, arg.dtype), dtype), dtype)
    return casts.cast(total, pl.Int64()).expr
