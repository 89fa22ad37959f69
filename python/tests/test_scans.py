"""Scans of files. gqe reads regular ones itself, and leaves to Polars whatever its options would have a say in."""

from __future__ import annotations

import datetime as dt
import os
import time
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl
import pytest
from polars import col

import gqe
from agreement import agrees, engine
from gqe._polars import translate

DATA = pl.DataFrame(
    {
        "n": [1, None, -3, 4],
        "x": [0.1, -0.0, None, 1e300],
        "s": ["a,b", "", None, 'é "q"\nz'],
        "b": [True, None, False, True],
        "t": ["2024-02-29", None, "1999-01-01", "2000-01-01"],
    }
)


def left_to_polars(query: pl.LazyFrame) -> None:
    with pytest.raises(gqe.UnsupportedError):
        query.collect(engine=engine())


def test_parquet_keeps_every_dtype(tmp_path: Path) -> None:
    data = DATA.with_columns(
        ns=col("n").cast(pl.Datetime("ns")),
        us=col("n").cast(pl.Datetime("us", "UTC")),
        ms=col("n").cast(pl.Datetime("ms", "Asia/Tokyo")),
        span=col("n").cast(pl.Duration("ns")),
        time=col("n").abs().cast(pl.Time),
        day=col("n").cast(pl.Date),
        money=pl.lit(Decimal("1.25")),
        enum=pl.Series(["z", "a", None, "z"], dtype=pl.Enum(["z", "a"])),
        category=col("s").cast(pl.Categorical),
        nested=pl.concat_list(pl.struct("n", "s")),
        nothing=None,
    )
    data.write_parquet(tmp_path / "t.parquet", row_group_size=2)
    scan = pl.scan_parquet(tmp_path / "t.parquet")
    agrees(scan, exact=True)
    agrees(scan.filter(col("ns") > dt.datetime(1970, 1, 1)).sort("enum", "n").select("nested", "ms"))
    agrees(scan.select(pl.len()))
    agrees(pl.scan_parquet(f"file://{tmp_path}/t.parquet", include_file_paths="file").select("n", "file"))


@pytest.mark.parametrize("kind", ["parquet", "csv", "ndjson"])
def test_rows_are_numbered_cut_and_labelled_across_files(tmp_path: Path, kind: str) -> None:
    (tmp_path / "n=9").mkdir()
    for name in "ab":
        getattr(DATA, f"write_{kind}")(tmp_path / "n=9" / f"{name}.{kind}")
    scan, paths = getattr(pl, f"scan_{kind}"), tmp_path / "n=9" / f"*.{kind}"
    agrees(scan(paths), exact=True)
    agrees(scan(paths, row_index_name="r", row_index_offset=3, n_rows=7).filter(col("n") > 0))
    agrees(scan(paths, include_file_paths="file").select("file", "s").tail(5))
    agrees(scan(paths).slice(20, 2))
    agrees(scan(paths).select(pl.len()))


def test_hive_folders(tmp_path: Path) -> None:
    DATA.with_columns(day=col("n").cast(pl.Date)).write_parquet(tmp_path, partition_by=["b", "day"])
    scan = pl.scan_parquet(tmp_path)
    agrees(scan)
    agrees(scan.filter(col("b"), col("x") > 1))
    agrees(scan.filter(col("day") > dt.date(2030, 1, 1)))


def test_parquet_files_that_differ(tmp_path: Path) -> None:
    def scan(second: pl.DataFrame, **options: Any) -> pl.LazyFrame:  # noqa: ANN401
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        DATA.write_parquet(folder / "a.parquet")
        second.write_parquet(folder / "b.parquet")
        return pl.scan_parquet(folder, **options)

    agrees(scan(DATA.select(reversed(DATA.columns))))
    agrees(scan(DATA.drop("x"), missing_columns="insert"))
    for second in [DATA.drop("x"), DATA.with_columns(more=1), DATA.cast({"n": pl.Int32}), DATA.rename({"n": "N"})]:
        left_to_polars(scan(second))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a;b\n1;x\n", {"separator": ";"}),
        ("1,x\n2,\n", {"has_header": False}),
        ("title\n\na, b\n007, x\r\n,\n", {"skip_lines": 2}),
        ('a,b\n1,NA\nNA,"NA"\n', {"null_values": "NA"}),
        ("a,b\n1,2\n", {"new_columns": ["c", "d"]}),
        ("a,b\n1,2\n", {"schema": {"b": pl.Int8, "a": pl.Float32}}),
        ("a\n1\n\n2\n", {}),
        ('a,b\n"x,y\n', {"quote_char": None}),
        ("d,t\n2024-02-29,2024-02-29T01:02:03.5\n", {"try_parse_dates": True}),
        ("a,b\nx,1.5\n", {"schema_overrides": {"a": pl.Enum(["y", "x"]), "b": pl.Decimal(5, 2)}}),
        ("name,n\na,1\nb,2\ntotal,3\n", {}),
    ],
)
def test_csv_options(tmp_path: Path, text: str, options: dict[str, Any]) -> None:
    (tmp_path / "t.csv").write_bytes(text.encode())
    agrees(pl.scan_csv(tmp_path / "t.csv", **options), exact=True)


@pytest.mark.parametrize("row", ["1", "1,x,y", "", " 1,x", "1_0,x", "0x1,x", "1.0,x", '1,x"y"', '1,"x" ', "1,x\ry", '"1,000",x'])
def test_irregular_csv_is_left_to_polars(tmp_path: Path, row: str) -> None:
    (tmp_path / "t.csv").write_bytes(f"a,b\n1,x\n{row}\n2,y\n".encode())
    left_to_polars(pl.scan_csv(tmp_path / "t.csv", schema={"a": pl.Int64, "b": pl.String}))


def test_nested_and_irregular_json(tmp_path: Path) -> None:
    (tmp_path / "t.ndjson").write_text('{"a": {"b": [1, null]}, "c": 1}\n\n{"a": null, "c": 2.5}\n')
    agrees(pl.scan_ndjson(tmp_path / "t.ndjson"))
    left_to_polars(pl.scan_ndjson(tmp_path / "t.ndjson", infer_schema_length=1))


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_a_file_that_is_replaced_by_one_of_the_same_size_and_time(tmp_path: Path, kind: str) -> None:
    path = tmp_path / f"t.{kind}"
    for n in range(3):
        time.sleep(0.02)  # past a tick of the kernel's clock
        getattr(pl.DataFrame({"n": [n]}), f"write_{kind}")(path)
        os.utime(path, (1, 1))
        assert getattr(pl, f"scan_{kind}")(path).collect(engine=engine()).item() == n


def test_the_reason_has_no_advice_for_sql(tmp_path: Path) -> None:
    (tmp_path / "t.csv").write_text("a\n1\nx\n")
    with pytest.raises(gqe.UnsupportedError, match=r'line 3 of .* has "x" in column "a", which is no BIGINT$'):
        pl.scan_csv(tmp_path / "t.csv", schema={"a": pl.Int64}).collect(engine=engine())


def test_an_enum_of_many_categories_is_a_join(tmp_path: Path) -> None:
    dtype = pl.Enum([f"c{n}" for n in range(600, 0, -1)])
    texts = pl.LazyFrame({"s": ["c7", None, "c600", "c1", "c7"], "odd": "other"})
    texts.cast({"s": dtype}).collect(engine="streaming").write_parquet(tmp_path / "t.parquet")
    for query in [
        pl.scan_parquet(tmp_path / "t.parquet").with_row_index().head(4),
        texts.select(col("s").cast(dtype), col("odd").cast(dtype, strict=False)),
        texts.select(col("odd").cast(dtype)),
    ]:
        agrees(query)
        assert b"list_position" not in translate(query, pl.QueryOptFlags()).plan
    agrees(texts.select(pl.concat_list("s", "s").list.eval(pl.element().cast(dtype))))
