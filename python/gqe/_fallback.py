"""What happens to a query that gqe cannot run."""

from __future__ import annotations

import functools
import re
import sys
import warnings
from collections.abc import Callable
from typing import Any

import polars as pl

from gqe import _polars
from gqe._run import Stats, translating

_PYTHON_STEP = re.compile(r"OPAQUE_PYTHON|python_udf|MAP_GROUPS|rolling_map|(fold|reduce)\(|PYTHON.*SCAN")


class FallbackWarning(pl.exceptions.PerformanceWarning):
    """Polars runs a query, or part of one, because gqe cannot."""


def warn(message: str, category: type[Warning]) -> None:
    """Blames the nearest line that is neither gqe's nor Polars'."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in ("gqe", "polars"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def stats(reason: str, seconds: float, rows: int, parts: list[Stats]) -> Stats:
    """The usual fields, for a query that Polars ran. Memory is that of the parts which gqe ran for it."""

    def by_tier(field: str, combine: Callable[[list[int]], int], *tiers: str) -> dict[str, int]:
        return {tier: combine([0, *(part[field][tier] for part in parts)]) for tier in tiers}

    return {
        "native": False,
        "seconds": seconds,
        "rows": rows,
        "device": "cpu" if all(part["device"] == "cpu" for part in parts) else "mixed",
        "fallbacks": [{"step": "query", "reason": reason}],
        "ranks": max([1, *(part["ranks"] for part in parts)]),
        **{field: sum(part[field] for part in parts) for field in ("stages", "retries", "shuffled_bytes")},
        "peak_bytes": by_tier("peak_bytes", max, "gpu", "host", "disk"),
        **{field: by_tier(field, sum, "host", "disk") for field in ("spilled_bytes", "predicted_spill_bytes")},
        "parts": parts,
    }


def engine(query: pl.LazyFrame) -> pl.Engine:
    """The streaming engine, unless the query has Polars 1's `with_context`, on which that one panics."""
    if hasattr(query, "with_context") and "EXTERNAL_CONTEXT" in query.explain(optimized=False, engine="in-memory"):
        return pl.InMemoryEngine()
    return pl.StreamingEngine()


def has_parts(query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> bool:
    """Whether the query calls Python, and gqe can compute some of what that needs.

    Parts are handed over whole, to Polars' in-memory engine, so any other query is better off in its streaming one.
    """
    planned = query._ldf.with_optimizations(_polars.flags(optimizations)._pyoptflags)
    text = planned.describe_optimized_plan()
    if text.startswith("SINK") or not _PYTHON_STEP.search(text):  # Polars panics on a part under a sink
        return False
    try:
        with translating(query, optimizations):
            return bool(_polars.split(planned.visit(), query))
    except _polars.Unsupported:
        return False


def around_parts(
    query: pl.LazyFrame, optimizations: pl.QueryOptFlags, run: Callable[[_polars.Translation], pl.DataFrame]
) -> pl.DataFrame:
    """Has Polars run the query, and `run` its parts."""
    failures: list[BaseException] = []

    def part(translation: _polars.Translation, *_: object) -> pl.DataFrame:
        try:
            return run(translation)
        except BaseException as error:
            failures.append(error)
            raise

    def replace(traverser: Any, *_: object) -> None:  # noqa: ANN401
        root = traverser.get_node()
        for node, translation in _polars.split(traverser, query):
            traverser.set_node(node)
            traverser.set_udf(functools.partial(part, translation))
        traverser.set_node(root)

    try:
        return pl.InMemoryEngine().collect(query, optimizations=_polars.flags(optimizations), post_opt_callback=replace)
    except Exception:
        if failures:
            raise failures[0] from None
        raise
