"""Ranks, a server, and the shuffle by itself."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gqe
from gqe import _library
from programs import totals


def test_ranks() -> None:
    with gqe.Engine(device="cpu", ranks=2, raise_on_fail=True) as engine:
        assert_frame_equal(totals(100_000).collect(engine=engine), totals(100_000).collect(engine="streaming"))
        assert engine.last_stats and engine.last_stats["ranks"] == 2 and engine.last_stats["shuffled_bytes"] > 0


@pytest.fixture
def server(tmp_path: Path) -> Iterator[str]:
    command: list[str | Path] = [_library.command(), "serve", "--listen", "127.0.0.1:0", "--allow-dir", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | {"GQE_TOKEN": "sesame"}) as process:
        assert process.stderr
        yield next(entry["address"] for entry in map(json.loads, process.stderr) if "address" in entry)
        process.terminate()
        process.communicate()
    assert process.returncode == 0


def test_a_server(server: str, tmp_path: Path) -> None:
    with gqe.Engine(connect=server, token="sesame", raise_on_fail=True) as engine:
        totals().sink_parquet(tmp_path / "t.parquet", engine=engine)
        assert pl.scan_parquet(tmp_path / "t.parquet").select(pl.col("v").min()).collect(engine=engine).item() == 993
        assert engine.sql("show tables").to_polars().is_empty()
        engine.register("t", {"k": [1, 7]})
        assert engine.sql("select k from t where k = ?", [7]).to_polars().item() == 7
    with pytest.raises(gqe.Error, match="token"):
        gqe.Engine(connect=server, token="wrong")


def rows(rank: int, count: int = 5000) -> pl.DataFrame:
    number = pl.int_range(rank * count, (rank + 1) * count)
    return pl.select(id=number, key=pl.when(number % 9 > 0).then(number % 101), text=number.cast(pl.String))


@pytest.mark.parametrize("by", ["hash", "range"])
def test_a_shuffle_between_ranks(by: str) -> None:
    ranks = [gqe.shuffle.Rank(device="cpu", listen="127.0.0.1:0", secret="sesame") for _ in range(2)]

    def take_part(n: int) -> dict[int, pl.DataFrame]:
        with ranks[n] as rank:
            rank.join([str(other.address) for other in ranks])
            with getattr(rank, f"by_{by}")(rows(n), "key", partitions=5) as shuffle:
                shuffle.insert(rows(n))
                return {partition: pl.DataFrame(table) for partition, table in shuffle.extract()}

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(take_part, range(2))
    assert (sorted(first), sorted(second)) == ([0, 2, 4], [1, 3])
    parts = [part for _, part in sorted((first | second).items())]
    assert sum(part["key"].n_unique() for part in parts) == 102
    assert_frame_equal(pl.concat(parts).sort("id"), pl.concat([rows(0), rows(1)]))
    assert pl.concat(part["key"].sort() for part in parts).is_sorted() == (by == "range")


def test_a_partition_larger_than_the_budget() -> None:
    data = pl.select(key=pl.lit(1), id=pl.int_range(1_000_000), kind=pl.lit("a", pl.Categorical))
    with gqe.shuffle.Rank(device="cpu", host_memory="8MiB") as rank, rank.by_hash(data, "key", partitions=1) as shuffle:
        shuffle.insert(data)
        pieces = [table.to_polars() for _, table in shuffle.extract(rows=100_000)]
    assert len(pieces) > 2 and pl.concat(pieces).equals(data.cast({"kind": pl.String}))


def test_a_shuffle_misused() -> None:
    rank = gqe.shuffle.Rank(device="cpu")
    with pytest.raises(gqe.QueryError, match="does not listen"):
        rank.join(["127.0.0.1:1"])
    with pytest.raises(gqe.QueryError, match='no column "z"'):
        rank.by_hash(rows(0), "z", partitions=2)
    with pytest.raises(gqe.Error, match="one partition"):
        rank.by_hash(rows(0), "key", partitions=0)
    shuffle = rank.by_hash(rows(0), "key", partitions=2)
    with pytest.raises(gqe.QueryError, match="3 columns"):
        shuffle.insert({"key": [1]})
    shuffle.insert(rows(0))
    partitions = shuffle.extract()
    next(partitions)
    rank.close()
    with pytest.raises(gqe.QueryError, match="closed"):
        next(partitions)


def test_a_rank_that_leaves_fails_the_other() -> None:
    ranks = [gqe.shuffle.Rank(device="cpu", listen="127.0.0.1:0") for _ in range(2)]
    for rank in ranks:
        rank.join([str(other.address) for other in ranks])
    with pytest.raises(gqe.QueryError, match="joins once"):
        ranks[0].join([str(ranks[0].address)])
    stays, _ = (rank.by_hash(rows(0), "key", partitions=2) for rank in ranks)
    ranks[1].close()
    with pytest.raises(gqe.TransientError):
        list(stays.extract())
    ranks[0].close()
