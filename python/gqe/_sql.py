"""SQL's parameters and results, and `gqe.sql`."""

from __future__ import annotations

import functools
import threading
import uuid
from collections.abc import Mapping, Sequence
from decimal import Decimal

import polars as pl

from gqe import _errors, _library
from gqe._arrow import Table, from_columns, table_of
from gqe._connection import Connection, Query

Parameters = Sequence[object] | Mapping[str, object]


class Result(Table):
    """A statement's rows, and in `stats` what it did. Pass it to `pl.DataFrame`, `pyarrow.table` or another query."""

    def __init__(self, query: Query) -> None:
        super().__init__(query.fetch()._handle)
        self.stats = query.stats or {}


def _column(value: object) -> pl.Series:
    """A value has the type that the same digits would have in SQL."""
    if type(value) is int:
        fits = [dtype for bits, dtype in ((31, pl.Int32), (63, pl.Int64)) if -(2**bits) <= value < 2**bits]
        return pl.Series([value], dtype=fits[0]) if fits else _column(Decimal(value))
    if isinstance(value, Decimal):
        _, digits, exponent = value.as_tuple()
        if not isinstance(exponent, int):
            return pl.Series([float(value)])
        scale = max(0, -exponent)
        return pl.Series([value], dtype=pl.Decimal(max(1, scale, len(digits) + max(0, exponent)), scale))
    return pl.Series([str(value) if isinstance(value, uuid.UUID) else value])


def arguments(parameters: Parameters | None) -> Table | None:
    if isinstance(parameters, str | bytes) or not isinstance(parameters, Sequence | Mapping | None):
        raise TypeError(f"parameters are a list or a dict, not a {type(parameters).__name__}")
    if not parameters:
        return None
    columns = []
    for name, value in parameters.items() if isinstance(parameters, Mapping) else enumerate(parameters, 1):
        try:
            columns.append((str(name), _column(value)))
        except (TypeError, ValueError, OverflowError, RuntimeError, pl.exceptions.PolarsError) as error:
            raise _errors.QueryError(f"the value of ${name} cannot be used: {error}") from None
    return from_columns(columns)


_planning = threading.Lock()


@functools.cache
def _shared() -> Connection:
    return Connection()


def sql(query: str, parameters: Parameters | None = None, /, **tables: object) -> Result:
    """Runs one statement on an engine that the process shares. Each keyword is a table, for this statement only.

    A table is a Polars or pandas DataFrame, a pyarrow table or reader, or anything else with `__arrow_c_stream__`.
    """
    _library.library()  # a forked child may have been left the lock
    values, data = arguments(parameters), {name: table_of(table) for name, table in tables.items()}
    with Query(_shared()) as running:
        with _planning:
            try:
                running.lend(data)
                running.sql(query, values).take_back()
            except BaseException:
                running.close()  # before another statement can take the names
                raise
        return Result(running)
