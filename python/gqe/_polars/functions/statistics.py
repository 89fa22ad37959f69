"""The aggregates of moments and quantiles."""

from __future__ import annotations

import math

import polars as pl

from ... import _plan as p
from .. import reductions
from ..errors import Unsupported, fail
from ..formulas import ZERO, above, at_least, ratio, times
from ..operands import double
from ..reductions import NAN, as_double, from_double, require
from ..registry import Call, aggregate, unaligned
from ..value import Value


@aggregate("Agg.var", "Agg.std")
def _spread(call: Call) -> p.Expr:
    variance = reductions.sampled(call.rows, "var", [as_double(call.args[0])], *call.options)
    return variance if call.name == "Agg.var" else p.call("sqrt", variance)


@aggregate("skew")
def _skew(call: Call) -> p.Expr:
    return reductions.skew(call.rows, call.args[0], *call.options)


@aggregate("kurtosis")
def _kurtosis(call: Call) -> p.Expr:
    return reductions.kurtosis(call.rows, call.args[0], *call.options)


@aggregate("Agg.median")
def _median(call: Call) -> p.Expr:
    (value,) = call.args
    if isinstance(call.dtype, pl.Null):
        return p.null(call.type)
    return from_double(reductions.quantile(call.rows, as_double(value, temporal=True), double(0.5), "linear"), value.dtype)


@unaligned("quantile")
def _quantile(call: Call) -> Value:
    value, fraction = call.context.as_rows(call.args[0]), call.context.scalar(call.args[1])
    assert value.rows is not None
    rows, x = value.rows, as_double(value, temporal=True)
    require(value.dtype, value.dtype != pl.Boolean)

    def at(share: p.Expr) -> p.Expr:
        fits = p.and_(at_least(share, double(0)), at_least(double(1), share))
        share = p.when(fits, share, fail(Unsupported, "a quantile that is not from 0 to 1", p.DOUBLE))
        return from_double(reductions.quantile(rows, x, share, *call.options), value.dtype)

    if not isinstance(fraction.dtype, pl.List):
        return Value(p.cast(at(as_double(fraction)), call.type), call.dtype)
    if rows.keys or not fraction.literal or None in fraction.literal or not isinstance(call.dtype, pl.List):
        raise Unsupported("a list of quantiles that is empty, has a null or is taken in groups")
    return Value(p.cast(p.make_list(*(at(double(share)) for share in fraction.literal)), call.type), call.dtype)


@aggregate("corr")
def _correlation(call: Call) -> p.Expr:
    method, *options = call.options
    if any(arg.rows is None for arg in call.args):
        raise Unsupported("a scalar argument")
    both = p.and_(*map(p.not_null, call.exprs))
    pair = [p.when(both, as_double(arg)) for arg in call.args]
    if method == "covariance":
        return reductions.sampled(call.rows, "covar", pair, *options)
    if method == "pearson":
        return call.rows.agg("corr", *pair)
    ranks = [reductions.rank(call.rows, Value(p.when(both, arg.expr), arg.dtype), "average") for arg in call.args]
    found = p.coalesce(call.rows.agg("corr", *ranks), NAN)
    if call.version >= (2, 2):
        found = p.when(call.rows.agg("bool_or", both), found)
    (propagate_nans,) = options
    return p.when(call.rows.agg("bool_or", p.or_(*(p.call("isnan", x) for x in pair))), NAN, found) if propagate_nans else found


@aggregate("entropy")
def _entropy(call: Call) -> p.Expr:
    base, normalize = call.options
    if not 0 < base < math.inf or base == 1:
        raise Unsupported(f"the base {base}")
    x = as_double(call.args[0])
    share = ratio(x, call.rows.agg("sum", x)) if normalize else x
    at_zero = NAN if call.version < (2, 2) else double(0)
    negative = above(double(0), share if call.version < (2, 2) else x)
    term = p.case([(negative, NAN), (p.eq(share, double(0)), at_zero)], times(share, p.call("ln", share)))
    found = ratio(call.rows.agg("sum", term), double(-math.log(base)))
    return p.when(p.eq(call.rows.agg("count", x), ZERO), NAN if normalize else double(0), found)
