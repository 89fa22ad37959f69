"""Converts Polars' columns to and from the forms that cross to gqe as Arrow data.

They are those of dtypes.py. Arrow has no Int128, which comes back as a decimal whose digits may be too many.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import polars as pl

from .dtypes import DType, holds

_CROSS_AS: dict[type, DType] = {
    pl.Null: pl.Boolean(),
    pl.Float16: pl.Float32(),
    pl.Categorical: pl.String(),
    pl.Enum: pl.UInt32(),
    pl.Datetime: pl.Int64(),
    pl.Duration: pl.Int64(),
    pl.Time: pl.Int64(),
}


def is_plain(dtype: DType) -> bool:
    """Whether gqe's form of the dtype is Polars' own."""
    return not holds(dtype, *_CROSS_AS, pl.Int128, pl.Array, pl.Struct)


def export(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if is_plain(dtype) or dtype == pl.Int128:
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
    if isinstance(dtype, pl.Int128):
        return column.to_physical()
    if isinstance(dtype, pl.Null):
        return pl.Series(dtype=pl.Null).clear(len(column))
    if isinstance(dtype, pl.Enum):
        return dtype.categories.cast(dtype).gather(column)
    return column.cast(dtype)


def _struct(original: pl.Series, fields: Mapping[str, pl.Series]) -> pl.Series:
    column = pl.DataFrame(fields).to_struct()
    return column.zip_with(original.is_not_null(), column.clear(1)) if original.has_nulls() else column


def _elements(lists: pl.Series, convert: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Converts the elements of all the lists at once."""
    dtype = convert(pl.Series(dtype=lists.dtype.inner)).dtype  # type: ignore[attr-defined]
    return lists.list.eval(pl.element().map_batches(convert, dtype, is_elementwise=True))
