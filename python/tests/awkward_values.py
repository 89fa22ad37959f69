"""Columns of the values on which engines tend to differ, and a way to compare many expressions over them in one query."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import polars as pl

from agreement import agrees

IS_V2 = not pl.__version__.startswith("1.")
GRADES = pl.Enum(["z", "a", "1"])
INTEGERS = [pl.Int8(), pl.Int32(), pl.Int64(), pl.UInt8(), pl.UInt32(), pl.UInt64()]
FLOATS = [pl.Float32(), pl.Float64()]
DECIMALS = [pl.Decimal(7, 2), pl.Decimal(24, 5)]

_FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -7.3, 49.0, 0.1, 123.555, 1e-7, 1e20, 255.9, 3e38, math.nan, math.inf, -math.inf]
_DECIMALS = ["1.25", "-0.05", "2.5", "-3.5", "0.5", "99999.99", "7"]
_TEXTS = ["", "a", "1", "-0", "+7", "1.5", "0.125", "0.135", "1e2", " 1", "1_0", "é", "-inf", "300", "z"]


def values_of(dtype: pl.DataType) -> list[Any]:
    if dtype.is_integer():
        least, most = pl.select(least=dtype.min(), most=dtype.max()).row(0)  # type: ignore[attr-defined]
        return [*(v for v in (0, 1, -1, 2, 7, -7, 100, least, most, most // 3) if v >= least), None]
    if dtype.is_float():
        return [*_FLOATS, None]
    if isinstance(dtype, pl.Decimal):
        return [*map(Decimal, _DECIMALS), *([Decimal("123456789012.34565")] if dtype.scale > 2 else []), None]
    if isinstance(dtype, pl.Boolean):
        return [True, False, None]
    return [*(GRADES.categories if dtype == GRADES else _TEXTS), None]


def column(dtype: pl.DataType, name: str = "a") -> pl.LazyFrame:
    return pl.LazyFrame({name: pl.Series(values_of(dtype), dtype=dtype)})


def every_pair(left: pl.DataType, right: pl.DataType) -> pl.LazyFrame:
    return crossed(column(left), column(right, "b"))


def crossed(left: pl.LazyFrame, right: pl.LazyFrame) -> pl.LazyFrame:
    return left.join(right, how="cross").collect(engine="streaming").lazy()


def all_agree(data: pl.LazyFrame, exprs: Iterable[pl.Expr], *, exact: bool = True) -> None:
    """Polars computes the expressions without an error, and gqe gives the same, also for no rows."""
    named = [e.alias(f"{place}: {e}"[:80]) for place, e in enumerate(exprs)]
    data.select(named).collect(engine="streaming")
    agrees(data.select(named), exact=exact)
    agrees(data.clear().select(named), exact=exact)


def each_raises(data: pl.LazyFrame, exprs: Sequence[pl.Expr]) -> None:
    """Polars raises an error for each, and gqe one of the same class."""
    for e in exprs:
        try:
            data.select(e).collect(engine="streaming")
        except pl.exceptions.PolarsError:
            agrees(data.select(e))
        else:
            raise AssertionError(f"Polars raises nothing for {e}")
