"""Writes a folder from `gqe gen tpch` again with DuckDB, pyarrow and Polars, each at its default settings."""

import argparse
import importlib.util
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def with_duckdb(source: Path, target: Path) -> None:
    import duckdb

    with duckdb.connect() as db:
        db.read_parquet(str(source)).write_parquet(str(target))


def with_pyarrow(source: Path, target: Path) -> None:
    import pyarrow.parquet as pq

    pq.write_table(pq.read_table(source), target)


def with_polars(source: Path, target: Path) -> None:
    import polars as pl

    pl.scan_parquet(source).sink_parquet(target)


WRITERS: dict[str, Callable[[Path, Path], None]] = {"duckdb": with_duckdb, "pyarrow": with_pyarrow, "polars": with_polars}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder that gqe wrote")
    parser.add_argument("out", type=Path, help="gets a folder for each writer that is installed")
    args = parser.parse_args()
    sources = sorted(args.source.rglob("*.parquet"))
    if not sources:
        parser.error(f"{args.source} has no Parquet files; make them with gqe gen tpch --out {args.source}")
    for name, write in WRITERS.items():
        if importlib.util.find_spec(name) is None:
            print(f"{name} is not installed, and is left out", file=sys.stderr)
            continue
        targets = [args.out / name / source.relative_to(args.source) for source in sources]
        for target in targets:
            target.parent.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor() as pool:
            list(pool.map(write, sources, targets))
        print(f"{args.out / name}: {sum(target.stat().st_size for target in targets) / (1 << 20):.0f} MiB")


if __name__ == "__main__":
    main()
