"""The Polars engine."""

from __future__ import annotations

import contextlib
import copy
import functools
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import polars as pl
from polars.lazyframe.query_result import QueryResult, SingleNodeQueryResult

from gqe import _background, _errors, _fallback, _library, _polars, _sql, _streaming
from gqe._arrow import Table
from gqe._connection import Connection, Query
from gqe._run import BATCH_ROWS, Run, Stats, translating

Device = Literal["auto", "gpu", "cpu"]
Size = int | str
Path = str | os.PathLike[str]

_T = TypeVar("_T")
_POLARS = pl.StreamingEngine()


@dataclass
class _Last:
    stats: Stats | None = None
    cautioned: bool = False

    def ran(self, stats: Stats) -> None:
        self.stats = {**stats, "native": True}


class Engine(pl.Engine):
    """Runs LazyFrames and SQL on gqe: `lazy_frame.collect(engine=gqe.Engine())`.

    The options are the command line's. A budget is bytes, or text such as "8GiB". What gqe cannot run goes to Polars with a
    FallbackWarning, or with `raise_on_fail` raises UnsupportedError. With `connect`, the server's operator sets the resources.

    Threads may share an engine. Its tables, budgets and caches last until it is closed or nothing refers to it.
    """

    def __init__(
        self,
        *,
        device: Device | None = None,
        gpu_memory: Size | None = None,
        host_memory: Size | None = None,
        spill_limit: Size | None = None,
        spill_dir: Path | None = None,
        threads: int | None = None,
        cache: bool | None = None,
        max_queries: int | None = None,
        ranks: int | None = None,
        connect: str | None = None,
        token: str | None = None,
        user: str | None = None,
        password: str | None = None,
        tls_ca: Path | None = None,
        raise_on_fail: bool = False,
    ) -> None:
        options: dict[str, object] = dict(device=device, threads=threads, cache=cache, max_queries=max_queries, ranks=ranks)
        options.update(gpu_memory=gpu_memory, host_memory=host_memory, spill_limit=spill_limit, spill_dir=spill_dir)
        if connect is None:
            if token or user or password or tls_ca:
                raise _errors.QueryError("token, user, password and tls_ca are for a server; give its address in connect")
            options["rank_program"] = _library.command()
        elif given := [name for name, value in options.items() if value is not None]:
            raise _errors.QueryError(f"{given[0]} cannot go with connect, since the server's operator sets it")
        elif not connect:
            raise _errors.QueryError("connect is empty; give HOST:PORT")
        else:
            if token is None and password is None:
                token, password = os.environ.get("GQE_TOKEN"), os.environ.get("GQE_PASSWORD")
            options.update(connect=connect, token=token, user=user, password=password, tls_ca=tls_ca)
        self.raise_on_fail = raise_on_fail
        self._last = _Last()
        self._connection = Connection(**options)

    @property
    def name(self) -> str:
        return "gqe"

    @property
    def plan_engine(self) -> str:
        return "in-memory"

    @property
    def last_stats(self) -> Stats | None:
        """What the last query to end did: the fields of `--stats`, and "native", which is False if Polars ran it."""
        return self._last.stats

    def close(self) -> None:
        """Stops the running queries, and frees the engine's memory, GPU and ranks. Frames that it returned stay valid."""
        self._connection.close()

    def __enter__(self: _T) -> _T:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __deepcopy__(self, _: object) -> Engine:
        return self  # Polars copies its configuration, which may name an engine

    def register(self, name: str, data: object) -> None:
        """Makes a table for `sql`, in place of any of that name.

        `data` is whatever `gqe.sql` takes, whose buffers must not change, or one or more files, globs and folders.
        """
        paths = [data] if isinstance(data, str | os.PathLike) else data
        if isinstance(paths, Sequence) and all(isinstance(path, str | os.PathLike) for path in paths):
            self._connection.register_files(name, [os.fspath(path) for path in paths])
        else:
            self._connection.register(name, data)

    def unregister(self, name: str) -> None:
        """Drops a table, if there is one."""
        self._connection.drop(name)

    def sql(self, query: str, parameters: _sql.Parameters | None = None) -> _sql.Result:
        """Runs one statement. A list gives the values of `?` or `$1`, and a dict those of `$name`."""
        values = _sql.arguments(parameters)
        return self._result(lambda running: running.sql(query, values))

    def substrait(self, plan: bytes | str | Mapping[str, Any]) -> _sql.Result:
        """Runs a Substrait plan, binary or JSON."""
        return self._result(lambda running: running.substrait(plan))

    def sql_batches(self, query: str, parameters: _sql.Parameters | None = None) -> Iterator[Table]:
        """`sql` for a result that need not fit in memory. The query waits while its batches are not taken."""
        values = _sql.arguments(parameters)
        running = Query(self._connection)
        try:
            self._attempt(lambda: running.sql(query, values))
            while running.stats is None:
                yield running.fetch(BATCH_ROWS)
        except (Exception, KeyboardInterrupt):  # a generator that is dropped must run no code, in which Ctrl-C would be lost
            running.close()
            raise
        self._last.ran(running.stats)

    def _result(self, start: Callable[[Query], Query]) -> _sql.Result:
        def work() -> _sql.Result:
            with Query(self._connection) as running:
                return _sql.Result(start(running))

        result = self._attempt(work)
        self._last.ran(result.stats)
        return result

    def _attempt(self, work: Callable[[], _T]) -> _T:
        """Runs work that has given its caller nothing if it fails, so that a subclass may try again."""
        self._connection.check()
        return work()

    def _strict(self, *, raise_on_fail: bool) -> Engine:
        """The same engine, with another `raise_on_fail`."""
        twin = copy.copy(self)
        twin.raise_on_fail = raise_on_fail
        return twin

    def _translate(self, query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> _polars.Translation:
        self._connection.check()
        with translating(query, optimizations):
            translation = _polars.translate(query, optimizations)
        if not self._last.cautioned and (caution := _polars.caution()):
            self._last.cautioned = True
            self._warn(caution, RuntimeWarning)
        return translation

    def _run(self, translation: _polars.Translation, rows: int, ended: Callable[[Stats], None] | None = None) -> Run:
        if rows < _library.ALL_ROWS:  # its reader may stop early, which must not leave another query's figures
            self._last.stats = None
        return Run(self._connection, translation, rows, ended or self._last.ran)

    def _whole(self, translation: _polars.Translation, ended: Callable[[Stats], None] | None = None) -> pl.DataFrame:
        return next(self._attempt(self._run(translation, _library.ALL_ROWS, ended).start))

    def _write(self, translation: _polars.Translation, write: Callable[[pl.LazyFrame], _T]) -> _T:
        run = self._run(translation, BATCH_ROWS)
        with _streaming.source(run) as rows:
            self._attempt(run.start)
            return write(rows)

    def _give_up(self, why: _polars.Unsupported, who: str = "Polars runs this query") -> None:
        if self.raise_on_fail:
            raise _errors.UnsupportedError(f"gqe cannot run this query: {why}") from why
        self._warn(f"{who}, since gqe cannot: {why}")

    def _warn(self, message: str, category: type[Warning] = _fallback.FallbackWarning) -> None:
        _fallback.warn(message, category)

    def collect(self, lf: pl.LazyFrame, *, optimizations: pl.QueryOptFlags, background: bool = False, **options: Any) -> Any:
        if optimizations._pyoptflags.eager or options.get("post_opt_callback"):  # a DataFrame's method, or another engine
            return pl.InMemoryEngine().collect(lf, optimizations=optimizations, background=background, **options)
        if background:
            return _background.Background(lambda: self.collect(lf, optimizations=optimizations))
        started = time.perf_counter()
        try:
            return self._collect(lf, optimizations)
        except _polars.Unsupported as unsupported:
            why = unsupported
        parts: list[Stats] = []
        frame = None
        if not self.raise_on_fail and _fallback.has_parts(lf, optimizations):
            self._give_up(why, "Polars runs this query from its Python function on")
            with contextlib.suppress(_polars.Unsupported):
                frame = _fallback.around_parts(lf, optimizations, lambda part: self._whole(part, parts.append))
        else:
            self._give_up(why)
        if frame is None:
            frame = _fallback.engine(lf).collect(lf, optimizations=optimizations)
        self._last.stats = _fallback.stats(str(why), time.perf_counter() - started, frame.height, parts)
        return frame

    def _collect(self, query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> pl.DataFrame:
        translation = self._translate(query, optimizations)
        if (sink := translation.sink) is None:
            return self._whole(translation)

        def write(rows: pl.LazyFrame) -> pl.DataFrame:
            writing = _streaming.with_sink(rows, sink)
            return _background.interruptible(lambda: _POLARS.collect(writing, optimizations=pl.QueryOptFlags()))

        return self._write(translation, write)

    def execute(self, lf: pl.LazyFrame, *, optimizations: pl.QueryOptFlags, **_: Any) -> QueryResult:
        return SingleNodeQueryResult(self.collect(lf, optimizations=optimizations))

    def collect_all(self, lfs: Iterable[pl.LazyFrame], *, optimizations: pl.QueryOptFlags, **_: Any) -> list[pl.DataFrame]:
        frames, fallbacks = [], None
        for query in lfs:
            frames.append(self.collect(query, optimizations=optimizations))
            if self.last_stats and not self.last_stats["native"]:
                fallbacks = self.last_stats
        self._last.stats = fallbacks or self.last_stats
        return frames

    def collect_async(self, lf: pl.LazyFrame, *, optimizations: pl.QueryOptFlags, gevent: bool = False, **_: Any) -> Any:
        return _background.awaitable(lambda: self.collect(lf, optimizations=optimizations), gevent=gevent)

    def collect_all_async(
        self, lfs: Iterable[pl.LazyFrame], *, optimizations: pl.QueryOptFlags, gevent: bool = False, **_: Any
    ) -> Any:
        return _background.awaitable(functools.partial(self.collect_all, list(lfs), optimizations=optimizations), gevent=gevent)

    def collect_batches(
        self, lf: pl.LazyFrame, *, optimizations: pl.QueryOptFlags, chunk_size: int | None = None, lazy: bool = False, **more: Any
    ) -> Any:
        if chunk_size is not None and chunk_size < 1:
            raise ValueError("chunk_size must be above zero")

        runs: list[Run] = []

        def start() -> Iterator[pl.DataFrame]:
            try:
                runs.append(self._run(self._translate(lf, optimizations), chunk_size or BATCH_ROWS))
                return self._attempt(runs[0].start)
            except _polars.Unsupported as why:
                self._give_up(why)
                self._last.stats = _fallback.stats(str(why), 0, 0, [])
            return _POLARS.collect_batches(lf, optimizations=optimizations, chunk_size=chunk_size, **more)

        def later() -> Iterator[pl.DataFrame]:
            yield from start()

        def close() -> None:
            for run in runs:
                run.close()

        try:
            return _streaming.Batches(lf, later() if lazy else start(), chunk_size, close)
        except BaseException:
            close()
            raise

    def _sink(self, name: str, query: pl.LazyFrame, target: object, options: dict[str, Any]) -> Any:
        write = getattr(_POLARS, name)
        if options.get("lazy"):  # which only adds to the plan
            return write(query, target, **options)
        started, writing = time.perf_counter(), False

        def write_rows(rows: pl.LazyFrame) -> object:
            nonlocal writing
            writing = True
            return _background.interruptible(lambda: write(rows, target, **options))

        try:
            return self._write(self._translate(query, options["optimizations"]), write_rows)
        except _polars.Unsupported as unsupported:
            why = unsupported
        if writing and not isinstance(target, str | os.PathLike):  # only a file can be written again
            raise _streaming.too_late(why) from why
        self._give_up(why)
        write(query, target, **options)
        self._last.stats = _fallback.stats(str(why), time.perf_counter() - started, 0, [])
        return None

    def sink_parquet(self, lf: pl.LazyFrame, path: object, **options: Any) -> Any:
        return self._sink("sink_parquet", lf, path, options)

    def sink_ipc(self, lf: pl.LazyFrame, path: object, **options: Any) -> Any:
        return self._sink("sink_ipc", lf, path, options)

    def sink_csv(self, lf: pl.LazyFrame, path: object, **options: Any) -> Any:
        return self._sink("sink_csv", lf, path, options)

    def sink_ndjson(self, lf: pl.LazyFrame, path: object, **options: Any) -> Any:
        return self._sink("sink_ndjson", lf, path, options)

    def sink_batches(self, lf: pl.LazyFrame, function: object, **options: Any) -> Any:
        return self._sink("sink_batches", lf, function, options)
