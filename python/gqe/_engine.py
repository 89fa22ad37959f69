"""The Polars engine."""

from __future__ import annotations

import warnings
from typing import Any

import polars as pl
from polars.lazyframe.query_result import SingleNodeQueryResult

from gqe import _errors
from gqe._connection import Connection


class Engine(pl.Engine):
    def __init__(self, *, raise_on_fail: bool = False, **options: Any) -> None:
        self.raise_on_fail = raise_on_fail
        self.last_stats: dict[str, Any] | None = None
        self._connection = Connection(**options)

    @property
    def name(self) -> str:
        return "gqe"

    def collect(self, lf: pl.LazyFrame, *, optimizations: pl.QueryOptFlags, **_: Any) -> Any:
        from gqe._polars import Unsupported, translate

        try:
            translation = translate(lf, optimizations)
            try:
                with self._connection.holding(translation.tables):
                    query = self._connection.substrait(translation.plan)
                    rows = query.fetch()
            except (_errors.QueryError, _errors.UnsupportedError, _errors.CorruptError) as error:
                raise translation.exception(error.message) from error
        except Unsupported as why:
            if self.raise_on_fail:
                raise _errors.UnsupportedError(str(why)) from why
            warnings.warn(f"Polars runs this query, since gqe cannot: {why}", stacklevel=2)
            self.last_stats = {"native": False}
            return lf.collect(engine="streaming", optimizations=optimizations)
        result = translation.restore(rows.to_polars())
        if list(result.schema.items()) != list(translation.schema.items()):
            raise _errors.InternalError(f"the result has the schema {result.schema}, not {translation.schema}")
        self.last_stats = {**(query.stats or {}), "native": True}
        return result

    def execute(self, lf: pl.LazyFrame, *, optimizations: pl.QueryOptFlags) -> Any:
        return SingleNodeQueryResult(self.collect(lf, optimizations=optimizations))

    def close(self) -> None:
        self._connection.close()
