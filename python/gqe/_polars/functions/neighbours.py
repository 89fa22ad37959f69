"""The functions of a row's neighbours: shifts, differences, fills, peaks and runs."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from .. import reductions
from ..dtypes import TICKS_PER_SECOND, physical
from ..errors import Unsupported, fail
from ..formulas import ONE, ZERO, above, at_least, minus, plus, ratio, times
from ..reductions import as_double, is_plain_number, require, ticks
from ..registry import Call, sequence, unaligned
from ..rows import Rows
from ..value import Value, constant
from .casts import cast


def _shifting(call: Call) -> tuple[Value, Rows, p.Expr]:
    """The first argument, its rows, and the number of places that the second says."""
    value, places = call.context.as_rows(call.args[0]), call.context.scalar(call.args[1])
    assert value.rows is not None
    require(places.dtype, places.dtype.is_integer())
    if places.is_literal and places.literal is not None:
        return value, value.rows, p.integer(places.literal)
    return value, value.rows, p.coalesce(p.cast(places.expr, p.BIGINT), fail(Unsupported, "a shift by null", p.BIGINT))


@unaligned("shift", "shift_and_fill")
def _shift(call: Call) -> Value:
    value, rows, places = _shifting(call)
    # Polars may take another number for a decimal's last digits.
    require(value.dtype, not value.dtype.is_decimal() or all(arg.dtype in (value.dtype, pl.Null) for arg in call.args[2:]))
    fill = [cast(call.context.scalar(arg), call.dtype, True).expr for arg in call.args[2:]]
    return Value(rows.window("lag", cast(value, call.dtype, True).expr, places, *fill), call.dtype, rows)


@unaligned("diff")
def _diff(call: Call) -> Value:
    value, rows, places = _shifting(call)
    require(value.dtype, value.dtype.is_numeric() or value.dtype.is_temporal())
    x = ticks(value) if value.dtype.is_temporal() else p.cast(value.expr, call.type, or_null=True)
    exact = value.dtype.is_integer() or value.dtype.is_temporal()
    change = p.call("wrapping_subtract" if exact else "-", x, rows.window("lag", x, places))
    if value.dtype == pl.Date:
        change = times(change, p.integer(86_400 * TICKS_PER_SECOND[call.dtype.time_unit]))
    kept = rows.keep(rows.window("lag", p.TRUE, places)) if call.options == ("drop",) else rows
    return Value(p.cast(change, call.type), call.dtype, kept)


@unaligned("pct_change")
def _relative_change(call: Call) -> Value:
    value, rows, places = _shifting(call)
    x = p.cast(as_double(value), call.type)
    before = rows.window("lag", x, places)
    return Value(ratio(minus(x, before), before), call.dtype, rows)


def _nearest(rows: Rows, x: p.Expr, direction: str, limit: int | None = None) -> p.Expr:
    """The row's value or, in place of a null, that which a fill in this direction gives it."""
    if direction == "forward":
        return rows.window("last_value", x, span=p.rows_between(limit and -limit, 0), ignore_nulls=True)
    return rows.window("first_value", x, span=p.rows_between(0, limit), ignore_nulls=True)


@sequence("fill_null_with_strategy")
def _fill(call: Call) -> p.Expr:
    (value,), (strategy, limit) = call.args, call.options
    dtype, rows = value.dtype, call.rows
    numeric = dtype.is_numeric() or dtype.is_temporal()
    if strategy in ("forward", "backward"):
        return _nearest(rows, value.expr, strategy, limit)
    if strategy in ("min", "max"):
        filler = reductions.extreme(rows, value, strategy, propagate_nans=False)
    elif strategy == "mean":
        require(dtype, numeric)
        whole = not dtype.is_float()
        filler = rows.agg("avg", p.retype(value.expr, p.HUGEINT) if whole else value.expr)
        filler = p.retype(p.cast(p.call("trunc", filler), p.HUGEINT), call.type) if whole else p.cast(filler, call.type)
    elif strategy == "zero" and isinstance(dtype, pl.String | pl.Binary):
        filler = constant("" if dtype == pl.String else b"", dtype).expr
    else:
        require(dtype, numeric or dtype == pl.Boolean)
        filler = constant(strategy == "one" if dtype == pl.Boolean else int(strategy == "one"), dtype).expr
    return p.coalesce(value.expr, filler)


def _between(rows: Rows, y: p.Expr, x: p.Expr) -> tuple[p.Expr, p.Expr, p.Expr, p.Expr]:
    """The values of y on either side of a null; how far x has come since the first, and how far it goes to the second."""
    known = p.when(p.not_null(y), x)
    start = _nearest(rows, known, "forward")
    return (
        _nearest(rows, y, "forward"),
        _nearest(rows, y, "backward"),
        minus(x, start),
        minus(_nearest(rows, known, "backward"), start),
    )


def _on_line(rows: Rows, y: p.Expr, x: p.Expr, type_: p.Type) -> p.Expr:
    low, high, gone, width = _between(rows, y, x)
    if type_ == p.HUGEINT:
        return p.coalesce(y, plus(low, times(gone, p.call("//", minus(high, low), width))))
    return p.coalesce(y, plus(low, times(p.cast(gone, type_), ratio(minus(high, low), p.cast(width, type_)))))


@sequence("interpolate")
def _interpolate(call: Call) -> p.Expr:
    (value,), rows = call.args, call.rows
    require(value.dtype, value.dtype.is_numeric() or value.dtype.is_temporal())
    if call.options == ("nearest",):
        low, high, gone, width = _between(rows, value.expr, rows.position())
        return p.when(p.not_null(width), p.when(above(width, plus(gone, gone)), low, high))
    if call.dtype.is_float():
        return _on_line(rows, p.cast(value.expr, call.type), rows.position(), call.type)
    return p.retype(_on_line(rows, p.retype(value.expr, p.HUGEINT), rows.position(), p.HUGEINT), call.type)


@sequence("interpolate_by")
def _interpolate_by(call: Call) -> p.Expr:
    value, by = call.args
    common = (pl.Float32, pl.Float64, pl.Int32, pl.Int64, pl.UInt32, pl.UInt64)
    require(value.dtype, value.dtype in common)
    require(by.dtype, by.rows is not None and by.dtype.base_type() in (*common, pl.Date, pl.Datetime))
    x = p.coalesce(ticks(by), fail(Unsupported, "a null in `by`", p.BIGINT if by.dtype == pl.Date else physical(by.dtype)))
    return _on_line(call.rows.reorder([p.SortKey(x)]), p.cast(value.expr, call.type), x, call.type)


@sequence("peak_min", "peak_max")
def _peak(call: Call) -> p.Expr:
    (value,) = call.args
    require(value.dtype, is_plain_number(value.dtype) or value.dtype.is_decimal() or value.dtype.is_temporal())
    # Before 2.1, Polars' plan has each of the two under the other's name.
    beyond = ">" if (call.name == "peak_max") == (call.version >= (2, 1)) else "<"
    return p.and_(*(p.call(beyond, ticks(value), call.rows.window(side, ticks(value), ONE, ZERO)) for side in ("lag", "lead")))


def _starts_run(call: Call) -> p.Expr:
    (x,) = call.exprs
    return p.or_(p.eq(call.rows.position(), ZERO), p.not_(p.same(x, call.rows.window("lag", x))))


@sequence("rle_id")
def _run_number(call: Call) -> p.Expr:
    return minus(call.rows.window("count", filter=_starts_run(call), span=p.RUNNING), ONE)


@sequence("rle")
def _runs(call: Call) -> Value:
    rows, starts = call.rows, _starts_run(call)
    end = p.coalesce(rows.window("lead", p.when(starts, rows.position()), ignore_nulls=True), rows.window("count"))
    return Value(
        p.make_struct(p.cast(minus(end, rows.position()), call.type.parts[0]), *call.exprs), call.dtype, rows.keep(starts)
    )


def is_sorted(value: Value, descending: bool | None, nulls_last: bool | None) -> p.Expr:
    """A scalar. None allows either way."""
    rows, x = value.rows, value.expr
    assert rows is not None
    require(value.dtype, not value.dtype.is_nested())
    before, follows_null = rows.window("lag", x, ignore_nulls=True), rows.window("lag", p.is_null(x))
    out_of_order = {False: above(before, x), True: above(x, before)}
    misplaced_null = {False: p.and_(p.is_null(x), p.not_(follows_null)), True: p.and_(p.not_null(x), follows_null)}
    return p.and_(*(
        p.or_(*(at_least(ZERO, rows.agg("count", filter=fault)) for way, fault in faults.items() if wanted in (None, way)))
        for wanted, faults in ((descending, out_of_order), (nulls_last, misplaced_null))
    ))  # fmt: skip


@unaligned("BooleanFunction.IsSorted")
def _is_sorted(call: Call) -> Value:
    return Value(is_sorted(call.context.as_rows(call.args[0]), *call.options), call.dtype)
