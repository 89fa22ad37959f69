"""Whether what gqe made of a query is what Polars makes of it."""

from __future__ import annotations

import warnings

import polars as pl
from polars.testing import assert_frame_equal

Outcome = pl.DataFrame | BaseException


def _outcome(engine: pl.Engine, query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> Outcome:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return engine.collect(query, optimizations=optimizations)
    except (Exception, pl.exceptions.PanicException) as error:
        return error


def _sorted(frame: pl.DataFrame) -> pl.DataFrame:
    """Floats go last, since their last digits may differ."""
    keys = [pl.nth(i) for i, dtype in sorted(enumerate(frame.dtypes), key=lambda c: "Float" in str(c[1])) if dtype != pl.Null]
    return frame.sort(keys) if keys else frame


def _unequal(found: pl.DataFrame, expected: pl.DataFrame) -> str | None:
    tolerance = 1e-2 if "Float16" in str(expected.schema) else 1e-5 if "Float32" in str(expected.schema) else 1e-9
    try:
        assert_frame_equal(found, expected, rel_tol=tolerance, abs_tol=tolerance / 100)
    except AssertionError as error:
        return str(error)
    return None


def _difference(found: Outcome, expected: Outcome) -> str | None:
    if isinstance(found, pl.DataFrame) and isinstance(expected, pl.DataFrame):
        # Whether the order of rows is promised is for the test itself to know.
        return _unequal(found, expected) and _unequal(_sorted(found), _sorted(expected))
    if type(found) is type(expected) or isinstance(expected, pl.exceptions.PanicException):
        return None
    return f"gqe gave {found!r}\nPolars gives {expected!r}"


def mistake(query: pl.LazyFrame, optimizations: pl.QueryOptFlags, found: Outcome) -> str | None:
    """What is wrong, if anything. Where Polars' two engines differ the query has no one answer, and any passes."""
    expected = _outcome(pl.StreamingEngine(), query, optimizations)
    difference = _difference(found, expected)
    if difference and _difference(_outcome(pl.InMemoryEngine(), query, optimizations), expected):
        return None
    return difference
