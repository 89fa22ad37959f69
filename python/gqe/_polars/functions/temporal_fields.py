"""The fields of dates and times, and the totals of durations."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from ... import _plan as p
from ..errors import Unsupported, fail
from ..registry import Call, elementwise
from ..ticks import FIRST_DAY, LAST_DAY, NANOS_PER_SECOND, Clock, between, floored, integer_of, scaled, truncated, within
from ..value import Value


def _spans_of_years(years: int) -> Callable[[p.Expr], p.Expr]:
    return lambda date: p.call("+", floored(p.call("-", p.call("year", date), p.integer(1)), years), p.integer(1))


def _is_leap_year(date: p.Expr) -> p.Expr:
    return p.eq(p.call("days_in_month", p.call("make_date", p.call("year", date), p.integer(2), p.integer(1))), p.integer(29))


_IN_SQL = {
    "Year": "year", "IsoYear": "isoyear", "Quarter": "quarter", "Month": "month", "DaysInMonth": "days_in_month",
    "Week": "week", "WeekDay": "isodow", "Day": "day", "OrdinalDay": "dayofyear",
}  # fmt: skip
_COMPOSED = {"Millennium": _spans_of_years(1000), "Century": _spans_of_years(100), "IsLeapYear": _is_leap_year}
# Each field's unit, and the unit that it is counted within, in nanoseconds.
_OF_TIME = {
    "Hour": (3600 * 10**9, 86_400 * 10**9), "Minute": (60 * 10**9, 3600 * 10**9), "Second": (10**9, 60 * 10**9),
    "Millisecond": (10**6, 10**9), "Microsecond": (10**3, 10**9), "Nanosecond": (1, 10**9), "Time": (1, 86_400 * 10**9),
}  # fmt: skip
_TOTALS = {"TotalDays": 86_400 * 10**9} | {f"Total{name}s": unit for name, (unit, _) in _OF_TIME.items() if name != "Time"}


def names(*functions: str) -> list[str]:
    """The names that functions of the dt namespace have in Polars' plan."""
    return [f"TemporalFunction.{function}" for function in functions]


def _function(call: Call) -> str:
    return call.name.removeprefix("TemporalFunction.")


def date_field(value: Value, function: str) -> p.Expr:
    """A field of a Date or Datetime, which is NULL outside Polars' calendar."""
    field = _COMPOSED.get(function) or (lambda date: p.call(_IN_SQL[function], date))
    if value.dtype == pl.Date:
        result = p.when(between(value.expr, FIRST_DAY, LAST_DAY, p.DATE), field(value.expr))
    elif isinstance(value.dtype, pl.Datetime):
        clock = Clock.of(value.dtype)
        result = field(clock.date(clock.wall(value.expr)))
    else:
        raise Unsupported(f"an argument of {value.dtype}")
    if function != "WeekDay":  # which some versions find without the calendar
        return result
    return p.coalesce(result, p.when(p.not_null(value.expr), fail(Unsupported, "a date out of range", p.BIGINT)))


def time_field(value: Value, function: str) -> p.Expr:
    """A field of a Time or Datetime."""
    if isinstance(value.dtype, pl.Duration):
        raise Unsupported(f"an argument of {value.dtype}")
    clock = Clock.of(value.dtype)
    tick, (unit, whole) = NANOS_PER_SECOND // clock.per_second, _OF_TIME[function]
    field = _in_unit(within(clock.wall(value.expr), whole // tick), tick, unit)
    if tick == 1 or function == "Time":
        return field
    return p.when(between(value.expr, FIRST_DAY * clock.per_day, (LAST_DAY + 1) * clock.per_day - 1), field)


def _in_unit(ticks: p.Expr, tick: int, unit: int) -> p.Expr:
    return truncated(ticks, unit // tick) if unit >= tick else scaled(ticks, tick // unit)


@elementwise(*names(*_IN_SQL, *_COMPOSED))
def _of_date(call: Call) -> p.Expr:
    return date_field(call.args[0], _function(call))


@elementwise(*names(*_OF_TIME))
def _of_time(call: Call) -> p.Expr:
    return time_field(call.args[0], _function(call))


@elementwise(*names("Date"))
def _date(call: Call) -> p.Expr:
    (value,) = call.args
    if value.dtype == pl.Date:
        return value.expr
    if not isinstance(value.dtype, pl.Datetime):
        raise Unsupported(f"an argument of {value.dtype}")
    clock = Clock.of(value.dtype)
    return p.retype(floored(clock.wall(integer_of(value)), clock.per_day), p.DATE)


@elementwise(*names(*_TOTALS))
def _total(call: Call) -> p.Expr:
    (value,), (fractional,) = call.args, call.options
    if not isinstance(value.dtype, pl.Duration):
        raise Unsupported(f"an argument of {value.dtype}")
    tick, unit = NANOS_PER_SECOND // Clock.of(value.dtype).per_second, _TOTALS[_function(call)]
    if fractional:
        return p.call("*", p.cast(value.expr, p.DOUBLE), p.literal(1 / (unit / tick), p.DOUBLE))
    return _in_unit(value.expr, tick, unit)


@elementwise(*names("BaseUtcOffset", "DSTOffset"))
def _offset(call: Call) -> p.Expr:
    (value,) = call.args
    clock = Clock.of(value.dtype)
    if clock.zone is None:
        raise Unsupported(f"an argument of {value.dtype}")
    ticks = clock.call("ticks_saving", value.expr)
    if _function(call) == "BaseUtcOffset":
        ticks = p.call("-", clock.call("ticks_offset", value.expr), ticks)
    return truncated(ticks, clock.per_second // 1000)
