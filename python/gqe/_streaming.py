"""Results that leave in batches. Polars' own writers take them, so every option of a sink means what it does there."""

from __future__ import annotations

import contextlib
import io
import itertools
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from gqe import _errors, _polars
from gqe._run import Run

_SOURCES: dict[int, Iterator[pl.DataFrame]] = {}
# A key is never used twice, since the writer of an interrupted sink may ask for its rows late.
_KEYS = itertools.count()


class _Scan:
    """What Polars calls for a scan's batches. Within this process it survives pickling."""

    def __init__(self, key: int) -> None:
        self._key = key

    def __call__(self, *_: object) -> tuple[Iterator[pl.DataFrame], bool]:
        return _SOURCES[self._key], True


@contextlib.contextmanager
def source(run: Run) -> Iterator[pl.LazyFrame]:
    """The run's rows, to be read once and whole within the block."""
    key = next(_KEYS)
    try:
        _SOURCES[key] = run
        yield pl.LazyFrame._scan_python_function(dict(run.schema), _Scan(key), pyarrow=False)
    except Exception:
        if run.failure is None:
            raise
    finally:
        failure = run.failure
        del _SOURCES[key]
        run.close()
    if failure:
        raise failure


def with_sink(rows: pl.LazyFrame, sink: Mapping[str, Any]) -> pl.LazyFrame:
    """Puts a sink that was made with `lazy=True` on other rows, which Polars offers only by way of a serialised plan."""
    text = io.BytesIO()
    try:
        rows._ldf.serialize_json(text)
        plan = json.dumps({"Sink": {"input": json.loads(text.getvalue()), "payload": sink}})
        return pl.LazyFrame._from_pyldf(type(rows._ldf).deserialize_json(io.BytesIO(plan.encode())))
    except (AttributeError, ValueError, pl.exceptions.PolarsError) as error:
        raise _polars.Unsupported(f"this lazy sink ({error})") from error


def too_late(why: _polars.Unsupported) -> _errors.UnsupportedError:
    return _errors.UnsupportedError(f"gqe cannot finish this query, and rows have already left: {why}; use Polars' own engine")


class Batches:
    """What `collect_batches` returns. Dropping it stops the query."""

    def __init__(self, query: pl.LazyFrame, frames: Iterator[pl.DataFrame], size: int | None, close: Callable[[], None]) -> None:
        self._query, self._close = query, close
        self._frames = _cut(frames, size)

    def __iter__(self) -> Batches:
        return self

    def __next__(self) -> pl.DataFrame:
        try:
            return next(self._frames)
        except BaseException:
            self._close()
            raise

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        rows = register_io_source(lambda *_: self, schema=self._query.collect_schema())
        stream: Any = pl.StreamingEngine().collect_batches(rows, optimizations=pl.QueryOptFlags())
        return stream.__arrow_c_stream__(requested_schema)


def _cut(frames: Iterator[pl.DataFrame], size: int | None) -> Iterator[pl.DataFrame]:
    """Frames of exactly `size` rows but for the last, and none that is empty."""
    rest = None
    try:
        for frame in frames:
            rest = frame if rest is None else rest.vstack(frame)
            while rest is not None and rest.height >= (size or 1):
                yield rest.head(size) if size else rest
                rest = rest.slice(size) if size else None
    except _polars.Unsupported as why:
        raise too_late(why) from why
    if rest is not None and rest.height:
        yield rest
