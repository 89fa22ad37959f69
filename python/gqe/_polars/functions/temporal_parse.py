"""Dates and times from text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import Unsupported, fail
from ..registry import Call, elementwise
from ..ticks import SECONDS_PER_DAY, Clock, floored
from .temporal_format import OF_TIME, OF_ZONE, directives, spelled_out

# The modes of ticks_parse.
_DATE, _TIME, _WALL, _INSTANT, _RIGID, _ANYWHERE = 0, 1, 2, 3, 4, 8
_READABLE = (r"[-_0]?[YymdewuUWGVj]|[bBaAs]|#z", OF_TIME, OF_ZONE)
_FIXED_WIDTH = re.compile(r"%([YymdbBHMS]|[369]f)")
_ZONED = re.compile(r"%(:{0,3}|#)z|^%\+$")


class _Family(NamedTuple):
    """Formats among which Polars chooses for each row, once one row has shown the family; and the texts that they are for."""

    shape: str
    formats: Sequence[str]
    mode: int


def _dates(order: str, times: Sequence[str] = ("",)) -> list[str]:
    return [mark.join(f"%{letter}" for letter in order) + time for mark in "-/." for time in times]


_CLOCKS = [f"{mark}{time}" for time in ("%H:%M:%S%.f", "%H%M%S%.f", "%H:%M", "%H%M") for mark in " T"]
_YMD, _DMY = r"\d{4}[-/.][01]?\d[-/.]\d\d?", r"\d\d?[-/.][01]?\d[-/.]\d{4}"
_CLOCK = r"[T ](\d\d?:\d\d?(:\d\d?(\.\d{1,9})?)?|\d{6}(\.\d{1,9})?)"
_ZONED_CLOCK = r"[T ](\d\d:\d\d(:\d\d(\.\d{1,9})?)?|\d{6}(\.\d{1,9})?)(Z|[-+]\d\d(:?\d\d)?)"
_FAMILIES = {
    pl.Date: [_Family(_YMD, _dates("Ymd"), _DATE), _Family(_DMY, _dates("dmY"), _DATE)],
    pl.Time: [_Family(r"\d\d?:\d\d?:\d\d?(\.\d+)?", ["%H:%M:%S%.f"], _TIME), _Family(r"\d\d?:\d\d?", ["%H:%M"], _TIME)],
    pl.Datetime: [
        _Family(f"{_YMD}({_CLOCK})?", [*_dates("Ymd", [*_CLOCKS, ""]), "%Y%m%dT%H%M%S%.f"], _WALL),
        _Family(f"{_DMY}({_CLOCK})?", _dates("dmY", [*_CLOCKS, ""]), _WALL),
        _Family(_YMD + _ZONED_CLOCK, _dates("Ymd", [f"{time}%#z" for time in _CLOCKS]), _INSTANT),
    ],
}


def _read(text: p.Expr, formats: Sequence[str], mode: int, dtype: DType) -> p.Expr:
    """A value of the dtype's physical form, or NULL. No zone is applied."""
    per_second = 1 if dtype == pl.Date else Clock.of(dtype).per_second
    ticks = p.call("ticks_parse", text, p.text("%|".join(formats)), p.integer(mode), p.integer(per_second))
    if dtype == pl.Datetime and dtype.time_unit == "ns":  # Polars wraps what 64 bits cannot hold
        ticks = _failing(ticks, p.not_null(_read(text, formats, mode, pl.Datetime("ms"))), Unsupported, dtype)
    return p.retype(floored(ticks, SECONDS_PER_DAY), p.DATE) if dtype == pl.Date else ticks


def _failing(result: p.Expr, condition: p.Expr, kind: type[Exception], dtype: DType) -> p.Expr:
    """Fails where the result is NULL and the condition holds."""
    return p.coalesce(result, p.when(condition, fail(kind, f"conversion from `str` to `{dtype}` failed", physical(dtype))))


def _checked(result: p.Expr, text: p.Expr, dtype: DType, strict: bool) -> p.Expr:
    return _failing(result, p.not_null(text), pl.exceptions.InvalidOperationError, dtype) if strict else result


def _matches(text: p.Expr, pattern: str) -> p.Expr:
    return p.call("regexp_matches", text, p.text(pattern))


@elementwise("StringFunction.Strptime")
def _strptime(call: Call) -> p.Expr:
    (value, *ambiguous), (format_, strict, exact, _), dtype = call.args, call.options, call.dtype
    if value.dtype != pl.String or not exact and (format_ is None or dtype == pl.Time):
        raise Unsupported(f"an argument of {value.dtype}" if exact else "exact=False for a Time, or without a format")
    if format_ is None:
        return _inferred(call, strict)
    if not format_ or re.search(r"[^\S \t-\r]", format_):
        raise Unsupported("a format that is empty, or has a space beyond ASCII")
    if format_ == "%+" and dtype == pl.Datetime and exact:
        text = p.call("replace", value.expr, p.text("Z"), p.text("+00:00"))
        return _failing(_read(text, [spelled_out("%+", *_READABLE)], _INSTANT, dtype), p.not_null(text), Unsupported, dtype)
    mode = _mode(format_, dtype, exact)
    result = _read(value.expr, [spelled_out(format_, *_READABLE)], mode, dtype)
    if mode & _INSTANT == _WALL and dtype.time_zone is not None:
        result = Clock.of(dtype).instant(result, *ambiguous)
    return _checked(result, value.expr, dtype, strict)


def _mode(format_: str, dtype: DType, exact: bool) -> int:
    if "%+" in directives(format_):
        raise Unsupported(f"the format {format_!r}")
    if dtype == pl.Time:
        return _TIME
    mode = _DATE if dtype == pl.Date else _INSTANT if _ZONED.search(format_) else _WALL
    if not exact:
        return mode | _ANYWHERE
    hour, minute, second, twelve, noon = (bool(re.search(f"%[_-]?[{of}]", format_)) for of in ("HkIl", "M", "S", "Il", "pP"))
    if hour != minute or second and not hour or twelve != noon:
        raise Unsupported(f"the format {format_!r}, which has only part of a time")
    if not all(_FIXED_WIDTH.fullmatch(d) or d[1:] in "DRTXF" for d in directives(format_)):
        return mode
    fields = [d[-1].replace("y", "Y").replace("B", "m").replace("b", "m") for d in directives(spelled_out(format_, *_READABLE))]
    if len(set(fields)) < len(fields):
        raise Unsupported(f"the format {format_!r}, which has a field twice")
    return mode | _RIGID


def _inferred(call: Call, strict: bool) -> p.Expr:
    """Polars takes the family of the first row that has one. That is every row's own, or else Polars runs the query."""
    (value, *ambiguous), dtype = call.args, call.dtype
    text, families = value.expr, _FAMILIES[dtype.base_type()]
    zoned = getattr(dtype, "time_zone", None) is not None
    if zoned and ambiguous[0].literal not in ("raise", "null"):
        raise Unsupported(f"ambiguous={ambiguous[0].literal!r} without a format")
    shapes = [_matches(text, f"^{family.shape}$") for family in families]
    branches = []
    for shape, (_, formats, mode) in zip(shapes, families, strict=True):
        read = _read(text, formats, mode, dtype)
        if mode != _INSTANT or zoned:
            branches.append((shape, Clock.of(dtype).instant(read, *ambiguous) if zoned and mode == _WALL else read))
    # What has no two numbers is no date by any format, but Polars 1 gives up if such a text comes first.
    doubtful = p.not_null(text) if strict or call.version < (2, 0) else _matches(text, r"\d\D*\d")
    result = _failing(p.case(branches), doubtful, Unsupported, dtype)
    if value.rows is None:
        return result
    rows, family = replace(value.rows, keys=()), p.case((shape, p.integer(i)) for i, shape in enumerate(shapes))
    mixed = rows.spread(p.call("<>", rows.agg("min", family), rows.agg("max", family)))
    return p.when(mixed, call.fail(Unsupported, "dates in several formats"), result)


def cast(text: p.Expr, dtype: DType, strict: bool) -> p.Expr:
    """A cast from String, which only Polars 1 has."""
    if dtype == pl.Date:
        result = _read(text, ["%Y -%m -%d "], _DATE, dtype)
    elif not isinstance(dtype, pl.Datetime):
        raise Unsupported(f"a cast from String to {dtype}")
    elif dtype.time_zone is not None:
        result = _read(text, ["%Y-%m-%dT%H:%M:%S%.f%:z"], _INSTANT, dtype)
    else:  # Polars ignores whatever follows the fields that it can read
        result = _read(text, ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"], _WALL, dtype)
        result = _failing(result, _matches(text, r"\dT.*\d:"), Unsupported, dtype)
    return _checked(result, text, dtype, strict)
