"""Times queries on Polars for the command in bench/, and checks their answers. Orders and replies are lines of JSON."""

import json
import re
import sys
import time
from pathlib import Path

import polars as pl
import polars.selectors as cs
from polars.testing import assert_frame_equal

from . import mixed, tpch

SUITES = {"tpch": tpch.QUERIES, "mixed": mixed.QUERIES}


def load(folder: Path, text: str) -> tpch.Tables:
    """The columns that the text names. Decimals become floats, as in Polars' own benchmark, since its products would round."""
    named = set(re.findall(r"\w+", text))
    tables = {}
    for file in folder.glob("*.parquet"):
        scan = pl.scan_parquet(file)
        columns = [name for name in scan.collect_schema() if name in named]
        tables[file.stem] = scan.select(columns).cast({cs.decimal(): pl.Float64}).collect().lazy()
    return tables


def check(got: pl.DataFrame, want: pl.DataFrame, sorted_by: list[str]) -> None:
    """Rows that tie on the sort keys may come in any order."""
    want = want.cast({cs.decimal(): pl.Float64})
    got = got.rename(dict(zip(got.columns, want.columns, strict=True))).cast(want.schema)
    assert_frame_equal(got.select(sorted_by), want.select(sorted_by), rel_tol=1e-9, abs_tol=0)
    order = sorted(want.columns, key=lambda name: want.schema[name].is_float())
    assert_frame_equal(got.sort(order), want.sort(order), rel_tol=1e-9, abs_tol=0)


def main() -> None:
    first = json.loads(input())
    tables = load(Path(first["folder"]), first["text"])
    print(json.dumps({"Version": pl.__version__}), flush=True)
    for line in sys.stdin:
        order = json.loads(line)
        reply: dict[str, object]
        try:
            started, used = time.perf_counter(), time.process_time()
            got = SUITES[first["suite"]][order["name"]](tables).collect(engine="streaming")
            reply = {"Seconds": time.perf_counter() - started, "CPUSeconds": time.process_time() - used}
            check(got, pl.read_parquet(order["answer"]), order["sorted_by"] or [])
        except (AssertionError, ValueError, pl.exceptions.PolarsError) as error:
            reply = {"Error": str(error)[:300]}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
