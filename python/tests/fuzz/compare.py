"""Runs a program on gqe and on Polars."""

from __future__ import annotations

import enum
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

import gqe

from .queries import Program

_REFUSALS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


class Outcome(enum.Enum):
    NATIVE = "ran natively and agreed"
    FALLEN_BACK = "fell back to Polars"
    REFUSED = "are errors in Polars"
    DISPUTED = "are ones on which Polars differs from itself"


def compare(program: Program, engine: gqe.Engine, folder: Path) -> tuple[Outcome, str]:
    """Gives the outcome and its reason, or raises AssertionError if gqe differs. The engine must raise rather than fall back."""
    query = program.query(folder)
    # Polars 2.1 simplifies the first of a `sort_by` within groups to a read beyond its buffer, which can end the process.
    is_unsafe = pl.__version__.startswith("2.1.") and "sort_by(" in str(program)
    optimised = pl.QueryOptFlags(simplify_expression=not is_unsafe)
    try:
        expected = query.collect(engine="streaming", optimizations=optimised)
    except _REFUSALS as error:
        return Outcome.REFUSED, str(error)
    try:
        found = query.collect(engine=engine)
    except gqe.UnsupportedError as error:
        return Outcome.FALLEN_BACK, str(error)
    difference = _difference(found, expected, program.ordered)
    if not difference:
        return Outcome.NATIVE, ""
    if expected.schema != query.collect_schema() == found.schema:
        return Outcome.DISPUTED, difference
    # Polars has faults too. They show where its other engine, or its plan before optimising, gives something else.
    for flags in (optimised, pl.QueryOptFlags.none()):
        if not _difference(found, query.collect(engine="in-memory", optimizations=flags), program.ordered):
            return Outcome.DISPUTED, difference
    raise AssertionError(f"{program}\n{difference}")


def _difference(found: pl.DataFrame, expected: pl.DataFrame, ordered: bool) -> str:
    tolerance = 1e-4 if "Float32" in str(expected.schema) else 1e-9
    try:
        assert_frame_equal(found, expected, check_row_order=ordered, rel_tol=tolerance, abs_tol=tolerance)
    except AssertionError as error:
        return str(error)
    return ""
