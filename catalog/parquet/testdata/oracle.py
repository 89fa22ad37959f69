"""Writes Parquet files with pyarrow and DuckDB, and says what those two read from any file.

    oracle.py write DIR ROWS            one table of many types, written in many ways
    oracle.py describe READER DIR       a line for each column of each file in DIR; READER is duckdb or pyarrow
    oracle.py text FILE                 a line for each value, column by column, as DuckDB casts it to text

A line is the file, the column, its type, the rows and a digest of the values, with tabs between. oracle_test.go prints
the same lines from what gqe reads. To make the files here again:

    oracle.py write samples 60 && oracle.py describe duckdb samples > samples.tsv
    oracle.py describe duckdb $GQE_CONFORMANCE/parquet | grep -v ^int96_from_spark > conformance.tsv
"""

import hashlib
import math
import random
import struct
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

TYPE_NAMES = {
    "null": "NULL",
    "bool": "BOOLEAN",
    "int8": "TINYINT",
    "int16": "SMALLINT",
    "int32": "INTEGER",
    "int64": "BIGINT",
    "uint8": "UTINYINT",
    "uint16": "USMALLINT",
    "uint32": "UINTEGER",
    "uint64": "UBIGINT",
    "halffloat": "FLOAT",
    "float": "FLOAT",
    "double": "DOUBLE",
    "string": "VARCHAR",
    "binary": "BLOB",
    "extension<arrow.json>": "JSON",
    "extension<arrow.uuid>": "UUID",
    "date32[day]": "DATE",
}


def sample_table(rows: int) -> pa.Table:
    rng = random.Random(rows)

    def column(kind: pa.DataType, value: Callable[[], Any], nulls: float = 0.2) -> pa.Array:
        return pa.array([None if rng.random() < nulls else value() for _ in range(rows)], kind)

    def bits(n: int, signed: bool = True) -> Callable[[], int]:
        return lambda: (rng.getrandbits(n) - (signed << (n - 1))) >> rng.choice([0, 0, n // 2])

    def decimal(precision: int, scale: int) -> pa.Array:
        return column(
            pa.decimal128(precision, scale), lambda: Decimal(f"{rng.randrange(1 - 10**precision, 10**precision)}e-{scale}")
        )

    columns = {
        "id": pa.array(range(rows), pa.int64()),
        "flag": column(pa.bool_(), lambda: rng.random() < 0.5),
        "i8": column(pa.int8(), bits(8)),
        "i32": column(pa.int32(), bits(32)),
        "i64": column(pa.int64(), bits(64)),
        "u16": column(pa.uint16(), bits(16, False)),
        "u32": column(pa.uint32(), bits(32, False)),
        "u64": column(pa.uint64(), bits(64, False)),
        "few": column(pa.int64(), lambda: rng.randrange(-2, 3), nulls=0),
        "f32": column(pa.float32(), rng.random),
        "f64": column(pa.float64(), lambda: rng.choice([math.nan, -0.0, math.inf, rng.random()])),
        "d7": decimal(7, 2),
        "d18": decimal(18, 0),
        "d25": decimal(25, 5),
        "d38": decimal(38, 38),
        "day": column(pa.date32(), bits(17)),
        "ms": column(pa.timestamp("ms"), bits(42)),
        "us": column(pa.timestamp("us", "UTC"), bits(52)),
        "ns": column(pa.timestamp("ns"), bits(61)),
        "tags": column(pa.list_(pa.int8()), lambda: [1] * rng.randrange(3)),
        "word": column(pa.string(), lambda: rng.choice(["", "a", "Zürich", "日本", "x" * 80])),
        "text": column(pa.string(), lambda: f"row {rng.getrandbits(rng.randrange(1, 60))}"),
        "untyped": pa.nulls(rows),
        "none": column(pa.string(), str, nulls=1),
    }
    table = pa.table(columns)
    return table.cast(table.schema.set(0, pa.field("id", pa.int64(), nullable=False)))


def write(folder: Path, rows: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    table = sample_table(rows)
    integers = ["id", "i8", "i32", "i64", "u32", "u64", "day", "ms"]
    deltas = dict.fromkeys(integers, "DELTA_BINARY_PACKED") | dict.fromkeys(["text", "d25", "none"], "DELTA_BYTE_ARRAY")
    split = dict.fromkeys([*integers, "f32", "f64"], "BYTE_STREAM_SPLIT") | {"word": "DELTA_LENGTH_BYTE_ARRAY"}
    pages = {"data_page_size": rows, "write_batch_size": rows // 4}
    ways: dict[str, dict[str, Any]] = {
        "default": {"row_group_size": rows * 2 // 3},
        "fallback": pages | {"dictionary_pagesize_limit": rows, "compression": "zstd", "write_page_checksum": True},
        "deltas": pages | {"use_dictionary": False, "column_encoding": deltas, "data_page_version": "2.0", "compression": "lz4"},
        "split": {"use_dictionary": False, "column_encoding": split, "compression": "brotli", "write_statistics": False},
        "spark": {"use_deprecated_int96_timestamps": True, "store_decimal_as_integer": True, "compression": "gzip"},
    }
    for name, options in ways.items():
        pq.write_table(table, folder / f"pyarrow-{name}.parquet", store_schema=False, **options)
    pq.write_table(table.select(["id", "word"]).slice(0, 0), folder / "pyarrow-empty.parquet")
    with duckdb.connect() as db:
        db.register("t", table)
        query = "select *, to_months(id::int) + to_days(i8::int + 128) + to_milliseconds(u16) as span from t"
        db.execute(f"copy ({query}) to '{folder}/duckdb-v1.parquet' (parquet_version v1, compression uncompressed)")
        db.execute(f"copy ({query}) to '{folder}/duckdb-v2.parquet' (parquet_version v2, compression zstd)")


def spell(column: pa.ChunkedArray) -> tuple[str, list[Any]]:
    """Gives gqe's name for a column's type, and values that print as gqe holds them."""
    kind = column.type

    def each(values: pa.ChunkedArray, convert: Callable[[Any], Any]) -> list[Any]:
        return [None if v is None else convert(v) for v in values.to_pylist()]

    if pa.types.is_decimal(kind):
        return f"DECIMAL({kind.precision},{kind.scale})", each(column, lambda v: int(f"{v:.{kind.scale}f}".replace(".", "")))
    if pa.types.is_timestamp(kind):
        nanos = {"ms": 10**6, "us": 10**3, "ns": 1}[kind.unit]
        name = "TIMESTAMP WITH TIME ZONE" if kind.tz else "TIMESTAMP"
        return name, each(column.cast(pa.int64()), lambda v: v * nanos // 1000)
    if pa.types.is_time(kind):
        return "TIME", each(column.cast(pa.time64("us"), safe=False).cast(pa.int64()), int)
    if pa.types.is_interval(kind):
        return "INTERVAL", each(column, lambda v: (v.nanoseconds // 1000 << 64) + (v.days << 32) + v.months)
    name = TYPE_NAMES.get(str(kind), "UNSUPPORTED")
    if name == "UUID":
        return name, each(column, lambda v: v.int - 2**127)
    if name in ("VARCHAR", "JSON", "BLOB"):
        return name, each(column.cast(pa.binary()), bytes.hex)
    if name in ("FLOAT", "DOUBLE"):
        return name, each(column, lambda v: "nan" if math.isnan(v) else struct.pack(">d", v).hex())
    if name == "UNSUPPORTED":
        return name, []
    return name, each(column.cast(pa.int32()) if name == "DATE" else column, int)


def read_with_duckdb(db: duckdb.DuckDBPyConnection, path: Path) -> pa.Table:
    """Puts an empty list in place of each nested value, since one of the format's files has gigabytes of them."""
    file = db.read_parquet(str(path))
    columns = zip(file.columns, file.types, strict=True)
    nested = ("list", "struct", "map")
    table = file.project(", ".join(f'{"[]" if kind.id in nested else ""} "{name}"' for name, kind in columns)).to_arrow_table()
    # DuckDB gives these two to Arrow as text.
    for i, kind in enumerate(map(str, file.types)):
        if kind == "UUID":
            ids = [v and UUID(v).bytes for v in table[i].to_pylist()]
            table = table.set_column(i, table.column_names[i], pa.array(ids, pa.binary(16)).cast(pa.uuid()))
        elif kind == "JSON":
            table = table.set_column(i, table.column_names[i], table[i].cast(pa.json_()))
    return table


def describe(reader: str, folder: Path) -> Iterator[str]:
    db = duckdb.connect()
    for path in sorted(folder.glob("*.parquet")):
        try:
            table = pq.read_table(path) if reader == "pyarrow" else read_with_duckdb(db, path)
        except duckdb.Error as error:
            print(f"DuckDB cannot read {path.name}, so pyarrow does: {error}", file=sys.stderr)
            table = pq.read_table(path)
        for name, column in zip(table.column_names, table.columns, strict=True):
            kind, values = spell(column)
            text = "".join(f"{'null' if v is None else v}\n" for v in values)
            yield f"{path.name}\t{name}\t{kind}\t{len(values)}\t{hashlib.sha256(text.encode()).hexdigest()[:12]}"


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", folder, rows]:
            write(Path(folder), int(rows))
        case ["describe", reader, folder]:
            print(*describe(reader, Path(folder)), sep="\n")
        case ["text", path]:
            rows = duckdb.read_parquet(path).project("coalesce(columns(*)::varchar, 'NULL')").fetchall()
            print(*(value for column in zip(*rows, strict=True) for value in column), sep="\n")
        case _:
            sys.exit(__doc__)
