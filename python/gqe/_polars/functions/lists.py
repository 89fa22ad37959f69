"""The list and arr namespaces: taking lists apart, and putting them together."""

from __future__ import annotations

from collections.abc import Callable

import polars as pl

from ... import _plan as p
from ..dtypes import DType, holds, physical
from ..errors import Unsupported, fail
from ..registry import Call, elementwise
from ..ticks import ZERO
from ..value import Value, constant
from . import casts

ONE = p.integer(1)
# No list is this long, and sums of such places do not overflow.
_FAR = 2**61


def names(*functions: str) -> list[str]:
    """The names that functions of both namespaces have in Polars' plan."""
    return [f"{kind}Function.{function}" for function in functions for kind in ("List", "Array")]


def inner(value: Value) -> DType:
    if not isinstance(value.dtype, pl.List | pl.Array):
        raise Unsupported(f"an argument of {value.dtype}")
    return value.dtype.inner


def subject(call: Call) -> Value:
    """The first argument, which must be of the function's namespace."""
    value = call.args[0]
    if not isinstance(value.dtype, pl.List if call.name.startswith("List") else pl.Array):
        raise Unsupported(f"an argument of {value.dtype}")
    return value


def length(value: Value) -> p.Expr:
    return p.call("length", value.expr)


def mapped(value: Value, body: Callable[[Value], p.Expr]) -> p.Expr:
    dtype = inner(value)
    return p.map_elements(value.expr, physical(dtype), lambda element, _: body(Value(element, dtype)))


def kept(value: Value, condition: Callable[[Value], p.Expr]) -> Value:
    """The elements for which a condition, which is never NULL, holds."""
    return Value(p.call("list_where", value.expr, mapped(value, condition)), pl.List(inner(value)), value.rows)


def present(value: Value) -> Value:
    return kept(value, lambda element: p.not_null(element.expr))


def joined(*lists: p.Expr) -> p.Expr:
    """It is NULL if any of them is."""
    half = len(lists) // 2
    return p.call("||", joined(*lists[:half]), joined(*lists[half:])) if half else lists[0]


def _integer(value: Value) -> p.Expr:
    if not (value.dtype.is_integer() or value.dtype == pl.Null):
        raise Unsupported(f"a place of {value.dtype}")
    if value.is_literal and value.literal is not None and abs(value.literal) < 2**63:
        return p.integer(max(-_FAR, min(value.literal, _FAR)))
    x = casts.cast(value, pl.Int64()).expr
    return p.case([(p.call("<", x, p.integer(-_FAR)), p.integer(-_FAR)), (p.call(">", x, p.integer(_FAR)), p.integer(_FAR))], x)


def _by_sign(x: p.Expr, negative: p.Expr, otherwise: p.Expr) -> p.Expr:
    if x.kind == "literal":
        return negative if x.head[0] < 0 else otherwise
    return p.when(p.call("<", x, ZERO), negative, otherwise)


def _out_of_bounds(value: Value, index: p.Expr) -> p.Expr:
    return _by_sign(index, p.call("<", p.call("+", index, length(value)), ZERO), p.call(">=", index, length(value)))


def _copies(element: p.Expr, count: p.Expr) -> p.Expr:
    return p.call("repeat", p.make_list(element), count)


@elementwise(*names("Length"))
def _length(call: Call) -> p.Expr:
    return length(subject(call))


@elementwise(*names("Get"))
def _get(call: Call) -> p.Expr:
    value, index, (null_on_oob,) = subject(call), _integer(call.args[1]), call.options
    element = p.call("list_extract", value.expr, _by_sign(index, index, p.call("+", index, ONE)))
    if null_on_oob:
        return element
    return p.when(_out_of_bounds(value, index), call.fail(pl.exceptions.ComputeError, "get index is out of bounds"), element)


def sliced(value: Value, offset: Value, count: Value) -> p.Expr:
    """A count that is NULL or negative takes all the rest."""
    start, size = _integer(offset), _integer(count)
    start, size = _by_sign(start, p.call("+", start, length(value)), start), _by_sign(size, p.integer(2 * _FAR), size)
    stop = p.call("+", start, size if size.kind == "literal" else p.coalesce(size, p.integer(2 * _FAR)))
    return p.call("list_slice", value.expr, p.call("+", _by_sign(start, ZERO, start), ONE), _by_sign(stop, ZERO, stop))


@elementwise(*names("Slice"))
def _slice(call: Call) -> p.Expr:
    offset, count = call.args[1:] or [constant(option, pl.Int64()) for option in call.options]
    if call.dtype == pl.Array:
        width = subject(call).dtype.size
        first = offset.literal + (width if offset.literal < 0 else 0)
        if not (first >= 0 and count.literal == call.dtype.size <= width - first):
            raise Unsupported("a slice that goes past an end of the array")
    result = sliced(subject(call), offset, count)
    return p.when(p.not_null(count.expr), result) if call.version < (2, 0) and count.rows is not None else result


def shifted(value: Value, by: p.Expr) -> p.Expr:
    gap = p.call("least", p.call("abs", by), length(value))
    nulls = _copies(p.null(physical(inner(value))), gap)
    earlier = joined(p.call("list_slice", value.expr, p.call("+", gap, ONE), p.integer(_FAR)), nulls)
    later = joined(nulls, p.call("list_slice", value.expr, ONE, p.call("-", length(value), gap)))
    return _by_sign(by, earlier, later if by.kind == "literal" else p.when(p.not_null(by), later))


@elementwise(*names("Shift"))
def _shift(call: Call) -> p.Expr:
    return shifted(subject(call), _integer(call.args[1]))


@elementwise("ListFunction.Gather")
def _gather(call: Call) -> p.Expr:
    value, indices, (null_on_oob,) = subject(call), call.args[1], call.options
    if not isinstance(indices.dtype, pl.List) or not indices.dtype.inner.is_integer():
        raise Unsupported(f"indices of {indices.dtype}")

    def place(given: Value) -> p.Expr:
        index = _integer(given)
        found = p.coalesce(p.call("+", _by_sign(index, p.call("+", index, length(value)), index), ONE), ZERO)
        outside = fail(pl.exceptions.OutOfBoundsError, "gather indices are out of bounds", p.BIGINT)
        return found if null_on_oob else p.when(_out_of_bounds(value, index), outside, found)

    return p.call("list_select", value.expr, mapped(indices, place))


@elementwise("ListFunction.GatherEvery")
def _gather_every(call: Call) -> p.Expr:
    step, offset = (p.cast(casts.cast(arg, pl.UInt32(), True).expr, p.BIGINT) for arg in call.args[1:])
    return p.call("list_slice", subject(call).expr, p.call("+", offset, ONE), p.integer(_FAR), step)


@elementwise("ListFunction.DropNulls")
def _drop_nulls(call: Call) -> p.Expr:
    return present(subject(call)).expr


def in_order(value: Value, descending: bool, nulls_last: bool) -> p.Expr:
    order = (p.text("DESC" if descending else "ASC"), p.text("NULLS LAST" if nulls_last else "NULLS FIRST"))
    if not holds(inner(value), pl.List, pl.Array, pl.Struct):
        return p.call("list_sort", value.expr, *order)
    if holds(inner(value), pl.Struct) or descending != nulls_last:
        raise Unsupported(f"sorting elements of {inner(value)}")
    keys = mapped(value, lambda element: element.sort_keys()[0].expr)
    return p.call("list_select", value.expr, p.call("list_grade_up", keys, *order))


@elementwise(*names("Sort"))
def _sort(call: Call) -> p.Expr:
    return in_order(subject(call), *call.options)


@elementwise(*names("Join"))
def _join(call: Call) -> p.Expr:
    value, separator, (ignore_nulls,) = subject(call), call.args[1], call.options
    if inner(value) != pl.String or separator.dtype != pl.String:
        raise Unsupported(f"arguments of {value.dtype} and {separator.dtype}")
    whole = p.not_null(value.expr) if ignore_nulls else p.eq(p.call("list_count", value.expr), length(value))
    text = p.coalesce(p.call("list_string_agg", value.expr, separator.expr), p.text(""))
    return p.when(p.and_(whole, p.not_null(separator.expr)), text)


@elementwise(*names("Concat"))
def _concat(call: Call) -> p.Expr:
    kind, element = call.dtype.base_type(), call.dtype.inner
    return joined(
        *(
            casts.cast(arg, pl.List(element)).expr if isinstance(arg.dtype, kind) else p.make_list(casts.cast(arg, element).expr)
            for arg in call.args
        )
    )


@elementwise("as_list")
def _as_list(call: Call) -> p.Expr:
    return p.make_list(*(casts.cast(arg, call.dtype.inner).expr for arg in call.args))


@elementwise("repeat_by")
def _repeat_by(call: Call) -> p.Expr:
    value, times = call.args
    return _copies(value.expr, p.cast(casts.cast(times, pl.UInt32(), True).expr, p.BIGINT))


@elementwise("ListFunction.ToArray", "ArrayFunction.ToList")
def _change_kind(call: Call) -> p.Expr:
    return casts.cast(subject(call), call.dtype).expr


@elementwise(*names("ToStruct"))
def _to_struct(call: Call) -> p.Expr:
    value = subject(call)
    if value.dtype == pl.Array and len(call.dtype.fields) != value.dtype.size:
        raise Unsupported("a number of names that is not the array's width")
    struct = p.make_struct(*(p.call("list_extract", value.expr, p.integer(i + 1)) for i in range(len(call.dtype.fields))))
    return struct if call.version < (2, 0) else p.when(p.not_null(value.expr), struct)
