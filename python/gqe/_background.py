"""Queries that run on a thread of their own, behind the objects that Polars returns for its own."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Any, TypeVar

import polars as pl
from polars._utils.async_ import _AioDataFrameResult, _GeventDataFrameResult
from polars.lazyframe.in_process import InProcessQuery

from gqe import _library

_T = TypeVar("_T")


def _start(work: Callable[[], _T]) -> tuple[Future[_T], threading.Event]:
    future: Future[_T] = Future()
    stop = threading.Event()

    def run() -> None:
        _library.stop.set(stop)
        try:
            future.set_result(work())
        except CancelledError:
            future.set_exception(pl.exceptions.ComputeError("query interrupted"))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="gqe", daemon=True).start()
    return future, stop


def interruptible(work: Callable[[], _T]) -> _T:
    """Waits for work of Polars', which is deaf to Ctrl-C once anything has set the signal's handler again, as Jupyter does."""
    future, _ = _start(work)
    while wait([future], _library.SLICE_MS / 1000).not_done:
        _library.heed_stop()
    return future.result()


class Background(InProcessQuery):
    def __init__(self, work: Callable[[], pl.DataFrame]) -> None:
        self._future, self._stop = _start(work)

    def cancel(self) -> None:
        self._stop.set()

    def fetch(self) -> pl.DataFrame | None:
        return self._future.result() if self._future.done() else None

    def fetch_blocking(self) -> pl.DataFrame:
        return self._future.result()

    def __del__(self) -> None:
        self.cancel()


def awaitable(work: Callable[[], pl.DataFrame | list[pl.DataFrame]], *, gevent: bool) -> Any:  # noqa: ANN401
    """Cancelling the asyncio task that awaits it stops the query."""
    result: Any = _GeventDataFrameResult() if gevent else _AioDataFrameResult()
    future, stop = _start(work)

    def deliver(_: object) -> None:
        if stop.is_set():
            return
        if error := future.exception():
            result._callback(error if isinstance(error, Exception) else RuntimeError(repr(error)))
        elif isinstance(frames := future.result(), list):
            result._callback_all([frame._df for frame in frames])
        else:
            result._callback(frames._df)

    if not gevent:
        result.result.add_done_callback(lambda _: stop.set())
    future.add_done_callback(deliver)
    return result
