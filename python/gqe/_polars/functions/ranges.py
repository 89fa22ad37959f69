"""Ranges of integers, dates and times, and evenly spaced samples: as new rows, or as a list in each row."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import Unsupported, fail
from ..registry import Call, elementwise, unaligned
from ..ticks import ZERO, Clock, Period
from ..value import Value
from . import casts
from .lists import ONE, kept, mapped


def _names(*functions: str) -> list[str]:
    return [f"RangeFunction.{function}" for function in functions]


def _scalar(call: Call, i: int) -> Value:
    """An argument that must be one value, and not NULL."""
    value = call.context.scalar(call.args[i])
    if value.is_literal and value.literal is not None:
        return value
    return Value(p.coalesce(value.expr, fail(Unsupported, "a null argument of a range", physical(value.dtype))), value.dtype)


def _steps(span: p.Expr, step: int) -> p.Expr:
    """How many multiples of a step, from 0 on, come before the end of a span."""
    count = p.call("//", p.call("+", p.cast(span, p.HUGEINT), p.integer(step - 1 if step > 0 else step + 1)), p.integer(step))
    return p.cast(p.when(p.call("<", count, ZERO), ZERO, count), p.BIGINT)


def _each_below(count: p.Expr, body: Callable[[p.Expr], p.Expr]) -> p.Expr:
    return mapped(Value(p.call("range", count), pl.List(pl.Int64)), lambda place: body(place.expr))


def _is_length(call: Call, end: Value) -> bool:
    """Whether it is `pl.len()`, in an integer that holds it."""
    count = end.expr
    while count.kind == "cast" or count.kind == "call" and count.head[0] == "wrapping_cast":
        if (count.head[0] if count.kind == "cast" else count.args[1].head[1]) not in (p.BIGINT, p.UBIGINT, p.UINTEGER):
            return False
        count = count.args[0]
    return count == call.context.rows.count()


@unaligned(*_names("IntRange"))
def _int_range(call: Call) -> Value:
    (step, _), (start, end) = call.options, (_scalar(call, i) for i in range(2))
    if step == 0 or call.dtype == pl.Int128:
        raise Unsupported("a step of 0" if step == 0 else "a range of Int128")
    if step == 1 and start.is_literal and start.literal == 0 and _is_length(call, call.args[1]):
        return Value(p.cast(call.context.rows.position(), call.type), call.dtype, call.context.rows)
    count = _steps(p.call("-", p.cast(end.expr, p.HUGEINT), p.cast(start.expr, p.HUGEINT)), step)
    rows, place, (first,) = call.context.generate(count, [start.expr])
    return Value(p.cast(p.call("+", first, p.call("*", place, p.integer(step))), call.type), call.dtype, rows)


@elementwise(*_names("IntRanges"))
def _int_ranges(call: Call) -> p.Expr:
    if any(arg.dtype != pl.Int64 for arg in call.args):
        raise Unsupported("an argument that is not Int64")
    start, end, step = call.exprs
    stuck = fail(pl.exceptions.InvalidOperationError, "step must not be zero", p.BIGINT)
    step = p.when(p.and_(p.eq(step, ZERO), p.not_null(start), p.not_null(end)), stuck, step)
    return casts.cast(Value(p.call("range", start, end, step), pl.List(pl.Int64)), call.dtype).expr


class _Moments:
    """The values of a range of dates or times. Each is a multiple of the period after the start, so short months cost nothing."""

    def __init__(self, call: Call, start: Value, end: Value, dtype: DType) -> None:
        interval, closed = call.options[:2]
        held = pl.Datetime("us") if dtype == pl.Date else dtype
        if interval is None or dtype != pl.Date and not start.dtype == end.dtype == dtype:
            raise Unsupported(f"a range from {start.dtype} to {end.dtype}, or without an interval")
        self._dtype, self._held, self._clock, self._period = dtype, held, Clock.of(held), Period.of(interval)
        self._step = self._period.ticks(self._clock.per_second)
        if not 0 < self._step < 2**62 or dtype == pl.Date and self._period.nanos:
            raise Unsupported("an interval that is not positive, or that is too fine")
        self.start, end_ticks = (casts.cast(value, held).expr for value in (start, end))
        self.stop = p.call("+", end_ticks, ONE) if closed in ("both", "right") else end_ticks
        self._skipped = int(closed in ("right", "none"))
        self.is_even = self._clock.is_constant(self._period)

    @property
    def count(self) -> p.Expr:
        """If the steps are uneven, this is a few too many: clocks change by a day at most, and months have 28 or more."""
        spare = 0 if self.is_even else self._clock.per_day
        return _steps(p.call("+", p.call("-", self.stop, self.start), p.integer(spare - self._skipped * self._step)), self._step)

    def ticks(self, start: p.Expr, place: p.Expr) -> p.Expr:
        period = Period(nanos=self._step * (10**9 // self._clock.per_second)) if self.is_even else self._period
        return self._clock.add(start, period, p.call("+", place, ONE) if self._skipped else place)

    def value(self, ticks: p.Expr) -> p.Expr:
        return casts.cast(Value(ticks, self._held), self._dtype).expr


@unaligned(*_names("DateRange", "DatetimeRange", "TimeRange"))
def _temporal_range(call: Call) -> Value:
    moments = _Moments(call, _scalar(call, 0), _scalar(call, 1), call.dtype)
    rows, place, (start, stop) = call.context.generate(moments.count, [moments.start, moments.stop])
    ticks = moments.ticks(start, place)
    return Value(moments.value(ticks), call.dtype, rows if moments.is_even else rows.keep(p.call("<", ticks, stop)))


@elementwise(*_names("DateRanges", "DatetimeRanges", "TimeRanges"))
def _temporal_ranges(call: Call) -> p.Expr:
    moments = _Moments(call, call.args[0], call.args[1], call.dtype.inner)
    ticks = Value(_each_below(moments.count, lambda place: moments.ticks(moments.start, place)), pl.List(pl.Int64))
    if not moments.is_even:
        ticks = kept(ticks, lambda t: p.call("<", t.expr, moments.stop))
    return mapped(ticks, lambda t: moments.value(t.expr)) if call.dtype.inner == pl.Date else ticks.expr


def _bounds(start: Value, end: Value, dtype: DType) -> list[p.Expr]:
    """The ends of a linear space, as the floats that Polars computes it in."""
    if dtype.is_temporal() and start.dtype == end.dtype:
        start, end = casts.cast(start, dtype), casts.cast(end, dtype)
    elif not all(side.dtype.is_integer() or side.dtype.is_float() for side in (start, end)):
        raise Unsupported(f"a linear space from {start.dtype} to {end.dtype}")
    return [casts.cast(side, dtype if dtype == pl.Float32 else pl.Float64()).expr for side in (start, end)]


def _sample(call: Call, dtype: DType, start: p.Expr, end: p.Expr, count: p.Expr, place: p.Expr) -> p.Expr:
    closed, float_ = call.options[0], dtype if dtype == pl.Float32 else pl.Float64()
    type_ = physical(float_)
    gaps = p.call("+", count, p.integer({"both": -1, "none": 1}.get(closed, 0)))
    gap = p.call("/", p.call("-", end, start), p.cast(gaps, type_))
    first = start if closed in ("both", "left") else p.call("+", start, gap)
    last = end if closed in ("both", "right") else p.call("-", end, gap)
    only = {"right": end, "none": p.call("*", p.call("+", end, start), p.literal(0.5, type_))}.get(closed, start)
    between = p.call("+", p.call("*", p.cast(place, type_), gap), first)
    sample = p.case([(p.eq(count, ONE), only), (p.eq(p.call("+", place, ONE), count), last)], between)
    return casts.cast(Value(sample, float_), dtype).expr


def _count(value: Value) -> p.Expr:
    if not value.dtype.is_integer():
        raise Unsupported(f"a number of samples of {value.dtype}")
    return p.cast(p.cast(value.expr, p.UBIGINT), p.BIGINT)  # a negative one fails, and Polars then raises its error


@unaligned(*_names("LinearSpace"))
def _linear_space(call: Call) -> Value:
    start, end, samples = (_scalar(call, i) for i in range(3))
    rows, place, (low, high, count) = call.context.generate(_count(samples), [*_bounds(start, end, call.dtype), _count(samples)])
    return Value(_sample(call, call.dtype, low, high, count, place), call.dtype, rows)


@elementwise(*_names("LinearSpaces"))
def _linear_spaces(call: Call) -> p.Expr:
    (_, width), dtype = call.options, call.dtype.inner
    low, high = _bounds(call.args[0], call.args[1], dtype)
    count = _count(call.args[2]) if width is None else p.integer(width)
    samples = _each_below(count, lambda place: _sample(call, dtype, low, high, count, place))
    return p.when(p.and_(p.not_null(low), p.not_null(high)), samples)
