"""Plan nodes, row order, and expressions whose lengths differ."""

from __future__ import annotations

import datetime as dt
import functools
import json
import random
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import polars as pl
import pytest
from polars import col

import gqe
from agreement import agrees, engine, falls_back
from gqe._polars import translate

_random = random.Random(8)


def _some(values: list[Any], rows: int = 60) -> list[Any]:
    return [_random.choice(values) for _ in range(rows)]


FRAME = pl.LazyFrame(
    {
        "i": range(60),
        "k": _some(["a", "b", "é", None]),
        "n": _some([-3, 0, 1, 2, 7, None]),
        "x": _some([0.5, -1.25, 8.0, float("nan"), None]),
        "l": _some([[1, 2], [], None, [None], [3, None, 1]]),
    }
)
FRAMES = {"full": FRAME, "empty": FRAME.clear()}
n, k, i = col("n"), col("k"), col("i")

SCALARS = [
    n.filter(i > 20).sum(),
    n.filter(i > 100).first(),
    n.sort_by("x", "i", descending=[True, False]).last(),
    n.sort(nulls_last=True).head(3).sum(),
    n.drop_nulls().unique().count(),
    (n - n.mean()).filter(i > i.median()).max(),
    col("l").explode(empty_as_null=True).count(),
    col("l").explode(empty_as_null=False, keep_nulls=False).first() + n.max(),
    n.append(i).slice(-70, 20).sum(),
    n.get(1, null_on_oob=True),
    n.sum().append(pl.len().cast(pl.Int64)).max(),
    (n.sort() * i).sum(),
    i.filter(n.is_in(i.implode())).sum(),
]
SEQUENCES = [
    n.filter(k.is_not_null()).tail(4),
    n.unique(maintain_order=True),
    col("x").drop_nans().gather_every(3, 1),
    n.sort(descending=True) + i,
    i.gather(n.filter(n.is_between(0, 1))),
    col("l").explode(empty_as_null=True) - i.min(),
    n.drop_nulls().extend_constant(i.max(), 2),
    pl.repeat(n.min(), pl.len()),
    n.head(2).append(pl.lit(pl.Series([4, None]))),
    i.sum().over(n).filter(i > 9),
    col("l").sort(),
]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("expr", SCALARS + SEQUENCES, ids=str)
def test_expressions_work_in_select_and_in_groups(frame: str, expr: pl.Expr) -> None:
    agrees(FRAMES[frame].select(expr))
    if frame == "full":  # with no groups, Polars' lists may be of Null, against its own schema
        agrees(FRAMES[frame].group_by("k", maintain_order=True).agg(out=expr))


@pytest.mark.parametrize("expr", SCALARS, ids=str)
def test_scalars_reach_each_row(expr: pl.Expr) -> None:
    agrees(FRAME.with_columns(whole=expr, grouped=expr.over("k")))


QUERIES: dict[str, Callable[[pl.LazyFrame], pl.LazyFrame]] = {
    "filter by aggregate": lambda f: f.filter(i > i.mean().over("k"), n < n.max()),
    "over with order": lambda f: f.select(a=i.first().over("k", order_by="n", descending=True), b=n.sort().over("k")),
    "over with orders": lambda f: f.select(
        i.cum_sum().over("k", order_by=["n", "x"], descending=down, nulls_last=last).alias(f"{down}{last}")
        for down in (False, True)
        for last in (False, True)
    ),
    "over as rows": lambda f: f.select(n.head(2).over("k", mapping_strategy="explode").sort()),
    "every other row": lambda f: f.gather_every(2, 1),
    "ends of a sort": lambda f: f.select(a=n.sort().first(), b=n.sort(nulls_last=True).last()),
    "over as lists": lambda f: f.select(n.head(2).over("k", mapping_strategy="join")),
    "columns apart": lambda f: f.select(n.sort(), i, k.head(1), n.sum().alias("total")),
    "uneven columns": lambda f: f.select(n.drop_nulls(), i),
    "uneven with_columns": lambda f: f.with_columns(pl.Series("s", [1, 2, 3])),
    "series": lambda f: f.with_columns(pl.Series("s", range(60, 0, -1))),
    "get beyond the end": lambda f: f.select(n.get(60)),
    "gather beyond the end": lambda f: f.select(n.gather([0, -61])),
    "literals": lambda f: f.select(a=pl.lit(1), b=pl.lit([1.5, None]), c=pl.lit({"d": dt.date(1, 2, 3)}), e=None),
    "sort": lambda f: f.sort("k", "x", descending=[True, False], nulls_last=[False, True], maintain_order=True),
    "sort by struct": lambda f: f.sort(pl.struct("k", "n"), "i", descending=[True, False]),
    "top_k": lambda f: f.top_k(5, by=["n", "i"]).sort("i"),
    "slices": lambda f: pl.concat([f.slice(*bounds) for bounds in [(3, 4), (-5, 2), (-70, 15), (58, 9), (99, 1), (-2, 9)]]),
    "row index": lambda f: f.filter(n > 0).with_row_index("r", 5).tail(7),
    "unique": lambda f: pl.concat([f.unique(["k", "x"], keep=keep, maintain_order=True) for keep in ("first", "last", "none")]),
    "unique by all, in another order": lambda f: f.select("n", m=i % 3).unique(["m", "n"], maintain_order=True),
    "unique rows": lambda f: f.select("k", "l").unique(keep="last", maintain_order=True),
    "concat of sorts": lambda f: pl.concat([f.sort("i", descending=True), f.with_columns(n.sum().over("k")), f]),
    "beside": lambda f: pl.concat([f.select("i"), f.select("k").head(9)], how="horizontal_extend"),
    "beside, strictly": lambda f: pl.concat([f.select("i"), f.select("k").head(9)], how="horizontal", strict=True),
    "gather rows": lambda f: f.gather([3, None, -1, 3]),
    "gather rows or nulls": lambda f: f.gather([3, 60], null_on_oob=True),
    "explode": lambda f: f.with_columns(m="l").explode("l", "m", empty_as_null=True),
    "explode unevenly": lambda f: f.with_columns(m=pl.lit([1, 2])).explode("l", "m", empty_as_null=True),
    "unnest": lambda f: f.select(s=pl.when(n > 0).then(pl.struct("k", "l"))).unnest("s", separator="."),
    "merge_sorted": lambda f: f.sort("n", "i").merge_sorted(f.sort("n", "i").tail(20), "n", maintain_order=True),
    "group by expression": lambda f: f.group_by(n > 0, one=pl.lit(1), maintain_order=True).agg("i", pl.len()).head(2),
    "no columns": lambda f: f.select(),
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("name", QUERIES)
@pytest.mark.filterwarnings("ignore:the `strict` parameter")
def test_query(frame: str, name: str) -> None:
    agrees(QUERIES[name](FRAMES[frame]))


def test_unpivot() -> None:
    agrees(FRAME.unpivot(["n", "x"], index="k"), oracle="in-memory")


OTHER = pl.LazyFrame({"k": _some(["a", "z", "é", None], 9), "n": _some([0, 2, 5, None], 9), "j": range(9)})


@pytest.mark.parametrize("how", ["inner", "left", "right", "full", "semi", "anti"])
def test_joins(how: Any) -> None:  # noqa: ANN401
    left = FRAME.drop("l")
    agrees(left.join(OTHER, on=["k", "n"], how=how, coalesce=True, nulls_equal=True), ordered=False)
    agrees(left.join(OTHER, left_on=n + 1, right_on=col("j").cast(pl.Int32), how=how, suffix="2"), ordered=False)
    for order in ["left"] if how in ("semi", "anti") else ["left_right", "right_left"]:
        agrees(left.join(OTHER, on="k", how=how, maintain_order=order).slice(2, 500), oracle="in-memory")  # type: ignore[arg-type]


def test_joins_without_keys() -> None:
    agrees(OTHER.join(OTHER, how="cross", maintain_order="left_right"))
    agrees(FRAME.drop("l").join_where(OTHER, i < col("j"), n >= col("n_right")), ordered=False)


@pytest.mark.skipif(pl.__version__ < "2", reason="Polars does not show these joins")
def test_joins_on_any_condition() -> None:
    left = FRAME.drop("l")
    agrees(left.join_where(OTHER, n != col("n_right")), ordered=False)
    agrees(left.join(OTHER, on="k").filter(i * col("j") > n + col("n_right")), ordered=False)
    agrees(left.join_where(OTHER, k == col("k_right"), i % 7 != col("j"), how="left"), ordered=False)
    agrees(left.join_where(OTHER, i < col("j"), how="left"), ordered=False)


@pytest.mark.parametrize("validate", ["1:1", "1:m", "m:1"])
def test_validation(validate: Any) -> None:  # noqa: ANN401
    large = pl.LazyFrame({"n": pl.int_range(200_000, eager=True)})
    for left, right in [(large, OTHER), (OTHER, large), (pl.LazyFrame({"n": [1, None, None]}), large)]:
        agrees(left.join(right, on="n", validate=validate), ordered=False)


def test_each_join_has_its_own_validation() -> None:
    facts = pl.LazyFrame({"a": [1, 1, 2], "b": [5, 6, 6]})
    once, twice = pl.LazyFrame({"a": [1, 2]}), pl.LazyFrame({"b": [6, 6]})
    checked = facts.join(once, on="a", validate="m:1")
    agrees(checked.join(twice, on="b"), ordered=False)
    agrees(checked.join(twice, on=col("b") + 0, validate="m:1"))
    agrees(facts.join(twice, on="b").join(once, on="a", validate="1:1"))
    # Joins on one column cannot be told apart, which matters only if a key repeats.
    agrees(checked.join(once, on="a"), ordered=False)
    with pytest.raises(gqe.UnsupportedError, match="validate"):
        checked.join(facts, on="a").collect(engine=engine())


@pytest.mark.parametrize("count", [3, 5000])
@pytest.mark.parametrize("dtype", [pl.Int32, pl.String, pl.Categorical, pl.Datetime("ns")])
def test_is_in_a_series_does_not_search_it_for_each_row(count: int, dtype: pl.DataType) -> None:
    def column(*numbers: int | None) -> pl.Series:
        return pl.Series("x", numbers).cast(pl.String if dtype == pl.Categorical else dtype).cast(dtype)

    frame, among = column(0, 1, 2, None, -4).to_frame().with_columns(g=1).lazy(), column(None, *range(0, 2 * count, 2))
    forms: list[Any] = [among.implode(), *([] if dtype.is_temporal() else [among.to_list()])]
    for options in forms:
        query = frame.select(col("x").is_in(options), y=col("x").is_in(options, nulls_equal=True))
        agrees(query)
        agrees(frame.group_by("g").agg(col("x").is_in(options).sum()))
        assert not re.search(b"list_contains|list_position", translate(query, pl.QueryOptFlags()).plan)


def test_a_series_of_one_list_is_a_constant() -> None:
    words = pl.Series(["a", "b"]).implode()
    agrees(FRAME.select(col("k").replace(words, pl.Series(["x", "y"]).implode())))


def test_what_is_not_read_of_a_large_frame_is_not_serialised() -> None:
    large = pl.select(l=pl.int_ranges(pl.int_range(200_000) % 3)).lazy()
    falls_back(large.head(2).select(col("l").list.eval(pl.element() + 1)), "small frames")


def test_nested_calls_do_not_multiply_the_plan() -> None:
    x = col("i").cast(pl.Float64)
    for _ in range(12):
        x = (x % 7.5).clip(1, 6).round(2).sign() + col("i")
    agrees(FRAME.select(x))
    agrees(FRAME.filter(x > 5).select("i"))
    failing = functools.reduce(lambda e, _: e % 7.5, range(8), col("k").cast(pl.Float64))
    agrees(FRAME.select(pl.when(col("i") < 0).then(failing)))


@pytest.mark.filterwarnings("ignore:Sortedness")
@pytest.mark.parametrize("strategy", ["backward", "forward", "nearest"])
def test_as_of_joins(strategy: Any) -> None:  # noqa: ANN401
    left = FRAME.select("i", "k", t=pl.when(i > 1).then(i // 2))
    right = pl.LazyFrame({"t": sorted(_some(list(range(3, 28)), 20)), "k": _some(["a", "b", None], 20), "i": range(20)})
    agrees(left.join_asof(right, on="t", strategy=strategy))
    agrees(left.join_asof(right, on="t", strategy=strategy, allow_exact_matches=False, tolerance=2, coalesce=False))
    days = col("t").cast(pl.Date)
    agrees(left.with_columns(days).join_asof(right.with_columns(days), on="t", by="k", strategy=strategy, tolerance="3d"))
    agrees(left.sort("i", descending=True).head(20).join_asof(right, on="t", strategy=strategy))


COLUMNS = [
    pl.Series([2**127 - 1, -(2**127), None], dtype=pl.Int128),
    pl.Series([2**64 - 1, 0, None], dtype=pl.UInt64),
    pl.Series([0.1, float("inf"), None], dtype=pl.Float16),
    pl.Series([Decimal("1.25"), Decimal("-9"), None], dtype=pl.Decimal(5, 2)),
    pl.Series([2**62 + 1, -1, None]).cast(pl.Datetime("ns", "Asia/Tokyo")),
    pl.Series([2**62 + 1, -1, None]).cast(pl.Duration("ms")),
    pl.Series([86_399_999_999_999, 1, None]).cast(pl.Time),
    pl.Series(["a", "z", None], dtype=pl.Enum(["z", "a"])),
    pl.Series(["z", "a", None], dtype=pl.Categorical),
    pl.Series([b"\xff", b"", None]),
    pl.Series([None, None, None]),
    pl.Series([[1, None], [3, 4], None], dtype=pl.Array(pl.Int8, 2)),
    pl.Series([{"a": 1, "A": dt.time(1), "": None}, {"a": None, "A": None, "": None}, None]),
]


@pytest.mark.parametrize("column", COLUMNS, ids=lambda column: str(column.dtype))
def test_dtypes_lose_nothing(column: pl.Series) -> None:
    data = pl.DataFrame({"v": column, "V": range(3)})
    data = data.with_columns(list=pl.when(col("V") < 2).then(pl.lit(column.implode()).first()), struct=pl.struct("v"))
    agrees(data.lazy().sort("v"), exact=True)
    agrees(data.lazy().filter(col("V") > 5), exact=True)


def test_literals_lose_nothing() -> None:
    agrees(FRAME.select(t=pl.lit(dt.datetime(1901, 2, 3, 4, 5, 6, 7), pl.Datetime("ns")), d=pl.lit(Decimal("-0.05"))), exact=True)
    ticks = FRAME.select(t=(i * 50 - 1500).cast(pl.Datetime("ns", "Asia/Tokyo")))
    agrees(
        ticks.filter(col("t") > pl.lit(-851).cast(pl.Datetime("ns", "Asia/Tokyo"))).with_columns(u=pl.lit(5).cast(pl.Time)),
        exact=True,
    )
    falls_back(FRAME.with_columns(a=pl.lit(5).cast(pl.Time), b=pl.lit(6).cast(pl.Time)), "nanoseconds")


def test_order_costs_nothing_unless_it_must_be_restored() -> None:
    def sorts(query: pl.LazyFrame) -> tuple[int, int]:
        plan = json.dumps(json.loads(translate(query, pl.QueryOptFlags()).plan))
        return plan.count('"window"'), plan.count('"sort"')

    assert sorts(FRAME.filter(n > 0).with_columns(i + 1).explode("l", empty_as_null=True).head(3)) == (0, 0)
    assert sorts(FRAME.join(OTHER, on="k").group_by("n").agg(i.sum()).sort("n").head(3)) == (0, 1)
    assert sorts(FRAME.with_columns(i.sum().over("k")).select(i.max())) == (1, 0)
    assert sorts(FRAME.sort("x").group_by("k", maintain_order=True).agg(i.sum()).select(i.max())) == (0, 0)
    assert sorts(FRAME.with_columns(i.sum().over("k"))) == (2, 1)


def test_what_is_left_out_is_named() -> None:
    falls_back(FRAME.select(n.map_batches(lambda s: s, pl.Int64)), "anonymousfunction")
    falls_back(pl.LazyFrame({"o": pl.Series([1], dtype=pl.UInt128)}).sort("o"), "UInt128")


def test_functions_that_do_not_repeat_a_short_argument() -> None:
    frame, short = pl.LazyFrame({"i": [1, 2, 3]}), col("i").head(1)
    days = col("i").cast(pl.Date)
    for expr in [
        col("i").rolling_max_by(short, "2i"),
        col("i").ewm_mean_by(short, half_life="2i"),
        col("i").interpolate_by(short),
        pl.date_ranges(days, days.head(2)),
    ]:
        with pytest.raises(pl.exceptions.PolarsError) as error:
            frame.select(expr).collect(engine="streaming")
        with pytest.raises((error.type, gqe.UnsupportedError)):
            frame.select(expr).collect(engine=engine())


def test_extend_constant_casts_its_value() -> None:
    frame = pl.LazyFrame({"i": pl.Series([1], dtype=pl.Int8), "x": [0.5], "e": pl.Series(["a"], dtype=pl.Enum(["a", "b"]))})
    agrees(frame.select(col("i", "x").extend_constant(7, 2), col("e").extend_constant("b", 2)))
    agrees(frame.select(col("i").extend_constant(300, 1), cut=col("i").extend_constant(2.7, 1)))


def test_errors_that_must_outlast_a_filter(monkeypatch: pytest.MonkeyPatch) -> None:
    query = FRAME.with_columns(col("k").cast(pl.Int8)).filter(col("i") < 0)
    monkeypatch.setenv("POLARS_PUSHDOWN_OPT_MAINTAIN_ERRORS", "1")
    falls_back(query, "MAINTAIN_ERRORS")
    agrees(FRAME.filter(col("i") < 3).select("k"))


def test_is_in_a_list_that_is_computed_from_a_column() -> None:
    found = col("i").is_in(col("n").implode().list.drop_nulls())
    for query in [FRAME.select(found), FRAME.select(found.over("k")), FRAME.clear().select(found)]:
        agrees(query)
        assert b"list_contains" not in translate(query, pl.QueryOptFlags()).plan
