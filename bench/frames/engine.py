"""Checks and times TPC-H as LazyFrames on gqe, beside the same queries in SQL on the same engine.

python -m bench.frames.engine FOLDER --device gpu --runs 3 --polars -o times.json
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs
from polars.testing import assert_frame_equal

import gqe
import gqe._library

from .tpch import QUERIES, Tables

SUPPLIERS = 10_000  # for each unit of the scale factor


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="as `gqe gen tpch` writes it")
    parser.add_argument("--device", default="auto", choices=["auto", "gpu", "cpu"])
    parser.add_argument("--runs", type=int, default=3, help="timed passes, after a first that checks the answers")
    parser.add_argument("--queries", help="such as 1,6")
    parser.add_argument(
        "--floats", type=Path, metavar="FOLDER", help="use a copy here whose money is Float64; it is made if missing"
    )
    parser.add_argument("--polars", action="store_true", help="also run Polars' streaming engine, and check against it")
    parser.add_argument("--cache", action="store_true", help="keep decoded columns between queries")
    parser.add_argument("--gpu-memory")
    parser.add_argument("--host-memory")
    parser.add_argument("--ranks", type=int)
    parser.add_argument("-o", "--output", type=Path, help="write the times as JSON")
    return parser.parse_args()


def with_floats(folder: Path, copy: Path) -> Path:
    copy.mkdir(parents=True, exist_ok=True)
    for file in folder.glob("*.parquet"):
        if not (copy / file.name).exists():
            pl.scan_parquet(file).cast({cs.decimal(): pl.Float64}).sink_parquet(copy / "partial", compression="snappy")
            (copy / "partial").rename(copy / file.name)
    return copy


def sql_queries(tables: Tables) -> dict[str, str]:
    scale = tables["supplier"].select(pl.len()).collect().item() / SUPPLIERS
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [gqe._library.command(), "gen", "tpch", "--sf", str(scale), "--format", "sql", "--out", folder], check=True
        )
        return {file.stem: file.read_text() for file in Path(folder).iterdir()}


def check(found: pl.DataFrame, wanted: pl.DataFrame, *, cents: bool) -> None:
    """Rows that tie may come in any order. With `cents`, amounts may differ as they must since Polars rounds each product."""
    if cents:
        found, wanted = (frame.cast({cs.decimal(): pl.Float64}) for frame in (found, wanted))
        wanted = wanted.rename(dict(zip(wanted.columns, found.columns, strict=True))).cast(found.schema)
    order = sorted(found.columns, key=lambda name: found.schema[name].is_float())
    assert_frame_equal(found.sort(order), wanted.sort(order), rel_tol=1e-5 if cents else 1e-9, abs_tol=0.01 * cents)


def timed(run: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of this process's CPU."""
    started, used = time.perf_counter(), time.process_time()
    run()
    return time.perf_counter() - started, time.process_time() - used


def measure(engine: gqe.Engine, name: str, tables: Tables, sql: str, runs: int, polars: bool) -> dict[str, Any]:
    ways: dict[str, Callable[[], pl.DataFrame]] = {
        "frames": lambda: QUERIES[name](tables).collect(engine=engine),
        "sql": lambda: pl.DataFrame(engine.sql(sql)),
    }
    if polars:
        ways["polars"] = lambda: QUERIES[name](tables).collect(engine="streaming")
    found = ways["frames"]()
    result: dict[str, Any] = {"query": name, "rows": found.height, "stats": engine.last_stats}
    for way in list(ways)[1:]:
        try:
            check(found, ways[way](), cents=way == "sql")
        except AssertionError as error:
            result["wrong"] = f"against {way}: {error}"
    passes = [{way: timed(run) for way, run in ways.items()} for _ in range(runs)]
    for place, unit in enumerate(("seconds", "cpu_seconds")):
        result[unit] = {way: statistics.median(times[way][place] for times in passes) for way in ways if passes}
    return result


def line(name: str, times: dict[str, float]) -> str:
    return f"{name:6}" + "".join(f"{way:>8} {seconds:8.3f}" for way, seconds in times.items())


def main() -> int:
    given = arguments()
    folder = given.folder if given.floats is None else with_floats(given.folder, given.floats)
    files = {file.stem: file for file in folder.glob("*.parquet")}
    tables = {name: pl.scan_parquet(file) for name, file in files.items()}
    names = [f"q{int(number):02}" for number in given.queries.split(",")] if given.queries else list(QUERIES)
    options = {name: getattr(given, name) for name in ("device", "cache", "gpu_memory", "host_memory", "ranks")}
    sql, results = sql_queries(tables), []
    with gqe.Engine(raise_on_fail=True, **options) as engine:
        for name, file in files.items():
            engine.register(name, file)
        for name in names:
            results.append(measure(engine, name, tables, sql[name], given.runs, given.polars))
            print(line(name, results[-1]["seconds"]), results[-1].get("wrong", ""), flush=True)
    totals = {unit: {way: sum(r[unit][way] for r in results) for way in results[0][unit]} for unit in ("seconds", "cpu_seconds")}
    print(line("total", totals["seconds"]), line("CPU", totals["cpu_seconds"]), sep="\n")
    if given.output:
        report = {"polars": pl.__version__, "folder": str(folder), "options": options, "total": totals, "queries": results}
        given.output.write_text(json.dumps(report, indent=1) + "\n")
    return int(any("wrong" in result for result in results))


if __name__ == "__main__":
    sys.exit(main())
