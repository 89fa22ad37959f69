"""Runs a program on gqe and on Polars."""

from __future__ import annotations

import enum
import re
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

import gqe

from .queries import Program

_REFUSALS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
# Polars 2.1 reads beyond a buffer if it sorts within groups by a key that was computed from other rows.
_UNSAFE = re.compile(r"\.agg\(.*sort_by\((?:(?!maintain_order).)*\.(over|shift)\(")


class Outcome(enum.Enum):
    NATIVE = "ran natively and agreed"
    FALLEN_BACK = "fell back to Polars"
    REFUSED = "are errors in Polars"
    DISPUTED = "are ones on which Polars differs from itself"
    SKIPPED = "were skipped, since Polars may crash"


def compare(program: Program, engine: gqe.Engine, folder: Path) -> tuple[Outcome, str]:
    """Gives the outcome and its reason, or raises AssertionError if gqe differs. The engine must raise rather than fall back."""
    if pl.__version__.startswith("2.1.") and any(map(_UNSAFE.search, program.steps)):
        return Outcome.SKIPPED, ""
    query = program.query(folder)
    try:
        expected = query.collect(engine="streaming")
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
    for flags in (pl.QueryOptFlags(), pl.QueryOptFlags.none()):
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
