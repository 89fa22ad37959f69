"""Lists, arrays, structs and ranges, against Polars."""

from __future__ import annotations

import math
import random
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, Literal

import polars as pl
import pytest

from agreement import agrees, falls_back
from awkward_values import all_agree, each_raises
from sequence_data import named

pytestmark = pytest.mark.gqe_unchecked  # each query is compared here
c, element = pl.col, pl.element()
ROWS = 40
KINDS: dict[str, tuple[list[Any], Any]] = {
    "int": ([1, 2, 127, -128, 0], pl.Int8),
    "float": ([1.5, -2.25, math.nan, 0.0], pl.Float64),
    "text": (["", "é", "a", "b\0"], pl.String),
    "date": ([date(1960, 1, 1), date(2020, 2, 29), date(2020, 3, 1)], pl.Date),
    "bool": ([True, False], pl.Boolean),
    "list": ([[1], [], [2, None], [2, 1]], pl.List(pl.Int64)),
}


def nested() -> pl.DataFrame:
    r = random.Random(1)

    def drawn(values: list[Any], dtype: pl.DataType | None = None) -> pl.Series:
        return pl.Series([r.choice([*values, None]) for _ in range(ROWS)], dtype=dtype)

    def lists(values: list[Any], dtype: pl.DataType, *sizes: int) -> pl.Series:
        return drawn([r.choices([*values, None], k=r.choice(sizes)) for _ in range(9)], dtype)

    columns = {"place": drawn([0, 1, -1, 2, -3, 9]), "n": drawn([1, 2, 3]), "places": lists([0, -1, 5], pl.List(pl.Int32), 0, 2)}
    columns["struct"] = drawn([{"a": 1, "b": 2.5}, {"a": None, "b": None}, {"a": -4, "b": 0.0}])
    for name, (values, dtype) in KINDS.items():
        columns |= {name: lists(values, pl.List(dtype), 0, 1, 3, 6), f"other_{name}": lists(values, pl.List(dtype), 0, 2, 4)}
        columns |= {f"array_{name}": lists(values, pl.Array(dtype, 3), 3), f"one_{name}": drawn(values, dtype)}
    return pl.DataFrame(columns)


NESTED = nested().lazy()


@pytest.mark.parametrize("name", KINDS)
def test_taking_apart_and_putting_together(name: str) -> None:
    one, other, of, array = c(f"one_{name}"), c(f"other_{name}"), c(name).list, c(f"array_{name}")
    exprs = [of.gather(c.places, null_on_oob=True), of.gather_every(c.n, 1), of.drop_nulls(), one.repeat_by("n")]
    exprs += [
        pl.concat_list(name, other),
        array.arr.to_list().list.to_array(3).arr.last(),
    ]
    exprs += [pl.concat_arr(array, array).arr.to_list()]
    exprs += [c(name) == other, c(name).ne_missing(other)]
    for space in (of, array.arr):
        exprs += [space.len(), space.last(), space.get(c.place, null_on_oob=True), space.slice(c.place, c.n), space.tail(2)]
        exprs += [space.shift(c.place), space.sort(), space.sort(descending=True, nulls_last=True)]
        exprs += [space.to_struct(fields=["a", "A", "é"])]
        exprs += [] if name == "list" else [space.contains(one), space.contains(one, nulls_equal=False)]  # Polars 1 panics
    agrees(NESTED.select(named(exprs)))  # with no rows, Polars 1 loses the dtype of the elements


@pytest.mark.parametrize("name", ["int", "float", "text", "date"])
def test_extremes_and_sets(name: str) -> None:
    of, other = c(name).list, f"other_{name}"
    sets = (of.set_union(other), of.set_difference(other), of.set_intersection(other), of.set_symmetric_difference(other))
    all_agree(NESTED, [of.min(), of.max(), of.arg_min(), of.arg_max(), of.count_matches(KINDS[name][0][1]), *sets])


def test_statistics() -> None:
    numbers: list[Any] = [c.int.list, c.float.list, c.array_int.arr]
    all_agree(
        NESTED,
        [
            *(found for of in numbers for found in (of.sum(), of.mean(), of.median(), of.std(), of.var(0))),
            *(c.bool.list.sum(), c.date.list.mean(), c.date.list.median()),
            *(c.int.list.diff(), c.float.list.diff(-1, "drop")),
            *(c.text.list.join("–"), c.array_text.arr.join(c.one_text, ignore_nulls=False)),
        ],
        exact=False,
    )


def test_differences_of_dates() -> None:
    agrees(NESTED.select(c.date.list.diff(2, "drop")))


def test_arithmetic_and_casts() -> None:
    all_agree(
        NESTED,
        [
            *(c.int + c.int, c.int * 3, c.place // c.int, c.array_int / c.array_float, c.list % 2),
            *(c.struct - c.struct, c.struct * c.n, c.struct.eq({"a": 1, "b": 2.5})),
            *(c.int.cast(pl.List(pl.UInt8), strict=False), c.date.cast(pl.List(pl.String)), pl.concat_list("int", "place", 1.5)),
            c.struct.cast(pl.Struct({"b": pl.Int8, "z": pl.Date}), strict=False),
        ],
        exact=False,
    )


def test_structs() -> None:
    of = c.struct.struct
    all_agree(
        NESTED,
        [
            *(
                pl.struct("n", "text", total=c.n.sum()),
                of.field("b"),
                of.rename_fields(["x", "X"]),
                c.struct.name.prefix_fields("é"),
            ),
            *(of.with_fields(z=c.n), of.with_fields(pl.field(["a", "b"]).is_null(), c=pl.field("b") * 2)),
            pl.struct("struct", "one_text", "int", "one_bool", "one_float", "one_date").struct.json_encode(),
        ],
    )


def test_evaluations_by_list_functions() -> None:
    all_agree(
        NESTED,
        [
            *(c.text.list.unique(maintain_order=True), c.array_date.arr.reverse(), c.float.list.n_unique()),
            *(c.bool.list.any(), c.bool.list.agg(element.all(ignore_nulls=False)), c.int.list.filter(element > 1)),
            *(c.list.list.eval(element.list.eval(element * 2)), c.int.list.eval((element + 1).sum())),
        ],
    )


def test_evaluations_by_groups() -> None:
    ranked, centred = c.int.list.eval(element.rank()), c.float.list.eval(element - element.mean())
    all_agree(NESTED, [ranked, centred, c.text.list.agg(element.null_count()), c.int.list.eval(pl.int_range(pl.len()))])
    by_group = c.place.implode().list.eval(element.cum_sum()), c.int.filter(c.place > 0).list.agg(element.mean())
    agrees(NESTED.group_by("n", maintain_order=True).agg(*by_group))


def test_hidden_expression_needs_files_or_a_small_frame(tmp_path: Path) -> None:
    large = pl.DataFrame({"l": pl.int_range(200_000, eager=True).reshape((-1, 100)).arr.to_list()})
    falls_back(large.lazy().select(c.l.list.reverse()), "files or small frames")
    large.write_parquet(tmp_path / "l.parquet")
    agrees(pl.scan_parquet(tmp_path / "l.parquet").select(c.l.list.reverse().list.first()))


def test_errors_have_polars_class() -> None:
    each_raises(
        NESTED,
        [
            c.int.list.get(1),
            c.int.list.gather([3]),
            c.int.list.to_array(3),
            c.int + c.other_int,
            c.int.cast(pl.List(pl.UInt8)),
        ],
    )


def test_odd_shapes_fall_back() -> None:
    falls_back(NESTED.select(c.array_int.arr.slice(2, 3, as_array=True)), "past an end")
    falls_back(pl.LazyFrame({"a": [[{}]]}).select(c.a.list.len()), "the dtype")


def test_integer_ranges() -> None:
    all_agree(NESTED, [pl.int_range(pl.len()).over("n"), pl.int_range(1, pl.len() + 1), pl.int_ranges(c.place, -4, -c.n)])
    for expr in (pl.int_range(9, -4, -3, dtype=pl.Int8), pl.int_range(3, 1), pl.int_range(c.place.min(), c.place.max(), 4)):
        agrees(NESTED.select(expr))


@pytest.mark.parametrize("closed", ["both", "left", "right", "none"])
def test_ranges_of_time_and_spaces(closed: Literal["both", "left", "right", "none"]) -> None:
    start, end = datetime(2024, 1, 31, 1, 30), datetime(2024, 11, 30, 1, 30)
    for expr in (
        pl.date_range(date(1969, 10, 31), date(1971, 3, 31), "1mo", closed=closed),
        pl.datetime_range(start, end, "1d", closed=closed, time_zone="Europe/London", time_unit="ns"),
        pl.time_range(time(1), time(22), "7h", closed=closed),
        pl.linear_space(date(2020, 1, 1), date(2020, 2, 1), 7, closed=closed),
    ):
        agrees(NESTED.select(expr))
    all_agree(
        NESTED,
        [
            pl.date_ranges(date(2020, 1, 31), c.one_date, "10d", closed=closed),
            pl.datetime_ranges(datetime(2019, 12, 31), c.one_date, "1mo", closed=closed, time_zone="Asia/Tokyo"),
            pl.linear_spaces(c.place, c.one_float, c.n, closed=closed),
        ],
        exact=False,
    )


def test_many_constants_within_an_evaluation() -> None:
    element, data = pl.element(), pl.LazyFrame({"l": [[1, 2, None, 9999], []]})
    all_agree(data, [c.l.list.eval(element.is_in(range(5000))), c.l.list.eval(element.replace({n: -n for n in range(60)}))])
