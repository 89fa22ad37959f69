"""Searching lists, and treating them as sets."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import holds
from ..errors import Unsupported
from ..registry import Call, elementwise
from ..value import Value
from . import casts
from .lists import ONE, inner, joined, kept, length, names, subject


def _as_element(item: Value, value: Value) -> p.Expr:
    """An item in a form that gqe compares with a list's elements as Polars does."""
    dtype = inner(value)
    if dtype == pl.Null:
        raise Unsupported(f"looking in {value.dtype}")
    if item.dtype == pl.Null and not dtype.is_nested() and dtype not in (pl.Enum, pl.Categorical):
        return casts.cast(item, dtype).expr
    if dtype == pl.Enum and item.dtype == pl.String and item.literal in dtype.categories:
        return casts.cast(item, dtype, True).expr
    texts = {dtype.base_type(), item.dtype.base_type()} <= {pl.String, pl.Categorical} and item.dtype == pl.String
    integers = dtype.is_integer() and item.dtype.is_integer() and pl.UInt64 not in (dtype, item.dtype)
    decimals = dtype == item.dtype.base_type() == pl.Decimal and dtype.scale == item.dtype.scale
    if item.dtype == dtype or texts or integers or decimals or dtype == pl.Float64 and item.dtype in (pl.Int32, pl.Float32):
        return item.expr
    raise Unsupported(f"looking for {item.dtype} in {value.dtype}")


@elementwise(*names("Contains"))
def _contains(call: Call) -> p.Expr:
    value, (nulls_equal,) = subject(call), call.options
    item = _as_element(call.args[1], value)
    if nulls_equal:
        return p.when(p.not_null(value.expr), p.not_null(p.call("list_position", value.expr, item)))
    return p.call("list_contains", value.expr, item)


@elementwise(*names("CountMatches"))
def _count_matches(call: Call) -> p.Expr:
    value = subject(call)
    if call.args[1].rows is not None:
        raise Unsupported("an element that is not a scalar")
    item = _as_element(call.args[1], value)
    return length(kept(value, lambda element: p.same(element.expr, item)))


def distinct(values: p.Expr) -> p.Expr:
    return p.call("list_first_occurrences", values)


def _without(values: p.Expr, others: p.Expr) -> p.Expr:
    """The distinct values that are not among the others, in order."""
    skipped = p.call("length", distinct(others))
    return p.call("list_slice", distinct(joined(others, values)), p.call("+", skipped, ONE), p.integer(-1))


@elementwise("ListFunction.SetOperation")
def _set_operation(call: Call) -> p.Expr:
    left, right = subject(call), call.args[1]
    if not left.dtype == right.dtype == call.dtype or holds(inner(left), pl.List, pl.Array, pl.Struct, pl.Boolean, pl.Null):
        raise Unsupported(f"sets of {left.dtype} and {right.dtype}")
    a, b = left.expr, right.expr
    match call.options[0]:
        case "union":
            return distinct(joined(a, b))
        case "difference":
            return p.call("list_swap_remove", a, b)
        case "intersection":
            return _without(a, p.call("list_swap_remove", a, b))
        case "symmetric_difference":
            return joined(_without(a, b), _without(b, a))
    raise Unsupported(f"the operation {call.options[0]}")
