"""Writes Parquet files with pyarrow and DuckDB, and says what those two read from any file.

    oracle.py write DIR ROWS            one table of many types, written in many ways
    oracle.py write-nested DIR ROWS     the same for lists, structs and maps
    oracle.py describe READER DIR       a line for each column of each file below DIR; READER is duckdb or pyarrow
    oracle.py text FILE                 a line for each value, column by column, as DuckDB casts it to text

A line is the file, the column, its type, the rows and a digest of the values, with tabs between. oracle_test.go prints
the same lines from what gqe reads. To make the files here again:

    oracle.py write samples 60 && oracle.py describe duckdb samples > samples.tsv
    oracle.py write-nested nested 40 && oracle.py describe pyarrow nested > nested.tsv
    oracle.py describe pyarrow $GQE_CONFORMANCE/parquet > conformance.tsv
"""

import hashlib
import math
import random
import struct
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import pairwise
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
    "large_string": "VARCHAR",
    "extension<arrow.json>": "JSON",
    "extension<arrow.uuid>": "UUID",
    "date32[day]": "DATE",
}

# conformance_test.go has the values of these: pyarrow's nanoseconds overflow in one, and the other holds gigabytes.
OTHERWISE_CHECKED = ("int96_from_spark.parquet", "large_string_map.brotli.parquet")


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


def write_nested(folder: Path, rows: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rng = random.Random(rows)

    def value(field: pa.Field) -> object:
        kind = field.type
        if field.nullable and rng.random() < 0.15:
            return None
        if pa.types.is_map(kind):
            return [(f"k{i}", value(kind.item_field)) for i in range(rng.randrange(4))]
        if pa.types.is_list(kind):
            return [value(kind.value_field) for _ in range(rng.choice([0, 1, 2, 5]))]
        if pa.types.is_struct(kind):
            return {member.name: value(member) for member in kind}
        if pa.types.is_decimal(kind):
            return Decimal(f"{rng.randrange(1 - 10**kind.precision, 10**kind.precision)}e-{kind.scale}")
        if pa.types.is_fixed_size_binary(kind):
            return bytes(rng.choices(range(3), k=kind.byte_width))
        if pa.types.is_string(kind):
            return rng.choice(["", "\0\1", "日本", f"word {rng.getrandbits(9)}"])
        return rng.random() < 0.5 if pa.types.is_boolean(kind) else rng.randrange(-(2**20), 2**20)

    def required(name: str, kind: pa.DataType) -> pa.Field:
        return pa.field(name, kind, nullable=False)

    point = pa.struct([required("x", pa.float64()), ("on", pa.bool_()), ("at", pa.timestamp("ms")), ("id", pa.binary(3))])
    fields = [
        pa.field("numbers", pa.list_(pa.int64())),
        pa.field("words", pa.list_(pa.list_(pa.string()))),
        required("full", pa.list_(required("element", pa.int32()))),
        pa.field("point", point),
        pa.field("deep", pa.map_(pa.string(), pa.struct([("path", pa.list_(point)), ("cost", pa.decimal128(25, 3))]))),
        pa.field("code", pa.binary(5)),
        pa.field("vast", pa.decimal256(60, 10)),
    ]
    table = pa.table([pa.array([value(f) for _ in range(rows)], f.type) for f in fields], pa.schema(fields))
    pages = {"data_page_size": rows, "write_batch_size": rows // 4, "store_schema": False}
    encodings = {"numbers.list.element": "DELTA_BINARY_PACKED", "point.id": "BYTE_STREAM_SPLIT", "code": "DELTA_BYTE_ARRAY"}
    pq.write_table(table, folder / "v1.parquet", dictionary_pagesize_limit=rows * 2, row_group_size=rows * 2 // 3, **pages)
    pq.write_table(
        table, folder / "v2.parquet", data_page_version="2.0", use_dictionary=False, column_encoding=encodings, **pages
    )
    with duckdb.connect() as db:
        db.from_arrow(table.drop_columns("vast")).write_parquet(str(folder / "duckdb.parquet"))


def spell_nested(column: pa.Array) -> tuple[str, list[Any]]:
    kind = column.type

    def parts(values: pa.Array) -> tuple[str, list[str]]:
        name, spelled = spell(values)
        zero = {struct.pack(">d", -0.0).hex(): "0" * 16}  # a nested value has one zero
        return name, ["null" if v is None else zero.get(v, str(v)) for v in spelled]

    if pa.types.is_struct(kind):
        members = [parts(member) for member in column.flatten()]
        name = "(" + ", ".join(f"{field.name} {of}" for field, (of, _) in zip(kind, members, strict=True)) + ")"
        rows = [list(row) for row in zip(*(values for _, values in members), strict=True)]
    else:
        (name, elements), offsets = parts(column.values), column.offsets.to_pylist()
        name += "{}" if pa.types.is_map(kind) else "[]"
        rows = [elements[start:end] for start, end in pairwise(offsets)]
    return name, [f"[{','.join(row)}]" if ok else None for row, ok in zip(rows, column.is_valid().to_pylist(), strict=True)]


def spell(column: pa.Array) -> tuple[str, list[Any]]:
    """Gives gqe's name for a column's type, and values that print as gqe holds them."""
    kind = column.type

    def each(values: pa.Array, convert: Callable[[Any], Any]) -> list[Any]:
        return [None if v is None else convert(v) for v in values.to_pylist()]

    if pa.types.is_nested(kind):
        return spell_nested(column)
    if pa.types.is_fixed_size_binary(kind):
        return spell(column.cast(pa.binary()))
    if pa.types.is_decimal(kind) and kind.precision > 38:
        return spell(pa.array(each(column, float), pa.float64()))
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
    name = TYPE_NAMES[str(kind)]
    if name == "UUID":
        return name, each(column, lambda v: v.int - 2**127)
    if name in ("VARCHAR", "JSON", "BLOB"):
        return name, each(column.cast(pa.binary()), bytes.hex)
    if name in ("FLOAT", "DOUBLE"):
        return name, each(column, lambda v: "nan" if math.isnan(v) else struct.pack(">d", v).hex())
    return name, each(column.cast(pa.int32()) if name == "DATE" else column, int)


def read_with_duckdb(db: duckdb.DuckDBPyConnection, path: Path) -> pa.Table:
    file = db.read_parquet(str(path))
    table = file.to_arrow_table()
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
    for path in sorted(folder.rglob("*.parquet")):
        file = path.relative_to(folder)
        if file.name in OTHERWISE_CHECKED:
            continue
        try:
            table = pq.read_table(path) if reader == "pyarrow" else read_with_duckdb(db, path)
        except pa.ArrowInvalid as error:
            print(f"pyarrow cannot read {file}, so DuckDB does: {error}", file=sys.stderr)
            table = read_with_duckdb(db, path)
        for name, column in zip(table.column_names, table.columns, strict=True):
            kind, values = spell(column.combine_chunks())
            if file.name == "nested_structs.rust.parquet":  # its timestamps have only the old annotation: no zone in DuckDB
                kind = kind.replace(" WITH TIME ZONE", "")
            text = "".join(f"{'null' if v is None else v}\n" for v in values)
            yield f"{file}\t{name}\t{kind}\t{len(values)}\t{hashlib.sha256(text.encode()).hexdigest()[:12]}"


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", folder, rows]:
            write(Path(folder), int(rows))
        case ["write-nested", folder, rows]:
            write_nested(Path(folder), int(rows))
        case ["describe", reader, folder]:
            print(*describe(reader, Path(folder)), sep="\n")
        case ["text", path]:
            texts = duckdb.read_parquet(path).project("coalesce(columns(*)::varchar, 'NULL')").fetchall()
            print(*(value for column in zip(*texts, strict=True) for value in column), sep="\n")
        case _:
            sys.exit(__doc__)
