"""Dates, times and durations as text."""

from __future__ import annotations

import re

import polars as pl

from ... import _plan as p
from ..errors import Unsupported
from ..registry import Call, elementwise
from ..ticks import SECONDS_PER_DAY, ZERO, Clock, integer_of, truncated
from ..value import Value
from .temporal_fields import names

_DIRECTIVE = re.compile(r"%[-_0#.369:]*.?", re.DOTALL)
_SHORT_FOR = {
    "%D": "%m/%d/%y", "%x": "%m/%d/%y", "%F": "%Y-%m-%d", "%v": "%e-%b-%Y", "%R": "%H:%M", "%T": "%H:%M:%S", "%X": "%H:%M:%S",
    "%r": "%I:%M:%S %p", "%c": "%a %b %e %H:%M:%S %Y", "%+": "%Y-%m-%dT%H:%M:%S%.f%:z", "%h": "%b", "%t": "\t", "%n": "\n",
}  # fmt: skip
OF_DATE = r"[-_0]?[YCyqmdewuUWGgVj]|[bBaA%]"
OF_TIME = r"[-_0]?[HkIlMSf]|[pP%]|\.f|\.?[369]f"
OF_ZONE = r"Z|:{0,3}z"
_CLOCK_UNITS = (("D", SECONDS_PER_DAY), ("H", 3600), ("M", 60), ("S", 1))


def spelled_out(format_: str, *allowed: str) -> str:
    """A format of chrono's as gqe takes it. Each of its directives must match one of the patterns."""
    spelled = _DIRECTIVE.sub(lambda found: _SHORT_FOR.get(found[0], found[0]), format_)
    for directive in directives(spelled):
        if not re.fullmatch("|".join(allowed), directive[1:]):
            raise Unsupported(f"the directive {directive} of the format {format_!r}")
    return spelled


def directives(format_: str) -> list[str]:
    return _DIRECTIVE.findall(format_)


def formatted(value: Value, format_: str) -> p.Expr:
    """`dt.to_string`."""
    dtype, iso = value.dtype, format_ in ("iso", "iso:strict")
    if isinstance(dtype, pl.Duration) and (iso or format_ == "polars"):
        return (_in_iso if iso else _in_units)(value.expr, Clock.of(dtype).per_second)
    if format_ == "polars" or not isinstance(dtype, pl.Date | pl.Datetime | pl.Time):
        raise Unsupported(f"the format {format_!r} for {dtype}")
    if dtype == pl.Date:
        seconds = p.call("*", integer_of(value), p.integer(SECONDS_PER_DAY))
        return Clock(1).call("ticks_format", seconds, p.text(spelled_out("%F" if iso else format_, OF_DATE)))
    clock = Clock.of(dtype)
    if dtype == pl.Time:
        return clock.call("ticks_format", value.expr, p.text(spelled_out("%T%.f" if iso else format_, OF_TIME)))
    if iso:
        format_ = f"%F{' ' if format_ == 'iso' else 'T'}%T%.{_digits(clock.per_second)}f{'%:z' if clock.zone else ''}"
    allowed = (OF_DATE, OF_TIME, "s", *([OF_ZONE] if clock.zone else []))
    return clock.call("ticks_format", value.expr, p.text(spelled_out(format_, *allowed)))


@elementwise(*names("ToString"))
def _to_string(call: Call) -> p.Expr:
    return formatted(call.args[0], call.options[0])


def _digits(per_second: int) -> int:
    return len(str(per_second)) - 1


def _left(ticks: p.Expr, unit: int) -> p.Expr:
    return p.call("%", ticks, p.integer(unit))


def _counted(count: p.Expr, suffix: str) -> p.Expr:
    """NULL for none."""
    return p.call("||", p.cast(p.call("nullif", count, ZERO), p.VARCHAR), p.text(suffix))


def _counts(ticks: p.Expr, per_second: int) -> dict[str, p.Expr]:
    counts, left = {}, ticks
    for letter, seconds in _CLOCK_UNITS:
        counts[letter], left = truncated(left, seconds * per_second), _left(ticks, seconds * per_second)
    return counts


def _in_units(ticks: p.Expr, per_second: int) -> p.Expr:
    """As in "1d 2h 30ms"."""
    terms = [_counted(count, letter.lower()) for letter, count in _counts(ticks, per_second).items()]
    fraction, smallest = _left(ticks, per_second), "s"
    choices = []
    for smallest, per in (("ms", 10**3), ("µs", 10**6), ("ns", 10**9))[: _digits(per_second) // 3]:
        choices.append((p.eq(_left(ticks, per_second // per), ZERO), _counted(truncated(fraction, per_second // per), smallest)))
    text = p.call("concat_ws", p.text(" "), *terms, p.case(choices))
    return p.case([(p.eq(ticks, ZERO), p.text(f"0{smallest}")), (p.not_null(ticks), text)])


def _in_iso(ticks: p.Expr, per_second: int) -> p.Expr:
    """As in "-P1DT2H0.03S"."""
    size = p.call("abs", ticks)
    days, hours, minutes, seconds = _counts(size, per_second).values()
    fraction = p.call("lpad", p.cast(_left(size, per_second), p.VARCHAR), p.literal(_digits(per_second), p.INTEGER), p.text("0"))
    decimals = p.call("rtrim", p.call("concat", p.text("."), fraction), p.text(".0"))
    last = p.call("concat", p.cast(seconds, p.VARCHAR), decimals, p.text("S"))
    text = p.call(
        "concat",
        p.when(p.call("<", ticks, ZERO), p.text("-P"), p.text("P")),
        _counted(days, "D"),
        p.when(p.call("<>", _left(size, SECONDS_PER_DAY * per_second), ZERO), p.text("T")),
        _counted(hours, "H"),
        _counted(minutes, "M"),
        p.when(p.call("<>", _left(size, 60 * per_second), ZERO), last),
    )
    return p.case([(p.eq(ticks, ZERO), p.text("PT0S")), (p.not_null(ticks), text)])
