"""Windows of rows and of time, against Polars."""

from __future__ import annotations

import datetime
import itertools
from typing import Any

import polars as pl
import pytest

from agreement import agrees
from sequence_data import POLARS_1, each, everywhere, named, table

c = pl.col
pytestmark = pytest.mark.gqe_unchecked
CLOSED: Any = ("left", "right", "both", "none")
# Polars 1.44 lets NaN win in some of its windows, fails on some empty columns, and plans the wrong dtype for a date's boundaries.
SIMPLE = [
    pl.len(),
    c("i").sum(),
    c("f" if POLARS_1 else "nan").max(),
    c("s").last(),
    c("f").median(),
    c("s").n_unique(),
    c("u"),
    c("s").min_by("u"),
]
NESTED = [(c("f") - c("f").mean()).max(), c("u").sort().head(2), c("i").filter(c("b")).sum(), c("u").cum_sum().last()]


def dated() -> pl.LazyFrame:
    """The times cross the ends of months and a change of the clocks."""
    start = datetime.datetime(2024, 2, 10, 5, tzinfo=datetime.timezone.utc)
    when = pl.lit(start) + pl.duration(hours=c("t") * 41)
    return (
        table()
        .with_columns(day=when.dt.date(), local=when.dt.convert_time_zone("Europe/Berlin"), t32=c("t").cast(pl.Int32))
        .lazy()
    )


@pytest.mark.parametrize(
    ("size", "options"), [pytest.param(3, {}, marks=pytest.mark.full), (4, {"min_samples": 1, "center": True})]
)
def test_over_rows(size: int, options: dict[str, Any]) -> None:
    def rolling(columns: str, name: str, **more: object) -> list[pl.Expr]:
        return each(columns, lambda x: getattr(x, f"rolling_{name}")(window_size=size, **options, **more))

    weights = [1.0, 0.5, 2.0, 3.0][:size]
    everywhere([
        *rolling("i8 i32 inf b", "sum"), *rolling("i nan d date", "mean"), *rolling("i nan b at", "min"), *rolling("nan", "max"),
        *rolling("f inf", "var"), *rolling("u", "std", ddof=2), *rolling("f span", "median"), *rolling("u f", "skew"),
        *rolling("u", "kurtosis", bias=False), *rolling("u", "quantile", quantile=0.3, interpolation="equiprobable"),
        *(e for method in ("average", "min", "max", "dense") for e in rolling("nan", "rank", method=method)),
        *(e for name in ("sum", "mean", "min", "max", "std") for e in rolling("v", name, weights=weights)),
    ], empty=not POLARS_1)  # fmt: skip


def test_pairs() -> None:
    everywhere([pl.rolling_cov("u", "f", window_size=4, min_samples=2), pl.rolling_corr("u", c("u") * c("u"), window_size=3)])


def test_over_periods() -> None:
    names = ("min", "max", "mean", "var", "std", "median")
    everywhere([
        *(c("i").rolling_sum_by("t", "3i", closed=closed) for closed in CLOSED),
        *(getattr(c("f"), f"rolling_{name}_by")("i", "5i", min_samples=2) for name in names),
        c("u").rolling_rank_by("t", "6i"),
    ])  # fmt: skip
    agrees(dated().select(named(c("u").rolling_sum_by(by, period) for by in ("day", "local") for period in ("1mo", "1w", "50h"))))


@pytest.mark.parametrize(
    "keys", ["k", pytest.param(None, marks=pytest.mark.full), pytest.param(["s", "b"], marks=pytest.mark.full)]
)
def test_rolling_groups(keys: str | list[str] | None) -> None:
    agrees(dated().rolling("t", period="4i", group_by=keys).agg(named(SIMPLE + NESTED)))
    agrees(dated().rolling("local", period="1mo", offset="1d", closed="left", group_by=keys).agg(named(SIMPLE[:3] + NESTED[:2])))
    agrees(dated().clear().rolling("day", period="1w", group_by=keys).agg(named(SIMPLE[:2] + NESTED[:1])))


def test_rolling_expressions() -> None:
    windows: Any = [
        {"period": "3i", "offset": offset, "closed": closed} for offset in (None, "-5i", "-1i", "0i", "2i") for closed in CLOSED
    ]
    agrees(dated().select(named(c("u").rolling("t32", **window) for window in windows)))
    agrees(dated().select(named(e.rolling("t", period="9i").over("k") for e in (c("i").sum(), NESTED[0]))))


@pytest.mark.parametrize("keys", [pytest.param(None, marks=pytest.mark.full), "k"])
def test_dynamic_groups(keys: str | None) -> None:
    def check(index: str, aggs: list[pl.Expr], **options: Any) -> None:  # noqa: ANN401
        bounds = not POLARS_1 or index != "day"
        agrees(dated().group_by_dynamic(index, group_by=keys, include_boundaries=bounds, **options).agg(named(aggs)))

    check("t", SIMPLE + NESTED, every="5i")
    shapes = itertools.product(CLOSED, (("4i", None), ("9i", "3i"), ("2i", "-7i")))
    for (closed, (period, offset)), label in zip(shapes, itertools.cycle(("left", "right", "datapoint"))):
        check("t32", [c("u")], every="4i", period=period, offset=offset, closed=closed, label=label)
    check("t", [c("u")], every="4i", closed="right", start_by="datapoint")
    check("day", [c("u")], every="1mo")
    check("day", [c("u")], every="1w", start_by="friday", label="right")
    check("local", [c("u")], every="1mo", period="2mo", offset="9d", closed="both")
    check("local", [c("u")], every="2d", period="1w", closed="right")
    check("local", [c("u")], every="7h", start_by="datapoint")


@pytest.mark.parametrize("index", [[2, 1], [1, None]])
def test_a_bad_index_fails(index: list[int | None]) -> None:
    data = pl.LazyFrame({"t": index, "k": 1})
    agrees(data.rolling("t", period="1i").agg(pl.len()))
    agrees(data.rolling("t", period="1i", group_by="k").agg(pl.len()))
    agrees(data.group_by_dynamic("t", every="1i", group_by="k").agg(pl.len()))
