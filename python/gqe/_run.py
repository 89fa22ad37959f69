"""A translated query as it runs on gqe."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from gqe import _errors, _polars
from gqe._connection import Connection, Query

Stats = dict[str, Any]

# Each batch has a cost in Python, which this many rows dwarf.
BATCH_ROWS = 1 << 17


@contextlib.contextmanager
def translating(query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> Iterator[None]:
    """Polars' plans are private and change without notice, so one that trips the translator goes back to Polars."""
    try:
        yield
        return
    except _polars.Unsupported:
        raise
    except Exception as error:
        cause = error
    query._ldf.with_optimizations(optimizations._pyoptflags).visit()  # which raises if the query itself is at fault
    raise _polars.Unsupported(f"a plan of Polars {pl.__version__} that gqe failed to read ({cause!r})") from cause


class Run:
    """Iterates over frames of at least so many rows, and at least once.

    It is made idle, for the reason that a `Query` is. Any thread may close it.
    """

    def __init__(
        self, connection: Connection, translation: _polars.Translation, rows: int, ended: Callable[[Stats], None]
    ) -> None:
        self.schema = translation.schema
        self.failure: BaseException | None = None
        self._connection, self._translation, self._rows, self._ended = connection, translation, rows, ended
        self._query = Query(connection)
        self._first: list[pl.DataFrame] = []

    def start(self) -> Run:
        """Fetches the first frame, so that most failures come while Polars can still take over. It may follow a failure."""
        self._first = [self._fetch(starting=True)]
        return self

    def _fetch(self, *, starting: bool = False) -> pl.DataFrame:
        try:
            if starting:
                self._query.lend(self._translation.tables)
                self._query.substrait(self._translation.plan)
            frame = self._translation.restore(self._query.fetch(self._rows).to_polars())
            if frame.columns != list(self.schema) or frame.dtypes != list(self.schema.values()):
                raise _polars.Unsupported(f"a result of {dict(frame.schema)} where Polars expects {dict(self.schema)}")
        except BaseException as error:
            self.close()
            if isinstance(error, _errors.QueryError | _errors.UnsupportedError | _errors.CorruptError):
                self._connection.check()
                raise self._translation.exception(error.message) from error
            raise
        if self._query.stats is not None:
            self._ended(self._query.stats)
        return frame

    def __iter__(self) -> Run:
        return self

    def __next__(self) -> pl.DataFrame:
        if self._first:
            return self._first.pop()
        if self._query.stats is not None or self.failure:
            raise StopIteration
        try:
            return self._fetch()
        except BaseException as error:
            self.failure = error  # which Polars would wrap, or lose
            raise

    def close(self) -> None:
        self._query.close()
