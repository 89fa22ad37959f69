"""Arithmetic on numbers: integers wrap and floor, and decimals round a half to even."""

from __future__ import annotations

import math

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import fail
from ..operands import is_number, number, wrong_dtype
from ..query import Query
from ..registry import Call, elementwise
from ..value import Value
from .casts import cast, wrap

_EXACT = {"Plus": "+", "Minus": "-", "Multiply": "*"}
_ON_INTEGERS = {
    "Plus": "wrapping_add",
    "Minus": "wrapping_subtract",
    "Multiply": "wrapping_multiply",
    "Divide": "floored_quotient",
    "FloorDivide": "floored_quotient",
    "Modulus": "floored_remainder",
}
# Polars' SQL divides toward zero, and chooses the scales of decimals.
_OF_SQL = {"decimal_mul": "Multiply", "decimal_div": "TrueDivide", "trunc_rem": "TruncModulus", "trunc_int_div": "TruncDivide"}


def arithmetic(op: str, left: Value, right: Value, dtype: DType, by_scalar: bool = False) -> p.Expr:
    """Applies an operator to numbers or booleans. `by_scalar` says that Polars has one divisor for many rows."""
    if not is_number(dtype) or not all(is_number(v.dtype) or v.dtype in (pl.Boolean, pl.Null) for v in (left, right)):
        raise wrong_dtype(left, right)
    if left.dtype == right.dtype == pl.Boolean and op not in ("Plus", "TrueDivide"):
        raise wrong_dtype(left, right)
    if op == "FloorDivide" and not (is_number(left.dtype) and is_number(right.dtype)):
        raise wrong_dtype(left, right)
    if dtype.is_decimal():
        return _on_decimals(op, _as_decimal(left, dtype), _as_decimal(right, dtype), dtype)
    a, b = cast(left, dtype), cast(right, dtype)
    if dtype.is_float():
        return _on_floats(op, a, b, by_scalar)
    if op in _ON_INTEGERS:
        return p.call(_ON_INTEGERS[op], a.expr, b.expr)
    return wrap(_toward_zero(op, p.cast(a.expr, p.HUGEINT), p.call("nullif", b.expr, number(0, dtype))), dtype)


def _toward_zero(op: str, a: p.Expr, b: p.Expr) -> p.Expr:
    return p.call({"TruncDivide": "divide", "TruncModulus": "mod"}[op], a, b)


def _on_floats(op: str, left: Value, right: Value, by_scalar: bool) -> p.Expr:
    a, b = left.expr, right.expr
    if op in _EXACT:
        return _unless_idle(op, left, right) or p.call(_EXACT[op], a, b)
    if op == "TruncModulus":
        return p.call("mod", a, b)
    # Polars multiplies by the reciprocal of a scalar, which shows in the last bit and in whatever is rounded afterwards.
    inverts = by_scalar and (right.is_literal or op not in ("FloorDivide", "TruncDivide"))
    quotient = p.call("*", a, p.call("/", number(1, right.dtype), b)) if inverts else p.call("/", a, b)
    if op == "Modulus":
        return p.call("-", a, p.call("*", b, p.call("floor", quotient)))
    return {"FloorDivide": p.call("floor", quotient), "TruncDivide": p.call("trunc", quotient)}.get(op, quotient)


def _unless_idle(op: str, left: Value, right: Value) -> p.Expr | None:
    """Polars skips the sum with a literal zero, so that -0.0 keeps its sign."""
    if op != "Multiply" and right.is_literal and right.literal == 0 and left.rows is not None:
        return left.expr
    if op != "Multiply" and left.is_literal and left.literal == 0 and right.rows is not None:
        return right.expr if op == "Plus" else p.call("subtract", right.expr)
    return None


def _as_decimal(value: Value, result: DType) -> Value:
    return value if value.dtype.is_decimal() else cast(value, pl.Decimal(38, 0 if Query.version >= (2, 0) else result.scale))


def _on_decimals(op: str, left: Value, right: Value, dtype: DType) -> p.Expr:
    """An overflow is an error of gqe's own, after which Polars runs the query and raises its own."""
    a, b, scale = left.expr, right.expr, p.literal(dtype.scale, p.INTEGER)
    if op in ("Plus", "Minus"):
        return p.call(_EXACT[op], p.cast(a, physical(dtype)), p.cast(b, physical(dtype)))
    if op == "Multiply":
        return p.call("rounded_product", a, b, p.literal(min(dtype.scale, left.dtype.scale + right.dtype.scale), p.INTEGER))
    if not (right.is_literal and right.literal):
        by_zero = fail(pl.exceptions.ComputeError, "division by zero Decimal", physical(right.dtype))
        b = p.when(p.and_(p.eq(b, number(0, right.dtype)), p.not_null(a)), by_zero, b)
    if op in ("TrueDivide", "Divide"):
        return p.call("rounded_quotient", a, b, scale)
    if Query.version < (2, 0):
        raise wrong_dtype(left, right)
    shared = p.decimal(38, max(left.dtype.scale, right.dtype.scale))
    a, b = (p.retype(p.cast(x, shared), p.HUGEINT) for x in (a, b))
    result = p.call(_ON_INTEGERS[op], a, b) if op in _ON_INTEGERS else _toward_zero(op, a, b)
    return p.retype(result, shared) if op.endswith("Modulus") else result


@elementwise(*_OF_SQL)
def _of_sql(call: Call) -> p.Expr:
    left, right = call.args
    return arithmetic(_OF_SQL[call.name], left, right, call.dtype)


@elementwise("fused")
def _fused(call: Call) -> p.Expr:
    """Polars rounds the product and then the sum, whatever the names suggest."""
    a, b, c = call.args

    def product(x: Value, y: Value) -> Value:
        return Value(arithmetic("Multiply", x, y, call.dtype), call.dtype)

    if call.options[0] == "fsm":
        return arithmetic("Minus", a, product(b, c), call.dtype)
    return arithmetic("Plus" if call.options[0] == "fma" else "Minus", product(a, b), c, call.dtype)


@elementwise("negate")
def _negate(call: Call) -> p.Expr:
    (value,) = call.args
    if value.dtype.is_float() or value.dtype.is_decimal():
        return p.call("subtract", value.expr)
    if value.dtype not in (pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.Duration):
        raise wrong_dtype(value)
    return p.call("wrapping_subtract", p.literal(0, call.type), value.expr)


@elementwise("abs")
def _abs(call: Call) -> p.Expr:
    (value,) = call.args
    if value.dtype.is_integer() or isinstance(value.dtype, pl.Duration):
        return p.call("wrapping_abs", value.expr)
    if not is_number(value.dtype):
        raise wrong_dtype(value)
    return p.call("abs", value.expr)


@elementwise("sign")
def _sign(call: Call) -> p.Expr:
    (value,) = call.args
    x, dtype = value.expr, value.dtype
    if not is_number(dtype) or (dtype.is_decimal() and dtype.precision == dtype.scale):
        raise wrong_dtype(value)
    sign = p.cast(p.call("sign", x), call.type)
    return p.when(p.or_(p.call("isnan", x), p.eq(x, number(0, dtype))), x, sign) if dtype.is_float() else sign


@elementwise("pow")
def _pow(call: Call) -> p.Expr:
    base, exponent = call.args
    if not all(v.dtype.is_integer() or v.dtype.is_float() for v in call.args) or call.dtype == pl.Int128:
        raise wrong_dtype(base, exponent)
    x = cast(base, call.dtype).expr
    if call.dtype.is_integer():
        n = cast(exponent, pl.UInt32(), strict=True)
        return p.call("wrapping_multiply", x, x) if n.is_literal and n.literal == 2 else p.call("wrapping_pow", x, n.expr)
    exponent = cast(exponent, call.dtype)
    if exponent.is_literal and exponent.literal == 0.5:
        return p.call("sqrt", x)
    if exponent.is_literal and exponent.literal in range(1, 10):
        result = x
        for _ in range(1, math.floor(exponent.literal)):
            result = p.call("*", result, x)
        return result
    return p.call("nearest_float", p.call("pow", x, exponent.expr), p.null(call.type))
