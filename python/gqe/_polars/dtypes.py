"""The one form in which gqe holds each of Polars' dtypes.

| Polars                       | gqe                                                        |
|------------------------------|------------------------------------------------------------|
| Numbers, Boolean, String     | The same; Int128 is HUGEINT                                |
| Float16                      | FLOAT, with only the values that Float16 has               |
| Decimal, Binary, Date        | DECIMAL, BLOB, DATE                                        |
| Datetime, in any zone        | BIGINT: ticks of its unit since 1970, in UTC               |
| Duration                     | BIGINT: ticks of its unit                                  |
| Time                         | BIGINT: nanoseconds since midnight                         |
| Enum                         | UINTEGER: the category's place, so that it sorts as it must|
| Categorical                  | VARCHAR. Polars sorts it as text, and its codes are lost   |
| List, Array                  | A list                                                     |
| Struct                       | A struct whose members have places and no names            |
| Null                         | A BOOLEAN that is always NULL                              |

Any other dtype is unsupported.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import polars as pl

from .. import _plan as p
from .errors import Unsupported

# A dtype as Polars' plan gives it. Polars' own annotations also allow classes in its place, which never occur here.
DType = Any

_FLAT = {
    pl.Boolean: p.BOOLEAN,
    pl.Null: p.BOOLEAN,
    pl.Int8: p.TINYINT,
    pl.Int16: p.SMALLINT,
    pl.Int32: p.INTEGER,
    pl.Int64: p.BIGINT,
    pl.Int128: p.HUGEINT,
    pl.UInt8: p.UTINYINT,
    pl.UInt16: p.USMALLINT,
    pl.UInt32: p.UINTEGER,
    pl.UInt64: p.UBIGINT,
    pl.Float16: p.FLOAT,
    pl.Float32: p.FLOAT,
    pl.Float64: p.DOUBLE,
    pl.String: p.VARCHAR,
    pl.Categorical: p.VARCHAR,
    pl.Enum: p.UINTEGER,
    pl.Binary: p.BLOB,
    pl.Date: p.DATE,
    pl.Datetime: p.BIGINT,
    pl.Duration: p.BIGINT,
    pl.Time: p.BIGINT,
}

TICKS_PER_SECOND = {"ms": 10**3, "us": 10**6, "ns": 10**9}


def physical(dtype: DType) -> p.Type:
    kind = dtype.base_type()
    if kind in _FLAT:
        return _FLAT[kind]
    if kind is pl.Decimal:
        return p.decimal(dtype.precision or 38, dtype.scale)
    if kind is pl.List or kind is pl.Array:
        return p.list_of(physical(dtype.inner))
    if kind is pl.Struct and dtype.fields:
        return p.struct_of(*(physical(field.dtype) for field in dtype.fields))
    raise Unsupported(f"the dtype {dtype}")


def parts(dtype: DType) -> Sequence[DType]:
    """The dtype of a list's elements, or those of a struct's fields."""
    if isinstance(dtype, pl.List | pl.Array):
        return [dtype.inner]
    return [field.dtype for field in dtype.fields] if isinstance(dtype, pl.Struct) else []


def member_names(dtype: DType) -> list[str]:
    """The names of the fields of all the structs in a dtype, depth first."""
    if isinstance(dtype, pl.Struct):
        return [name for field in dtype.fields for name in (field.name, *member_names(field.dtype))]
    return [name for part in parts(dtype) for name in member_names(part)]


def holds(dtype: DType, *kinds: type) -> bool:
    """Whether the dtype, or any part of it, is of one of these classes."""
    return isinstance(dtype, kinds) or any(holds(part, *kinds) for part in parts(dtype))
