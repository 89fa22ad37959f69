"""Random programs that nest changes of length and order agree with Polars: 60 of them, or 2,000 with GQE_FULL=1."""

from __future__ import annotations

import contextlib
import os
from collections import Counter

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gqe
from agreement import engine
from fuzz.rows import Program

BATCH = 20
PROGRAMS = 2000 if os.environ.get("GQE_FULL") == "1" else 60
FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def outcome(seed: int) -> str:
    """Where Polars' streaming engine differs from its other one, or from itself with no optimiser, gqe may side with either."""
    try:
        query = Program(seed).query()
        wanted = query.collect(engine="streaming")
    except FAILURES:
        return "invalid"
    if wanted.schema != query.collect_schema():
        return "Polars breaks its own schema"
    try:
        found = query.collect(engine=engine())
    except gqe.UnsupportedError as why:
        return f"left to Polars: {why}"
    try:
        assert_frame_equal(found, wanted, check_exact=True)
    except AssertionError as difference:
        for optimizations in (pl.QueryOptFlags(), pl.QueryOptFlags.none()):
            with contextlib.suppress(AssertionError, *FAILURES):
                assert_frame_equal(found, query.collect(engine="in-memory", optimizations=optimizations), check_exact=True)
                return "agrees with the other engine"
        raise AssertionError(f"seed {seed}:\n{query.explain()}") from difference
    return "agrees"


@pytest.mark.gqe_unchecked
@pytest.mark.parametrize("first", range(0, PROGRAMS, BATCH))
def test_random_programs(first: int) -> None:
    outcomes = [outcome(seed) for seed in range(first, first + BATCH)]
    print(dict(Counter(outcomes)))
    assert outcomes.count("agrees") >= BATCH * 0.7, outcomes
