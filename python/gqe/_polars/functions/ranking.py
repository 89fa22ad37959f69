"""The functions of where a value stands among the others: ranks, leaders, searches and bins."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import polars as pl

from ... import _plan as p
from .. import reductions
from ..errors import Unsupported, fail
from ..formulas import ZERO, above, at_least, minus, plus, ratio, times
from ..operands import double
from ..reductions import as_double, require
from ..registry import Call, sequence, unaligned
from ..value import Value
from .neighbours import is_sorted

_MOST_BINS = 256


@sequence("rank")
def _rank(call: Call) -> p.Expr:
    method, descending, _ = call.options
    return reductions.rank(call.rows, call.args[0], method, descending)


@sequence("reverse")
def _reverse(call: Call) -> Value:
    return Value(call.args[0].expr, call.dtype, call.rows.reverse())


@sequence("arg_sort")
def _arg_sort(call: Call) -> Value:
    return Value(p.cast(call.rows.position(), call.type), call.dtype, call.rows.reorder(call.args[0].sort_keys(*call.options)))


@sequence("argwhere")
def _arg_where(call: Call) -> Value:
    require(call.args[0].dtype, call.args[0].dtype == pl.Boolean)
    return Value(p.cast(call.rows.position(), call.type), call.dtype, call.rows.keep(*call.exprs))


@unaligned("top_k", "top_k_by")
def _top_k(call: Call) -> Value:
    """Polars leaves the order open, and gqe gives the leader first."""
    value, k, *by = call.args
    rows, (value, *by) = call.context.align([call.context.as_rows(arg) for arg in (value, *by)])
    assert rows is not None
    least_first = call.options[0] if by else call.options
    if len(least_first) != len(by or [value]):
        raise Unsupported("`reverse` of another length than `by`")
    require(k.dtype, k.dtype.is_integer())
    count = call.context.scalar(k).expr
    count = p.when(at_least(count, ZERO), p.cast(count, p.BIGINT), fail(Unsupported, "a k that is null or negative", p.BIGINT))
    rows = rows.reorder(
        [key for v, least in zip(by or [value], least_first, strict=True) for key in v.sort_keys(not least, True)]
    )
    return Value(value.expr, call.dtype, rows.keep(above(count, rows.position())))


@unaligned("index_of")
def _index_of(call: Call) -> Value:
    value, sought = call.context.as_rows(call.args[0]), call.context.scalar(call.args[1])
    assert value.rows is not None
    require(sought.dtype, sought.dtype in (value.dtype, pl.Null))
    found = p.is_null(value.expr) if sought.dtype == pl.Null else p.same(value.expr, sought.expr)
    return Value(p.cast(value.rows.agg("min", value.rows.position(), filter=found), call.type), call.dtype)


@unaligned("search_sorted")
def _search_sorted(call: Call) -> Value:
    """The values that are sought are sorted in among the others."""
    (value, sought), (side, descending) = map(call.context.as_rows, call.args), call.options
    assert value.rows is not None
    require(sought.dtype, sought.dtype == value.dtype)
    pair = pl.Struct({"value": value.dtype, "sought": pl.Boolean()})
    parts = [Value(p.make_struct(v.expr, flag), pair, v.rows) for v, flag in ((value, p.FALSE), (sought, p.TRUE))]
    mixed = call.context.concatenate(parts, pair)
    assert mixed.rows is not None
    x, is_sought = p.member(mixed.expr, 0), p.member(mixed.expr, 1)
    order = [p.SortKey(x, descending), p.SortKey(is_sought, side != "right")]
    passed = mixed.rows.window("count", x, filter=p.not_(is_sought), span=p.RUNNING, order_by=order, in_order=False)

    values = value.rows.agg("count", value.expr)
    nulls = minus(value.rows.count(), values)
    nulls_last = p.and_(above(nulls, ZERO), p.not_null(value.rows.agg("first", value.expr, in_order=True)))
    of_null = plus(p.when(nulls_last, values, ZERO), nulls if side == "right" else ZERO)
    place = p.when(p.is_null(x), of_null, plus(passed, p.when(nulls_last, ZERO, nulls)))
    place = p.when(is_sorted(value, descending, None), place, fail(Unsupported, "values that are not sorted", p.BIGINT))
    return Value(p.cast(place, call.type), call.dtype, mixed.rows.keep(is_sought))


def _label_text(number: p.Expr) -> p.Expr:
    """As Rust writes a float: with no exponent, and no point in a whole number."""
    text = p.call("brief_text", number)
    whole = p.when(p.call("ends_with", text, p.text(".0")), p.call("left", text, p.integer(-2)), text)
    return p.when(p.call("contains", text, p.text("e")), fail(Unsupported, "a very large or small break", p.VARCHAR), whole)


@sequence("qcut")
def _qcut(call: Call) -> p.Expr:
    shares, labels, left_closed, allow_duplicates, include_breaks = call.options
    if len(shares) > _MOST_BINS or not all(0 <= share <= 1 for share in shares) or (labels and len(labels) != len(shares) + 1):
        raise Unsupported("such quantiles or labels")
    x = as_double(call.args[0])
    x = p.when(p.not_(p.call("isnan", x)), x)
    breaks = [reductions.quantile(call.rows, x, double(share), "linear") for share in sorted(shares)]
    faults = [(p.call("isnan", b), fail(Unsupported, "a break between infinities", p.BIGINT)) for b in breaks]
    if not allow_duplicates:
        duplicate = fail(pl.exceptions.DuplicateError, "quantiles are not unique while allow_duplicates=False", p.BIGINT)
        faults += [(p.eq(a, b), duplicate) for a, b in itertools.pairwise(breaks)]
    bins = [(above(b, x) if left_closed else at_least(b, x), p.integer(i)) for i, b in enumerate(breaks, 1)]
    number = p.case([*faults, *bins, (p.not_null(x), p.integer(len(breaks) + 1))])
    low, high = (_picked(ends, number) for ends in ([double(-math.inf), *breaks], [*breaks, double(math.inf)]))
    if labels:
        label = _picked([p.text(label) for label in labels], number)
    else:
        opening, closing = map(p.text, "[)" if left_closed else "(]")
        label = p.when(p.not_null(x), p.call("concat", opening, _label_text(low), p.text(", "), _label_text(high), closing))
    return p.make_struct(high, label) if include_breaks else label


def _picked(options: Sequence[p.Expr], number: p.Expr) -> p.Expr:
    return p.call("list_extract", p.make_list(*options), number)


def _even_breaks(value: Value, bins: int) -> list[p.Expr]:
    assert value.rows is not None
    least, most = (p.cast(reductions.extreme(value.rows, value, end, propagate_nans=False), p.DOUBLE) for end in ("min", "max"))
    checked = p.when(p.call("isfinite", minus(most, least)), least, fail(Unsupported, "values that are not finite", p.DOUBLE))
    varies = above(most, least)
    start = p.case([(p.is_null(least), double(0)), (varies, checked)], minus(checked, double(0.5)))
    end = p.when(varies, most, p.coalesce(plus(most, double(0.5)), double(1)))
    width = p.when(varies, ratio(minus(most, least), double(bins)), double(1 / bins))
    return [*(plus(times(double(i), width), start) for i in range(bins)), end]


def _given_breaks(call: Call) -> list[float]:
    given: Any = getattr(call.context.query.expression(call.node.input[1]), "value", None)
    if type(given).__name__ != "PySeries" or not (series := pl.Series._from_pyseries(given)).dtype.is_numeric():
        raise Unsupported("bins that are not a literal")
    return series.to_list()


@unaligned("hist")
def _histogram(call: Call) -> Value:
    bins, include_category, include_breakpoint = call.options
    value = call.context.as_rows(call.args[0])
    assert value.rows is not None
    require(value.dtype, value.dtype.is_integer() or value.dtype.is_float())
    if len(call.args) == 1 and 0 < (10 if bins is None else bins) <= _MOST_BINS:
        breaks = _even_breaks(value, bins or 10)
    elif len(call.args) == 2 and bins is None and None not in (given := _given_breaks(call)):
        breaks = [double(b) for b in given] if all(a < b for a, b in itertools.pairwise(given)) else []
    else:
        breaks = []
    if include_category or not 1 < len(breaks) <= _MOST_BINS + 1:
        raise Unsupported("categories, or such bins")
    x = as_double(value)
    starts = [at_least(x, breaks[0]), *(above(x, b) for b in breaks[1:-1])]
    counts = [
        value.rows.agg("count", filter=p.and_(start, at_least(end, x))) for start, end in zip(starts, breaks[1:], strict=True)
    ]
    rows, place, lists = call.context.generate(p.integer(len(counts)), [p.make_list(*breaks[1:]), p.make_list(*counts)])
    end, count = (p.call("list_extract", each, plus(place, p.integer(1))) for each in lists)
    return Value(p.cast(p.make_struct(end, count) if include_breakpoint else count, call.type), call.dtype, rows)
