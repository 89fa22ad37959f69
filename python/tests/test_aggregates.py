"""Aggregates, against Polars."""

from __future__ import annotations

from typing import Any

import polars as pl
import pytest

from agreement import agrees, falls_back
from sequence_data import POLARS_1, each, everywhere, named, table

E = pl.Expr
c = pl.col
pytestmark = pytest.mark.gqe_unchecked


def test_sums_and_means() -> None:
    everywhere([
        pl.len(),
        *each("i i8 i32 u64 f f32 nan inf b d span", E.sum),
        *each("i i8 u64 f f32 nan b d date at span", E.mean),
        *each("i8 i32 u64 f b", E.product),
    ])  # fmt: skip


def test_extremes() -> None:
    everywhere([*each("i u64 nan inf b s e d date at", E.min, E.max), *each("nan f32 i", E.nan_min, E.nan_max)])


def test_counts() -> None:
    everywhere(each("nan s l u", E.count, E.len, E.null_count, E.n_unique, E.has_nulls, E.is_empty))


def test_logic_and_bits() -> None:
    everywhere([
        *each("b", E.any, E.all, lambda x: x.any(ignore_nulls=False), lambda x: x.all(ignore_nulls=False)),
        *each("b i8 u64", E.bitwise_and, E.bitwise_or, E.bitwise_xor),
    ])  # fmt: skip


def test_picks() -> None:
    everywhere([
        *each("i s l", E.first, E.last, lambda x: x.first(ignore_nulls=True), lambda x: x.last(ignore_nulls=True), E.implode),
        *each("u", E.arg_min, E.arg_max, c("s").min_by, c("f").max_by),
        *each("i s", lambda x: x.index_of(None), lambda x: x.index_of(x.max())),
        *each("s f", lambda x: x.str.join("→"), lambda x: x.str.join("", ignore_nulls=False)),
        *each("t u nan", E.is_sorted, lambda x: x.is_sorted(descending=None, nulls_last=None)),
    ])  # fmt: skip


def test_nan_is_the_last_choice_of_an_extreme() -> None:
    agrees(table().lazy().group_by("k", maintain_order=True).agg(c("nan").arg_min().alias("least"), c("nan").arg_max()))


def test_moments() -> None:
    everywhere([
        *each("i f f32 nan inf b d", E.var, lambda x: x.std(0), lambda x: x.var(3)),
        *each("u f nan", E.skew, lambda x: x.skew(bias=False), E.kurtosis, lambda x: x.kurtosis(fisher=False, bias=False)),
        *each("i f", lambda x: pl.cov(x, "f32", ddof=0)),
        *each("i nan", lambda x: pl.corr(x, "f", method="spearman")),
        *each("i nan", lambda x: pl.corr(x, "u", method="spearman", propagate_nans=True)),
    ])  # fmt: skip


def test_those_in_which_polars_contexts_differ_over_few_values() -> None:
    exprs = named(
        [
            pl.corr("i", "u"),
            pl.corr("nan", "f"),
            pl.cov("i", "u", ddof=2),
            c("i").abs().add(1).entropy(),
            (c("i").abs() % 2).entropy(),
            c("f").abs().entropy(2, normalize=False),
        ]
    )
    agrees(table().lazy().select(exprs))
    agrees(table().clear().lazy().select(exprs))
    agrees(table().lazy().group_by("k").agg(exprs).sort("k"))


def test_quantiles() -> None:
    methods: Any = ("nearest", "lower", "higher", "midpoint", "linear", "equiprobable")
    everywhere([
        *each("i f32 nan b d date at span", E.median),
        *(c(name).quantile(share, method) for name in ("u", "nan") for share in (0, 0.3, 0.5, 1) for method in methods),
    ])  # fmt: skip


@pytest.mark.skipif(POLARS_1, reason="its plan has the wrong dtype")
def test_a_list_of_quantiles() -> None:
    agrees(table().lazy().select(c("u").quantile([0.1, 0.9])))


@pytest.mark.parametrize("rows", [0, 1, 2])
def test_item_wants_one_row(rows: int) -> None:
    data = table().head(rows).lazy()
    agrees(data.select(c("s").item()))
    agrees(data.select(c("s").item(allow_empty=True)))


def test_what_is_left_to_polars() -> None:
    falls_back(table().lazy().select(c("i").approx_n_unique()), "approx_n_unique")
