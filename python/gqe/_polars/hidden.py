"""What Polars' plan holds and its visitor does not show."""

from __future__ import annotations

import re
from functools import cached_property

import polars as pl

from .dtypes import DType, parts
from .errors import Unsupported

_NANOSECONDS = re.compile(r"\d\d:\d\d:\d\d\.\d{9}|\dns\b")


def _in_nanoseconds(dtype: DType) -> bool:
    return dtype == pl.Time or getattr(dtype, "time_unit", None) == "ns" or any(map(_in_nanoseconds, parts(dtype)))


class Hidden:
    """Finds it in other forms of the query, each of which is made only if it is needed."""

    def __init__(self, query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> None:
        self._query = query
        self._optimizations = optimizations

    @cached_property
    def _text(self) -> str:
        return self._query._ldf.with_optimizations(self._optimizations._pyoptflags).describe_optimized_plan()

    def check_literal(self, dtype: DType) -> None:
        """A literal comes as a Python object, which has no nanoseconds. Only a Duration's ticks are given as they are."""
        if not isinstance(dtype, pl.Duration) and _in_nanoseconds(dtype) and _NANOSECONDS.search(self._text):
            raise Unsupported("a literal with nanoseconds")
