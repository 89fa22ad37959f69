"""Replacing values by a table of constants, and cutting numbers into bins."""

from __future__ import annotations

import math
from typing import Any

import polars as pl

from ... import _plan as p
from ..dtypes import DType, holds, physical
from ..errors import Unsupported
from ..operands import double, is_number, listed, pick, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value, held
from .casts import cast

# A row is compared with so many keys in turn. More are a table to join with.
_FEW_KEYS = 48


def _column(value: Value, dtype: DType, strict: bool) -> pl.Series:
    """The elements of a literal list, cast by Polars itself."""
    try:
        return pl.Series(listed(value), dtype=value.dtype.inner).cast(dtype, strict=strict)
    except pl.exceptions.PolarsError as cause:
        raise Unsupported(f"constants that are not {dtype} ({cause})") from None


@elementwise("replace", "replace_strict")
def _replace(call: Call) -> p.Expr:
    value, old, new, *default = call.args
    keys, results = _column(old, value.dtype, strict=True), _column(new, call.dtype, strict=not default)
    if keys.is_empty() and call.name == "replace":
        return value.expr
    if keys.is_empty() and not default:
        raise Unsupported("no values to replace")
    if keys.n_unique() < len(keys) or len(results) not in (1, len(keys)) or holds(value.dtype, pl.List, pl.Array):
        raise Unsupported("keys that repeat, are lists, or differ in number from their replacements")
    if call.name == "replace" or default:
        otherwise = cast(*default or [value], call.dtype).expr
    else:
        incomplete = call.fail(pl.exceptions.InvalidOperationError, "incomplete mapping specified for `replace_strict`")
        otherwise = p.when(p.not_null(value.expr), incomplete)
    results = results.new_from_index(0, len(keys)) if len(results) == 1 else results
    if len(keys) > _FEW_KEYS:
        table = call.context.query.table(pl.DataFrame({"key": keys, "result": results}))
        key, result = (column.expr for column in table.columns.values())
        groups = p.Groups(table.relation, (key,))
        return p.when(p.lookup([value.expr], groups, p.TRUE), p.lookup([value.expr], groups, result), otherwise)
    pairs = zip(_constants(keys), _constants(results), strict=True)
    return p.case(((p.same(value.expr, key), result) for key, result in pairs), otherwise)


def _constants(column: pl.Series) -> list[p.Expr]:
    exact = column.to_physical() if column.dtype.is_temporal() else column  # Python has no nanoseconds.
    return [p.literal(held(element, column.dtype), physical(column.dtype)) for element in exact.to_list()]


def _bin(x: p.Expr, breaks: list[p.Expr], right_closed: bool) -> p.Expr:
    """How many of the breaks, which ascend, are below x."""
    within = "<=" if right_closed else "<"
    branches = ((p.call(within, x, limit), p.integer(place)) for place, limit in enumerate(breaks))
    return p.case([*branches, (p.not_null(x), p.integer(len(breaks)))])


@elementwise("cut")
def _cut(call: Call) -> p.Expr:
    (value,), (breaks, labels, left_closed, include_breaks) = call.args, call.options
    if not (is_number(value.dtype) or isinstance(value.dtype, pl.Boolean)):
        raise wrong_dtype(value)
    breaks = sorted(breaks)
    categories: Any = call.dtype.fields[1].dtype if include_breaks else call.dtype
    if not all(map(math.isfinite, breaks)) or len(set(breaks)) < len(breaks) or not isinstance(categories, pl.Enum):
        raise Unsupported("breaks that repeat or are not finite")
    if len(categories.categories) != len(breaks) + 1 or (labels is None and breaks != list(call.options[0])):
        raise Unsupported("labels that do not fit the breaks")
    x = p.call("nullif", cast(value, pl.Float64()).expr, double(math.nan))
    place = _bin(x, [double(limit) for limit in breaks], not left_closed)
    return p.make_struct(pick([*breaks, math.inf], p.DOUBLE, place), place) if include_breaks else place
