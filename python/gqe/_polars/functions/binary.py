"""Functions of Binary, and the encodings that it shares with String."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..errors import Unsupported
from ..operands import bit_width, in_halves, text_of, wrong_dtype
from ..registry import Call, elementwise
from ..value import Value
from .casts import wrap
from .text import LONGEST, count_of

_HEX = "(?:[0-9a-fA-F]{2})*"
# The bits that the last digit has to spare must be zeros.
_BASE64 = r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?"


def _bytes_of(value: Value) -> p.Expr:
    if isinstance(value.dtype, pl.Binary):
        return value.expr
    raise wrong_dtype(value)


def _subject(call: Call) -> p.Expr:
    return p.call("encode", text_of(call.args[0])) if call.name.startswith("String") else _bytes_of(call.args[0])


def _size(blob: p.Expr) -> p.Expr:
    return p.call("octet_length", blob)


def _part(blob: p.Expr, start: p.Expr, count: p.Expr | None = None) -> p.Expr:
    return p.call("byte_slice", blob, start, count or p.integer(2 * LONGEST))


@elementwise("StringFunction.HexEncode", "BinaryExpr.HexEncode")
def _hex(call: Call) -> p.Expr:
    return p.call("lower", p.call("hex", _subject(call)))


@elementwise("StringFunction.Base64Encode", "BinaryExpr.Base64Encode")
def _base64(call: Call) -> p.Expr:
    return p.call("to_base64", _subject(call))


@elementwise(*(f"{family}.{name}Decode" for family in ("StringFunction", "BinaryExpr") for name in ("Hex", "Base64")))
def _decode(call: Call) -> p.Expr:
    (value,), (strict,) = call.args, call.options
    # As text, bytes beyond ASCII have a backslash, which neither encoding allows.
    s = text_of(value) if call.name.startswith("String") else p.cast(_bytes_of(value), p.VARCHAR)
    name, form, function = ("hex", _HEX, "unhex") if "Hex" in call.name else ("base64", _BASE64, "from_base64")
    invalid = call.fail(pl.exceptions.ComputeError, f"invalid `{name}` encoding found; try setting `strict=false` to ignore")
    decoded = (p.call("regexp_full_match", s, p.text(form)), p.call(function, s))
    return p.case([decoded, (p.not_null(s), invalid)] if strict else [decoded])


@elementwise("BinaryExpr.Size")
def _length(call: Call) -> p.Expr:
    return wrap(_size(_subject(call)), call.dtype)


@elementwise("BinaryExpr.Contains")
def _contains(call: Call) -> p.Expr:
    return p.call("bytes_contain", *map(_bytes_of, call.args))


@elementwise("BinaryExpr.StartsWith", "BinaryExpr.EndsWith")
def _affix(call: Call) -> p.Expr:
    blob, affix = map(_bytes_of, call.args)
    start = p.integer(0) if "Starts" in call.name else p.call("subtract", _size(affix))
    return p.eq(_part(blob, start, _size(affix)), affix)


@elementwise("BinaryExpr.Slice")
def _slice(call: Call) -> p.Expr:
    start, count = count_of(call.args[1], pl.Int64(), strict=False), count_of(call.args[2], pl.UInt64())
    return _part(_subject(call), start.expr, p.coalesce(count.expr, p.integer(2 * LONGEST)))


@elementwise("BinaryExpr.Head", "BinaryExpr.Tail")
def _end(call: Call) -> p.Expr:
    blob, count = _subject(call), count_of(call.args[1], pl.Int64()).expr
    kept = p.when(p.call("<", count, p.integer(0)), p.call("+", _size(blob), count), count)
    return _part(blob, p.integer(0) if "Head" in call.name else p.call("subtract", kept), kept)


def _number(digits: p.Expr) -> p.Expr:
    return p.call("from_base", digits, p.integer(16), p.null(p.UBIGINT))


@elementwise("BinaryExpr.Get")
def _get(call: Call) -> p.Expr:
    found, (null_beyond,) = _part(_subject(call), count_of(call.args[1], pl.Int64()).expr, p.integer(1)), call.options
    byte = p.cast(_number(p.call("hex", found)), call.type)
    beyond = call.fail(pl.exceptions.ComputeError, "get index is out of bounds")
    return byte if null_beyond else p.when(p.eq(_size(found), p.integer(0)), beyond, byte)


@elementwise("BinaryExpr.Reinterpret")
def _reinterpret(call: Call) -> p.Expr:
    blob, ((_, little_endian),) = _subject(call), call.options
    if not call.dtype.is_integer() or call.dtype == pl.Int128:
        raise Unsupported(f"bytes as {call.dtype}")
    width = bit_width(call.dtype) // 8
    backwards = [_part(blob, p.integer(place), p.integer(1)) for place in reversed(range(width))]
    digits = p.call("hex", in_halves(backwards, lambda a, b: p.call("||", a, b)) if little_endian else blob)
    return p.when(p.eq(_size(blob), p.integer(width)), wrap(_number(digits), call.dtype))
