"""Rounding and clipping."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import physical
from ..errors import Unsupported
from ..operands import double, is_number, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value
from .casts import cast, saturated

_MODES = {"half_to_even": "round_even", "half_away_from_zero": "round", "to_zero": "trunc"}
# A double holds the powers of ten up to this one, so that it makes no difference how they are computed.
_EXACT_PLACES = 22
_PLACES_THAT_MATTER = {p.FLOAT: 47, p.DOUBLE: 326}
_MOST_PLACES = 299


def _integer(value: int) -> p.Expr:
    return p.literal(value, p.INTEGER)


def _number(call: Call) -> Value:
    (value,) = call.args
    if not is_number(value.dtype):
        raise wrong_dtype(value)
    return value


@elementwise("floor", "ceil")
def _whole(call: Call) -> p.Expr:
    value = _number(call)
    return value.expr if value.dtype.is_integer() else p.call(call.name, value.expr)


@elementwise("round", "truncate")
def _round(call: Call) -> p.Expr:
    value, places = _number(call), call.options[0]
    function = _MODES[call.options[1] if call.name == "round" else "to_zero"]
    if value.dtype.is_integer() or places >= _PLACES_THAT_MATTER.get(call.type, 39):
        return value.expr
    if value.dtype.is_decimal() or places <= _EXACT_PLACES:
        return p.call(function, value.expr, _integer(places))
    if places > _MOST_PLACES:
        raise Unsupported(f"rounding at {places} places")
    x, unit = p.cast(value.expr, p.DOUBLE), double(_by_squaring(10.0, places))
    return _or_unchanged(p.call("/", p.call(function, p.call("*", x, unit), _integer(0)), unit), x)


def _by_squaring(base: float, exponent: int) -> float:
    """A power with the rounding errors of Polars' own."""
    result = 1.0
    while exponent:
        result, base, exponent = result * base if exponent % 2 else result, base * base, exponent // 2
    return result


def _or_unchanged(rounded: p.Expr, x: p.Expr) -> p.Expr:
    return p.when(p.call("isfinite", rounded), rounded, x)


def _significant_integer(value: Value, digits: int) -> p.Expr:
    """Exact, with a half away from zero. A result that does not fit is null."""
    if value.dtype == pl.Int128:
        raise wrong_dtype(value)
    x = p.cast(value.expr, p.HUGEINT)
    size, units = p.call("abs", x), [10**n for n in range(20 - digits, 0, -1)]
    unit = p.case(
        ((p.call(">=", size, p.literal(u * 10 ** (digits - 1), p.HUGEINT)), p.literal(u, p.HUGEINT)) for u in units),
        p.literal(1, p.HUGEINT),
    )
    steps = p.call("//", p.call("+", size, p.call("//", unit, p.integer(2))), unit)
    return p.cast(p.call("*", p.call("*", steps, unit), p.call("sign", x)), physical(value.dtype), or_null=True)


@elementwise("round_sig_figs")
def _significant(call: Call) -> p.Expr:
    value, (digits,) = _number(call), call.options
    if value.dtype.is_decimal() or digits < 1:
        raise Unsupported(f"{digits} digits of {value.dtype}")
    if value.dtype.is_integer() and call.version >= (2, 2):
        return _significant_integer(value, digits)
    rounded = p.call("round_significant", cast(value, pl.Float64()).expr, _integer(digits))
    if call.dtype.is_float():
        return p.call("nearest_float", rounded, p.null(call.type))
    return saturated(rounded, call.dtype)


@elementwise("clip")
def _clip(call: Call) -> p.Expr:
    value, *given = call.args
    if not (is_number(value.dtype) or value.dtype.is_temporal()):
        raise wrong_dtype(value)
    bounds = (cast(bound, call.dtype, strict=True).expr for bound in given)
    return p.call("clamp", value.expr, *(next(bounds) if has else p.null(call.type) for has in call.options))
