"""Choices among values, and tests of one value."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..errors import Unsupported
from ..operands import integer_range, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value
from .casts import cast


def in_result_dtype(call: Call, values: list[Value]) -> list[p.Expr]:
    """Values among which a function chooses. Polars' plan has mostly cast them already."""
    for value in values:
        both_integers = value.dtype.is_integer() and call.dtype.is_integer()
        if both_integers and value.is_literal and value.literal is not None and value.literal not in integer_range(call.dtype):
            raise Unsupported(f"the literal {value.literal}, which Polars expects to be {call.dtype}")
    return [cast(value, call.dtype, strict=True).expr for value in values]


@elementwise("Ternary")
def _when(call: Call) -> p.Expr:
    condition, *results = call.args
    if not isinstance(condition.dtype, pl.Boolean):
        raise wrong_dtype(condition)
    then, otherwise = in_result_dtype(call, results)
    # A chain becomes one CASE, since plans may nest only so deep.
    inner = otherwise.args[0] if otherwise.kind == "cast" else otherwise
    if inner.kind == "case" and results[1].dtype == call.dtype and _is_ternary(call):
        rest = inner.args
        return p.case([(condition.expr, then), *zip(rest[::2], rest[1::2], strict=False)], rest[-1])
    return p.when(condition.expr, then, otherwise)


def _is_ternary(call: Call) -> bool:
    return type(call.context.query.expression(call.node.falsy)).__name__ == "Ternary"


@elementwise("coalesce", "fill_null")
def _coalesce(call: Call) -> p.Expr:
    return p.coalesce(*in_result_dtype(call, call.args))


@elementwise("BooleanFunction.IsNull")
def _is_null(call: Call) -> p.Expr:
    return p.is_null(*call.exprs)


@elementwise("BooleanFunction.IsNotNull")
def _is_not_null(call: Call) -> p.Expr:
    return p.not_null(*call.exprs)


@elementwise("BooleanFunction.Not")
def _not(call: Call) -> p.Expr:
    (value,) = call.args
    if isinstance(value.dtype, pl.Boolean):
        return p.not_(value.expr)
    if not value.dtype.is_integer():
        raise wrong_dtype(value)
    return p.call("~", value.expr)


_CLASSES = {"IsNan": "isnan", "IsNotNan": "isnan", "IsFinite": "isfinite", "IsInfinite": "isinf"}


@elementwise(*(f"BooleanFunction.{name}" for name in _CLASSES))
def _classify(call: Call) -> p.Expr:
    (value,), name = call.args, call.name.removeprefix("BooleanFunction.")
    if not (value.dtype.is_float() or value.dtype.is_integer() or isinstance(value.dtype, pl.Null)):
        raise wrong_dtype(value)
    test = p.call(_CLASSES[name], value.expr if value.dtype.is_float() else p.cast(value.expr, p.DOUBLE))
    return p.not_(test) if name == "IsNotNan" else test


@elementwise("BooleanFunction.AllHorizontal", "BooleanFunction.AnyHorizontal")
def _connect(call: Call) -> p.Expr:
    connect = p.and_ if "All" in call.name else p.or_
    return connect(*(cast(value, pl.Boolean()).expr for value in call.args))
