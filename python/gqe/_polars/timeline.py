"""The column along which windows of time are measured."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from .. import _plan as p
from .dtypes import DType, physical
from .errors import Unsupported, fail
from .formulas import above, minus, plus, times
from .rows import Rows
from .sliding import Sliding
from .ticks import Clock, Period, floored, integer_of
from .value import Value

# As Polars' plan has it: months, weeks, days, nanoseconds, whether it was given as a number, and whether it is negative.
Duration = Sequence[int]


def negated(duration: Duration) -> Duration:
    return (*duration[:5], not duration[5])


def open_ends(closed: str) -> tuple[p.Expr, p.Expr]:
    """The ticks, 0 or 1, that a window leaves out at its start and at its end."""
    return p.integer(int(closed in ("right", "none"))), p.integer(int(closed in ("left", "none")))


class Timeline(NamedTuple):
    """As in Polars, a Date is its midnight in microseconds, and an integer is nanoseconds."""

    ticks: p.Expr
    clock: Clock
    dtype: DType

    @classmethod
    def of(cls, index: Value) -> Timeline:
        if index.rows is None:
            raise Unsupported("an index that is a scalar")
        if index.dtype == pl.Date:
            clock = Clock(10**6)
            return cls(times(integer_of(index), p.integer(clock.per_day)), clock, index.dtype)
        if isinstance(index.dtype, pl.Datetime):
            return cls(index.expr, Clock.of(index.dtype), index.dtype)
        if index.dtype not in (pl.Int32, pl.Int64, pl.UInt32, pl.UInt64):
            raise Unsupported(f"an index of {index.dtype}")
        return cls(integer_of(index), Clock(10**9), index.dtype)

    def period(self, duration: Duration) -> Period:
        period = Period.of(duration)
        if bool(duration[4]) != self.dtype.is_integer() and (any(period) or duration[4]):
            raise Unsupported(f"a duration that does not suit an index of {self.dtype}")
        return period

    def length(self, duration: Duration) -> Period:
        period = self.period(duration)
        if period.ticks(self.clock.per_second) <= 0:
            raise Unsupported("a duration that is not positive")
        return period

    def constant(self, duration: Duration) -> int | None:
        """Its ticks, if they are always as many."""
        period = self.period(duration)
        return period.ticks(self.clock.per_second) if self.clock.is_constant(period) else None

    def value(self, ticks: p.Expr, dtype: DType) -> Value:
        days = p.retype(floored(ticks, self.clock.per_day), p.DATE)
        return Value(days if dtype == pl.Date else p.cast(ticks, physical(dtype)), dtype)

    def checked(self, rows: Rows, unsorted: type[Exception]) -> Timeline:
        """It fails unless it rises within each group, and has no nulls."""
        # Programs may look for these words of Polars.
        complaint = "input data is not sorted" if rows.keys else "argument in operation 'rolling' is not sorted"
        faults = [
            (
                p.is_null(self.ticks),
                fail(pl.exceptions.ComputeError, "null values in the index are not supported, fill nulls", p.BIGINT),
            ),
            (above(rows.window("lag", self.ticks), self.ticks), fail(unsorted, complaint, p.BIGINT)),
        ]
        ticks = p.case(faults, self.ticks)
        return self._replace(ticks=ticks if rows.mask is None else p.when(rows.mask, ticks))

    def frames(self, rows: Rows, offset: Duration, period: Duration, closed: str) -> Sliding:
        """Each row's window starts `offset` from it. Rows need not be in order."""
        shift, length = self.period(offset), self.length(period)
        by = [p.SortKey(self.ticks)]
        start = self.clock.add(self.ticks, shift)
        trailing = shift == Period(*(-part for part in length))
        end = self.ticks if trailing else self.clock.add(start, length)
        if not (self.clock.is_constant(shift) and self.clock.is_constant(length)):
            # A calendar may take a later row to an earlier time, but Polars' windows never move back.
            start, end = (rows.window("max", bound, span=p.RUNNING, order_by=by) for bound in (start, end))
        first, last = open_ends(closed)
        until = p.CURRENT_ROW if trailing and closed in ("right", "both") else p.following(minus(end, last))
        return Sliding.over(rows, p.Span("range", p.preceding(plus(start, first)), until), by)
