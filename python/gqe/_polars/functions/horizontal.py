"""Sums, means and extremes across columns."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..operands import is_number, number, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value
from .casts import cast
from .logic import in_result_dtype
from .operators import binary


def _in_halves(terms: list[p.Expr], combine: Callable[[p.Expr, p.Expr], p.Expr]) -> p.Expr:
    """A balanced tree, so that many columns do not make a deep expression. Polars' threads pair them in no fixed way."""
    half = len(terms) // 2
    return combine(_in_halves(terms[:half], combine), _in_halves(terms[half:], combine)) if half else terms[0]


def _total(values: list[Value], dtype: DType, ignore_nulls: bool) -> p.Expr:
    if isinstance(dtype, pl.Null):
        return p.null(p.BOOLEAN)
    if not (is_number(dtype) or isinstance(dtype, pl.String | pl.Duration)):
        raise wrong_dtype(*values)
    terms = [cast(value, dtype).expr for value in values]
    if ignore_nulls:
        nothing = p.text("") if isinstance(dtype, pl.String) else number(0, dtype)
        terms = [p.coalesce(term, nothing) for term in terms]
    return _in_halves(terms, lambda a, b: binary("Operator.Plus", Value(a, dtype), Value(b, dtype), dtype).expr)


@elementwise("sum_horizontal")
def _sum(call: Call) -> p.Expr:
    return _total(call.args, call.dtype, *call.options)


@elementwise("mean_horizontal")
def _mean(call: Call) -> p.Expr:
    dtypes = {value.dtype for value in call.args} - {pl.Null()} or {call.dtype}
    if len(dtypes) > 1 or not call.dtype.is_float():
        raise wrong_dtype(*call.args)
    (summed,) = dtypes
    if summed.is_decimal() and len(call.args) == 1:
        raise wrong_dtype(*call.args)
    if isinstance(summed, pl.Boolean) or summed.is_decimal():
        summed = pl.Decimal(38, summed.scale) if summed.is_decimal() else pl.UInt32()
    total = cast(Value(_total(call.args, summed, *call.options), summed), call.dtype)
    count = _in_halves([p.cast(p.not_null(x), p.INTEGER) for x in call.exprs], lambda a, b: p.call("+", a, b))
    return p.call("/", total.expr, p.cast(p.call("nullif", count, p.integer(0)), physical(call.dtype)))


@elementwise("min_horizontal", "max_horizontal")
def _extreme(call: Call) -> p.Expr:
    if call.dtype.is_nested() or isinstance(call.dtype, pl.Categorical):
        raise wrong_dtype(*call.args)
    values = in_result_dtype(call, call.args)
    if call.name == "min_horizontal":
        return p.call("least", *values)
    if not call.dtype.is_float():
        return p.call("greatest", *values)
    # Polars passes over NaN, which gqe has above all else with either sign.
    return p.call("subtract", p.call("least", *(p.call("subtract", x) for x in values)))
