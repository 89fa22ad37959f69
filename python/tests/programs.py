"""What the tests of whole processes share."""

from __future__ import annotations

import os
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl

# It would run for hours, in little memory.
ENDLESS_SQL = "select sum(hash(a.range + b.range) % 7) from range(3000000) a, range(3000000) b"


def endless() -> pl.LazyFrame:
    numbers = pl.select(a=pl.int_range(3_000_000)).lazy()
    return numbers.join(numbers, how="cross").select((pl.col("a") + pl.col("a_right")).max())


def totals(rows: int = 1000) -> pl.LazyFrame:
    data = pl.select(k=pl.int_range(rows) % 7, v=pl.int_range(rows))
    return data.lazy().group_by("k").agg(pl.col("v").max()).sort("k")


def python(program: str, *arguments: object, **environment: str) -> str:
    """Runs a program that must succeed, and gives what it printed."""
    command = [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=os.environ | environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
