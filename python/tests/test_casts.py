"""Casts among numbers, booleans, text, bytes and categories."""

from __future__ import annotations

import polars as pl
import pytest

from agreement import falls_back
from awkward_values import DECIMALS, FLOATS, GRADES, INTEGERS, IS_V2, all_agree, column, each_raises

pytestmark = [pytest.mark.gqe_unchecked, pytest.mark.filterwarnings("ignore::DeprecationWarning")]
a = pl.col("a")
NUMBERS = [*INTEGERS, pl.Int128(), *FLOATS, pl.Float16()]
ROUNDED = [pl.Decimal(4, 1), pl.Decimal(38, 0), pl.Decimal(38, 2)]


@pytest.mark.parametrize("source", [pl.Int8(), pl.Int64(), pl.UInt64(), *FLOATS, *DECIMALS, pl.String()], ids=str)
def test_numbers_that_do_not_fit_are_null_or_wrap(source: pl.DataType) -> None:
    # Polars fails, however lenient, on a float with too many digits only after the point is moved.
    decimals = [pl.Decimal(4, 1), pl.Decimal(30, 2)] if source.is_float() else ROUNDED
    others = [pl.String()] if source == pl.String else [pl.String(), pl.Boolean()]
    lenient = [a.cast(to, strict=False) for to in (*NUMBERS, *decimals, *others)]
    all_agree(column(source), [*lenient, *(a.cast(to, wrap_numerical=True) for to in INTEGERS), a.to_physical()])


def test_floats_at_the_ends_of_integers() -> None:
    ends = pl.LazyFrame(
        {"a": [sign * (2.0**bits + step) for sign in (1, -1) for bits in (7, 8, 63, 64) for step in (-1024, -1, -0.5, 0, 1)]}
    )
    all_agree(ends, [a.cast(to, strict=False) for to in INTEGERS])


def test_floats_as_text_and_back() -> None:
    powers = pl.LazyFrame({"a": [scale * 10.0**n for n in range(-9, 19) for scale in (1, -1.5, 0.99999)] + [5e-324, 2**-12]})
    texts = [a.cast(pl.String), a.cast(pl.Float32).cast(pl.String)]
    all_agree(powers, [*texts, *(text.cast(pl.Float32) for text in texts), a.cast(pl.Float16)])


def test_categories_booleans_and_bytes() -> None:
    other = pl.Enum(["a", "q"])
    all_agree(column(GRADES), [a.cast(pl.String), a.cast(pl.Categorical), a.cast(other, strict=False), a.to_physical(), a + "x"])
    all_agree(column(pl.String()), [a.cast(GRADES, strict=False), a.cast(pl.Categorical), a.cast(pl.Binary).cast(pl.String)])
    all_agree(column(pl.Categorical()), [a.cast(GRADES, strict=False), a < "a", a == "é", a.fill_null("q")])
    all_agree(column(pl.Boolean()), [a.cast(to) for to in (*NUMBERS, pl.String(), pl.Binary())])
    if not IS_V2:
        all_agree(column(pl.Int64()), [a.cast(GRADES, strict=False), a.cast(GRADES, strict=False).cast(pl.Int8)])


def test_strict_casts_raise() -> None:
    each_raises(column(pl.Int64()), [a.cast(pl.Int32), a.cast(pl.UInt64), a.cast(pl.Decimal(9, 2)), a.cast(pl.Null)])
    each_raises(column(pl.Float64()), [a.cast(pl.Int128), pl.lit(1000.0).add(a * 0).cast(pl.Decimal(4, 2), strict=False)])
    each_raises(column(pl.String()), [a.cast(to) for to in (pl.Int64, pl.Float64, pl.Decimal(9, 2), GRADES)])
    each_raises(pl.LazyFrame({"a": [b"\xff"]}), [a.cast(pl.String, strict=False)])
    each_raises(
        column(pl.Int64()),
        [a.cast(pl.Int8).cast(pl.UInt8, strict=False), a.cast(pl.Int8).cast(pl.String).str.to_decimal(scale=0)],
    )


def test_the_codes_of_a_categorical_are_left_to_polars() -> None:
    falls_back(column(pl.Categorical()).select(a.to_physical()), "codes of a Categorical")
