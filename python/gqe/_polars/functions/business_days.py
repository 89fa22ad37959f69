"""Business days. Each has a rank, which is how many come before it, so counting and adding are arithmetic on ranks."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import polars as pl

from ... import _plan as p
from .. import reveal, zones
from ..errors import Unsupported
from ..registry import Call, elementwise
from ..ticks import Clock, floored, integer_of, within
from ..value import Value
from . import casts
from .lists import ONE

# 1970-01-01 was a Thursday.
_SINCE_MONDAY = 3
_MOST_HOLIDAYS = 86_400


def _at(values: Sequence[int], place: p.Expr) -> p.Expr:
    return p.case((p.eq(place, p.integer(i)), p.integer(value)) for i, value in enumerate(values))


def _count_up_to(ascending: Sequence[int], x: p.Expr) -> p.Expr:
    """How many constants are at most x. gqe's search of a zone's spans finds that, if each span has its count as its offset."""
    steps = b"".join(zones.SPAN.pack(start, count, 0, b"") for count, start in enumerate([-(2**62), *ascending]))
    return p.call("ticks_offset", x, ONE, p.literal(steps, p.BLOB))


class _Calendar:
    def __init__(self, call: Call) -> None:
        options, serialised = call.options
        mask, holidays = options["week_mask"], pl.DataFrame().select(reveal.expression(serialised)).to_series()
        if not any(mask) or holidays.dtype != pl.List(pl.Date) or len(holidays) != 1 or holidays.has_nulls():
            raise Unsupported("an empty week, or holidays that are not one list of dates")
        if holidays[0].has_nulls() or len(holidays[0]) > _MOST_HOLIDAYS:
            raise Unsupported("a null holiday, or too many")
        self._weekdays = [day for day in range(7) if mask[day]]
        self._before = [0, *itertools.accumulate(map(int, mask[:6]))]
        self._holidays = sorted({day for day in holidays[0].to_physical() if mask[(day + _SINCE_MONDAY) % 7]})

    def rank(self, days: p.Expr) -> p.Expr:
        """That of the first business day from a day on."""
        since = p.call("+", days, p.integer(_SINCE_MONDAY))
        rank = p.call("+", p.call("*", floored(since, 7), p.integer(len(self._weekdays))), _at(self._before, within(since, 7)))
        return p.call("-", rank, _count_up_to([day + 1 for day in self._holidays], days)) if self._holidays else rank

    def rank_after(self, days: p.Expr) -> p.Expr:
        return self.rank(p.call("+", days, ONE))

    def is_open(self, days: p.Expr) -> p.Expr:
        return p.call("<", self.rank(days), self.rank_after(days))

    def day(self, rank: p.Expr) -> p.Expr:
        week = len(self._weekdays)
        if self._holidays:
            weeks = (divmod(day + _SINCE_MONDAY, 7) for day in self._holidays)
            ranks = [whole * week + self._before[left] - i for i, (whole, left) in enumerate(weeks)]
            rank = p.call("+", rank, _count_up_to(ranks, rank))
        in_week = _at([day - _SINCE_MONDAY for day in self._weekdays], within(rank, week))
        return p.call("+", p.call("*", floored(rank, week), p.integer(7)), in_week)


def _days(value: Value) -> p.Expr:
    if not isinstance(value.dtype, pl.Date | pl.Datetime):
        raise Unsupported(f"an argument of {value.dtype}")
    if value.dtype == pl.Date:
        return integer_of(value)
    clock = Clock.of(value.dtype)
    return floored(clock.wall(value.expr), clock.per_day)


@elementwise("Business.IsBusinessDay")
def _is_business_day(call: Call) -> p.Expr:
    return _Calendar(call).is_open(_days(call.args[0]))


@elementwise("Business.BusinessDayCount")
def _count(call: Call) -> p.Expr:
    if any(arg.dtype != pl.Date for arg in call.args):
        raise Unsupported("an argument that is not a Date")
    calendar, (start, end) = _Calendar(call), map(_days, call.args)
    backward = p.call("-", calendar.rank_after(end), calendar.rank_after(start))
    return p.when(p.call(">", start, end), backward, p.call("-", calendar.rank(end), calendar.rank(start)))


@elementwise("Business.AddBusinessDay")
def _add(call: Call) -> p.Expr:
    (value, count), calendar, roll = call.args, _Calendar(call), call.options[0]["roll"]
    if count.dtype not in (pl.Int32, pl.Int64, pl.UInt32, pl.UInt64):
        raise Unsupported(f"a number of days of {count.dtype}")
    days, n = _days(value), p.cast(casts.cast(count, pl.Int32()).expr, p.BIGINT)
    rank = p.call("-", calendar.rank_after(days), ONE) if roll == "Backward" else calendar.rank(days)
    moved = calendar.day(p.call("+", rank, n))
    if value.dtype == pl.Date:
        result = p.retype(moved, p.DATE)
    else:
        clock = Clock.of(value.dtype)
        result = clock.instant(
            p.call("+", p.call("*", moved, p.integer(clock.per_day)), within(clock.wall(value.expr), clock.per_day))
        )
    if roll != "Raise":
        return result
    closed = p.and_(p.not_(calendar.is_open(days)), p.not_null(n))
    return p.when(closed, call.fail(pl.exceptions.ComputeError, "a date is not a business date; use `roll`"), result)
