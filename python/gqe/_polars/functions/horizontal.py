"""Sums, means and extremes across columns."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import physical
from ..errors import Unsupported
from ..operands import in_halves, is_number, wrong_dtype
from ..query import Query
from ..registry import Call, elementwise
from ..value import Value, constant
from .casts import cast
from .logic import in_result_dtype
from .operators import binary


def _total(values: list[Value], ignore_nulls: bool) -> Value:
    """Polars adds columns two at a time, each pair in the dtype that it shares. From 2.2 that is the dtype of the sum."""

    def add(a: Value, b: Value) -> Value:
        dtype = (pl.Series(dtype=a.dtype) + pl.Series(dtype=b.dtype)).dtype
        return binary("Operator.Plus", a, b, dtype)

    terms = [value for value in values if not isinstance(value.dtype, pl.Null)]
    if not terms:
        return values[0]
    if Query.version >= (2, 2):
        columns = pl.LazyFrame(schema={str(i): term.dtype for i, term in enumerate(terms)})
        (shared,) = columns.select(pl.sum_horizontal(pl.all())).collect_schema().dtypes()
        terms = [cast(term, shared) for term in terms]
    total = in_halves([_null_as_zero(term) for term in terms] if ignore_nulls else terms, add)
    return total if ignore_nulls or len(terms) == len(values) else Value(p.null(physical(total.dtype)), total.dtype)


def _null_as_zero(value: Value) -> Value:
    zero = {pl.String: "", pl.Binary: b"", pl.Boolean: False}.get(type(value.dtype), 0)
    return Value(p.coalesce(value.expr, constant(zero, value.dtype).expr), value.dtype)


def _is_countable(value: Value) -> bool:
    return is_number(value.dtype) or isinstance(value.dtype, pl.Boolean | pl.Null)


@elementwise("sum_horizontal")
def _sum(call: Call) -> p.Expr:
    alike = isinstance(call.dtype, pl.String | pl.Binary | pl.Duration) and all(v.dtype == call.dtype for v in call.args)
    if not (alike or all(map(_is_countable, call.args))):
        raise wrong_dtype(*call.args)
    total = _total(call.args, *call.options)
    if total.dtype not in (call.dtype, pl.Boolean, pl.Null):
        raise Unsupported(f"a sum of {total.dtype}, which Polars expects to be {call.dtype}")
    return cast(total, call.dtype).expr


@elementwise("mean_horizontal")
def _mean(call: Call) -> p.Expr:
    if not all(map(_is_countable, call.args)) or (len(call.args) == 1 and call.args[0].dtype.is_decimal()):
        raise wrong_dtype(*call.args)
    total = _total(call.args, *call.options)
    if (total.dtype == pl.Float32) != (call.dtype == pl.Float32):
        raise Unsupported(f"a mean of {total.dtype}, which Polars expects to be {call.dtype}")
    count = in_halves([p.cast(p.not_null(x), p.INTEGER) for x in call.exprs], lambda a, b: p.call("+", a, b))
    return p.call("/", cast(total, call.dtype).expr, p.cast(p.call("nullif", count, p.integer(0)), call.type))


@elementwise("min_horizontal", "max_horizontal")
def _extreme(call: Call) -> p.Expr:
    if call.dtype.is_nested():
        raise wrong_dtype(*call.args)
    values = in_result_dtype(call, call.args)
    if call.name == "min_horizontal":
        return p.call("least", *values)
    if not call.dtype.is_float():
        return p.call("greatest", *values)
    # Polars passes over NaN, which gqe has above all else with either sign.
    return p.call("subtract", p.call("least", *(p.call("subtract", x) for x in values)))
