"""Go inside Python: panics, fork, threads and leaks."""

from __future__ import annotations

import gc
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pyarrow as pa
import pytest

import gqe
from gqe import _library
from programs import eventually, python, totals

pytestmark = pytest.mark.gqe_unchecked


def usage() -> dict[str, int]:
    gc.collect()
    used: dict[str, int] = _library.run("test_usage")[1]
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return used | {"resident": pages * os.sysconf("SC_PAGE_SIZE"), "files": len(os.listdir("/proc/self/fd"))}


def test_a_panic_fork_and_exit() -> None:
    printed = python("""
        import faulthandler, os, gqe, programs
        engine = gqe.Engine()
        frame = programs.totals().collect(engine=engine)
        faulthandler.enable()
        try:
            gqe._library.run("test_panic")
        except gqe.InternalError as error:
            print("nil pointer" in error.message, "emulator.go" in error.stack, flush=True)
        query = programs.totals()
        if os.fork() == 0:
            for use in (lambda: query.collect(engine=engine), lambda: gqe.sql("select 1"), gqe.Engine):
                try:
                    use()
                except gqe.ResourceError as error:
                    print("spawn" in str(error), flush=True)
            del frame, engine, use
            os._exit(0)
        print(os.wait()[1], engine.sql("select 42").to_polars().item())
        running = programs.endless().collect(engine=engine, background=True)
    """)
    assert printed.split() == ["True"] * 5 + ["0", "42"]


def test_a_missing_library() -> None:
    program = """
        import gqe
        try:
            gqe.Engine()
        except gqe.ResourceError as error:
            print(error)
    """
    assert "set GQE_LIBRARY" in python(program, GQE_LIBRARY="/nowhere/libgqe.so")


def test_threads(engine: gqe.Engine) -> None:
    def work(n: int) -> tuple[object, object]:
        return totals(n).collect(engine=engine)["v"].max(), gqe.sql("select max(a) from t", t={"a": [n]}).to_polars().item()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(1, 65))) == [(n - 1, n) for n in range(1, 65)]


def test_a_thousand_collects_leak_nothing(engine: gqe.Engine) -> None:
    """Each takes in and gives back 64 KiB, and some fail."""

    def collect(times: int) -> None:
        for i in range(times):
            data = pl.DataFrame(pa.table({"a": pa.repeat(i, 8192)}))
            assert data.lazy().select(b="a").collect(engine=engine)["b"][-1] == i
            if i % 50 == 0:
                with pytest.raises(gqe.QueryError):
                    gqe.sql("select error('no') from t", t=data)

    collect(50)
    before, allocated = usage(), pa.total_allocated_bytes()
    collect(1000)
    after = usage()
    assert pa.total_allocated_bytes() <= allocated
    assert all(after[name] <= before[name] for name in ("handles", "files"))
    eventually(lambda: usage()["goroutines"] <= before["goroutines"])
    assert after["heap"] - before["heap"] < 200_000 and after["resident"] - before["resident"] < 24 << 20
