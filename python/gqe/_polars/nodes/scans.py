"""Scans of files, which gqe reads itself.

It reads them strictly (gqe.Files in gqe.proto): whatever Polars would repair, convert or reject by its options is an error of
gqe's, after which Polars runs the query. So the options that Polars does not show cannot change a result.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from ... import _plan as p
from ..._plan import relations
from ..._plan.substrait import detail
from ..dtypes import DType, holds, member_names, physical
from ..errors import Unsupported, fail
from ..frame import Frame
from ..functions.casts import cast, is_large_enum, joined_codes
from ..query import Node, Query, plan_node
from ..value import Value, constant, held
from .columns import filtered
from .combining import stacked
from .ordering import indexed

_PATH_COLUMN = "__gqe_path"
_MOST_TEXT_FILES = 256  # each is a scan of its own, if its rows must tell their file
_DIGITS = {"ms": 3, "us": 6, "ns": 9}
_CONVERTED = (pl.Datetime, pl.Duration, pl.Time, pl.Enum, pl.Int128)
_CSV_DEFAULTS = {
    "eol_char": 10,
    "missing_is_null": True,
    "comment_prefix": None,
    "decimal_comma": False,
    "skip_rows_after_header": 0,
}


class _Stored(NamedTuple):
    """A column as a file has it."""

    name: str
    type: p.Type


class _Format(NamedTuple):
    """The fields of gqe.Files, and each of the columns that are read."""

    fields: dict[str, Any]
    columns: dict[str, _Stored]


@plan_node("Scan")
def _scan(query: Query, node: Node) -> Frame:
    options, schema = node.file_options, query.schema()
    for name in ("deletion_files", "column_mapping", "default_values"):
        if getattr(options, name, None) is not None:
            raise Unsupported(f"a scan with {name}")
    # What each file gives all its rows.
    labels = {} if node.hive_parts is None else pl.DataFrame._from_pydf(node.hive_parts).to_dict()
    if options.include_file_paths is not None:
        labels[options.include_file_paths] = pl.Series(node.paths, dtype=pl.String)
    labels = {name: values for name, values in labels.items() if name in schema}
    index = options.row_index and options.row_index[0]
    stored = {name: dtype for name, dtype in schema.items() if name not in labels and name != index}
    frame = _files(query, node.scan_type, node.paths, stored, labels)
    if options.row_index is not None:
        frame = indexed(frame, *options.row_index)
    if options.n_rows is not None:
        frame = frame.slice(*options.n_rows)
    return frame if node.predicate is None else filtered(*query.context(query.current, frame), node.predicate)


@plan_node("MapFunction.fast_count")
def _count_rows(query: Query, node: Node) -> Frame:
    _, paths, scan_type, _ = node.function
    rows = _files(query, scan_type, paths, {}, {}).rows
    relation, _, (count,) = p.summarize(rows.groups, [rows.count()])
    ((name, dtype),) = query.schema().items()
    return Frame.of(relation, {name: Value(p.cast(count, physical(dtype)), dtype)}, ordered=True)


def _files(
    query: Query, scan_type: Sequence[str], paths: Sequence[str], stored: Mapping[str, DType], labels: Mapping[str, pl.Series]
) -> Frame:
    kind = scan_type[0]
    if kind not in _FORMATS:
        raise Unsupported(f"a scan of {kind}")
    if not paths:
        columns = {p.Column(): dtype for dtype in (*stored.values(), *(values.dtype for values in labels.values()))}
        relation = relations.Constants({column: physical(dtype) for column, dtype in columns.items()}, [])
        return Frame.of(relation, dict(zip([*stored, *labels], map(Value, columns, columns.values()), strict=True)), ordered=True)
    if any(holds(values.dtype, pl.Time) or getattr(values.dtype, "time_unit", None) == "ns" for values in labels.values()):
        raise Unsupported("a partition key with nanoseconds")
    places = [_place(path, scan_type[2:]) for path in paths]
    form = _FORMATS[kind](query, json.loads(scan_type[1]), paths, stored)
    if not labels:
        return _read(query, form, places, stored)
    if kind == "parquet":
        form.fields["pathColumn"] = _PATH_COLUMN
        form.columns[_PATH_COLUMN] = _Stored(_PATH_COLUMN, p.VARCHAR)
        frame = _read(query, form, places, {**stored, _PATH_COLUMN: pl.String()})
        file = p.call("list_position", p.literal(tuple(places), p.list_of(p.VARCHAR)), frame.columns[_PATH_COLUMN].expr)
        file = p.coalesce(file, fail(Unsupported, "a path that gqe spells otherwise", p.INTEGER))
        more = {name: Value(_label(values, file), values.dtype) for name, values in labels.items()}
        return Frame.over(frame.rows, {**frame.columns, **more}, ordered=True)
    if len(paths) > _MOST_TEXT_FILES:
        raise Unsupported(f"the paths of over {_MOST_TEXT_FILES} text files as a column")
    parts = []
    for i, place in enumerate(places):
        frame = _read(query, form, [place], stored)
        more = {name: constant(values[i], values.dtype) for name, values in labels.items()}
        parts.append(Frame.over(frame.rows, {**frame.columns, **more}, ordered=True))
    return stacked(parts, ordered=True)


def _label(values: pl.Series, file: p.Expr) -> p.Expr:
    return p.call("list_extract", p.literal(held(values, pl.List(values.dtype)), p.list_of(physical(values.dtype))), file)


def _place(path: str, cloud_options: Sequence[str]) -> str:
    if any(mark in path for mark in "*?["):
        raise Unsupported(f"the path {path}, which gqe would take for a pattern")
    path = path.removeprefix("file://") if path.startswith("file:///") and "%" not in path else path
    if "://" not in path:
        return os.path.realpath(path) if ".." in path else os.path.abspath(path)
    given = [json.loads(text) or {} for text in cloud_options]
    if not path.startswith(("s3://", "http://", "https://")) or any(
        o.get("config") or o.get("credential_provider") for o in given
    ):
        raise Unsupported("a scan of a URL that is not S3 or HTTP, or that has storage options or a credential provider")
    return path


def _read(query: Query, form: _Format, places: Sequence[str], dtypes: Mapping[str, DType]) -> Frame:
    files = {
        "items": [{"uriFile": place} for place in places],
        "advancedExtension": {"enhancement": detail("Files", form.fields)},
    }
    fields, columns = {}, {}
    for name, dtype in dtypes.items():
        column, stored = p.Column(), form.columns[name]
        fields[column] = ((stored.name, *member_names(dtype)), stored.type)
        columns[name] = Value(_converted(query, column, stored.type, dtype), dtype)
    return Frame.of(relations.Read({"localFiles": files}, fields), columns, ordered=True)


def _converted(query: Query, column: p.Expr, stored: p.Type, dtype: DType) -> p.Expr:
    if stored == p.TIMESTAMP:
        micros = p.retype(column, p.BIGINT)
        return micros if dtype.time_unit == "us" else p.call("*", micros, p.integer(1000))
    if not isinstance(dtype, pl.Enum):
        return column
    code = joined_codes(query, column, dtype) if is_large_enum(dtype) else cast(Value(column, pl.String()), dtype).expr
    return p.when(p.not_null(column), p.coalesce(code, fail(Unsupported, "no such category", p.UINTEGER)))


def _refuse(name: str, dtype: DType, kind: str) -> Unsupported:
    return Unsupported(f"the column {name!r} of the dtype {dtype} in {kind}")


def _parquet(query: Query, options: Mapping[str, Any], paths: Sequence[str], stored: Mapping[str, DType]) -> _Format:
    if options.get("decryption_properties") is not None:
        raise Unsupported("encrypted Parquet")
    if options["schema"] is not None:
        own = pl.read_parquet_schema(paths[0])
        if set(own) != set(options["schema"]["fields"]) or any(own[name] != dtype for name, dtype in stored.items()):
            raise Unsupported("a scan of Parquet with another schema than its files have")
    ticks, columns = {}, {}
    for name, dtype in stored.items():
        if isinstance(dtype, pl.Datetime | pl.Time):
            ticks[name] = _DIGITS[getattr(dtype, "time_unit", "ns")]
        # Polars gives milliseconds for a duration that is stored in seconds too.
        elif dtype == pl.Duration("ms") or dtype == pl.Int128 or dtype.is_nested() and holds(dtype, *_CONVERTED):
            raise _refuse(name, dtype, "Parquet")
        columns[name] = _Stored(name, p.VARCHAR if isinstance(dtype, pl.Enum) else physical(dtype))
    return _Format({"ticks": ticks, "missingColumns": len(paths) > 1 and query.hidden.inserts_columns}, columns)


def _ndjson(query: Query, options: Mapping[str, Any], paths: Sequence[str], stored: Mapping[str, DType]) -> _Format:
    for name, dtype in stored.items():
        if holds(dtype, *_CONVERTED, pl.Date, pl.Decimal, pl.Binary, pl.Array, pl.Float16, pl.Null):
            raise _refuse(name, dtype, "NDJSON")
    return _Format({"format": "JSON_LINES"}, {name: _Stored(name, physical(dtype)) for name, dtype in stored.items()})


def _csv(query: Query, options: Mapping[str, Any], paths: Sequence[str], stored: Mapping[str, DType]) -> _Format:
    options = {**options, **options["parse_options"]}
    for name, default in _CSV_DEFAULTS.items():
        if options[name] != default:
            raise Unsupported(f"the option {name} of a scan of CSV")
    nulls = options["null_values"] or {"AllColumns": []}
    if "Named" in nulls or options["skip_rows"] and options["skip_lines"]:
        raise Unsupported("a scan of CSV with null values by column, or with both skip_rows and skip_lines")
    given = list(options["schema"]["fields"]) if options["schema"] else []
    by_header = options["has_header"] and query.version >= (2, 0)  # before that, a schema goes by place
    fields = {
        "format": "CSV",
        "delimiter": chr(options["separator"]),
        "quote": chr(options["quote_char"]) if options["quote_char"] else "",
        "header": options["has_header"],
        "skipLines": options["skip_rows"] + options["skip_lines"],
        "names": options["column_names_overwrite"] or ([] if by_header else given),
        "width": len(given),
        "nulls": nulls.get("AllColumns", [nulls.get("AllColumnsSingle")]),
    }
    columns = {}
    for name, dtype in stored.items():
        own = name
        if not options["has_header"] and name not in fields["names"]:
            number = name.removeprefix("column_")
            own = f"column{int(number) - (query.version < (2, 0))}" if number.isdecimal() else name
        columns[name] = _Stored(own, _csv_type(name, dtype))
    return _Format(fields, columns)


def _csv_type(name: str, dtype: DType) -> p.Type:
    if isinstance(dtype, pl.Enum | pl.Categorical | pl.String):
        return p.VARCHAR
    if isinstance(dtype, pl.Datetime) and dtype.time_zone is None and dtype.time_unit != "ms":
        return p.TIMESTAMP
    if dtype.is_numeric() and dtype != pl.Float16 or dtype in (pl.Boolean, pl.Date):
        return physical(dtype)
    raise _refuse(name, dtype, "CSV")


_FORMATS = {"parquet": _parquet, "csv": _csv, "ndjson": _ndjson}
