"""SQL from Python, and Arrow data on its way in and out."""

from __future__ import annotations

import datetime as dt
import pickle
import uuid
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

import gqe
from gqe._arrow import table_of

DATA: dict[str, list[object]] = {"k": [1, 2, None], "s": ["é", None, "a string too long for its view"]}


@pytest.mark.parametrize(
    "table",
    [
        pl.DataFrame(DATA),
        pl.LazyFrame(DATA),
        pd.DataFrame(DATA, index=[7, 8, 9]).astype({"k": "Int64"}),
        pa.table(DATA),
        pa.record_batch(DATA),
        pa.table({name: [column[1], *column] for name, column in DATA.items()}).slice(1),
        DATA,
    ],
    ids=lambda table: type(table).__name__,
)
def test_kinds_of_table(table: object) -> None:
    assert_frame_equal(pl.DataFrame(gqe.sql("from t", t=table)), pl.DataFrame(DATA))
    with pytest.raises(gqe.QueryError, match='no table "t"'):
        gqe.sql("from t")


def test_a_result_is_read_many_times() -> None:
    result = gqe.sql("select range as a from range(?)", [3])
    assert pa.table(result).to_pydict() == result.to_polars().to_dict(as_series=False) == {"a": [0, 1, 2]}
    assert gqe.sql("select max(a) from t", t=result).to_polars().item() == 2 and result.stats["rows"] == 3
    assert gqe.sql("from t where false", t=result).to_polars().schema == {"a": pl.Int64}


def test_polars_own_types() -> None:
    frame = pl.DataFrame(
        {
            "nothing": [None, None],
            "nested": [[{"x": None}], None],
            "wide": pl.Series([2**127 - 1, -1], dtype=pl.Int128),
            "kind": pl.Series(["b", "a"], dtype=pl.Enum(["b", "a"])),
            "unread": pl.Series([1, 2], dtype=pl.UInt128),
        }
    )
    found = gqe.sql("select nothing, nested, wide::varchar, kind from t", t=frame).to_polars()
    assert found.rows() == [(None, [{"x": None}], str(2**127 - 1), "b"), (None, None, "-1", "a")]
    with pytest.raises(gqe.UnsupportedError, match="unread"):
        gqe.sql("select unread + 1 from t", t=frame)
    assert gqe.sql("select count(*) from t", t=pl.DataFrame(height=3)).to_polars().item() == 3


def test_buffers_are_shared_and_chunks_kept() -> None:
    column = pl.concat([pl.Series("a", [1, 2, 3]), pl.Series("a", [4])], rechunk=False)
    frame = pl.DataFrame({"a": column})
    there_and_back = pa.table(table_of(frame))["a"]
    addresses = [[chunk.buffers()[1].address for chunk in c.chunks] for c in (there_and_back, pa.chunked_array(column))]
    assert addresses[0] == addresses[1] and frame.n_chunks() == 2
    result = gqe.sql("from range(3)")
    assert pa.table(result)[0].chunk(0).buffers()[1].address == result.to_polars().to_arrow()[0].chunk(0).buffers()[1].address


@pytest.mark.parametrize(
    ("value", "type_"),
    [
        (None, '"NULL"'),
        (True, "BOOLEAN"),
        (7, "INTEGER"),
        (2**40, "BIGINT"),
        (2**100, "DECIMAL(31,0)"),
        (0.5, "DOUBLE"),
        (Decimal("-0.050"), "DECIMAL(3,3)"),
        ("it's", "VARCHAR"),
        (b"\0", "BLOB"),
        (dt.date(2024, 2, 29), "DATE"),
        (dt.time(1, 2, 3, 4), "TIME"),
        (dt.datetime(2024, 2, 29, 1), "TIMESTAMP"),
        (dt.datetime(2024, 2, 29, 1, tzinfo=dt.timezone.utc), "TIMESTAMP WITH TIME ZONE"),
        (dt.timedelta(days=-2, microseconds=1), "INTERVAL"),
        ([1, None], "BIGINT[]"),
    ],
)
def test_parameters(engine: gqe.Engine, value: object, type_: str) -> None:
    assert engine.sql("select $v as v, typeof($v) as t", {"v": value}).to_polars().row(0) == (value, type_)


def test_a_uuid_goes_as_text(engine: gqe.Engine) -> None:
    assert engine.sql("select ?::uuid", (uuid.UUID(int=5),)).to_polars().item() == str(uuid.UUID(int=5))


def test_intervals_become_durations(engine: gqe.Engine) -> None:
    found = engine.sql("select i, [{'x': i}] as j, map{1: i} as k from (values (interval '1 month 1 hour'), (null)) t(i)")
    span = dt.timedelta(days=30, hours=1)
    assert found.to_polars().select("i", "j").rows() == [(span, [{"x": span}]), (None, [{"x": None}])]
    assert pa.table(found)["k"].to_pylist() == [[(1, span)], [(1, None)]]
    with pytest.raises(gqe.QueryError, match="too long"):
        engine.sql("select interval 1000000 year")


def test_registered_tables(engine: gqe.Engine, tmp_path: Path) -> None:
    pl.DataFrame(DATA).write_parquet(tmp_path / "t.parquet")
    engine.register("files", tmp_path / "t.parquet")
    engine.register('a "frame"', pl.DataFrame(DATA))
    engine.sql('create table joined as from files join "a ""frame""" using (k)')
    assert engine.sql("select count(*) from joined where k = ?", [2]).to_polars().item() == 1
    assert engine.last_stats and engine.last_stats["native"]
    engine.unregister('a "frame"')
    assert engine.sql("show tables").to_polars().to_series().to_list() == ["files", "joined"]


def test_batches_and_substrait(engine: gqe.Engine) -> None:
    heights = [batch.to_polars().height for batch in engine.sql_batches("from range(300000)")]
    assert len(heights) > 1 and sum(heights) == 300_000
    with pytest.raises(gqe.QueryError, match="plan"):
        engine.substrait({"relations": []})


def test_errors(engine: gqe.Engine) -> None:
    with pytest.raises(gqe.QueryError, match="nope") as raised:
        engine.sql("select 1,\n nope")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.kind, copy.line, copy.column) == ("query", 2, 2) and "^" in str(copy)
    with pytest.raises(gqe.QueryError, match="2 parameters"):
        engine.sql("select ?, ?", [1])
    with pytest.raises(gqe.Error, match="objects"):
        engine.sql("select ?", [object()])
    with pytest.raises(TypeError, match="list or a dict"):
        engine.sql("select ?", "a")
    with pytest.raises(TypeError, match="not a table"):
        gqe.sql("from t", t=7)
    with pytest.raises(gqe.QueryError, match="not a table"):
        gqe.sql("from t", t=pa.chunked_array([[1]]))
    with pytest.raises(TypeError, match="one process"):
        pickle.dumps(engine)


def test_a_stream_that_fails() -> None:
    def batches() -> Iterator[pa.RecordBatch]:
        yield pa.record_batch(DATA)
        raise OSError("the disk is on fire")

    with pytest.raises(gqe.QueryError, match="on fire"):
        gqe.sql("from t", t=pa.RecordBatchReader.from_batches(pa.record_batch(DATA).schema, batches()))


def test_repeated_names_get_a_number() -> None:
    assert gqe.sql("select 1 a, 2 a, 3 a_1, 4 a").to_polars().row(0, named=True) == {"a": 1, "a_2": 2, "a_1": 3, "a_3": 4}


def test_the_offsets_of_a_long_constant_list_are_found_once() -> None:
    """The texts of a large Enum are read like this."""
    query = "explain select list_at_offset($1, list_offsets($1), range) as s from range(3)"
    plan = str(gqe.sql(query, [["a"] * 20_000]).to_polars().rows())
    assert "list_at_offset" in plan and "list_offsets" not in plan
