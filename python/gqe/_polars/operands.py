"""What handlers ask of their arguments: which family a dtype is of, and the constants that suit it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import polars as pl

from .. import _plan as p
from .dtypes import DType, physical
from .errors import Unsupported
from .value import Value, held

_T = TypeVar("_T")


def is_number(dtype: DType) -> bool:
    return bool(dtype.is_integer() or dtype.is_float() or dtype.is_decimal())


def bit_width(dtype: DType) -> int:
    """Of an integer or a float, whose name ends with it."""
    return int(str(dtype).lstrip("UIntFloa"))


def integer_range(dtype: DType) -> range:
    """The integers that hold the values of an integer dtype or a Decimal."""
    if dtype.is_decimal():
        return range(1 - 10**dtype.precision, 10**dtype.precision)
    bits = bit_width(dtype)
    return range(2**bits) if dtype.is_unsigned_integer() else range(-(2 ** (bits - 1)), 2 ** (bits - 1))


def number(value: float, dtype: DType) -> p.Expr:
    """A constant of a numeric dtype."""
    return p.literal(held(value, dtype), physical(dtype))


def double(value: float) -> p.Expr:
    return p.literal(float(value), p.DOUBLE)


def wrong_dtype(*values: Value) -> Unsupported:
    """What to raise for arguments that Polars mostly refuses too, and has its own words for."""
    return Unsupported("arguments of " + " and ".join(str(value.dtype) for value in values))


def text_of(value: Value) -> p.Expr:
    """An argument that must be a String."""
    if isinstance(value.dtype, pl.String):
        return value.expr
    raise wrong_dtype(value)


def listed(value: Value) -> list[Any]:
    """The elements of an argument that must be a literal list."""
    if not isinstance(value.dtype, pl.List) or not isinstance(value.literal, list):
        raise wrong_dtype(value)
    return value.literal


def pick(options: list[Any], type_: p.Type, place: p.Expr) -> p.Expr:
    """The constant at a place from 0, which must be NULL or among them. They are given as `_plan.literal` takes them."""
    if not options:
        return p.null(type_)
    table = p.literal(tuple(options), p.list_of(type_))
    return p.call("list_at_offset", table, p.call("list_offsets", table), p.cast(place, p.BIGINT))


def in_halves(terms: Sequence[_T], combine: Callable[[_T, _T], _T]) -> _T:
    """Combines terms in order as a balanced tree, so that many do not make a deep expression."""
    half = len(terms) // 2
    return combine(in_halves(terms[:half], combine), in_halves(terms[half:], combine)) if half else terms[0]


def constants(column: pl.Series) -> list[p.Expr]:
    exact = column.to_physical() if column.dtype.is_temporal() else column  # Python has no nanoseconds.
    return [p.literal(held(element, column.dtype), physical(column.dtype)) for element in exact.to_list()]
