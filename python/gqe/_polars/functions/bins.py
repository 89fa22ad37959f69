"""Sorting values into bins, at breaks that are given or that depend on the values."""

from __future__ import annotations

import math
from collections.abc import Sequence

import polars as pl

from ... import _plan as p
from ..dtypes import physical
from ..errors import Unsupported, fail
from ..operands import constants, double, is_number, wrong_dtype
from ..registry import Call, elementwise, sequence
from .casts import cast

_MOST_COMPUTED_BINS = 200


def _bin(x: p.Expr, breaks: Sequence[p.Expr], right_closed: bool) -> p.Expr:
    """How many of the breaks, which ascend, are below x."""
    within = "<=" if right_closed else "<"
    branches = ((p.call(within, x, limit), p.integer(place)) for place, limit in enumerate(breaks))
    return p.case([*branches, (p.not_null(x), p.integer(len(breaks)))])


def _at(options: Sequence[p.Expr], place: p.Expr) -> p.Expr:
    return p.call("list_extract", p.make_list(*options), p.call("+", place, p.integer(1)))


@elementwise("cut")
def _cut(call: Call) -> p.Expr:
    (value,), (given, labels, left_closed, include_breaks) = call.args, call.options
    if not (is_number(value.dtype) or isinstance(value.dtype, pl.Boolean | pl.Null)):
        raise wrong_dtype(value)
    breaks, categories = sorted(given), call.dtype.fields[1].dtype if include_breaks else call.dtype
    if not all(map(math.isfinite, breaks)) or len(set(breaks)) < len(breaks) or not isinstance(categories, pl.Enum):
        raise Unsupported("breaks that repeat or are not finite")
    if len(categories.categories) != len(breaks) + 1 or (labels is None and breaks != list(given)):
        raise Unsupported("labels that do not fit the breaks")
    limits = [double(limit) for limit in breaks]
    place = _bin(p.call("nullif", cast(value, pl.Float64()).expr, double(math.nan)), limits, not left_closed)
    return p.make_struct(_at([*limits, double(math.inf)], place), place) if include_breaks else place


def _described(call: Call, place: p.Expr, breaks: Sequence[p.Expr]) -> p.Expr:
    _, labels, include_intervals, *_ = call.options
    if labels is not None and len(labels) != len(breaks) + 1:
        raise Unsupported("labels that do not fit the breaks")
    none = p.null(physical(call.args[0].dtype))
    return p.make_struct(place, _at([none, *breaks], place), _at([*breaks, none], place)) if include_intervals else place


@elementwise("bin_intervals")
def _at_breaks(call: Call) -> p.Expr:
    (value,), given = call.args, pl.Series._from_pyseries(call.options[0])
    if given.dtype != value.dtype or given.dtype.is_nested():
        raise wrong_dtype(value)
    breaks = constants(given)
    return _described(call, _bin(value.expr, breaks, call.options[3]), breaks)


def _inner_borders(call: Call) -> range:
    """Numbers the breaks from 1, given the option that is either a number of bins or a fraction for each break."""
    bins = call.options[0] if call.name.endswith("uniform") else len(call.options[0]) + 1
    if bins > _MOST_COMPUTED_BINS or call.args[0].dtype.is_nested():
        raise Unsupported(f"{bins} bins of {call.args[0].dtype}")
    return range(1, bins)


def _share(total: p.Expr, part: int, parts: int, round_up: bool = False) -> p.Expr:
    spare = p.integer((parts - 1) * round_up)
    return p.call("divide", p.call("+", p.call("*", total, p.integer(part)), spare), p.integer(parts))


@sequence("bin_intervals_uniform")
def _at_even_breaks(call: Call) -> p.Expr:
    (value,), (bins, _, _, right_closed) = call.args, call.options
    x, type_ = value.expr, physical(value.dtype)
    if value.dtype.is_float():
        number = p.when(
            p.call("isfinite", x), p.cast(x, p.DOUBLE), p.when(p.not_null(x), fail(Unsupported, "NaN or infinity", p.DOUBLE))
        )
        least, most = call.rows.agg("min", number), call.rows.agg("max", number)
        shares = [(double(1 - i / bins), double(i / bins)) for i in _inner_borders(call)]
        between = [p.call("+", p.call("*", least, low), p.call("*", most, high)) for low, high in shares]
        breaks = [p.cast(p.when(p.eq(least, most), least, limit), type_) for limit in between]
    elif is_number(value.dtype) or value.dtype.is_temporal():
        least, most = (p.retype(call.rows.agg(end, x), p.HUGEINT) for end in ("min", "max"))
        span = p.call("-", most, least)
        breaks = [p.retype(p.call("+", least, _share(span, i, bins, not right_closed)), type_) for i in _inner_borders(call)]
    else:
        raise wrong_dtype(value)
    return _described(call, _bin(x, breaks, right_closed), breaks)


def _rank(call: Call) -> p.Expr:
    """From 0, with ties in the order of the rows; or NULL for null."""
    number = call.rows.window("row_number", order_by=call.args[0].sort_keys(nulls_last=True))
    return p.when(p.not_null(call.exprs[0]), p.call("-", number, p.integer(1)))


def _values_at(call: Call, ranks: Sequence[p.Expr]) -> list[p.Expr]:
    return [call.rows.agg("min", call.exprs[0], filter=p.eq(_rank(call), rank)) for rank in ranks]


def _fractions(call: Call, total: p.Expr, rounding: str) -> list[p.Expr]:
    shares = (call.options[0][i - 1] for i in _inner_borders(call))
    return [p.cast(p.call(rounding, p.call("*", p.cast(total, p.DOUBLE), double(share))), p.BIGINT) for share in shares]


@sequence("bin_quantiles", "bin_quantiles_uniform")
def _at_quantiles(call: Call) -> p.Expr:
    last = p.call("-", call.rows.agg("count", *call.exprs), p.integer(1))
    if call.name.endswith("uniform"):
        breaks = _values_at(call, [_share(last, i, call.options[0]) for i in _inner_borders(call)])
    else:
        breaks = _values_at(call, _fractions(call, last, "floor"))
    return _described(call, _bin(call.exprs[0], breaks, call.options[3]), breaks)


@sequence("bin_ranks", "bin_ranks_uniform")
def _at_ranks(call: Call) -> p.Expr:
    count = call.rows.agg("count", *call.exprs)
    if call.name.endswith("uniform"):
        each, left = (p.call(name, count, p.integer(call.options[0])) for name in ("divide", "mod"))
        firsts = [p.call("+", p.call("*", each, p.integer(i)), p.call("least", left, p.integer(i))) for i in _inner_borders(call)]
    else:
        firsts = _fractions(call, count, "round")
    return _described(call, _bin(_rank(call), firsts, right_closed=False), _values_at(call, firsts))
