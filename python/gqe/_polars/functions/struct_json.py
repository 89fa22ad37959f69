"""`struct.json_encode`."""

from __future__ import annotations

import json

import polars as pl

from ... import _plan as p
from ..errors import Unsupported, fail
from ..registry import Call, elementwise
from ..value import Value
from . import casts, lists, structs
from .temporal_format import formatted

# gqe writes the escapes of these with capital letters, and Polars with small ones.
_ESCAPED_WITH_LETTERS = r"[\x0b\x0e\x0f\x1a-\x1f]"


@elementwise("StructFunction.JsonEncode")
def _json_encode(call: Call) -> p.Expr:
    if call.args[0].dtype != pl.Struct:
        raise Unsupported(f"an argument of {call.args[0].dtype}")
    return _encoded(call.args[0])


def _encoded(value: Value) -> p.Expr:
    return p.coalesce(_unless_null(value), p.text("null"))


def _between(opening: str, text: p.Expr, closing: str) -> p.Expr:
    return p.call("||", p.call("||", p.text(opening), text), p.text(closing))


def _unless_null(value: Value) -> p.Expr:
    x, dtype = value.expr, value.dtype
    if dtype == pl.Struct:
        fields = structs.fields_of(value)
        keys = (p.text(f"{',' if i else '{'}{json.dumps(name, ensure_ascii=False)}:") for i, name in enumerate(fields))
        pieces = (piece for pair in zip(keys, map(_encoded, fields.values()), strict=True) for piece in pair)
        return p.when(p.not_null(x), p.call("concat", *pieces, p.text("}")))
    if dtype.is_nested():
        return _between("[", p.call("array_to_string", lists.mapped(value, _encoded), p.text(",")), "]")
    if dtype in (pl.String, pl.Categorical, pl.Enum):
        text = casts.cast(value, pl.String()).expr
        differs = p.call("regexp_matches", text, p.text(_ESCAPED_WITH_LETTERS))
        return p.when(
            differs, fail(Unsupported, "a control character in JSON", p.VARCHAR), p.cast(p.call("to_json", text), p.VARCHAR)
        )
    if dtype == pl.Datetime and dtype.time_zone is None:
        return _between('"', formatted(value, "%F %T%.f"), '"')
    if dtype in (pl.Date, pl.Decimal):
        return _between('"', casts.cast(value, pl.String()).expr, '"')
    if dtype.is_float():
        return p.when(p.call("isfinite", x), casts.cast(value, pl.String()).expr)
    if dtype.is_integer() or dtype in (pl.Boolean, pl.Null):
        return p.cast(x, p.VARCHAR)
    raise Unsupported(f"a field of {dtype}")
