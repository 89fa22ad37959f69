"""Converts Polars' columns to and from the forms that cross to gqe as Arrow data.

They are those of dtypes.py, except that an Int128 crosses as text, since Arrow has no such type.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import polars as pl

from .. import _plan as p
from .dtypes import DType, holds, parts, physical

_CROSS_AS: dict[type, DType] = {
    pl.Null: pl.Boolean(),
    pl.Int128: pl.String(),
    pl.Float16: pl.Float32(),
    pl.Categorical: pl.String(),
    pl.Enum: pl.UInt32(),
    pl.Datetime: pl.Int64(),
    pl.Duration: pl.Int64(),
    pl.Time: pl.Int64(),
}


def is_plain(dtype: DType) -> bool:
    """Whether gqe's form of the dtype is Polars' own."""
    return not holds(dtype, *_CROSS_AS, pl.Array, pl.Struct)


def crossing(dtype: DType) -> p.Type:
    """The type that a column has as it enters or leaves gqe."""
    held = physical(dtype)
    return p.VARCHAR if held == p.HUGEINT else held._replace(parts=tuple(map(crossing, parts(dtype))))


def entered(expr: p.Expr, dtype: DType) -> p.Expr:
    return p.cast(expr, physical(dtype)) if holds(dtype, pl.Int128) else expr


def leaving(expr: p.Expr, dtype: DType) -> p.Expr:
    return p.cast(expr, crossing(dtype)) if holds(dtype, pl.Int128) else expr


def export(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if is_plain(dtype):
        return column
    if isinstance(dtype, pl.Struct):
        return _struct(column, {f"f{i}": export(field) for i, field in enumerate(column.struct.unnest())})
    if isinstance(dtype, pl.List | pl.Array):
        return _elements(column.arr.to_list() if isinstance(dtype, pl.Array) else column, export)
    return (column.to_physical() if isinstance(dtype, pl.Enum) else column).cast(_CROSS_AS[type(dtype)])


def restore(column: pl.Series, dtype: DType) -> pl.Series:
    if is_plain(dtype):
        return column if column.dtype == dtype else column.cast(dtype)
    if isinstance(dtype, pl.Struct):
        members = zip(dtype.fields, column.struct.unnest(), strict=True)
        return _struct(column, {field.name: restore(member, field.dtype) for field, member in members})
    if isinstance(dtype, pl.List | pl.Array):
        lists = _elements(column, lambda elements: restore(elements, dtype.inner))
        return lists.list.to_array(dtype.size) if isinstance(dtype, pl.Array) else lists
    if isinstance(dtype, pl.Null):
        return pl.Series(dtype=pl.Null).clear(len(column))
    if isinstance(dtype, pl.Enum):
        return dtype.categories.cast(dtype).gather(column)
    return column.cast(dtype)


def _struct(original: pl.Series, fields: Mapping[str, pl.Series]) -> pl.Series:
    return _with_nulls_of(original, pl.DataFrame(fields).to_struct())


def _with_nulls_of(original: pl.Series, column: pl.Series) -> pl.Series:
    return column.zip_with(original.is_not_null(), column.clear(1)) if original.has_nulls() else column


def _elements(lists: pl.Series, convert: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Converts the elements of all the lists at once."""
    elements = lists.explode(empty_as_null=False, keep_nulls=False)
    converted = convert(elements)
    if converted.dtype == elements.dtype:
        return lists
    if lists.is_empty():
        return pl.Series(dtype=pl.List(converted.dtype))
    lengths = lists.list.len().fill_null(0).cast(pl.Int64)
    stretches = pl.DataFrame({"start": lengths.cum_sum() - lengths, "length": lengths})
    rebuilt = stretches.select(pl.lit(converted.implode()).first().list.slice("start", "length")).to_series()
    return _with_nulls_of(lists, rebuilt)
