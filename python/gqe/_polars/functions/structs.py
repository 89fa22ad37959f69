"""The struct namespace. Names are only in the dtype, so most of it changes nothing in gqe."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from ... import _plan as p
from ..dtypes import parts
from ..errors import Unsupported
from ..registry import Call, elementwise, unevaluated
from ..value import Value


def fields_of(value: Value) -> dict[str, Value]:
    if not isinstance(value.dtype, pl.Struct):
        raise Unsupported(f"an argument of {value.dtype}")
    return {field.name: Value(p.member(value.expr, i), field.dtype, value.rows) for i, field in enumerate(value.dtype.fields)}


def remade(members: Sequence[p.Expr], *sources: Value) -> p.Expr:
    """A struct that is NULL where any of the structs that it comes from is."""
    present = [p.not_null(source.expr) for source in sources if source.expr.kind != "struct"]
    return p.when(p.and_(*present), p.make_struct(*members)) if present else p.make_struct(*members)


@elementwise("as_struct")
def _as_struct(call: Call) -> Value:
    if [arg.dtype for arg in call.args] != parts(call.dtype):
        raise Unsupported(f"fields that Polars expects to be those of {call.dtype}")
    return Value(p.make_struct(*call.exprs), call.dtype, next((arg.rows for arg in call.args if arg.rows is not None), None))


@elementwise("StructFunction.FieldByName")
def _field(call: Call) -> Value:
    return fields_of(call.args[0])[call.options[0]]


@elementwise(*(f"StructFunction.{name}" for name in ("RenameFields", "PrefixFields", "SuffixFields", "MapFieldNames")))
def _rename(call: Call) -> p.Expr:
    (value,) = call.args
    fields, count = fields_of(value), len(call.dtype.fields)
    if len({field.name for field in call.dtype.fields}) < count:
        raise Unsupported("fields that share a name")
    return value.expr if count == len(fields) else remade([field.expr for field in fields.values()][:count], value)


@elementwise("StructFunction.DropFields")
def _drop(call: Call) -> p.Expr:
    fields = fields_of(call.args[0])
    return remade([fields[field.name].expr for field in call.dtype.fields], call.args[0])


@unevaluated("StructEval")
def _with_fields(call: Call) -> Value:
    context, added = call.context, call.node.evaluation
    rows, (value, *values) = context.align([context.evaluate(node) for node in (call.node.expr, *(e.node for e in added))])
    fields = fields_of(value) | {e.output_name: new for e, new in zip(added, values, strict=True)}
    if any(fields[field.name].dtype != field.dtype for field in call.dtype.fields):
        raise Unsupported(f"fields that Polars expects to be those of {call.dtype}")
    return Value(remade([fields[field.name].expr for field in call.dtype.fields], value), call.dtype, rows)
