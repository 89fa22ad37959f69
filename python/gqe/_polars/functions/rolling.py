"""`rolling_*`, over a number of rows, and `rolling_*_by`, over a period."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ... import _plan as p
from .. import reductions
from ..errors import Unsupported, fail
from ..formulas import ONE, ZERO, at_least, minus, plus, ratio, times
from ..operands import double
from ..reductions import NAN, as_double, from_double, is_plain_number, require, ticks
from ..registry import Call, sequence
from ..sliding import Sliding
from ..timeline import Timeline, negated
from ..value import Value

_BY_PERIOD = ("Min", "Max", "Sum", "Mean", "Quantile", "Var", "Std", "Rank")
_BY_ROWS = (*_BY_PERIOD, "Skew", "Kurtosis")


def _statistic(call: Call, name: str, frames: Sliding, parameters: Sequence[Any]) -> p.Expr:
    value = call.args[0]
    temporal = value.dtype.is_temporal() and name in ("Min", "Max", "Mean", "Quantile", "Rank")
    decimal = value.dtype.is_decimal() and name in ("Mean", "Quantile", "Var", "Std")
    require(value.dtype, is_plain_number(value.dtype) or temporal or decimal)
    match name:
        case "Min" | "Max":
            return reductions.extreme(frames, value, name.lower(), propagate_nans=True)
        case "Sum":
            return p.coalesce(reductions.total(frames, value, call.dtype), ZERO)
        case "Mean":
            return reductions.mean(frames, value)
        case "Quantile":
            share, method = parameters
            if not 0 <= share <= 1:
                raise Unsupported(f"the quantile {share}")
            return from_double(reductions.quantile(frames, as_double(value, temporal=True), double(share), method), value.dtype)
        case "Var" | "Std":
            variance = reductions.sampled(frames, "var", [as_double(value)], parameters[0] if parameters else 1)
            return variance if name == "Var" else p.call("sqrt", variance)
        case "Skew":
            return reductions.skew(frames, value, *parameters)
        case "Kurtosis":
            return reductions.kurtosis(frames, value, *parameters)
    return _rank(frames, value, parameters[0])


def _rank(frames: Sliding, value: Value, method: str) -> p.Expr:
    x, type_ = (as_double(value), p.DOUBLE) if value.dtype.is_float() else (p.cast(ticks(value), p.HUGEINT), p.HUGEINT)

    def those(comparison: str) -> p.Expr:
        return frames.each(x, type_, lambda other, _: p.when(p.call(comparison, other, x), other))

    first, last = plus(p.call("list_count", those("<")), ONE), p.call("list_count", those("<="))
    ranks = {
        "min": first,
        "max": last,
        "average": ratio(plus(first, last), double(2)),
        "dense": p.call("list_unique", those("<=")),
    }
    if method not in ranks:
        raise Unsupported(f"the method {method!r}")
    return p.when(p.not_null(x), ranks[method])


def _weighted(call: Call, name: str, frames: Sliding, weights: Sequence[float], before: int) -> p.Expr:
    """At the ends of a group, the weights of the missing rows are left out."""
    if name not in ("Min", "Max", "Sum", "Mean", "Var", "Std") or sum(weights) == 0:
        raise Unsupported("such weights")
    # Polars gives a float even where its plan says otherwise.
    require(call.args[0].dtype, is_plain_number(call.args[0].dtype) and call.dtype.is_float())
    x = p.coalesce(as_double(call.args[0]), fail(Unsupported, "weights for a column with nulls", p.DOUBLE))
    listed = p.literal(tuple(map(float, weights)), p.list_of(p.DOUBLE))
    missing = p.call("greatest", minus(p.integer(before), call.rows.position()), ZERO)

    def terms(power: int, sign: int = 1) -> p.Expr:
        return frames.each(
            x, p.DOUBLE, lambda e, place: times(double(sign), *[e] * power, p.call("list_extract", listed, plus(place, missing)))
        )

    weight, total, squares = (p.call("list_sum", terms(power)) for power in range(3))
    mean = ratio(total, weight)
    variance = p.when(p.eq(weight, double(0)), double(0), minus(ratio(squares, weight), times(mean, mean)))
    return {
        "Min": p.call("-", p.call("list_max", terms(1, -1))),
        "Max": p.call("list_max", terms(1)),
        "Sum": total,
        "Mean": p.when(p.eq(weight, double(0)), double(0), mean),
        "Var": variance,
        "Std": p.when(at_least(variance, double(0)), p.call("sqrt", variance), NAN),
    }[name]


def _frames(call: Call, size: int, least: int, center: bool) -> tuple[Sliding, int]:
    """Also gives how many rows come before the current one."""
    if not 0 < size < 1 << 62 or least > size:
        raise Unsupported("an empty window, or one that is smaller than min_samples")
    before = size // 2 if center else size - 1
    return Sliding.over(call.rows, p.rows_between(-before, size - 1 - before)), before


def _given(frames: Sliding, x: p.Expr, least: int, result: p.Expr) -> p.Expr:
    return p.when(at_least(frames.agg("count", x), p.integer(least)), result) if least else result


@sequence(*(f"RollingFunction.{name}" for name in _BY_ROWS))
def _over_rows(call: Call) -> p.Expr:
    size, least, weights, center, parameters = call.options
    name = call.name.partition(".")[2]
    frames, before = _frames(call, size, least, center)
    if weights is not None and len(weights) != size:
        raise Unsupported("weights of another length than the window")
    found = _statistic(call, name, frames, parameters) if weights is None else _weighted(call, name, frames, weights, before)
    if name == "Rank" and call.version < (2, 1):  # there, it is null if the frame's last row is
        found = p.when(p.not_null(frames.agg("last", *call.exprs)), found)
    return _given(frames, call.args[0].expr, least, found)


@sequence("RollingFunction.CorrCov")
def _of_pairs(call: Call) -> p.Expr:
    size, least, ddof, is_correlation = call.options
    frames, _ = _frames(call, size, least, center=False)
    if any(arg.rows is None for arg in call.args):
        raise Unsupported("a scalar argument")
    pair = [p.when(p.and_(*map(p.not_null, call.exprs)), as_double(arg)) for arg in call.args]
    if is_correlation:
        return _given(frames, pair[0], max(least, 2), frames.agg("corr", *pair))
    count = p.cast(frames.agg("count", pair[0]), p.DOUBLE)
    scale = ratio(count, minus(count, double(1 if ddof is None else ddof)))
    return _given(frames, pair[0], least, times(frames.agg("covar_pop", *pair), scale))


@sequence(*(f"RollingFunctionBy.{name}By" for name in _BY_PERIOD))
def _over_period(call: Call) -> p.Expr:
    period, least, closed, parameters = call.options
    name = call.name.partition(".")[2].removesuffix("By")
    value, by = call.args
    if name == "Rank" and closed not in ("right", "both"):
        raise Unsupported("a window that is open on the right")
    line = Timeline.of(by)
    frames = line.frames(call.rows, negated(period), period, closed)
    found = _statistic(call, name, frames, parameters)
    if name == "Rank" and call.version < (2, 1):
        in_order = p.eq(call.rows.position(), minus(frames.agg("row_number"), ONE))
        found = p.when(
            in_order, p.when(p.not_null(frames.agg("last", value.expr)), found), call.fail(Unsupported, "`by` is not sorted")
        )
    return p.when(p.not_null(line.ticks), _given(frames, value.expr, least, found))
