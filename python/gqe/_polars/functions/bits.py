"""Counts of the bits of an integer or a boolean."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..operands import bit_width, wrong_dtype
from ..registry import Call, elementwise
from .casts import wrap

_PLACES = {"Count": "bit_count", "Leading": "leading_zeros", "Trailing": "trailing_zeros"}
_FUNCTIONS = {f"BitwiseFunction.{place}{bit}": name for place, name in _PLACES.items() for bit in ("Ones", "Zeros")}


@elementwise(*_FUNCTIONS)
def _count(call: Call) -> p.Expr:
    (value,), function, of_ones = call.args, _FUNCTIONS[call.name], call.name.endswith("Ones")
    x = value.expr
    if isinstance(value.dtype, pl.Boolean):
        return x if of_ones else p.not_(x)
    if not value.dtype.is_integer():
        raise wrong_dtype(value)
    if function != "bit_count":
        return p.call(function, p.call("~", x) if of_ones else x)
    ones = _ones(p.cast(x, p.HUGEINT) if value.dtype.is_unsigned_integer() else x, bit_width(value.dtype))
    return ones if of_ones else p.call("-", p.integer(bit_width(value.dtype)), ones)


def _ones(x: p.Expr, width: int) -> p.Expr:
    if width < 128:
        return p.cast(p.call("bit_count", x), p.BIGINT)
    # SQL's count is a TINYINT, which 128 does not fit.
    return p.call("+", _ones(wrap(x, pl.Int64()), 64), _ones(wrap(p.call(">>", x, p.integer(64)), pl.Int64()), 64))
