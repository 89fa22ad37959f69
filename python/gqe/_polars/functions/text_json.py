"""Reading JSON in strings. gqe reads the values that suit their dtypes, and leaves a query that meets any other to Polars."""

from __future__ import annotations

import re

import polars as pl

from ... import _plan as p
from ..dtypes import DType, physical
from ..errors import Unsupported, fail
from ..operands import text_of
from ..registry import Call, elementwise

_STEP = re.compile(r"\.([A-Za-z_][A-Za-z0-9_]*)|\[(\d{1,9})\]|\['([^'\"\\]+)'\]")
# What gqe takes for JSON, and Polars does not: a comma before a closing bracket, NaN and infinity.
_LAX = r'(?s)^(?:[^"]|"(?:[^"\\]|\\.)*")*(?:,\s*[\]}]|(?i:nan|inf))'
_WHOLE = r"0|-?[1-9][0-9]{0,17}"


def _is_valid(s: p.Expr) -> p.Expr:
    return p.and_(p.call("json_valid", s), p.not_(p.call("regexp_matches", s, p.text(_LAX))))


def _is(kind: p.Expr, *names: str) -> p.Expr:
    return p.in_list(kind, map(p.text, names))


def _other(type_: p.Type) -> p.Expr:
    return fail(Unsupported, "a value in JSON that is not of the expected kind, or an object that repeats a key", type_)


def _has_unique_keys(value: p.Expr) -> p.Expr:
    """Of a key that repeats, gqe takes the first value and Polars the last."""
    keys = p.call("json_keys", value)
    return p.eq(p.call("list_unique", keys), p.call("length", keys))


def _member(value: p.Expr, name: str) -> p.Expr:
    if not name or re.search(r'["\\*]', name):
        raise Unsupported(f"the key {name!r}")
    return p.call("json_extract", value, p.text(f'$."{name}"'))


def _as_text(value: p.Expr) -> p.Expr:
    """A string, boolean or short integer, which all writers spell alike."""
    kind, text = p.call("json_type", value), p.call("json_extract_string", value, p.text("$"))
    plain = p.or_(_is(kind, "VARCHAR", "BOOLEAN"), p.call("regexp_full_match", text, p.text(_WHOLE)))
    return p.case([(plain, text), (p.call("<>", kind, p.text("NULL")), _other(p.VARCHAR))])


@elementwise("StringFunction.JsonPathMatch")
def _path_match(call: Call) -> p.Expr:
    s, path = text_of(call.args[0]), call.args[1].literal
    if not isinstance(path, str) or not re.fullmatch(rf"\$(?:{_STEP.pattern})*", path):
        raise Unsupported(f"the path {path!r}")
    value, checks = p.cast(p.when(_is_valid(s), s), p.JSON), []
    for name, place, quoted in _STEP.findall(path):
        checks.append(p.not_(_has_unique_keys(value)))
        value = p.call("json_extract", value, p.text(f"$[{int(place)}]")) if place else _member(value, name or quoted)
    return p.case([(repeats, _other(p.VARCHAR)) for repeats in checks], _as_text(value))


@elementwise("StringFunction.JsonDecode")
def _decode(call: Call) -> p.Expr:
    s = text_of(*call.args)
    return _decoded(p.cast(p.when(p.not_(_is_valid(s)), _other(p.VARCHAR), s), p.JSON), call.dtype)


def _decoded(value: p.Expr, dtype: DType) -> p.Expr:
    kind, text, type_ = p.call("json_type", value), p.call("json_extract_string", value, p.text("$")), physical(dtype)
    if isinstance(dtype, pl.String):
        return _as_text(value)
    if isinstance(dtype, pl.Struct):
        members = (_decoded(_member(value, field.name), field.dtype) for field in dtype.fields)
        suits, result = p.and_(_is(kind, "OBJECT"), _has_unique_keys(value)), p.make_struct(*members)
    elif isinstance(dtype, pl.List):
        elements = p.call("json_extract", value, p.text("$[*]"))
        suits, result = _is(kind, "ARRAY"), p.map_elements(elements, p.JSON, lambda element, _: _decoded(element, dtype.inner))
    elif isinstance(dtype, pl.Boolean):
        suits, result = _is(kind, "BOOLEAN"), p.eq(text, p.text("true"))
    elif dtype.is_integer():
        suits, result = _is(kind, "BIGINT", "UBIGINT"), p.call("plain_cast", text, p.null(type_))
    elif dtype in (pl.Float32, pl.Float64):
        number = p.call("plain_cast", text, p.null(p.DOUBLE))
        suits = p.and_(_is(kind, "BIGINT", "UBIGINT", "DOUBLE"), p.call("<", p.call("abs", number), p.literal(1e38, p.DOUBLE)))
        result = p.call("nearest_float", number, p.null(type_))
    else:
        raise Unsupported(f"JSON as {dtype}")
    return p.case([(suits, p.cast(result, type_)), (p.call("<>", kind, p.text("NULL")), _other(type_))])
