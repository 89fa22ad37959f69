"""Casts among numbers, booleans, text, bytes, Enum and Categorical."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..dtypes import DType, holds, physical
from ..errors import Unsupported, fail
from ..operands import bit_width, double, integer_range, is_number, number, pick
from ..query import Query
from ..registry import Call, elementwise
from ..value import Value, constant
from . import nested_casts, temporal_casts

_STRICT, _WRAPPING = 0, 2
_DIGITS_IN_A_DOUBLE = 15
# A text is compared with so many categories in turn. More are a table to join with.
_FEW_CATEGORIES = 512
_FLOAT16_MOST, _FLOAT16_LEAST_EXPONENT, _FLOAT16_FRACTION_BITS = 65504.0, -14, 10


@elementwise("Cast")
def _cast(call: Call) -> Value:
    (value,), (how,) = call.args, call.options
    if how == _WRAPPING and call.dtype.is_integer() and (value.dtype.is_integer() or value.dtype.is_float()):
        return Value((wrap if value.dtype.is_integer() else saturated)(value.expr, call.dtype), call.dtype, value.rows)
    if how == _WRAPPING and isinstance(call.dtype, pl.Enum) and value.dtype.is_integer():
        raise Unsupported("a wrapping cast to an Enum")
    can_join = value.rows is not None and not call.context.confined
    if can_join and isinstance(value.dtype, pl.String | pl.Categorical) and is_large_enum(call.dtype):
        message = f"conversion from `{_short_name(value.dtype)}` to `enum` failed" if how == _STRICT else None
        codes = joined_codes(call.context.query, value.expr, call.dtype)
        return Value(_checked(codes, value.expr, call.dtype, message), call.dtype, value.rows)
    return cast(value, call.dtype, how == _STRICT)


@elementwise("to_physical")
def _to_physical(call: Call) -> p.Expr:
    (value,) = call.args
    if holds(value.dtype, pl.Categorical):
        raise Unsupported("the codes of a Categorical")
    return _held_as(value.expr, value.dtype)


def _held_as(expr: p.Expr, dtype: DType) -> p.Expr:
    if not holds(dtype, pl.Date, pl.Decimal):
        return expr
    if isinstance(dtype, pl.Struct):
        return p.when(
            p.not_null(expr), p.make_struct(*(_held_as(p.member(expr, i), f.dtype) for i, f in enumerate(dtype.fields)))
        )
    if isinstance(dtype, pl.List | pl.Array):
        return p.map_elements(expr, physical(dtype.inner), lambda element, _: _held_as(element, dtype.inner))
    return p.retype(expr, p.HUGEINT if dtype.is_decimal() else p.INTEGER)


def cast(value: Value, to: DType, strict: bool = False) -> Value:
    """Polars' cast. A value that does not fit is null, or if `strict` an InvalidOperationError."""
    source = value.dtype
    if source == to:
        return value
    if isinstance(source, pl.Null):
        return Value(p.null(physical(to)), to, value.rows) if not value.is_literal else constant(None, to)
    if source.is_nested() or to.is_nested():
        return nested_casts.cast(value, to, strict)
    if source.is_temporal() or to.is_temporal():
        return temporal_casts.cast(value, to, strict)
    if value.is_literal and not isinstance(to, pl.Categorical):
        try:
            return constant(pl.Series([value.literal], dtype=source).cast(to, strict=strict).item(), to)
        except pl.exceptions.PolarsError:
            pass  # It is an error only for the rows that reach it.
    message = f"conversion from `{_short_name(source)}` to `{_short_name(to)}` failed" if strict else None
    return Value(p.cast(_converted(value, to, message), physical(to)), to, value.rows)


def _short_name(dtype: DType) -> str:
    return str(dtype._string_repr())


def _converted(value: Value, to: DType, message: str | None) -> p.Expr:
    x, source = value.expr, value.dtype
    result = None
    if isinstance(to, pl.Null) and not (source.is_decimal() or isinstance(source, pl.Enum | pl.Categorical)):
        result = _checked(p.null(p.BOOLEAN), x, to, message)
    elif isinstance(source, pl.Enum) and to.is_integer() and Query.version < (2, 0):
        result = _to_exact(Value(x, pl.UInt32()), to, message)
    elif isinstance(to, pl.Enum):
        result = _to_enum(value, to, message)
    elif isinstance(to, pl.String) or (isinstance(to, pl.Categorical) and _is_text(source)):
        result = _to_text(value)
    elif isinstance(to, pl.Binary) and not (source.is_decimal() or isinstance(source, pl.Enum | pl.Categorical)):
        result = p.call("encode", _to_text(value))
    elif isinstance(to, pl.Boolean) and is_number(source):
        result = p.cast(x, p.BOOLEAN)
    elif isinstance(source, pl.Boolean) and (to.is_integer() or to.is_float()):
        result = x
    elif (is_number(source) or isinstance(source, pl.String)) and is_number(to):
        result = _to_float(value, to, message) if to.is_float() else _to_exact(value, to, message)
    if result is None:
        raise Unsupported(f"a cast from {source} to {to}")
    return result


def _is_text(dtype: DType) -> bool:
    return isinstance(dtype, pl.String | pl.Categorical | pl.Enum)


def _checked(result: p.Expr, source: p.Expr, to: DType, message: str | None) -> p.Expr:
    """Given a message, it is an error for the result to be NULL unless the source is."""
    if message is None:
        return result
    return p.coalesce(result, p.when(p.not_null(source), fail(pl.exceptions.InvalidOperationError, message, physical(to))))


def _plain_cast(x: p.Expr, to: DType, message: str | None, kind: type[Exception] = pl.exceptions.InvalidOperationError) -> p.Expr:
    marked = () if message is None else fail(kind, message, p.BOOLEAN).args
    return p.call("plain_cast", x, p.null(physical(to)), *marked)


def _scale(dtype: DType) -> int:
    return int(dtype.scale) if dtype.is_decimal() else 0


def _to_exact(value: Value, to: DType, message: str | None) -> p.Expr:
    x, source = value.expr, value.dtype
    if source.is_float() and to.is_decimal() and to.scale:
        # Polars looks only at the digits before the point, and finds the others too many when it builds the column.
        rounded = _plain_cast(x, to, f"decimal precision {to.precision} can't fit the values", pl.exceptions.ComputeError)
        fits = p.call("<", p.call("abs", p.cast(x, p.DOUBLE)), double(10**to.precision))
        return p.when(fits, rounded, _checked(p.null(physical(to)), x, to, message))
    if source.is_decimal() and to.is_integer() and Query.version < (2, 0):
        x = p.call("round_even", x, p.literal(0, p.INTEGER))
    elif source.is_integer() or source.is_decimal():
        held, room, shift = integer_range(source), integer_range(to), _scale(to) - _scale(source)
        if shift >= 0 and held[0] * 10**shift in room and held[-1] * 10**shift in room:
            return x
    return _plain_cast(x, to, message)


def _to_float(value: Value, to: DType, message: str | None) -> p.Expr:
    x, source, like = value.expr, value.dtype, p.null(physical(to))
    if isinstance(source, pl.String):
        x = _plain_cast(x, to, message)
    elif source.is_decimal() and Query.version < (2, 0) and (source.precision > _DIGITS_IN_A_DOUBLE or to != pl.Float64):
        # This version rounds the digits, and then the quotient.
        digits = p.call("nearest_float", p.retype(x, p.HUGEINT), p.null(p.DOUBLE))
        x = p.call("nearest_float", p.call("/", digits, double(10**source.scale)), like)
    elif source.is_decimal():
        x = p.call("nearest_float", p.cast(x, physical(source)), like)
    elif bit_width(source) > bit_width(to) or (source == pl.UInt64 and to != pl.Float64):
        x = p.call("nearest_float", x, like)
    return to_float16(x) if to == pl.Float16 else x


def to_float16(x: p.Expr) -> p.Expr:
    """Rounds a FLOAT to the values that Float16 has."""
    x = p.cast(x, p.DOUBLE)
    size = p.call("abs", x)
    exponent = p.call("greatest", p.call("floor", p.call("log2", size)), double(_FLOAT16_LEAST_EXPONENT))
    step = p.call("pow", double(2), p.call("-", exponent, double(_FLOAT16_FRACTION_BITS)))
    rounded = p.call("*", p.call("round_even", p.call("/", x, step), p.literal(0, p.INTEGER)), step)
    half_a_step_beyond = double(_FLOAT16_MOST + 16)
    return p.cast(p.when(p.call("<", size, half_a_step_beyond), rounded, p.call("*", x, double(float("inf")))), p.FLOAT)


def _to_text(value: Value) -> p.Expr:
    x, source = value.expr, value.dtype
    if isinstance(source, pl.Enum):
        return pick(source.categories.to_list(), p.VARCHAR, x)
    if isinstance(source, pl.Binary):
        invalid = fail(pl.exceptions.ComputeError, "invalid utf8", p.VARCHAR)
        return p.when(p.not_null(x), p.coalesce(p.call("try", p.call("decode", x)), invalid))
    if source == pl.Float16 or (source.is_decimal() and source.scale == 38):
        raise Unsupported(f"a cast from {source} to text")
    if source.is_float():
        return p.call("brief_text", x)
    # SQL writes no zero before the point unless the type has a digit there.
    return p.cast(p.cast(x, p.decimal(source.scale + 1, source.scale)) if _is_fraction(source) else x, p.VARCHAR)


def _is_fraction(dtype: DType) -> bool:
    return bool(dtype.is_decimal() and dtype.precision == dtype.scale)


def _to_enum(value: Value, to: pl.Enum, message: str | None) -> p.Expr | None:
    x, source = value.expr, value.dtype
    if isinstance(source, pl.Enum):
        codes = pick(source.categories.cast(to, strict=False).to_physical().to_list(), p.UINTEGER, x)
    elif _is_text(source):
        categories = p.literal(tuple(to.categories), p.list_of(p.VARCHAR))
        codes = p.call("-", p.call("list_position", categories, x), p.integer(1))
    elif source.is_integer() and Query.version < (2, 0):
        codes = code_to_enum(x, to)
    else:
        return None
    return _checked(p.cast(codes, p.UINTEGER), x, to, message)


def is_large_enum(dtype: DType) -> bool:
    return isinstance(dtype, pl.Enum) and len(dtype.categories) > _FEW_CATEGORIES


def joined_codes(query: Query, text: p.Expr, to: pl.Enum) -> p.Expr:
    """The place of each text among the categories, or NULL."""
    table = query.table(to.categories.to_frame("category").with_row_index())
    code, category = table.exprs
    return p.lookup([text], p.Groups(table.relation, (category,)), p.cast(code, p.UINTEGER))


def code_to_enum(code: p.Expr, to: pl.Enum) -> p.Expr:
    """NULL if the Enum has no category at that place."""
    return p.cast(
        p.when(p.and_(p.call(">=", code, p.integer(0)), p.call("<", code, p.integer(len(to.categories)))), code), p.UINTEGER
    )


def wrap(integer: p.Expr, to: DType) -> p.Expr:
    """The low bits of any integer, as an integer dtype."""
    return p.call("wrapping_cast", integer, p.null(physical(to)))


def saturated(x: p.Expr, to: DType) -> p.Expr:
    """A float as an integer dtype. One that is out of range goes to the nearer end, and NaN is 0."""
    room = integer_range(to)
    ends = [(p.call("isnan", x), 0), (p.call("<", x, double(0)), room[0]), (p.call(">", x, double(0)), room[-1])]
    return p.coalesce(_plain_cast(x, to, None), p.case((beyond, number(end, to)) for beyond, end in ends))


@elementwise("reinterpret")
def _reinterpret(call: Call) -> p.Expr:
    (value,) = call.args
    if value.dtype == call.dtype:
        return value.expr
    if not (value.dtype.is_integer() and call.dtype.is_integer() and bit_width(value.dtype) == bit_width(call.dtype)):
        raise Unsupported(f"the bits of {value.dtype} as {call.dtype}")
    return wrap(value.expr, call.dtype)
