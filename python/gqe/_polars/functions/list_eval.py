"""`list.eval` and `list.agg`, which `list.unique`, `list.filter` and others are short for.

An evaluation is planned by Polars as a query of its own, over one column. Where gqe's list functions can compute it, they do.
Otherwise each list becomes a group of rows, so that whatever works in `group_by` works here.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

import polars as pl

from ... import _plan as p
from .. import reveal
from ..context import Context, describe
from ..dtypes import physical
from ..errors import Unsupported
from ..hidden import Hidden
from ..nodes.grouping import imploded
from ..query import Query
from ..registry import HANDLERS, Call, elementwise
from ..rows import Rows
from ..value import Value
from . import list_search, list_statistics, lists

_READS = ('"Element"', '"Len"', '"Column"')
_UNOPTIMISED = pl.QueryOptFlags.none()


@dataclass(frozen=True)
class _Evaluation(Context):
    """Its one column keeps its own rows. `rows` are the lists."""

    def evaluate(self, node: int) -> Value:
        match type(self.query.expression(node)).__name__:
            case "Column":
                return self.columns[""]
            case "Len":
                rows = self.columns[""].rows
                assert rows is not None
                return Value(p.cast(rows.count(), p.UINTEGER), pl.UInt32())
            case "Window" | "Rolling":
                raise Unsupported("a window within a list")
        return super().evaluate(node)


class _Direct:
    """Computes an evaluation with list functions. Its methods give None for one that they cannot."""

    def __init__(self, context: _Evaluation, source: Value) -> None:
        self._context, self._query, self._source = context, context.query, source

    def _is_elementwise(self, node: int) -> bool:
        e = self._query.expression(node)
        if type(e).__name__ in ("Column", "Literal"):
            return type(getattr(e, "value", None)).__name__ not in ("PySeries", "tuple")
        name, inputs, _ = describe(self._query, e)
        return name in HANDLERS and HANDLERS[name][0] == "elementwise" and all(map(self._is_elementwise, inputs))

    def _mapped(self, node: int) -> Value | None:
        if type(self._query.expression(node)).__name__ == "Column":
            return self._source
        if not self._is_elementwise(node):
            return None
        results = []

        def body(element: Value) -> p.Expr:
            context = replace(self._context, columns={"": Value(element.expr, element.dtype, self._context.rows)}, confined=True)
            results.append(context.evaluate(node))
            return results[0].expr

        expr = lists.mapped(self._source, body)
        if results[0].expr.deferred:
            raise Unsupported("an expression that looks at other lists")
        return None if results[0].rows is None else Value(expr, pl.List(results[0].dtype))

    def elements(self, node: int) -> Value | None:
        """The list of an expression's rows."""
        if (mapped := self._mapped(node)) is not None:
            return mapped
        name, inputs, options = describe(self._query, self._query.expression(node))
        if name == "Filter":
            values, mask = map(self._mapped, inputs)
            if values is None or mask is None or lists.inner(mask) != pl.Boolean:
                return None
            return Value(
                p.call("list_where", values.expr, lists.mapped(mask, lambda e: p.coalesce(e.expr, p.FALSE))), values.dtype
            )
        if name not in ("unique", "reverse", "drop_nulls") or (values := self.elements(inputs[0])) is None:
            return None
        if name == "drop_nulls":
            return lists.present(values)
        return Value(list_search.distinct(values.expr) if name == "unique" else p.call("list_reverse", values.expr), values.dtype)

    def scalar(self, node: int) -> p.Expr | None:
        name, inputs, options = describe(self._query, self._query.expression(node))
        if not name.startswith(("Agg.", "BooleanFunction.A")) or (values := self.elements(inputs[0])) is None:
            return None
        match name, options:
            case "Agg.n_unique", _:
                return p.call("length", list_search.distinct(values.expr))
            case "Agg.first" | "Agg.last", _:
                return p.call(f"list_{name.removeprefix('Agg.')}", values.expr)
            case "Agg.sum", (None | False,):
                return list_statistics.total(values, self._query.dtype(node, self._context.source))
            case "Agg.min" | "Agg.max", (False,):
                return list_statistics.extreme(values, name == "Agg.max")
            case "BooleanFunction.Any" | "BooleanFunction.All", (ignore_nulls,) if lists.inner(values) == pl.Boolean:
                decides, otherwise = (p.TRUE, p.FALSE) if name.endswith("Any") else (p.FALSE, p.TRUE)
                known = p.TRUE if ignore_nulls else p.eq(p.call("list_count", values.expr), lists.length(values))
                return p.case([(p.call("list_contains", values.expr, decides), decides), (known, otherwise)])
        return None


@elementwise("Eval")
def _eval(call: Call) -> p.Expr | Value:
    (value,), (variant, evaluation) = call.args, call.options
    plan = pl.LazyFrame(schema={"": lists.inner(value)}).select(reveal.over_column(evaluation))
    traverser = plan._ldf.with_optimizations(_UNOPTIMISED._pyoptflags).visit()
    query, outer = Query(traverser, Hidden(plan, _UNOPTIMISED)), call.context
    if not any(word in json.dumps(evaluation) for word in _READS):
        raise Unsupported("an evaluation that does not read its list")
    query.hidden.out_of_bounds = Unsupported  # within a list, Polars' error is of another class
    query.tables, query.checks = outer.query.tables, outer.query.checks
    select = query.view(traverser.get_node())
    if type(select).__name__ != "Select" or len(select.expr) != 1:
        raise Unsupported("an evaluation of several columns")
    node, context = select.expr[0].node, _Evaluation(query, select.input, {}, value.rows or outer.rows)
    direct = _Direct(context, value)
    if (values := direct.elements(node)) is not None:
        return values.expr
    result, is_scalar = direct.scalar(node), True
    if result is None:
        if outer.confined:
            raise Unsupported("an evaluation within another that is not elementwise")
        if value.rows is None:
            value = outer.as_rows(value)
        result, is_scalar = _by_group(context, node, value)
    elif variant.endswith("Agg"):
        result = p.cast(result, call.type)
    result = p.when(p.not_null(value.expr), p.make_list(result) if is_scalar and not variant.endswith("Agg") else result)
    if value.rows is not call.args[0].rows:
        return outer.scalar(Value(p.cast(result, call.type), call.dtype, value.rows))
    return result


def _by_group(context: _Evaluation, node: int, value: Value) -> tuple[p.Expr, bool]:
    """Gives an expression for each list, and whether it is a scalar rather than a list."""
    outer = value.rows
    assert outer is not None
    number = replace(outer, keys=(), mask=None).window("row_number")
    each = Rows(outer.relation, (number,), outer.order)
    values = outer.spread(value.expr if outer.mask is None else p.when(outer.mask, value.expr))
    count = p.coalesce(p.call("length", values), p.integer(0))
    rows, place, (whole, offsets) = each.repeat(count, [values, p.call("list_offsets", values)])
    element = Value(p.call("list_at_offset", whole, offsets, place), lists.inner(value), replace(rows, order=(p.SortKey(place),)))
    result = replace(context, columns={"": element}, rows=each).evaluate(node)
    scalar = result if result.rows is None else imploded(result)
    return each.spread(p.cast(scalar.expr, physical(scalar.dtype))), result.rows is None
