"""Operators of which either side is a list, an array or a struct."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import DType, holds, physical
from ..errors import Unsupported, fail
from ..value import Value
from . import casts, comparisons, lists, operators, structs

_EQUALITIES = ("Eq", "NotEq", "EqValidity", "NotEqValidity")
_ARITHMETIC = ("Plus", "Minus", "Multiply", "Divide", "TrueDivide", "FloorDivide", "Modulus")


def binary(name: str, left: Value, right: Value, dtype: DType) -> p.Expr:
    if name in _EQUALITIES and (left.dtype == right.dtype or pl.Null in (left.dtype, right.dtype)):
        common = right.dtype if left.dtype == pl.Null else left.dtype
        return p.call(comparisons.SYMBOLS[name], casts.cast(left, common).expr, casts.cast(right, common).expr)
    if name not in _ARITHMETIC:
        raise Unsupported(f"operands of {left.dtype} and {right.dtype}")
    if any(holds(side.dtype, pl.List) and holds(side.dtype, pl.Array) for side in (left, right)):
        raise Unsupported(f"operands of {left.dtype} and {right.dtype}")
    return _arithmetic(name, left, right, dtype)


def _arithmetic(name: str, left: Value, right: Value, dtype: DType) -> p.Expr:
    kinds = [side.dtype.base_type() if side.dtype.is_nested() else None for side in (left, right)]
    if kinds == [None, None] and all(_is_plain(d) for d in (left.dtype, right.dtype, dtype)) and dtype.is_numeric():
        return operators.binary(name, casts.cast(left, dtype), casts.cast(right, dtype), dtype).expr
    if not dtype.is_nested() or not set(kinds) <= {dtype.base_type(), None} or kinds == [None, None]:
        raise Unsupported(f"operands of {left.dtype} and {right.dtype}")
    if dtype == pl.Struct:
        return _of_fields(name, left, right, dtype)
    if kinds[1] is None:
        return lists.mapped(left, lambda element: _arithmetic(name, element, right, dtype.inner))
    if kinds[0] is None:
        return lists.mapped(right, lambda element: _arithmetic(name, left, element, dtype.inner))
    widths = {getattr(side.dtype, "size", None) for side in (left, right)}
    if len(widths) > 1 or left.dtype.inner.is_nested() != right.dtype.inner.is_nested():
        raise Unsupported(f"operands of {left.dtype} and {right.dtype}")
    uneven = fail(pl.exceptions.ShapeError, "list lengths differed", physical(dtype))
    sizes = lists.length(left), lists.length(right)
    return p.case([(p.eq(*sizes), pairwise(name, left, right, dtype)), (p.call("<>", *sizes), uneven)])


def _is_plain(dtype: DType) -> bool:
    return bool(dtype.is_integer() or dtype.is_float() or dtype in (pl.Boolean, pl.Null))


def pairwise(name: str, left: Value, right: Value, dtype: DType) -> p.Expr:
    """An operator on the elements of two lists of one length."""

    def of_pair(element: p.Expr, place: p.Expr) -> p.Expr:
        other = p.call("list_at_offset", right.expr, p.call("list_offsets", right.expr), p.call("-", place, lists.ONE))
        a, b = Value(element, lists.inner(left)), Value(other, lists.inner(right))
        if name == "Minus" and a.dtype == b.dtype and a.dtype.is_temporal():
            return operators.binary(name, a, b, dtype.inner).expr
        return _arithmetic(name, a, b, dtype.inner)

    return p.map_elements(left.expr, physical(lists.inner(left)), of_pair)


def _of_fields(name: str, left: Value, right: Value, dtype: DType) -> p.Expr:
    count = len(dtype.fields)
    sides = [list(structs.fields_of(side).values()) if side.dtype == pl.Struct else [side] for side in (left, right)]
    sides = [fields * count if len(fields) == 1 else fields for fields in sides]
    if any(len(fields) != count for fields in sides):
        raise Unsupported(f"operands of {left.dtype} and {right.dtype}")
    members = [_arithmetic(name, a, b, field.dtype) for a, b, field in zip(*sides, dtype.fields, strict=True)]
    return structs.remade(members, *(side for side in (left, right) if side.dtype == pl.Struct))
