"""Columns with ties, nulls, NaN and extremes, and a way to try expressions on them in every context."""

from __future__ import annotations

import datetime
import math
import os
import random
from collections.abc import Callable, Iterable
from decimal import Decimal

import polars as pl

from agreement import agrees

ROWS = 40
FULL = os.environ.get("GQE_FULL") == "1"
POLARS_1 = pl.__version__.startswith("1.")


def table(seed: int = 1) -> pl.DataFrame:
    """The group 3 of `k` has one row, and the group 4 only nulls. `u` and `v` have no ties or nulls, and `t` rises."""
    chance = random.Random(seed)
    keys = [3, 4, 4, *(chance.choice([0, 1, 2, None]) for _ in range(ROWS - 3))]
    chance.shuffle(keys)

    def among(dtype: pl.DataType | type[pl.DataType], *choices: object) -> pl.Series:
        return pl.Series([None if key == 4 else chance.choice([*choices, None]) for key in keys], dtype=dtype)

    day = datetime.datetime(2024, 2, 28, 3)
    return pl.DataFrame({
        "k": keys,
        "u": chance.sample(range(-ROWS, ROWS), ROWS),
        "t": sorted(chance.choices(range(-9, ROWS), k=ROWS)),
        "i": among(pl.Int64, -7, 0, 1, 2, 5, 11),
        "i8": among(pl.Int8, -128, 3, 127),
        "i32": among(pl.Int32, -(2**31), 3, 2**31 - 1),
        "u64": among(pl.UInt64, 1, 3, 2**63 - 1),
        "f": among(pl.Float64, -2.5, 0.1, 0.3, 1.0, 7.25, 1e3),
        "f32": among(pl.Float32, -2.5, 0.5, 1.0, 3.0),
        "nan": among(pl.Float64, math.nan, -1.0, 0.5, 2.0, 3.0, 4.0),
        "inf": among(pl.Float64, math.inf, -math.inf, 0.5, 2.0, 3.0, 4.0),
        "b": among(pl.Boolean, True, False),
        "s": among(pl.String, "", "a", "é", "日本"),
        "e": among(pl.Enum(["z", "m", "a"]), "z", "m", "a"),
        "d": among(pl.Decimal(9, 2), Decimal("-1.25"), Decimal("0.10"), Decimal("7.01")),
        "date": among(pl.Date, day.date(), datetime.date(1969, 12, 30), datetime.date(2024, 3, 2)),
        "at": among(pl.Datetime("ms", "Asia/Tokyo"), day, day + datetime.timedelta(hours=7), datetime.datetime(1960, 1, 1)),
        "span": among(pl.Duration("us"), datetime.timedelta(1), datetime.timedelta(seconds=-3), datetime.timedelta(0, 0, 7)),
        "l": among(pl.List(pl.Int8), [], [1], [1, None]),
    }).with_columns(v=pl.col("u") / 4)  # fmt: skip


def each(columns: str, *functions: Callable[[pl.Expr], pl.Expr]) -> list[pl.Expr]:
    """Each function of each column."""
    return [function(pl.col(name)) for name in columns.split() for function in functions]


def named(exprs: Iterable[pl.Expr]) -> list[pl.Expr]:
    return [e.alias(f"{i} {e}") for i, e in enumerate(exprs)]


def everywhere(exprs: Iterable[pl.Expr], *, same_length: bool = True, empty: bool = True) -> None:
    """Checks `group_by`, and with GQE_FULL=1 `over` and `select`, where without `same_length` each result is made a list."""
    data = table().lazy()
    exprs = list(exprs)
    grouped = data.group_by("k", maintain_order=True).agg(named(exprs))
    grouped.collect(engine="streaming")  # one that fails in both engines would hide the others
    agrees(grouped)
    if FULL:
        whole = named(exprs if same_length else (e.implode() for e in exprs))
        agrees(data.select(whole))
        agrees(data.select(e.over("k") for e in whole))
        if empty:
            agrees(data.clear().select(whole))
