"""The aggregates that count, add up, pick or gather values."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from .. import reductions
from ..formulas import ONE, ZERO, above, minus, plus
from ..nodes.grouping import imploded
from ..reductions import require
from ..registry import Call, aggregate
from ..value import Value, constant
from .casts import cast


def _nulls(call: Call) -> p.Expr:
    return minus(call.rows.count(), call.rows.agg("count", call.args[0].expr))


def _or(call: Call, result: p.Expr, otherwise: object) -> p.Expr:
    return p.coalesce(p.cast(result, call.type), constant(otherwise, call.dtype).expr)


def _no_values(call: Call) -> bool:
    return isinstance(call.dtype, pl.Null)


@aggregate("Len")
def _len(call: Call) -> p.Expr:
    return call.rows.count()


@aggregate("Agg.count")
def _count(call: Call) -> p.Expr:
    (include_nulls,) = call.options
    return call.rows.count() if include_nulls else call.rows.agg("count", *call.exprs)


@aggregate("null_count")
def _null_count(call: Call) -> p.Expr:
    return _nulls(call)


@aggregate("BooleanFunction.HasNulls")
def _has_nulls(call: Call) -> p.Expr:
    return above(_nulls(call), ZERO)


@aggregate("BooleanFunction.IsEmpty")
def _is_empty(call: Call) -> p.Expr:
    (ignore_nulls,) = call.options
    return p.eq(call.rows.agg("count", *call.exprs) if ignore_nulls else call.rows.count(), ZERO)


@aggregate("Agg.n_unique")
def _n_unique(call: Call) -> p.Expr:
    return plus(call.rows.agg("count", *call.exprs, distinct=True), p.call("least", _nulls(call), ONE))


@aggregate("Agg.sum")
def _sum(call: Call) -> p.Expr:
    if _no_values(call):
        return p.null(call.type)
    (null_on_empty,) = call.options
    total = reductions.total(call.rows, call.args[0], call.dtype)
    return total if null_on_empty else _or(call, total, 0)


@aggregate("product")
def _product(call: Call) -> p.Expr:
    return _or(call, reductions.product(call.rows, call.args[0], call.dtype), 1)


@aggregate("Agg.mean")
def _mean(call: Call) -> p.Expr:
    return p.null(call.type) if _no_values(call) else reductions.mean(call.rows, call.args[0])


@aggregate("Agg.min", "Agg.max")
def _extreme(call: Call) -> p.Expr:
    return reductions.extreme(call.rows, call.args[0], call.name[-3:], propagate_nans=call.options[0])


@aggregate("BooleanFunction.Any", "BooleanFunction.All")
def _any_or_all(call: Call) -> p.Expr:
    (value,), (ignore_nulls,) = call.args, call.options
    require(value.dtype, isinstance(value.dtype, pl.Boolean | pl.Null))
    name, connect, neutral = ("max", p.or_, False) if call.name.endswith("Any") else ("min", p.and_, True)
    known = _or(call, call.rows.agg(name, value.expr), neutral)
    return known if ignore_nulls else connect(known, p.when(p.eq(_nulls(call), ZERO), p.literal(neutral, p.BOOLEAN)))


@aggregate("BitwiseFunction.And", "BitwiseFunction.Or", "BitwiseFunction.Xor")
def _bitwise(call: Call) -> p.Expr:
    (value,) = call.args
    require(value.dtype, value.dtype.is_integer() or value.dtype == pl.Boolean)
    return p.cast(call.rows.agg(f"bit_{call.name.partition('.')[2].lower()}", reductions.ticks(value)), call.type)


@aggregate("Agg.first", "Agg.last", "Agg.first_non_null", "Agg.last_non_null")
def _at_an_end(call: Call) -> p.Expr:
    end, _, non_null = call.name.removeprefix("Agg.").partition("_")
    return call.rows.agg(end, *call.exprs, filter=p.not_null(*call.exprs) if non_null else None, in_order=True)


@aggregate("Agg.item")
def _item(call: Call) -> p.Expr:
    (allow_empty,) = call.options
    fits = p.call("<=" if allow_empty else "=", call.rows.count(), ONE)
    wanted = "no or a single value" if allow_empty else "a single value"
    return p.when(
        fits, call.rows.agg("min", *call.exprs), call.fail(pl.exceptions.ComputeError, f"aggregation 'item' expected {wanted}")
    )


def _where_extreme(call: Call, result: p.Expr, by: Value) -> p.Expr:
    """NaN is taken only if there is nothing else. Polars leaves ties open, and gqe takes the first."""
    greatest = "max" in call.name
    require(by.dtype, not by.dtype.is_nested())
    key = p.SortKey(p.call("-", by.expr)) if greatest and by.dtype.is_float() else p.SortKey(by.expr, greatest)
    return call.rows.agg("first", result, filter=p.not_null(by.expr), order_by=[key], in_order=True)


@aggregate("arg_min", "arg_max")
def _place_of_extreme(call: Call) -> p.Expr:
    return _where_extreme(call, call.rows.position(), call.args[0])


@aggregate("min_by", "max_by")
def _value_at_extreme(call: Call) -> p.Expr:
    value, by = call.args
    require(by.dtype, by.rows is not None)
    return _where_extreme(call, value.expr, by)


@aggregate("Agg.implode")
def _implode(call: Call) -> Value:
    return imploded(call.args[0])


@aggregate("StringFunction.ConcatVertical")
def _join(call: Call) -> p.Expr:
    (value,), (delimiter, ignore_nulls) = call.args, call.options
    require(value.dtype, not value.dtype.is_nested())
    joined = _or(call, call.rows.agg("string_agg", cast(value, pl.String(), True).expr, p.text(delimiter), in_order=True), "")
    return joined if ignore_nulls else p.when(p.eq(_nulls(call), ZERO), joined)
