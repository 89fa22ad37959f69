"""Compares queries on gqe with Polars' streaming engine. GQE_TEST_DEVICE picks the device, and GQE_TEST_RANKS the ranks."""

from __future__ import annotations

import functools
import os
from typing import Any, Literal

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gqe
from gqe._polars import Unsupported, translate


@functools.cache
def engine() -> gqe.Engine:
    device: Any = os.environ.get("GQE_TEST_DEVICE", "cpu")
    return gqe.Engine(device=device, ranks=int(os.environ.get("GQE_TEST_RANKS", 0)) or None, raise_on_fail=True)


def agrees(
    query: pl.LazyFrame, *, ordered: bool = True, exact: bool = False, oracle: Literal["streaming", "in-memory"] = "streaming"
) -> None:
    """The query runs natively, and gives Polars' frame or raises the class of error that Polars does.

    Unless `exact`, floats may differ in their last digits. The other `oracle` is for where Polars' engines differ.
    """
    try:
        expected = query.collect(engine=oracle)
    except pl.exceptions.PolarsError as error:
        with pytest.raises(type(error)):
            query.collect(engine=engine())
        return
    found = query.collect(engine=engine())
    tolerance = 1e-5 if "Float32" in str(expected.schema) else 1e-10
    assert_frame_equal(found, expected, check_row_order=ordered, check_exact=exact, rel_tol=tolerance, abs_tol=tolerance / 100)


def falls_back(query: pl.LazyFrame, reason: str) -> None:
    """The query is not translated, and the message matches `reason`."""
    with pytest.raises(Unsupported, match=reason):
        translate(query, pl.QueryOptFlags())
