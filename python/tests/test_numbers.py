"""Operators and functions of numbers and booleans."""

from __future__ import annotations

from decimal import Decimal

import polars as pl
import pytest

from agreement import agrees
from awkward_values import DECIMALS, FLOATS, GRADES, INTEGERS, IS_V2, all_agree, column, each_raises, every_pair
from gqe._polars import translate

pytestmark = [pytest.mark.gqe_unchecked, pytest.mark.filterwarnings("ignore::DeprecationWarning")]
a, b = pl.col("a"), pl.col("b")
COMPARISONS = [a == b, a != b, a < b, a >= b, a.eq_missing(b), a.ne_missing(b), a.is_between(b, b, closed="right")]
CHOICES = [pl.coalesce(a, b), pl.when(a > b).then(a).when(a < b).then(b), pl.min_horizontal(a, b), pl.max_horizontal(a, b)]


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_integers_wrap_and_floor(dtype: pl.DataType) -> None:
    arithmetic = [
        a + b,
        a - b,
        a * b,
        a // b,
        a % b,
        a / b,
        a * b + a,
        a - a * b,
        a * b - b,
        a // 3,
        a % 3,
        1 - a,
        a / 49,
        a // 0,
    ]
    powers = [a**2, a**39, a ** (b % 7), a.abs(), a.sign(), a.clip(b), a.clip(1, 5), *([-a] if dtype.is_signed_integer() else [])]
    counts = [getattr(a, f"bitwise_{place}_{bit}")() for place in ("count", "leading", "trailing") for bit in ("ones", "zeros")]
    totals = [pl.sum_horizontal(a, b, 1), pl.mean_horizontal(a, b), a.round(1), a.round_sig_figs(1), a.reinterpret(signed=False)]
    all_agree(every_pair(dtype, dtype), [*arithmetic, *powers, a & b, a | b, a ^ b, ~a, *counts, *totals, *COMPARISONS, *CHOICES])


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_floats_agree_to_the_last_bit(dtype: pl.DataType) -> None:
    arithmetic = [a + b, a - b, a * b, a / b, a // b, a % b, a * b + a, a / 49, a // 49, a % 49, a / b.max(), a**3, a**0.5, -a]
    tests = [
        a.is_nan(),
        a.is_not_nan(),
        a.is_finite(),
        a.is_infinite(),
        a.is_close(b, rel_tol=0.5),
        a.is_close(b, nans_equal=True),
    ]
    modes = [a.round(places, mode) for places in (0, 2, 25, 400) for mode in ("half_to_even", "half_away_from_zero")]
    rounded = [*modes, a.truncate(1), a.floor(), a.ceil(), a.round_sig_figs(2), a.clip(b), a.clip(upper_bound=b), a.clip(-1, 1)]
    others = [a.abs(), a.sign(), a.fill_nan(b), a.is_in([0.0, float("nan")]), pl.sum_horizontal(a, b, ignore_nulls=False)]
    all_agree(every_pair(dtype, dtype), [*arithmetic, *tests, *rounded, *others, *COMPARISONS, *CHOICES])


@pytest.mark.parametrize("dtype", [pl.Int32(), *FLOATS], ids=str)
def test_transcendental_functions(dtype: pl.DataType) -> None:
    names = "sqrt cbrt exp log log10 log1p sin cos tan cot sinh cosh tanh arcsin arccos arctan arcsinh arctanh degrees radians"
    calls = [getattr(a, name)() for name in (names + " erf erfc" * IS_V2).split()]
    all_agree(every_pair(dtype, dtype), [*calls, a.log(b), pl.arctan2(a, b), a.cast(pl.Float64) ** b], exact=False)


@pytest.mark.parametrize("right", [*DECIMALS, pl.Int8()], ids=str)
def test_decimals_round_to_even(right: pl.DataType) -> None:
    divisor = pl.when(b != 0).then(b)
    for left in DECIMALS:
        arithmetic = [
            a + b,
            a - b,
            a * b,
            a / divisor,
            a * (1 - a),
            a / 3,
            a * 0.5,
            *([a // divisor, a % divisor] if IS_V2 else []),
        ]
        small = pl.when(a < 10).then(a)
        rounded = [
            small.round(1),
            small.round(0, "half_away_from_zero"),
            a.truncate(1),
            small.floor(),
            small.ceil(),
            a.clip(0, 2),
        ]
        bounds = [a < 0.5, a <= 0.5, a > 0.499, a >= 0.501, a.is_between(-0.05, 1.25), a == 2.5, a < 1e30, a < 7]
        all_agree(every_pair(left, right), [*arithmetic, *rounded, *bounds, -a, a.abs(), a.sign(), *COMPARISONS, *CHOICES])


def test_a_decimal_stays_wide_after_arithmetic_with_an_integer() -> None:
    agrees(column(DECIMALS[0]).with_columns(b=a * 1000).sort(b).select(b, c=b.max(), d=b.abs(), e=a.min()))


def test_mixed_dtypes() -> None:
    for left, right in [
        (pl.Int8(), pl.UInt8()),
        (pl.UInt64(), pl.Int64()),
        (pl.Float32(), pl.Int64()),
        (pl.Boolean(), pl.Int32()),
    ]:
        all_agree(every_pair(left, right), [a + b, a - b, a / b, pl.mean_horizontal(a, b), a == b, a < b, pl.coalesce(a, b)])


def test_three_valued_logic() -> None:
    connected = [a & b, a | b, a ^ b, ~a, a + b, pl.any_horizontal(a, b), pl.all_horizontal(a, b), pl.sum_horizontal(a, b)]
    all_agree(every_pair(pl.Boolean(), pl.Boolean()), [*connected, a.bitwise_leading_zeros(), *COMPARISONS, *CHOICES])


def test_a_long_chain_of_conditions_is_one_expression() -> None:
    chain = pl.when(a == 0).then(0)
    for limit in range(1, 300):
        chain = chain.when(a == limit).then(-limit)  # type: ignore[assignment]
    all_agree(column(pl.Int64()), [chain])


def test_membership() -> None:
    options = [[], [None], [1, 7], [1, None], list(range(50))]
    data = column(pl.Int64()).with_columns(b=pl.Series([[0], [None], None, [], [7, None], [], [1], [], [], [], [None]]))
    lists = [*(pl.lit(listed, pl.List(pl.Int64)) for listed in options), b]
    all_agree(data, [a.is_in(listed, nulls_equal=equal) for listed in lists for equal in (False, True)])
    all_agree(
        column(GRADES), [a.is_in(["a", "1"]), a == "a", a == "q", a != "q", a < "a", a.is_between(pl.lit("a"), pl.lit("1"))]
    )


def test_replace() -> None:
    many = dict(enumerate(range(100, 0, -1))) | {None: 0, 7: None}
    replaced = [a.replace({1: 2, 7: None, None: 0}), a.replace([0, 1], 5), a.replace(many), a.replace_strict(many, default=-a)]
    strict = [a.replace_strict({1: "z"}, default="a", return_dtype=GRADES), (a % 2).replace_strict({0: 0.5, 1: 1.5})]
    all_agree(column(pl.Int64()), [*replaced, *strict])
    all_agree(column(GRADES), [a.replace("z", "a"), a.replace_strict({"z": 1}, default=None)])


def test_bins() -> None:
    cuts = [a.cut([0, 2.5]), a.cut([1], labels=["low", "high"], left_closed=True, include_breaks=True)]
    all_agree(column(pl.Float64()), cuts)
    if IS_V2:
        for data in (column(pl.Int64()), column(DECIMALS[0]), column(pl.Float64()).filter(a.is_finite())):
            shared = {"labels": False, "include_intervals": True}
            edges = [a.bin_intervals(breaks, right_closed=closed, **shared) for breaks in ([0, 2], 3) for closed in (False, True)]  # type: ignore[arg-type]
            shares = [method(parts, **shared) for method in (a.bin_quantiles, a.bin_ranks) for parts in ([0.25, 0.9], 3)]  # type: ignore[arg-type]
            all_agree(data, [*edges, *shares, a.bin_ranks(2, labels=["low", "high"])])


def test_errors() -> None:
    each_raises(column(pl.Int64()), [a**a, a.replace_strict({1: 2}), a.cast(pl.Int8, strict=False).clip(a)])
    each_raises(pl.LazyFrame({"a": [Decimal("1.5"), Decimal(0)]}), [a / a])
    each_raises(column(GRADES), [a < "q"])
    agrees(column(pl.Int64()).select(pl.when(a.is_between(0, 100)).then(a.cast(pl.UInt8))))


def test_filters_keep_their_columns_bare() -> None:
    data = pl.LazyFrame({"a": pl.Series([Decimal("0.06")], dtype=pl.Decimal(15, 2)), "b": ["x"]})
    conditions = [a.is_between(0.05, 0.07), b.str.contains("^x"), b.str.contains("x y"), b.is_in(["x", "y"])]
    plan = translate(data.filter(conditions), pl.QueryOptFlags()).plan.decode()
    assert "starts_with" in plan
    assert not any(name in plan for name in ("nearest_float", "regexp", "fp64"))
