"""Replacing values by a table of constants."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import DType, holds
from ..errors import Unsupported
from ..operands import constants, listed
from ..registry import Call, elementwise
from ..value import Value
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
        otherwise = cast(default[0] if default else value, call.dtype).expr
    else:
        incomplete = call.fail(pl.exceptions.InvalidOperationError, "incomplete mapping specified for `replace_strict`")
        otherwise = p.when(p.not_null(value.expr), incomplete)
    results = results.new_from_index(0, len(keys)) if len(results) == 1 else results
    if len(keys) > _FEW_KEYS and not call.context.confined:
        table = call.context.query.table(pl.DataFrame({"key": keys, "result": results}))
        key, result = (column.expr for column in table.columns.values())
        groups = p.Groups(table.relation, (key,))
        return p.when(p.lookup([value.expr], groups, p.TRUE), p.lookup([value.expr], groups, result), otherwise)
    pairs = zip(constants(keys), constants(results), strict=True)
    return p.case(((p.same(value.expr, key), result) for key, result in pairs), otherwise)
