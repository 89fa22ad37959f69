"""Each way in which Polars reaches an engine, and falling back."""

from __future__ import annotations

import asyncio
import io
from pathlib import Path
from typing import Any

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gqe
from gqe import _polars
from programs import eventually, totals

STATS = {"seconds", "rows", "device", "fallbacks", "ranks", "stages", "retries", "shuffled_bytes", "peak_bytes", "spilled_bytes"}


def expected(query: pl.LazyFrame) -> pl.DataFrame:
    return query.collect(engine="streaming")


def stats(engine: gqe.Engine) -> dict[str, Any]:
    assert engine.last_stats is not None and engine.last_stats.keys() >= STATS
    return engine.last_stats


def unsupported() -> pl.LazyFrame:
    """Polars does not promise its hashes, so gqe can never give them."""
    return totals().select(pl.col("v").hash())


def many(rows: int) -> pl.LazyFrame:
    return pl.select(a=pl.int_range(rows)).lazy().sort("a", descending=True)


def test_collect(engine: gqe.Engine) -> None:
    assert engine.last_stats is None
    assert_frame_equal(totals().collect(engine=engine), expected(totals()))
    assert (stats(engine)["native"], stats(engine)["rows"], stats(engine)["device"]) == (True, 7, "cpu")
    assert engine.sql("show tables").to_polars().is_empty()


def test_execute_and_explain(engine: gqe.Engine) -> None:
    assert totals().execute(engine=engine).n_rows_total == 7
    assert stats(engine)["native"] and "AGGREGATE" in totals().explain(engine=engine)


def test_a_frame_outlives_its_engine() -> None:
    with gqe.Engine(raise_on_fail=True) as engine:
        frame = totals().collect(engine=engine)
    assert_frame_equal(frame, expected(totals()))
    engine.close()
    with pytest.raises(gqe.QueryError, match="closed"):
        totals().collect(engine=engine)


def test_collect_all() -> None:
    engine = gqe.Engine()
    queries = [totals(), unsupported(), totals(5)]
    with pytest.warns(gqe.FallbackWarning):
        frames = pl.collect_all(queries, engine=engine)
    assert all(frame.equals(expected(query)) for frame, query in zip(frames, queries, strict=True))
    assert not stats(engine)["native"]


def test_async_and_background(engine: gqe.Engine) -> None:
    async def main() -> list[pl.DataFrame]:
        with pytest.raises(gqe.UnsupportedError):
            await unsupported().collect_async(engine=engine)
        return [await totals().collect_async(engine=engine), *await pl.collect_all_async([totals()], engine=engine)]

    for frame in [*asyncio.run(main()), totals().collect(engine=engine, background=True).fetch_blocking()]:
        assert_frame_equal(frame, expected(totals()))


@pytest.mark.parametrize("size", [None, 70_000])
def test_collect_batches(engine: gqe.Engine, size: int | None) -> None:
    batches = list(many(300_000).collect_batches(engine=engine, chunk_size=size))
    assert [batch.height for batch in batches] == [70_000] * 4 + [20_000] if size else len(batches) > 1
    assert pl.concat(batches)["a"].equals(pl.int_range(299_999, -1, -1, eager=True))
    assert stats(engine)["rows"] == 300_000


def test_batches_that_are_lazy_empty_dropped_or_arrow(engine: gqe.Engine) -> None:
    import pyarrow as pa

    waiting = unsupported().collect_batches(engine=engine, lazy=True)
    with pytest.raises(gqe.UnsupportedError):
        next(waiting)
    assert list(totals(0).collect_batches(engine=engine)) == []
    assert next(many(500_000).collect_batches(engine=engine, chunk_size=2))["a"].to_list() == [499_999, 499_998]
    eventually(lambda: engine.sql("show tables").to_polars().is_empty())
    assert pa.table(totals().collect_batches(engine=engine)).num_rows == 7


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("kind", ["parquet", "ipc", "csv", "ndjson"])
def test_file_sinks(engine: gqe.Engine, tmp_path: Path, kind: str, lazy: bool) -> None:
    query = many(140_000 if kind == "parquet" else 9).with_columns(b=pl.lit("é;"))
    options: dict[str, Any] = {"mkdir": True, **({"separator": ";"} if kind == "csv" else {})}
    later = getattr(query, f"sink_{kind}")(tmp_path / "new/ours", engine=engine, lazy=lazy, **options)
    if lazy:
        assert not (tmp_path / "new").exists()
        pl.collect_all([later], engine=engine)
    assert stats(engine)["native"]
    read = getattr(pl, f"scan_{kind}")(tmp_path / "new/ours", **({"separator": ";"} if kind == "csv" else {}))
    assert_frame_equal(expected(read), expected(query), check_dtypes=kind in ("parquet", "ipc"))


def test_other_targets(engine: gqe.Engine, tmp_path: Path) -> None:
    buffer, heights = io.BytesIO(), list[int]()
    totals(0).sink_csv(buffer, engine=engine)
    assert buffer.getvalue() == b"k,v\n"
    totals().sink_parquet(pl.PartitionBy(tmp_path, key="k"), engine=engine)
    assert len(list(tmp_path.iterdir())) == 7
    totals().sink_batches(lambda batch: heights.append(batch.height), chunk_size=4, engine=engine)
    assert heights == [4, 3] and stats(engine)["native"]


def test_a_sink_keeps_to_the_budget(tmp_path: Path) -> None:
    numbers = pl.select(a=pl.int_range(1500) * 2**40).lazy()
    query = numbers.join(numbers, how="cross").sort("a_right", "a")
    with gqe.Engine(device="cpu", host_memory="16MiB", raise_on_fail=True) as engine:
        query.sink_ipc(tmp_path / "out", engine=engine)
    assert stats(engine)["peak_bytes"]["host"] <= 16 << 20 and stats(engine)["spilled_bytes"]["disk"] > 0
    assert pl.read_ipc(tmp_path / "out").equals(expected(query))


def test_a_late_failure_keeps_its_class(engine: gqe.Engine, tmp_path: Path) -> None:
    query = pl.select(a=pl.int_range(2_000_000)).lazy().select((pl.col("a") + (2**31 - 1_999_990)).cast(pl.Int32))
    with pytest.raises(pl.exceptions.InvalidOperationError):
        query.sink_ipc(tmp_path / "out", engine=engine)
    with pytest.raises(pl.exceptions.InvalidOperationError):
        list(query.collect_batches(engine=engine))


def test_affinity(engine: gqe.Engine) -> None:
    engine.raise_on_fail = False
    with pl.Config(engine_affinity=engine):
        assert pl.DataFrame({"a": [1, 2]}).filter(pl.col("a") > 1).height == 1 and engine.last_stats is None
        assert totals().collect().height == 7 and stats(engine)["native"]
        with pytest.warns(gqe.FallbackWarning):
            assert unsupported().collect().height == 7


@pytest.mark.parametrize("way", ["collect", "batches", "sink"])
def test_a_fallback_warns_once(tmp_path: Path, way: str) -> None:
    engine = gqe.Engine()
    with pytest.warns(gqe.FallbackWarning, match="hash") as warned:
        if way == "sink":
            unsupported().sink_ipc(tmp_path / "out", engine=engine)
            frame = pl.read_ipc(tmp_path / "out")
        elif way == "batches":
            frame = pl.concat(unsupported().collect_batches(engine=engine))
        else:
            frame = unsupported().collect(engine=engine)
    assert [warning.filename for warning in warned] == [__file__]
    assert_frame_equal(frame, expected(unsupported()))
    assert not stats(engine)["native"] and "hash" in stats(engine)["fallbacks"][0]["reason"]


@pytest.mark.skipif(pl.__version__ >= "2", reason="Polars 2 has no with_context")
@pytest.mark.filterwarnings("ignore")
def test_a_fallback_that_cannot_stream() -> None:
    query: Any = pl.LazyFrame({"a": [1]})
    assert query.with_context(pl.LazyFrame({"b": [2]})).select("b").collect(engine=gqe.Engine()).item() == 2


def test_raise_on_fail(engine: gqe.Engine) -> None:
    with pytest.raises(NotImplementedError, match="hash"):
        unsupported().collect(engine=engine)


def test_the_querys_own_errors_do_not_warn(recwarn: pytest.WarningsRecorder, tmp_path: Path) -> None:
    with pytest.raises(pl.exceptions.ColumnNotFoundError):
        totals().select("z").collect(engine=gqe.Engine())
    with pytest.raises(FileNotFoundError):
        pl.scan_parquet(tmp_path / "none").collect(engine=gqe.Engine())
    assert not recwarn


@pytest.mark.parametrize("kind", ["frame", "element", "group"])
def test_gqe_runs_what_a_python_function_needs(kind: str) -> None:
    engine, calls = gqe.Engine(), list[object]()

    def noting(value: Any) -> Any:  # noqa: ANN401
        calls.append(value)
        return value

    query = {
        "frame": totals().map_batches(noting),
        "element": totals().with_columns(pl.col("v").map_elements(noting, pl.Int64)),
        "group": totals().group_by("k").map_groups(noting, schema=totals().collect_schema()).sort("k"),
    }[kind]
    with pytest.warns(gqe.FallbackWarning, match="Python function") as warned:
        frame = query.collect(engine=engine)
    assert_frame_equal(frame, expected(totals()))
    assert len(warned) == 1 and len(calls) == (1 if kind == "frame" else 7)
    assert not stats(engine)["native"] and [part["rows"] for part in stats(engine)["parts"]] == [7]


@pytest.mark.parametrize(
    ("owner", "name", "value", "reason"),
    [
        (_polars, "_IR_VERSIONS", (), "version"),
        (_polars, "Query", None, "failed to read"),
        (_polars, "Query", lambda *_: pl.select("missing"), "failed to read"),
        (_polars.Translation, "restore", lambda _, frame: frame.cast(pl.String), "Polars expects"),
    ],
)
def test_surprises_fall_back(monkeypatch: pytest.MonkeyPatch, owner: object, name: str, value: object, reason: str) -> None:
    monkeypatch.setattr(owner, name, value)
    with pytest.warns(gqe.FallbackWarning, match=reason):
        assert_frame_equal(totals().collect(engine=gqe.Engine()), expected(totals()))


def test_code_for_cudf_polars(tmp_path: Path) -> None:
    engine = gqe.Engine()
    with gqe.use_as_gpu_engine(engine):
        assert totals().collect(engine="gpu").height == stats(engine)["rows"] == 7
        assert pl.collect_all([totals(3)], engine=pl.GPUEngine(executor="streaming"))[0].height == stats(engine)["rows"] == 3
        totals(2).sink_parquet(tmp_path / "out", engine="gpu")
        assert stats(engine)["rows"] == 2
        with pytest.raises(gqe.UnsupportedError, match="hash"):
            unsupported().collect(engine=pl.GPUEngine(raise_on_fail=True))
        with pytest.raises(gqe.UnsupportedError, match="CUDA_VISIBLE_DEVICES"):
            totals().collect(engine=pl.GPUEngine(device=1))
    with pytest.raises(ModuleNotFoundError, match="cudf"):
        totals().collect(engine="gpu")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "tpu"}, "no device"),
        ({"host_memory": "lots"}, "lots"),
        ({"host_memory": 0}, "above zero"),
        ({"threads": "two"}, "threads"),
        ({"ranks": 1000}, "ranks"),
        ({"connect": "127.0.0.1:1", "ranks": 2}, "cannot go with connect"),
        ({"connect": "nowhere"}, "HOST:PORT"),
        ({"token": "secret"}, "for a server"),
    ],
)
def test_bad_options(options: dict[str, Any], message: str) -> None:
    with pytest.raises(gqe.QueryError, match=message):
        gqe.Engine(**options)


def test_the_gpu() -> None:
    with gqe.Engine(device="gpu", gpu_memory="256MiB", raise_on_fail=True) as engine:
        assert_frame_equal(totals().collect(engine=engine), expected(totals()))
        assert stats(engine)["device"] == "gpu" and stats(engine)["peak_bytes"]["gpu"] > 0


def test_gqe_runs_what_a_fold_or_a_rolling_function_needs() -> None:
    engine = gqe.Engine()
    for expr in [pl.fold(pl.lit(0, pl.Int64), lambda a, b: a + b, ["k", "v"]), pl.col("v").rolling_map(pl.Series.sum, 2)]:
        with pytest.warns(gqe.FallbackWarning, match="Python function"):
            assert_frame_equal(totals().select(expr).collect(engine=engine), expected(totals().select(expr)))
        assert [part["rows"] for part in stats(engine)["parts"]] == [7]


def test_a_result_that_cannot_be_restored_falls_back() -> None:
    query = pl.LazyFrame().select(pl.Datetime("ms", "*").to_dtype_expr().default_value())
    with pytest.warns(gqe.FallbackWarning):
        assert query.collect(engine=gqe.Engine()).schema == expected(query).schema


def test_a_newer_polars_gets_one_warning(monkeypatch: pytest.MonkeyPatch, engine: gqe.Engine) -> None:
    monkeypatch.setattr(_polars, "_NEWEST_CHECKED", (1, 0))
    with pytest.warns(RuntimeWarning, match="results of Polars 1.0") as warned:
        pl.collect_all([totals(), totals()], engine=engine)
    assert len(warned) == 1 and stats(engine)["native"]
