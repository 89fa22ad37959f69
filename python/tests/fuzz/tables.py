"""Tables of awkward values, with so few different ones that keys repeat and joins match."""

from __future__ import annotations

import math
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import polars as pl

_MOMENTS = [
    datetime(1969, 12, 31, 23, 59, 59, 999000),
    datetime(2021, 3, 28, 0, 30),
    datetime(2021, 10, 30, 12),
    datetime(2021, 10, 31, 1, 30),
    datetime(2024, 2, 29, 6, 5, 4, 321000),
    datetime(2025, 1, 1),
]
_FLOATS = [0.0, 1.0, -1.0, 0.5, 2.5, -7.25, 3.0, 100.0, 0.125]
_RARE: dict[pl.DataType, list[float]] = {pl.Float32(): [math.nan, math.inf], pl.Float64(): [math.nan, math.inf, -math.inf, 0.1]}
_TEXTS = ["", "a", "ab", "b,a,,c", " x ", "Straße", "é語", "12", "-3.5", "2024-02-29", "A long text that no view holds inline"]

_VALUES: dict[pl.DataType, list[Any]] = {
    pl.Int8(): [0, 1, 2, -1, 3, 127, -128],
    pl.Int32(): [0, 1, 2, -7, 3, 1000, 2**31 - 1],
    pl.Int64(): [0, 1, 2, -1, 3, 5, 10**6, -(2**40)],
    pl.UInt16(): [0, 1, 2, 3, 65535],
    pl.UInt64(): [0, 1, 2, 7, 2**40],
    pl.Float32(): _FLOATS,
    pl.Float64(): _FLOATS,
    pl.Decimal(9, 2): [Decimal(text) for text in ("0", "1.25", "-0.05", "2.5", "3", "1234.56")],
    pl.Boolean(): [True, False],
    pl.String(): _TEXTS,
    pl.Binary(): [b"", b"a", b"\x00\xff", b"ab"],
    pl.Categorical(): ["z", "a", "é", "ab"],
    pl.Enum(["z", "a", "ab"]): ["z", "a", "ab"],
    pl.Date(): [moment.date() for moment in _MOMENTS] + [date(1900, 3, 1)],
    pl.Datetime("us"): _MOMENTS,
    pl.Datetime("ns"): _MOMENTS,
    pl.Datetime("ms", "Europe/London"): _MOMENTS,
    pl.Duration("us"): [timedelta(), timedelta(days=1), timedelta(hours=-36), timedelta(microseconds=1500)],
    pl.Time(): [time(), time(12, 30), time(23, 59, 59, 999999)],
    pl.List(pl.Int64): [[], [1], [None], [3, 1, 2], [2, 2, None, -1]],
    pl.List(pl.String): [[], ["a"], ["b", None, "a"], ["", "é"]],
    pl.Array(pl.Int32, 2): [[1, 2], [None, 0], [3, 3]],
    pl.Struct({"x": pl.Int64, "y": pl.String}): [{"x": 1, "y": "a"}, {"x": None, "y": "a"}, {"x": 2, "y": None}],
}
_COMMON = [pl.Int64(), pl.Float64(), pl.String(), pl.Int32(), pl.Boolean(), pl.Date()]


def table(chance: random.Random, prefix: str) -> pl.DataFrame:
    """Every table has a column of Int64, so that any two can be joined."""
    height = chance.choice([0, 1, 2, 5, 12, 12, 12, 30, 30, 70])
    dtypes = [pl.Int64(), *chance.sample(_COMMON, 2), *chance.sample(list(_VALUES), 3)]
    data = pl.DataFrame([_column(chance, f"{prefix}{place}", dtype, height) for place, dtype in enumerate(dtypes)])
    cut = chance.randrange(height + 1)
    return pl.concat([data[:cut], data[cut:]], rechunk=False) if chance.random() < 0.3 else data


def _column(chance: random.Random, name: str, dtype: pl.DataType, height: int) -> pl.Series:
    options = _VALUES[dtype] + (_RARE.get(dtype, []) if chance.random() < 0.4 else [])
    options = chance.sample(options, chance.randint(min(2, len(options)), len(options)))
    nulls = chance.choice([0, 0, 0, 0.15, 0.15, 0.15, 0.5, 1])
    return pl.Series(name, [None if chance.random() < nulls else chance.choice(options) for _ in range(height)], dtype)
