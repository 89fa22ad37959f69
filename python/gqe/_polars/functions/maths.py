"""Roots, logarithms and trigonometry. gqe computes them on doubles, so a Float32 is rounded once, at the end."""

from __future__ import annotations

import math

import polars as pl

from ... import _plan as p
from ..operands import double, is_number, number, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value
from .casts import cast

_OF_ANY_NUMBER = ("sqrt", "cbrt", "exp", "log1p", "erf", "erfc")
_TRIGONOMETRY = {name: name for name in ("sin", "cos", "tan", "cot", "sinh", "cosh", "tanh")} | {
    "arc" + name: "a" + name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
}
_ANGLE_FACTORS = {"degrees": 180 / math.pi, "radians": math.pi / 180}


def _operand(call: Call, value: Value) -> p.Expr:
    accepted = value.dtype.is_integer() or value.dtype.is_float()
    if call.name in (*_OF_ANY_NUMBER, "log"):
        accepted = is_number(value.dtype) or isinstance(value.dtype, pl.Boolean)
    if not accepted or not call.dtype.is_float():
        raise wrong_dtype(value)
    return cast(value, call.dtype).expr


def _rounded(call: Call, result: p.Expr) -> p.Expr:
    return result if call.type == p.DOUBLE else p.call("nearest_float", result, p.null(call.type))


@elementwise(*_OF_ANY_NUMBER, *_TRIGONOMETRY, "atan2")
def _function(call: Call) -> p.Expr:
    return _rounded(call, p.call(_TRIGONOMETRY.get(call.name, call.name), *(_operand(call, value) for value in call.args)))


@elementwise(*_ANGLE_FACTORS)
def _angle(call: Call) -> p.Expr:
    return p.call("*", _operand(call, *call.args), number(_ANGLE_FACTORS[call.name], call.dtype))


@elementwise("log")
def _log(call: Call) -> p.Expr:
    x, base = (_rounded(call, p.call("ln", _operand(call, value))) for value in call.args)
    return x if call.exprs[1] == double(math.e) and call.type == p.DOUBLE else p.call("/", x, base)
