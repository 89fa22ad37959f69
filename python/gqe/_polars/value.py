"""A translated expression, and constants."""

from __future__ import annotations

import datetime
import decimal
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from .. import _plan as p
from .dtypes import TICKS_PER_SECOND, DType, holds, physical
from .errors import Unsupported

if TYPE_CHECKING:
    from .rows import Rows

_UNKNOWN: Any = object()
_EPOCH = datetime.datetime(1970, 1, 1)
_MICROSECOND = datetime.timedelta(microseconds=1)
_EXACT = decimal.Context(prec=80)


@dataclass(frozen=True, slots=True)
class Value:
    """An expression in the physical form of its dtype.

    It has a value for each of `rows`. Without rows it is a scalar: a constant, or one value for each group.
    """

    expr: p.Expr
    dtype: DType
    rows: Rows | None = None
    _literal: Any = _UNKNOWN

    @property
    def is_literal(self) -> bool:
        return self._literal is not _UNKNOWN

    @property
    def literal(self) -> Any:  # noqa: ANN401
        """The Python value of a literal. For any other expression, it raises Unsupported.

        A list is a list and a struct a dict. A Duration is its ticks, and an Enum its text.
        """
        if not self.is_literal:
            raise Unsupported("an argument that is not a literal")
        return self._literal

    def sort_keys(self, descending: bool = False, nulls_last: bool = False) -> list[p.SortKey]:
        """The keys that order rows as Polars does by this value. NaN is above all other numbers."""
        if isinstance(self.dtype, pl.Struct):
            fields = (Value(p.member(self.expr, i), field.dtype) for i, field in enumerate(self.dtype.fields))
            inner = (key for field in fields for key in field.sort_keys(descending, descending))
            return [p.SortKey(p.is_null(self.expr), not nulls_last), *inner]
        return [p.SortKey(_nulls_lowest(self.expr, self.dtype), descending, not nulls_last)]


def sort_keys(values: Sequence[Value], descending: Sequence[bool], nulls_last: Sequence[bool]) -> list[p.SortKey]:
    """The keys of several values, without those of scalars. Either list of flags may have one entry for them all."""
    flagged = ((value, descending[i % len(descending)], nulls_last[i % len(nulls_last)]) for i, value in enumerate(values))
    return [key for value, down, last in flagged if value.rows is not None for key in value.sort_keys(down, last)]


def _nulls_lowest(expr: p.Expr, dtype: DType) -> p.Expr:
    """Inside a nested value, gqe has NULL above all else, and Polars below."""
    if not holds(dtype, pl.List, pl.Array, pl.Struct):
        return expr

    def marked(part: p.Expr, inner: DType) -> p.Expr:
        return p.make_struct(p.not_null(part), _nulls_lowest(part, inner))

    if isinstance(dtype, pl.Struct):
        return p.make_struct(*(marked(p.member(expr, i), field.dtype) for i, field in enumerate(dtype.fields)))
    return p.map_elements(expr, physical(dtype.inner), lambda element, _: marked(element, dtype.inner))


def constant(value: object, dtype: DType) -> Value:
    """A scalar from a Python value of that dtype. A temporal one may also be given as the integer that holds it."""
    return Value(p.literal(held(value, dtype), physical(dtype)), dtype, None, value)


def held(value: Any, dtype: DType) -> Any:  # noqa: ANN401
    """A Python value as `_plan.literal` takes it."""
    if value is None:
        return None
    if isinstance(dtype, pl.List | pl.Array):
        return tuple(held(element, dtype.inner) for element in value)
    if isinstance(dtype, pl.Struct):
        return tuple(held(value[field.name], field.dtype) for field in dtype.fields)
    if isinstance(dtype, pl.Enum):
        return dtype.categories.index_of(value)
    if isinstance(dtype, pl.Decimal):
        return int(decimal.Decimal(value).scaleb(dtype.scale, _EXACT))
    if dtype.is_float():
        return float(value)
    if isinstance(value, datetime.datetime):
        return held(value.replace(tzinfo=None) - _EPOCH - (value.utcoffset() or datetime.timedelta()), dtype)
    if isinstance(value, datetime.timedelta):
        return value // _MICROSECOND * TICKS_PER_SECOND[dtype.time_unit] // 10**6
    if isinstance(value, datetime.date):
        return (value - _EPOCH.date()).days
    if isinstance(value, datetime.time):
        return (((value.hour * 60 + value.minute) * 60 + value.second) * 10**6 + value.microsecond) * 1000
    return value
