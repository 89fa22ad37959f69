"""Functions of other rows, against Polars."""

from __future__ import annotations

from typing import Any, Literal

import polars as pl
import pytest

from agreement import agrees, falls_back
from sequence_data import each, everywhere, named, table

E = pl.Expr
c = pl.col
pytestmark = pytest.mark.gqe_unchecked


def test_cumulative() -> None:
    everywhere([
        *each("i8 i32 u64 f nan inf b span", E.cum_sum),
        *each("i8 u64 f b", E.cum_prod),
        *each("i nan b date", E.cum_min, E.cum_max, lambda x: x.cum_max(reverse=True), lambda x: x.cum_count(reverse=True)),
        c("i").cum_sum(reverse=True),
    ])  # fmt: skip


def test_a_running_decimal_has_38_digits() -> None:
    agrees(table().lazy().select(c("d").cum_sum()))


def test_exponential_weights() -> None:
    flags = [{"adjust": adjust, "ignore_nulls": skip} for adjust in (True, False) for skip in (True, False)]
    everywhere([
        *(c(name).ewm_mean(alpha=0.3, min_samples=2, **f) for name in ("i", "nan") for f in flags),
        *(c("f").ewm_var(span=4, bias=bias, **f) for bias in (True, False) for f in flags),
        *each("f", lambda x: x.ewm_std(com=2), lambda x: x.ewm_mean(alpha=1), lambda x: x.ewm_sum(alpha=0.5, ignore_nulls=False)),
        *each("f i", lambda x: x.ewm_mean_by("u", half_life="3i"), lambda x: x.ewm_sum_by("date", half_life="2d")),
    ])  # fmt: skip


def test_the_mean_of_equal_values_is_exact() -> None:
    agrees(
        pl.LazyFrame({"a": [0.1] * 50}).select(mean=c("a").ewm_mean(alpha=0.3), variance=c("a").ewm_var(alpha=0.3)), exact=True
    )


def test_shifts() -> None:
    everywhere([
        *each("i s l", E.shift, lambda x: x.shift(-2), lambda x: x.shift(0), lambda x: x.shift(99)),
        *each("i s l", lambda x: x.shift(1, fill_value=x.last())),
        c("i8").shift(-1, fill_value=5),
        c("f").shift(c("b").sum()),
        *each("i8 u64 f d date at span", E.diff, lambda x: x.diff(-2)),
        *each("i f32", E.pct_change, lambda x: x.pct_change(2)),
        *each("i nan b date", E.peak_min, E.peak_max),
    ])  # fmt: skip
    agrees(table().lazy().select(c("i").diff(2, "drop"), c("f").diff(-2, "drop")))


def test_fills() -> None:
    everywhere([
        *each("i s l", E.forward_fill, E.backward_fill, lambda x: x.forward_fill(1), lambda x: x.backward_fill(2)),
        *(c(name).fill_null(strategy=way) for name in ("i", "nan", "d", "date") for way in ("min", "max", "mean", "zero", "one")),
        *each("s b", lambda x: x.fill_null(strategy="zero"), lambda x: x.fill_null(strategy="max")),
        *each("i f32 inf d date span", E.interpolate, lambda x: x.interpolate("nearest")),
        *each("i f", lambda x: x.interpolate_by("u")),
    ])  # fmt: skip


def test_ranks_and_repeats() -> None:
    methods: Any = ("average", "min", "max", "dense", "ordinal")
    everywhere([
        *(c(name).rank(method, descending=down) for name, down in (("nan", True), ("s", False)) for method in methods),
        *each("nan s l", E.is_first_distinct, E.is_last_distinct, E.is_unique, E.is_duplicated, E.rle_id, E.reverse),
        *each("u", E.arg_sort, lambda x: x.arg_sort(descending=True)),
    ])  # fmt: skip


def test_results_of_another_length() -> None:
    everywhere(
        [
            *each("nan s", E.rle, E.unique_counts, E.arg_unique, lambda x: x.mode(maintain_order=True)),
            *each("nan s", lambda x: x.top_k(3).sort(), lambda x: x.bottom_k(5).sort(), lambda x: x.top_k_by("u", 2).sort()),
            *each("i", lambda x: x.value_counts().sort(), lambda x: x.value_counts(normalize=True).sort()),
            c("s").value_counts(sort=True).struct.field("count"),
            c("b").arg_true(),
            c("f").hist(bin_count=3, include_breakpoint=True),
            c("i").hist([-7.0, 1.0, 4.5]),
        ],
        same_length=False,
    )


@pytest.mark.parametrize("side", ["any", "left", "right"])
def test_search_sorted(side: Literal["any", "left", "right"]) -> None:
    searches = [
        c("i").sort().search_sorted(c("i"), side),
        c("nan").sort(descending=True, nulls_last=True).search_sorted(c("f"), side, descending=True),
    ]
    agrees(table().lazy().select(named(searches)))
    agrees(table().lazy().group_by("k", maintain_order=True).agg(c("t").search_sorted(7, side)))


def test_quantile_bins() -> None:
    data = table().lazy()
    agrees(data.select(
        c("u").qcut(4),
        c("nan").qcut([0.5], labels=["low", "high"], left_closed=True).over("k"),
        c("i").qcut(9, allow_duplicates=True, include_breaks=True),
    ))  # fmt: skip
    agrees(data.select(c("i").qcut(20)))


def test_after_a_filter_and_a_sort() -> None:
    kept = c("f").sort_by("u").filter(c("b").sort_by("u"))
    everywhere(
        [kept.cum_sum(), kept.rank(), kept.shift(), kept.ewm_mean(alpha=0.5), kept.rolling_median(2), kept.rle()],
        same_length=False,
    )
    everywhere([kept.median(), kept.skew(), kept.last(), kept.n_unique()])


def test_a_random_rank_is_left_to_polars() -> None:
    falls_back(table().lazy().select(c("i").rank("random")), "random")
