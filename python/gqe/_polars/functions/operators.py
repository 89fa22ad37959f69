"""Binary operators, each of which goes to the topic of its operands."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..operands import wrong_dtype
from ..registry import Call, elementwise
from ..value import Value
from . import nested_operators, temporal_operators
from .arithmetic import arithmetic
from .casts import cast
from .comparisons import SYMBOLS, compare

_ARITHMETIC = ("Plus", "Minus", "Multiply", "Divide", "TrueDivide", "FloorDivide", "TruncDivide", "Modulus")
_ON_BOOLEANS = {"And": "and", "Or": "or", "Xor": "<>", "LogicalAnd": "and", "LogicalOr": "or"}
_ON_BITS = {"And": "&", "Or": "|", "Xor": "xor"}


@elementwise(*(f"Operator.{op}" for op in (*_ARITHMETIC, *SYMBOLS, *_ON_BOOLEANS)))
def _operator(call: Call) -> Value:
    left, right = call.args
    many_rows = left.rows is not None or (right.is_literal and bool(call.context.rows.keys))
    # Polars takes a column of one row for a scalar too, which can be foreseen only where no table has more.
    heights = [table.height for table in call.context.query.tables.values()]
    return binary(call.name, left, right, call.dtype, many_rows and right.rows is None and max(heights, default=2) > 1)


def binary(op: str, left: Value, right: Value, dtype: DType, by_scalar: bool = False) -> Value:
    """Applies an operator, such as "Operator.Plus", whose result has the dtype. See `arithmetic` for `by_scalar`."""
    name, dtypes = op.removeprefix("Operator."), (left.dtype, right.dtype)
    if any(d.is_nested() for d in dtypes):
        expr = nested_operators.binary(name, left, right, dtype)
    elif any(d.is_temporal() for d in dtypes) and not (name in SYMBOLS and (left.dtype == right.dtype or pl.Null in dtypes)):
        expr = temporal_operators.binary(name, left, right, dtype)
    else:
        expr = _on_flat(name, left, right, dtype, by_scalar)
    return Value(expr, dtype, left.rows or right.rows)


def _on_flat(op: str, left: Value, right: Value, dtype: DType, by_scalar: bool) -> p.Expr:
    if op in SYMBOLS:
        return compare(op, left, right)
    if op in _ON_BOOLEANS:
        return _logical(op, left, right, dtype)
    if isinstance(dtype, pl.Null) and "Divide" not in op:
        return p.null(p.BOOLEAN)
    if op == "Plus" and isinstance(dtype, pl.String | pl.Binary) and all(v.dtype in (dtype, pl.Null) for v in (left, right)):
        return p.call("||", cast(left, dtype).expr, cast(right, dtype).expr)
    return p.cast(arithmetic(op, left, right, dtype, by_scalar), physical(dtype))


def _logical(op: str, left: Value, right: Value, dtype: DType) -> p.Expr:
    if op in _ON_BITS and not all(v.dtype in (dtype, pl.Null) for v in (left, right)):
        raise wrong_dtype(left, right)
    a, b = cast(left, dtype).expr, cast(right, dtype).expr
    if isinstance(dtype, pl.Boolean):
        return p.call(_ON_BOOLEANS[op], a, b)
    if not dtype.is_integer():
        raise wrong_dtype(left, right)
    return p.call(_ON_BITS[op], a, b)
