"""Translates expressions. A context is what they stand in: a frame's rows, as one group or as many."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import polars as pl

from .. import _plan as p
from .._plan import relations
from . import reveal
from .dtypes import DType, holds, parts, physical
from .errors import Unsupported, fail
from .registry import HANDLERS, SHORTCUTS, Call
from .rows import Rows
from .value import Value

if TYPE_CHECKING:
    from .query import Query

# These only choose among values, so they cannot make a FLOAT that Float16 lacks.
_KEEP_FLOAT16 = frozenset(
    """Cast Ternary Filter Gather Slice Sort SortBy Explode Window Agg.min Agg.max Agg.first Agg.last Agg.first_non_null Agg.item
    Agg.last_non_null Agg.implode abs negate coalesce fill_null shift shift_and_fill reverse unique drop_nulls drop_nans concat
    as_struct min_horizontal max_horizontal cum_min cum_max top_k gather_every set_sorted StructFunction.FieldByName
    ListFunction.Get ArrayFunction.Get""".split()
)

# These do not repeat an argument of length 1, or have another error than ShapeError for lengths that differ.
_OWN_RULES_OF_LENGTH = re.compile(r"By$|_by$|^corr$|CorrCov$|^RangeFunction\.(Date|Time)")


class _Named(Unsupported):
    """It already names its expression."""


@dataclass(frozen=True)
class Context:
    """`columns` have a value for each of `rows`, whatever rows they say that they have. `source` is Polars' node for them."""

    query: Query
    source: int
    columns: Mapping[str, Value]
    rows: Rows
    confined: bool = False  # to one element of a list or one pair of a join, so that nothing can be looked up in a table

    def evaluate(self, node: int) -> Value:
        """Translates the expression that has this number in Polars' plan."""
        e = self.query.expression(node)
        match type(e).__name__:
            case "Column":
                column = self.columns[e.name]
                return Value(column.expr, column.dtype, self.rows)
            case "Literal":
                return self.query.literal(e, self)
        name, inputs, options = describe(self.query, e)
        if name not in HANDLERS:
            raise _Named(f"the expression {name}")
        try:
            return self._call(Call(name, [], options, None, self, e), node, inputs)
        except _Named:
            raise
        except Unsupported as cause:
            raise _Named(f"the expression {name}: {cause}") from None

    def _call(self, call: Call, node: int, inputs: Sequence[int]) -> Value:
        kind, handler = HANDLERS[call.name]
        if call.name in SHORTCUTS and (quicker := SHORTCUTS[call.name](call)) is not None:
            return quicker
        for i in inputs if kind != "unevaluated" else ():
            beside_rows = kind == "elementwise" and call.args and call.args[0].rows is not None
            sole = self.query.sole(self.query.expression(i)) if beside_rows else None  # which would be repeated
            call.args.append(sole or self.evaluate(i))
        call.dtype = self.query.dtype(node, self.source)
        if self.query.understates_decimals and call.name != "Cast":
            call.dtype = _as_computed(call)
        if holds(call.dtype, pl.Float16) and call.name not in _KEEP_FLOAT16:
            raise Unsupported("a result of Float16")
        rows = None
        if kind in ("elementwise", "aggregate", "sequence"):
            rows, call.args = self.align(call.args, usual=not _OWN_RULES_OF_LENGTH.search(call.name))
        if kind in ("aggregate", "sequence") and call.args and call.args[0].rows is None:
            call.args[0] = self.as_rows(call.args[0]) if rows is None else self.broadcast(call.args[0], rows)
            rows = call.args[0].rows
        result = handler(call)
        if not isinstance(result, Value):
            typed = result if isinstance(call.dtype, pl.Boolean) else p.cast(result, call.type)
            result = Value(typed, call.dtype, None if kind == "aggregate" else rows)
        return result if result.rows is None or not result.expr.measured else self.broadcast(result, result.rows)

    def cast(self, value: Value, dtype: DType) -> Value:
        """Polars' cast to a dtype that holds the value."""
        if value.dtype == dtype:
            return value
        result = HANDLERS["Cast"][1](Call("Cast", [value], (1,), dtype, self, None))
        return result if isinstance(result, Value) else Value(p.cast(result, physical(dtype)), dtype, value.rows)

    def over(self, rows: Rows) -> Context:
        """The same columns, over other rows of the same relation."""
        return replace(self, rows=rows)

    def broadcast(self, scalar: Value, rows: Rows) -> Value:
        """Gives each row the scalar of its group."""
        return Value(rows.spread(scalar.expr), scalar.dtype, rows)

    def each_group(self, scalars: Sequence[p.Expr] = ()) -> tuple[Rows, list[p.Expr]]:
        """Gives one row for each group, and the scalars over those rows."""
        relation, keys, exprs = p.summarize(self.rows.groups, scalars)
        relation, ordinal = relation.numbered()
        return Rows(relation, tuple(keys), (p.SortKey(ordinal),)), exprs

    def as_rows(self, value: Value) -> Value:
        """Makes of a scalar a column with one row in each group."""
        if value.rows is not None:
            return value
        rows, (expr,) = self.each_group([value.expr])
        return Value(expr, value.dtype, rows)

    def generate(self, count: p.Expr, scalars: Sequence[p.Expr] = ()) -> tuple[Rows, p.Column, list[p.Column]]:
        """Gives `count` new rows in each group; a BIGINT that numbers them from 0; and the scalars over those rows."""
        rows, (count, *exprs) = self.each_group([count, *scalars])
        return rows.repeat(count, exprs)

    def scalar(self, value: Value) -> Value:
        """An argument that Polars wants to be of length 1, as a scalar. If it has another length, Polars runs the query."""
        if value.rows is None:
            return value
        other = fail(Unsupported, "an argument whose length is not 1", physical(value.dtype))
        return Value(p.when(p.eq(value.rows.count(), p.integer(1)), value.rows.agg("first", value.expr), other), value.dtype)

    def concatenate(self, values: Sequence[Value], dtype: DType) -> Value:
        """The rows of each value in turn, within each group. All have the physical form of `dtype`."""
        inputs = []
        for part, value in enumerate(map(self.as_rows, values)):
            assert value.rows is not None
            rows, columns = value.rows.settle([value.expr, value.rows.position()])
            inputs.append((rows.relation, [p.integer(part), *columns, *rows.keys]))
        union = relations.Union([p.Column() for _ in inputs[0][1]], inputs)
        which, expr, place, *keys = union.columns
        return Value(expr, dtype, Rows(union, tuple(keys), (p.SortKey(which), p.SortKey(place))))

    def align(self, values: Sequence[Value], onto: Rows | None = None, *, usual: bool = True) -> tuple[Rows | None, list[Value]]:
        """Pairs the rows of values by their places, and gives the rows that they then share. Scalars are left as they are.

        A value of length 1 is repeated, and any other difference in length is a ShapeError. With `onto`, those are the rows.
        Unless those `usual` rules hold, any difference is left to Polars.
        """
        distinct = list(dict.fromkeys(rows for rows in (onto, *(value.rows for value in values)) if rows is not None))
        if len(distinct) <= 1:
            return next(iter(distinct), None), list(values)
        target, one = distinct[0], p.integer(1)
        if all(_as_many(rows, target) for rows in distinct):
            return target, [_moved(value, target, target.position()) for value in values]
        counts = [rows.count() for rows in distinct]
        length = counts[0] if onto else p.coalesce(*(p.call("nullif", count, one) for count in counts), one)
        uneven = p.or_(*(p.and_(p.call("<>", count, length), p.call("<>", count, one) if usual else p.TRUE) for count in counts))
        self.forbid(uneven, pl.exceptions.ShapeError if usual else Unsupported, "the lengths of the columns differ")
        target, place = (onto, onto.position()) if onto else self.generate(length)[:2]
        return target, [_moved(value, target, place) for value in values]

    def forbid(self, condition: p.Expr, error: type[Exception], message: str) -> None:
        """Makes the query raise the error if a scalar is true for any group, whether or not the result has rows of that group."""
        relation, _, (condition,) = p.summarize(self.rows.groups, [condition])
        self.query.forbid(relation, condition, error, message)


def _as_many(a: Rows, b: Rows) -> bool:
    return a.groups == b.groups and a.mask == b.mask


def _moved(value: Value, target: Rows, place: p.Expr) -> Value:
    rows = value.rows
    if rows is None or rows == target:
        return value
    if not _as_many(rows, target):
        place = p.when(p.eq(rows.count(), p.integer(1)), p.integer(0), place)
    return Value(rows.at(place, target, value.expr), value.dtype, target)


def describe(query: Query, e: Any) -> tuple[str, Sequence[int], tuple[Any, ...]]:  # noqa: ANN401
    """A node's name, arguments and options."""
    match name := type(e).__name__:
        case "Function":
            function, *options = e.function_data if isinstance(e.function_data, tuple) else (e.function_data,)
            # Polars calls arg_sort "arg_max" too, but only it has options.
            return "arg_sort" if function == "arg_max" and options else str(function), e.input, tuple(options)
        case "BinaryExpr":
            return str(e.op), (e.left, e.right), ()
        case "Agg":
            return f"Agg.{e.name}", e.arguments, (e.options,)
        case "Cast":
            return name, (e.expr,), (e.options,)
        case "Ternary":
            return reveal.described(query, e) or (name, (e.predicate, e.truthy, e.falsy), ())
        case "Sort" | "Explode":
            return name, (e.expr,), e.options
        case "SortBy":
            return name, (e.expr, *e.by), e.sort_options
        case "Filter":
            return name, (e.input, e.by), ()
        case "Gather":
            return name, (e.expr, e.idx), (e.scalar,)
        case "Slice":
            return name, (e.input, e.offset, e.length), ()
    return name, (), ()


def _as_computed(call: Call) -> DType:
    """The dtype of a result, where the plan may have too few digits for the decimals that it is made of."""

    def precisions(dtype: DType) -> set[int]:
        return {dtype.precision} if isinstance(dtype, pl.Decimal) else {n for part in parts(dtype) for n in precisions(part)}

    if not precisions(call.dtype) - {38} or (call.args and not any(38 in precisions(arg.dtype) for arg in call.args)):
        return call.dtype
    if isinstance(call.dtype, pl.Decimal) and call.args and call.args[0].dtype == pl.Decimal(38, call.dtype.scale):
        return call.args[0].dtype
    raise Unsupported("a decimal whose precision Polars' plan does not know")
