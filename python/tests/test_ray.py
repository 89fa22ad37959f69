"""A real Ray cluster on this machine."""

from __future__ import annotations

import importlib.util
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gqe
from programs import eventually, is_running, totals

# Ray keeps to loopback, and reports nothing.
PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@pytest.mark.full
@pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs Ray")
def test_on_ray(tmp_path: Path) -> None:
    """It runs in a network namespace that has only loopback, so nothing that Ray tries can leave."""
    command = ["unshare", "--map-root-user", "--net", "sh", "-ec", 'ip link set lo up; exec "$0" "$1"', sys.executable, __file__]
    done = subprocess.run(
        command, env=os.environ | PRIVATE | {"HOME": str(tmp_path)}, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0 and "all held" in done.stdout, done.stdout + done.stderr


def lost_ranks_are_replaced() -> None:
    import ray

    import gqe.ray

    query = totals(50_000)

    def runs_on(engine: gqe.Engine) -> int:
        assert_frame_equal(query.collect(engine=engine), query.collect(engine="streaming"))
        return int((engine.last_stats or {})["ranks"])

    with pytest.raises(gqe.ResourceError, match="Ray has 0"):
        gqe.ray.Engine(device="gpu")
    with pytest.raises(gqe.ResourceError, match="lots"):
        gqe.ray.Engine(host_memory="lots")
    with gqe.ray.Engine(ranks=3, threads=1, raise_on_fail=True) as engine:
        engine.register("t", {"a": [1, 2]})
        eventually(lambda: runs_on(engine) == 3)
        before = [rank["pid"] for rank in engine.ranks()]
        os.kill(before[0], signal.SIGKILL)  # the one that the engine talks to, and which has the table
        assert engine.sql("select sum(a) from t").to_polars().item() == 3
        ray.kill(engine._ranks[2], no_restart=False)
        eventually(lambda: not is_running(before[2]))
        eventually(lambda: runs_on(engine) == 3)
        after = [rank["pid"] for rank in engine.ranks()]
        assert [old == new for old, new in zip(before, after, strict=True)] == [False, True, False]
    eventually(lambda: not any(map(is_running, after)))


class Shuffler:
    def __init__(self) -> None:
        self.rank = gqe.shuffle.Rank(host_memory="64MiB", listen="127.0.0.1:0")

    def address(self) -> str | None:
        return self.rank.address

    def count(self, addresses: list[str], rows: pl.DataFrame) -> list[pl.DataFrame]:
        self.rank.join(addresses)
        with self.rank, self.rank.by_hash(rows, "key", partitions=8) as shuffle:
            shuffle.insert(rows)
            return [pl.DataFrame(part).group_by("key").len() for _, part in shuffle.extract()]


def actors_shuffle() -> None:
    import ray

    actor: Any = ray.remote(Shuffler)
    actors = [actor.remote() for _ in range(2)]
    addresses = ray.get([actor.address.remote() for actor in actors])
    rows = pl.select(key=pl.int_range(100_000) % 1000)
    counts = pl.concat(part for parts in ray.get([actor.count.remote(addresses, rows) for actor in actors]) for part in parts)
    assert counts.sort("key").rows() == [(key, 200) for key in range(1000)]


if __name__ == "__main__":
    import tempfile
    from unittest import mock

    import ray

    # Ray's API server asks the clouds' metadata addresses where it is, even without a dashboard or usage statistics, so it is
    # not started. A node with TPUs would ask too.
    with tempfile.TemporaryDirectory() as scratch, mock.patch("ray._private.node.Node.start_api_server"):
        options: dict[str, Any] = dict(num_cpus=2, num_gpus=0, resources={"TPU": 0}, object_store_memory=100 << 20)
        ray.init(address="local", include_dashboard=False, _temp_dir=scratch, **options)
        try:
            lost_ranks_are_replaced()
            actors_shuffle()
        finally:
            ray.shutdown()
    print("all held")
