"""Ctrl-C, cancelling and closing."""

from __future__ import annotations

import asyncio
import dis
import gc
import itertools
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import FrameType
from typing import Any

import polars as pl
import pytest

import gqe
from gqe import _library
from gqe._arrow import Table
from gqe._connection import Query
from gqe._streaming import Batches
from programs import ENDLESS_SQL, endless, eventually

pytestmark = pytest.mark.gqe_unchecked


def has_no_tables(engine: gqe.Engine) -> bool:
    """On an engine that takes one query at a time, this also waits until none runs."""
    return engine.sql("show tables").to_polars().is_empty()


def once_it_waits(monkeypatch: pytest.MonkeyPatch, act: Callable[[], object]) -> None:
    """Acts when the main thread has waited three times."""
    waits, heed = itertools.count(1), _library.heed_stop

    def waiting() -> None:
        if threading.current_thread() is threading.main_thread() and next(waits) == 3:
            act()
        heed()

    monkeypatch.setattr(_library, "heed_stop", waiting)


@pytest.mark.parametrize("way", ["sql", "collect", "sink"])
def test_ctrl_c(way: str, monkeypatch: pytest.MonkeyPatch) -> None:
    with gqe.Engine(device="cpu", max_queries=1, raise_on_fail=True) as engine:
        query, numbers, sent = endless(), pl.select(a=pl.int_range(1_000_000)).lazy(), list[float]()
        ways: dict[str, Callable[[], object]] = {
            "sql": lambda: engine.sql(ENDLESS_SQL),
            "collect": lambda: query.collect(engine=engine),
            "sink": lambda: numbers.join(numbers, how="cross").sink_batches(lambda _: False, engine=engine),
        }

        def interrupt() -> None:
            sent.append(time.monotonic())
            os.kill(os.getpid(), signal.SIGINT)

        gc.collect()  # since the finalizers of other tests' objects could swallow the signal
        signal.signal(signal.SIGINT, signal.default_int_handler)  # which displaces Polars' own handler
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])  # a mask is inherited
        once_it_waits(monkeypatch, threading.Timer(0.02, interrupt).start)
        with pytest.raises(KeyboardInterrupt):
            ways[way]()
        if os.environ.get("GQE_FULL") == "1":
            assert time.monotonic() - sent[0] < 1
        eventually(lambda: has_no_tables(engine))


class Striker:
    """Raises KeyboardInterrupt at one of the places where Python looks for signals: on entering a function, and after a call."""

    PACKAGE = Path(gqe.__file__).parent

    def __init__(self, place: int) -> None:
        self.left = place

    def _pass(self) -> None:
        self.left -= 1
        if self.left == 0:
            raise KeyboardInterrupt

    def __call__(self, frame: FrameType, *_: object) -> Any:  # noqa: ANN401
        file = Path(frame.f_code.co_filename)
        if file.parent != self.PACKAGE and file.name != "weakref.py":
            return None
        frame.f_trace_opcodes, called = True, False

        def step(frame: FrameType, event: str, _: object) -> object:
            nonlocal called
            if event == "opcode":
                if called and _operation(frame) != "RETURN_VALUE":  # which lies outside the `try` that its call is in
                    self._pass()
                called = _operation(frame).startswith("CALL")
            return step

        # Closing a generator looks for none. An iterator that is struck before it is entered is still whole, and its owner's.
        if _operation(frame) != "YIELD_VALUE" and frame.f_code is not Batches.__next__.__code__:
            self._pass()
        return step


def _operation(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]


@pytest.mark.parametrize("way", ["sql", "shared", "collect", "sink", "batches", "sql_batches", "dropped"])
def test_ctrl_c_at_every_place(way: str, monkeypatch: pytest.MonkeyPatch) -> None:
    """It is never lost, and leaves no table and no query, though the traceback is kept as a notebook keeps it."""
    started: list[_library.Handle] = []
    start = Query._start

    def noting(query: Query, language: int, text: bytes, arguments: Table | None) -> Query:
        if threading.current_thread() is threading.main_thread():
            started.append(query._handle)
        return start(query, language, text, arguments)

    monkeypatch.setattr(Query, "_start", noting)
    with gqe.Engine(device="cpu", raise_on_fail=True) as engine:
        monkeypatch.setattr(gqe._sql, "_shared", lambda: engine._connection)
        monkeypatch.setattr(gqe._engine, "BATCH_ROWS", 1)
        data = pl.DataFrame({"a": [1, 2]})
        ways: dict[str, Callable[[], object]] = {
            "sql": lambda: engine.sql("select ?", [1]),
            "shared": lambda: gqe.sql("from t", t=data),
            "collect": lambda: data.lazy().select(pl.col("a") + 1).collect(engine=engine),
            "sink": lambda: data.lazy().select(pl.col("a") + 1).sink_batches(lambda _: False, engine=engine),
            "batches": lambda: next(data.lazy().select(pl.col("a") + 1).collect_batches(chunk_size=1, engine=engine)),
            "sql_batches": lambda: next(engine.sql_batches("from range(?)", [2])),
            "dropped": lambda: gqe.Engine(device="cpu").sql("select 1"),
        }
        for place in itertools.count(1):
            striker, kept = Striker(place), None
            sys.settrace(striker)
            try:
                ways[way]()
            except KeyboardInterrupt as error:
                kept = error
            finally:
                sys.settrace(None)
            if striker.left > 0:
                break
            assert kept, place
            for handle in started:
                with pytest.raises(gqe.QueryError, match="after it was closed"):
                    _library.run("fetch", handle, 1)
            eventually(lambda: has_no_tables(engine))
            started.clear()
        assert place > 30


def test_ctrl_c_does_not_wait_for_other_queries(monkeypatch: pytest.MonkeyPatch) -> None:
    with gqe.Engine(device="cpu", max_queries=1, raise_on_fail=True) as engine:
        query = endless()
        other = query.collect(engine=engine, background=True)
        once_it_waits(monkeypatch, lambda: signal.default_int_handler(signal.SIGINT, None))
        with pytest.raises(KeyboardInterrupt):
            query.collect(engine=engine)
        assert other.fetch() is None


def test_cancelling_and_closing_stop_a_query(monkeypatch: pytest.MonkeyPatch) -> None:
    engine = gqe.Engine(device="cpu", max_queries=1, raise_on_fail=True)

    async def impatient() -> None:
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(endless().collect_async(engine=engine), 0.1)

    asyncio.run(impatient())
    background = endless().collect(engine=engine, background=True)
    assert background.fetch() is None
    background.cancel()
    with pytest.raises(pl.exceptions.ComputeError, match="interrupted"):
        background.fetch_blocking()
    eventually(lambda: has_no_tables(engine))
    once_it_waits(monkeypatch, threading.Thread(target=engine.close).start)
    with pytest.raises(gqe.QueryError, match="closed"):
        endless().collect(engine=engine)


def test_threads_may_close_an_engine_together() -> None:
    with ThreadPoolExecutor(4) as pool:
        for _ in range(20):
            assert list(pool.map(gqe.Engine.close, [gqe.Engine(device="cpu")] * 4)) == [None] * 4


def test_a_cancelled_query_drops_its_tables_however_slowly(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_library, "SLICE_MS", 0)  # so that every call sees the cancellation before it ends
    with gqe.Engine(device="cpu", raise_on_fail=True) as engine:
        for _ in range(5):
            background = endless().collect(engine=engine, background=True)
            eventually(lambda: not has_no_tables(engine))
            background.cancel()
            with pytest.raises(pl.exceptions.ComputeError, match="interrupted"):
                background.fetch_blocking()
            eventually(lambda: has_no_tables(engine))
