"""Comparisons, and the tests that are made of them. They keep a column bare, so that gqe can skip rows by its statistics."""

from __future__ import annotations

import math
from fractions import Fraction

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import Unsupported
from ..operands import double, is_number, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value, constant
from .casts import cast

SYMBOLS = {
    "Eq": "=",
    "NotEq": "<>",
    "Lt": "<",
    "LtEq": "<=",
    "Gt": ">",
    "GtEq": ">=",
    "EqValidity": "is not distinct from",
    "NotEqValidity": "is distinct from",
}
_ORDERING = ("Lt", "LtEq", "Gt", "GtEq")


def compare(op: str, left: Value, right: Value) -> p.Expr:
    """Compares values that are not nested, and that if temporal have one dtype."""
    left, right = comparable(left, right, op in _ORDERING)
    return _on_the_decimal(op, left, right) or p.call(SYMBOLS[op], left.expr, right.expr)


def comparable(left: Value, right: Value, ordering: bool) -> tuple[Value, Value]:
    shared = _shared_dtype(left, right, ordering) or _shared_dtype(right, left, ordering)
    if shared is not None:
        return cast(left, shared, strict=True), cast(right, shared, strict=True)
    if is_number(left.dtype) and is_number(right.dtype):
        return left, right  # SQL compares integers and decimals exactly.
    raise wrong_dtype(left, right)


def _shared_dtype(one: Value, other: Value, ordering: bool) -> DType | None:
    if one.dtype == other.dtype or isinstance(other.dtype, pl.Null):
        return one.dtype
    if isinstance(one.dtype, pl.Enum) and isinstance(other.dtype, pl.String):
        known = other.is_literal and other.literal in one.dtype.categories
        return one.dtype if ordering or known else other.dtype
    if isinstance(one.dtype, pl.Categorical) and isinstance(other.dtype, pl.String):
        return other.dtype
    if one.dtype.is_float() and (is_number(other.dtype) or isinstance(other.dtype, pl.Boolean)):
        return pl.Float64()
    return None


def _on_the_decimal(op: str, left: Value, right: Value) -> p.Expr | None:
    """Restates the comparison of a short decimal, as a Float64, with a literal. No two such decimals have the same double."""
    x = left.expr.args[0] if left.expr.kind == "cast" else left.expr
    if not (right.is_literal and right.dtype == pl.Float64 and x.kind == "call" and x.head[0] == "nearest_float"):
        return None
    decimal = x.args[0]
    if decimal.kind != "cast" or x.args[1] != p.null(p.DOUBLE) or op not in _ORDERING:
        return None
    type_, bound = decimal.head[0], right.literal
    if type_.name != "decimal" or type_.precision > 15 or bound is None or not math.isfinite(bound):
        return None
    unit = 10**type_.scale
    nearest = round(Fraction(bound) * unit)
    if abs(nearest) >= 10**type_.precision:
        return None
    if nearest / unit != bound:
        below = nearest / unit < bound
        op = ("LtEq" if below else "Lt") if op.startswith("Lt") else ("Gt" if below else "GtEq")
    return p.call(SYMBOLS[op], decimal, p.literal(nearest, type_))


@elementwise("BooleanFunction.IsBetween")
def _is_between(call: Call) -> p.Expr:
    (value, lower, upper), (closed,) = call.args, call.options
    if value.dtype.is_nested():
        raise wrong_dtype(value)
    above = compare("GtEq" if closed in ("both", "left") else "Gt", value, lower)
    return p.and_(above, compare("LtEq" if closed in ("both", "right") else "Lt", value, upper))


@elementwise("BooleanFunction.IsIn")
def _is_in(call: Call) -> p.Expr:
    (value, options), (nulls_equal,) = call.args, call.options
    if not isinstance(options.dtype, pl.List | pl.Array):
        raise wrong_dtype(value, options)
    if options.is_literal and isinstance(options.literal, list):
        return _among_constants(value, options, nulls_equal)
    inner = options.dtype.inner
    value, element = comparable(value, Value(p.null(physical(inner)), inner), ordering=False)
    if physical(element.dtype) != physical(inner) and not isinstance(inner, pl.Null):
        raise wrong_dtype(value, options)
    lists = p.cast(options.expr, p.list_of(physical(element.dtype)))
    if nulls_equal:
        return p.when(p.not_null(lists), p.not_null(p.call("list_position", lists, value.expr)))
    return p.call("list_contains", lists, value.expr)


def _among_constants(value: Value, options: Value, nulls_equal: bool) -> p.Expr:
    inner, elements = options.dtype.inner, options.literal
    if isinstance(value.dtype, pl.Enum) and isinstance(inner, pl.String):
        inner, elements = value.dtype, [e for e in elements if e is None or e in value.dtype.categories]
    value, element = comparable(value, Value(p.null(physical(inner)), inner), ordering=False)
    constants = [constant(e, element.dtype).expr for e in elements if e is not None]
    found = p.in_list(value.expr, constants) if constants else p.when(p.not_null(value.expr), p.FALSE)
    return p.coalesce(found, p.TRUE if None in elements else p.FALSE) if nulls_equal else found


@elementwise("BooleanFunction.IsClose")
def _is_close(call: Call) -> p.Expr:
    absolute, relative, nans_equal = call.options
    if not all(is_number(value.dtype) for value in call.args):
        raise wrong_dtype(*call.args)
    if not (absolute >= 0 and relative >= 0):
        raise Unsupported("a tolerance that is negative")
    a, b = (cast(value, pl.Float64()).expr for value in call.args)
    larger = p.call("greatest", p.call("abs", a), p.call("abs", b))
    tolerance = p.call("greatest", p.call("*", double(relative), larger), double(absolute))
    near = p.call("<=", p.call("abs", p.call("-", a, b)), tolerance)
    same = p.eq(a, b) if nans_equal else p.when(p.eq(a, b), p.not_(p.call("isnan", a)), p.eq(a, b))
    return p.when(p.call("isfinite", larger), near, same)
