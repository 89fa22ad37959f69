"""Casts to and from lists, arrays and structs."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import Unsupported, fail
from ..query import Query
from ..value import Value
from . import casts, lists, structs


def cast(value: Value, dtype: DType, strict: bool = False) -> Value:
    return value if value.dtype == dtype else Value(_converted(value, dtype, strict), dtype, value.rows)


def _converted(value: Value, dtype: DType, strict: bool) -> p.Expr:
    match value.dtype, dtype:
        case pl.Null(), _:
            return p.null(physical(dtype))
        case pl.List() | pl.Array(), pl.List() | pl.Array() if dtype.inner != pl.Null or value.dtype.inner == pl.Null:
            return _of_elements(value, dtype, strict)
        case pl.Struct(), pl.Struct():
            return _of_fields(value, dtype, strict)
        case _, pl.Struct() if Query.version < (2, 0) and not strict and _is_primitive(value.dtype) and len(dtype.fields) == 1:
            return p.make_struct(casts.cast(value, dtype.fields[0].dtype, strict).expr)
        case _, pl.List() if Query.version < (2, 0) and _is_primitive(value.dtype) and _is_primitive(dtype.inner):
            return p.when(p.not_null(value.expr), p.make_list(casts.cast(value, dtype.inner, strict).expr))
    raise Unsupported(f"a cast from {value.dtype} to {dtype}")


def _is_primitive(dtype: DType) -> bool:
    return bool(dtype.is_integer() or dtype.is_float() or dtype in (pl.String, pl.Boolean))


def _of_elements(value: Value, dtype: DType, strict: bool) -> p.Expr:
    source, result = value.dtype, value.expr
    named = (pl.String, pl.Categorical, pl.Enum, pl.Null)
    if (
        dtype.inner in named[1:3]
        and source.inner not in named
        or source == dtype.base_type() == pl.Array
        and source.size != dtype.size
    ):
        raise Unsupported(f"a cast from {source} to {dtype}")
    if source.inner != dtype.inner:
        result = lists.mapped(value, lambda element: casts.cast(element, dtype.inner, strict).expr)
    if source == pl.Array or dtype == pl.List:
        return result
    misfit = fail(pl.exceptions.ComputeError, f"not all elements have the specified width {dtype.size}", physical(dtype))
    return p.when(p.call("<>", lists.length(value), p.integer(dtype.size)), misfit, result)


def _of_fields(value: Value, dtype: DType, strict: bool) -> p.Expr:
    fields = structs.fields_of(value)
    if strict and list(fields) != [field.name for field in dtype.fields]:
        raise Unsupported(f"a strict cast from {value.dtype} to {dtype}")
    absent = Value(p.null(p.BOOLEAN), pl.Null())
    return structs.remade([casts.cast(fields.get(field.name, absent), field.dtype, strict).expr for field in dtype.fields], value)
