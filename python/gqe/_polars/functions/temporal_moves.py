"""Moving dates and times: by periods, to the ends of months, and between zones."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import polars as pl

from ... import _plan as p
from ..dtypes import DType
from ..errors import Unsupported, fail
from ..registry import Call, elementwise
from ..ticks import NANOS_PER_SECOND, Clock, Period, floored, integer_of, truncated
from ..value import Value
from .temporal_fields import names


def _moved(expr: p.Expr, dtype: DType, move: Callable[[Clock, p.Expr], p.Expr], *, forward: bool = False) -> p.Expr:
    """Polars moves a Date as its midnight. It rounds the result down if it adds, and otherwise toward 1970."""
    if isinstance(dtype, pl.Datetime):
        return move(Clock.of(dtype), expr)
    if dtype != pl.Date:
        raise Unsupported(f"an argument of {dtype}")
    clock = Clock(10**6 if forward else 10**3)
    moved = move(clock, p.call("*", p.retype(expr, p.BIGINT), p.integer(clock.per_day)))
    return p.retype((floored if forward else truncated)(moved, clock.per_day), p.DATE)


def add_duration(expr: p.Expr, dtype: DType, duration: Sequence[int], times: p.Expr | None = None) -> p.Expr:
    """Adds to a Date or Datetime a duration from Polars' plan, or a BIGINT multiple of it."""
    return _moved(expr, dtype, lambda clock, t: clock.add(t, Period.of(duration), times), forward=True)


def truncate(expr: p.Expr, dtype: DType, duration: Sequence[int]) -> p.Expr:
    """Takes a Date or Datetime back to a multiple of a duration from Polars' plan."""
    return _moved(expr, dtype, lambda clock, t: clock.truncate(t, Period.of(duration)))


def _parts(period: Value, clock: Clock, t: p.Expr) -> list[p.Expr]:
    """The months, weeks, days and ticks of each row's period."""
    if period.dtype != pl.String:
        raise Unsupported(f"a duration given as {period.dtype}")
    months, weeks, days, nanos = (p.call("ticks_period", period.expr, p.integer(part)) for part in range(4))
    invalid = fail(pl.exceptions.InvalidOperationError, "a duration string is not of the form '1y2mo3d4h'", p.BIGINT)
    nanos = p.coalesce(nanos, p.when(p.and_(p.not_null(period.expr), p.not_null(t)), invalid))
    return [months, weeks, days, truncated(nanos, NANOS_PER_SECOND // clock.per_second)]


@elementwise(*names("OffsetBy"))
def _offset_by(call: Call) -> p.Expr:
    value, by = call.args

    def move(clock: Clock, t: p.Expr) -> p.Expr:
        if by.is_literal and isinstance(by.literal, str):
            return clock.add(t, Period.parse(by.literal))
        *whole, ticks = _parts(by, clock, t)
        return p.call("wrapping_add", clock.call("ticks_shift", t, *whole), ticks)

    return _moved(value.expr, value.dtype, move, forward=True)


@elementwise(*names("Truncate", "Round"))
def _truncate(call: Call) -> p.Expr:
    value, every = call.args
    rounds = call.name.endswith("Round")

    def move(clock: Clock, t: p.Expr) -> p.Expr:
        if not (every.is_literal and isinstance(every.literal, str)):
            return _truncate_by_row(clock, t, every, rounds)
        period = Period.parse(every.literal)
        length = period.ticks(clock.per_second)
        if value.dtype != pl.Date and clock.is_utc and min(period) >= 0 and not (period.months or period.weeks):
            if not length and not rounds:
                return t
            period = Period(nanos=length * NANOS_PER_SECOND // clock.per_second)  # here days may mix with shorter units
        return clock.truncate(p.call("+", t, p.integer(length // 2)) if rounds and length < 2**63 else t, period)

    return _moved(value.expr, value.dtype, move)


def _truncate_by_row(clock: Clock, t: p.Expr, every: Value, rounds: bool) -> p.Expr:
    months, weeks, days, ticks = parts = _parts(every, clock, t)
    length = p.call("+", p.call("*", days, p.integer(clock.per_day)), ticks)
    if rounds:
        long_days = p.call("+", p.call("*", months, p.integer(28)), p.call("*", weeks, p.integer(7)))
        t = p.call("+", t, truncated(p.call("+", p.call("*", long_days, p.integer(clock.per_day)), length), 2))
    signs = p.call("list_sum", p.make_list(*(p.call("sign", part) for part in parts)))
    other = fail(Unsupported, "a duration that is not positive, or that mixes units", p.BIGINT)
    return p.when(p.call("<>", signs, p.integer(1)), other, clock.call("ticks_truncate", t, months, weeks, length))


@elementwise(*names("MonthStart", "MonthEnd"))
def _end_of_month(call: Call) -> p.Expr:
    (value,) = call.args

    def move(clock: Clock, t: p.Expr) -> p.Expr:
        wall = clock.wall(t)
        date = p.coalesce(clock.date(wall), p.when(p.not_null(t), fail(Unsupported, "a date out of range", p.DATE)))
        day = p.call("days_in_month", date) if call.name.endswith("End") else p.integer(1)
        return clock.instant(p.call("+", wall, p.call("*", p.call("-", day, p.call("day", date)), p.integer(clock.per_day))))

    return _moved(value.expr, value.dtype, move)


@elementwise(*names("ConvertTimeZone", "WithTimeUnit"))
def _relabel(call: Call) -> p.Expr:
    (value,) = call.args
    if not isinstance(value.dtype, pl.Datetime | pl.Duration) or type(value.dtype) is not type(call.dtype):
        raise Unsupported(f"an argument of {value.dtype}")
    return value.expr


@elementwise(*names("ReplaceTimeZone"))
def _replace_time_zone(call: Call) -> p.Expr:
    (value, ambiguous), (_, non_existent) = call.args, call.options
    if not isinstance(value.dtype, pl.Datetime):
        raise Unsupported(f"an argument of {value.dtype}")
    old, new = Clock.of(value.dtype), Clock.of(call.dtype)
    if old.is_utc and new.is_utc or old == new and ambiguous.is_literal and ambiguous.literal == "raise":
        return value.expr
    return new.instant(old.wall(value.expr), ambiguous, skipped_is_null=non_existent == "null")


@elementwise(*names("Combine"))
def _combine(call: Call) -> p.Expr:
    value, time = call.args
    if not isinstance(value.dtype, pl.Date | pl.Datetime) or time.dtype != pl.Time:
        raise Unsupported(f"arguments of {value.dtype} and {time.dtype}")
    clock = Clock.of(call.dtype)
    days = integer_of(value) if value.dtype == pl.Date else floored(value.expr, Clock.of(value.dtype).per_day)
    since_midnight = truncated(time.expr, NANOS_PER_SECOND // clock.per_second)
    return clock.instant(p.call("+", p.call("*", days, p.integer(clock.per_day)), since_midnight))
