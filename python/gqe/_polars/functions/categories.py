"""The `cat` namespace, over Enum and Categorical."""

from __future__ import annotations

import polars as pl

from ... import _plan as p
from ..errors import Unsupported
from ..operands import wrong_dtype
from ..registry import Call, elementwise
from ..value import Value, constant
from .casts import cast, code_to_enum, wrap
from .text import sliced

_LENGTHS = {"Categorical.LenBytes": "strlen", "Categorical.LenChars": "length"}
_AFFIXES = {"Categorical.StartsWith": "starts_with", "Categorical.EndsWith": "ends_with"}


def _text(value: Value) -> p.Expr:
    if not isinstance(value.dtype, pl.Enum | pl.Categorical):
        raise wrong_dtype(value)
    return cast(value, pl.String()).expr


@elementwise(*_LENGTHS)
def _length(call: Call) -> p.Expr:
    return wrap(p.call(_LENGTHS[call.name], _text(*call.args)), call.dtype)


@elementwise(*_AFFIXES)
def _affix(call: Call) -> p.Expr:
    return p.call(_AFFIXES[call.name], _text(*call.args), p.text(*call.options))


@elementwise("Categorical.Slice")
def _slice(call: Call) -> p.Expr:
    ((offset, length),) = call.options
    return sliced(_text(*call.args), constant(offset, pl.Int64()), constant(length, pl.UInt64()))


@elementwise("Categorical.Physical")
def _physical(call: Call) -> p.Expr:
    if not isinstance(call.args[0].dtype, pl.Enum):
        raise Unsupported("the codes of anything but an Enum")
    return call.exprs[0]


@elementwise("Categorical.To")
def _to(call: Call) -> p.Expr:
    (codes,), ((_, strict),) = call.args, call.options
    if not isinstance(call.dtype, pl.Enum) or codes.dtype != pl.Series(dtype=call.dtype).to_physical().dtype:
        raise Unsupported("the codes of anything but an Enum")
    found = code_to_enum(codes.expr, call.dtype)
    invalid = call.fail(pl.exceptions.ComputeError, "found invalid category value when converting from physical to enum")
    return p.coalesce(found, p.when(p.not_null(codes.expr), invalid)) if strict else found
