"""The expressions that choose, order or add rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from ... import _plan as p
from ..context import Context
from ..dtypes import physical
from ..errors import Unsupported, fail
from ..operands import is_number
from ..registry import Call, sequence, unaligned
from ..rows import Rows
from ..value import Value, sort_keys
from .casts import cast

_ZERO = p.integer(0)


def _over(call: Call, rows: Rows) -> Value:
    return Value(call.args[0].expr, call.dtype, rows)


def _whole(context: Context, value: Value) -> p.Expr:
    """An argument that is one integer, as a BIGINT."""
    if not (value.dtype.is_integer() or value.dtype == pl.Null):
        raise Unsupported(f"a count or place of the dtype {value.dtype}")
    return p.cast(context.scalar(value).expr, p.BIGINT)


def _column(call: Call) -> tuple[p.Expr, Rows]:
    value = call.context.as_rows(call.args[0])
    assert value.rows is not None
    return value.expr, value.rows


@sequence("Filter")
def _filter(call: Call) -> Value:
    return _over(call, call.rows.keep(call.exprs[1]))


@sequence("drop_nulls")
def _drop_nulls(call: Call) -> Value:
    return _over(call, call.rows.keep(p.not_null(call.exprs[0])))


@sequence("drop_nans")
def _drop_nans(call: Call) -> Value:
    (x,) = call.exprs
    return _over(call, call.rows.keep(p.or_(p.is_null(x), p.not_(p.call("isnan", x)))) if call.dtype.is_float() else call.rows)


@sequence("Sort")
def _sort(call: Call) -> Value:
    _, nulls_last, descending = call.options
    return _over(call, call.rows.reorder(call.args[0].sort_keys(descending, nulls_last)))


@sequence("SortBy")
def _sort_by(call: Call) -> Value:
    _, nulls_last, descending = call.options
    if any(by.rows is None for by in call.args[1:]):
        raise Unsupported("a key that is a scalar")
    if (
        call.version < (2, 0)
        and call.rows.keys
        and (call.rows.order != call.context.rows.order or any(e.deferred for e in call.exprs))
    ):
        raise Unsupported("operands that were reordered within groups, which this version of Polars mixes up")
    return _over(call, call.rows.reorder(sort_keys(call.args[1:], descending, nulls_last)))


@sequence("unique")
def _unique(call: Call) -> Value:
    (maintain_order,) = call.options
    rows, (x,) = call.rows.settle(call.exprs)
    by_value = replace(rows, keys=(*rows.keys, x))
    first = [by_value.agg("min", rows.place())] if maintain_order else []
    relation, (*keys, x), order = p.summarize(by_value.groups, first)
    if not maintain_order:
        relation, ordinal = relation.numbered()
        order = [ordinal]
    return Value(x, call.dtype, Rows(relation, tuple(keys), tuple(map(p.SortKey, order))))


@sequence("gather_every")
def _gather_every(call: Call) -> Value:
    offset, step = call.options
    if step == 0:
        raise Unsupported("a step of 0")
    place = p.call("-", call.rows.position(), p.integer(offset))
    return _over(call, call.rows.keep(p.and_(p.call(">=", place, _ZERO), p.eq(p.call("%", place, p.integer(step)), _ZERO))))


def _from_start(rows: Rows, index: Value, expr: p.Expr) -> p.Expr:
    """A negative index counts from the end."""
    if index.dtype.is_unsigned_integer() or index.is_literal and (index.literal or 0) >= 0:
        return expr
    return p.when(p.call("<", expr, _ZERO), p.call("+", expr, rows.count()), expr)


@unaligned("Slice")
def _slice(call: Call) -> Value:
    x, rows = _column(call)
    offset, length = (_whole(call.context, arg) for arg in call.args[1:])
    if not all(arg.is_literal for arg in call.args[1:]) or call.args[1].literal is None or (call.args[2].literal or 0) < 0:
        odd = p.or_(p.is_null(offset), p.call("<", length, _ZERO))
        call.context.forbid(odd, Unsupported, "a slice with no offset, or with a negative length")
    into = p.call("-", rows.position(), _from_start(rows, call.args[1], offset))
    return Value(x, call.dtype, rows.keep(p.and_(p.call(">=", into, _ZERO), p.coalesce(p.call("<", into, length), p.TRUE))))


def _outside(rows: Rows, place: p.Expr) -> p.Expr:
    return p.or_(p.call("<", place, _ZERO), p.call(">=", place, rows.count()))


def gathered(context: Context, rows: Rows, exprs: Sequence[p.Expr], index: Value, error: type[Exception] | None) -> list[p.Expr]:
    """For each row of the index, the expressions at that place of the rows. A place that they lack is the error, or else NULL."""
    if index.rows is None or not index.dtype.is_integer():
        raise Unsupported(f"indices of the dtype {index.dtype}")
    place = _from_start(rows, index, p.cast(index.expr, p.BIGINT))
    if error is not None:
        outside = p.and_(index.rows.mask or p.TRUE, index.rows.spread(_outside(rows, place)))
        context.query.forbid(index.rows.relation, outside, error, "gather indices are out of bounds")
    return [rows.at(place, index.rows, expr) for expr in exprs]


@unaligned("Gather")
def _gather(call: Call) -> Value:
    (x, rows), index, context = _column(call), call.args[1], call.context
    error = context.query.hidden.out_of_bounds
    if call.options[0]:
        place = _from_start(rows, index, _whole(context, index))
        if error is not None:
            context.forbid(_outside(rows, place), error, "get index is out of bounds")
        return Value(rows.agg("first", x, filter=p.eq(rows.position(), place)), call.dtype)
    if isinstance(index.dtype, pl.List) and index.rows is None:
        index = elements(context.as_rows(index), False, False)
    index = context.as_rows(index)
    return Value(gathered(context, rows, [x], index, error)[0], call.dtype, index.rows)


def exploded(rows: Rows, lists: Sequence[Value], empty_as_null: bool, keep_nulls: bool) -> tuple[Rows, list[Value]]:
    """Gives a row for each element of lists that are equally long, and the elements."""
    if not all(isinstance(value.dtype, pl.List | pl.Array) for value in lists) or not lists:
        raise Unsupported("explode of what is not a list")
    least = p.integer(int(empty_as_null))
    first, *others = (
        p.when(p.is_null(value.expr), p.integer(int(keep_nulls)), p.call("greatest", p.call("length", value.expr), least))
        for value in lists
    )
    if others:
        uneven = fail(pl.exceptions.ShapeError, "exploded columns must have matching element counts", p.BIGINT)
        first = p.when(p.and_(*(p.eq(first, other) for other in others)), first, uneven)
    out, place, columns = rows.repeat(first, [e for value in lists for e in (value.expr, p.call("list_offsets", value.expr))])
    return out, [
        Value(p.call("list_at_offset", values, offsets, place), value.dtype.inner, out)
        for value, values, offsets in zip(lists, columns[::2], columns[1::2], strict=True)
    ]


def elements(lists: Value, empty_as_null: bool, keep_nulls: bool) -> Value:
    assert lists.rows is not None
    return exploded(lists.rows, [lists], empty_as_null, keep_nulls)[1][0]


@sequence("Explode", "ArrayFunction.Explode")
def _explode(call: Call) -> Value:
    return elements(call.args[0], *call.options)


def _alike(call: Call, values: Sequence[Value]) -> list[Value]:
    if any(value.dtype not in (call.dtype, pl.Null) for value in values):
        raise Unsupported("parts of different dtypes")
    return [value if value.dtype == call.dtype else Value(p.null(call.type), call.dtype, value.rows) for value in values]


@unaligned("concat")
def _append(call: Call) -> Value:
    return call.context.concatenate(_alike(call, call.args), call.dtype)


def _repeated(context: Context, value: Value, times: Value) -> Value:
    count = _whole(context, times)
    if not times.is_literal or times.literal is None or times.literal < 0:
        context.forbid(p.coalesce(p.call("<", count, _ZERO), p.TRUE), Unsupported, "a number of copies that is null or negative")
    rows, _, (copy,) = context.generate(count, [p.cast(context.scalar(value).expr, physical(value.dtype))])
    return Value(copy, value.dtype, rows)


@unaligned("repeat")
def _repeat(call: Call) -> Value:
    return _repeated(call.context, _alike(call, call.args[:1])[0], call.args[1])


@unaligned("extend_constant")
def _extend_constant(call: Call) -> Value:
    values, extra = call.args[:2]
    if is_number(values.dtype) and is_number(extra.dtype) or isinstance(extra.dtype, pl.String | pl.Null):
        extra = cast(extra, call.dtype)
    values, extra = _alike(call, [values, extra])
    return call.context.concatenate([values, _repeated(call.context, extra, call.args[2])], call.dtype)
