"""gqe's shuffle by itself: Arrow rows go to their partitions, between processes and within budgets.

Every rank starts the same shuffles in the same order, and partition p belongs to rank p modulo their number.

    with gqe.shuffle.Rank(listen="127.0.0.1:0") as rank:
        rank.join(addresses)  # every rank's `address`, in one order
        with rank.by_hash(frame, "key", partitions=64) as shuffle:
            shuffle.insert(frame)
            for partition, rows in shuffle.extract():
                ...
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from gqe import _library
from gqe._arrow import Table, table_of
from gqe._engine import Device, Path, Size

__all__ = ["Rank", "Shuffle"]


class Shuffle:
    """One rank's part in an exchange of rows. Closing it before `extract` has ended fails it on the other ranks."""

    def __init__(self, handle: _library.Handle, rank: Rank) -> None:
        self._handle, self._rank = handle, rank  # which closes when nothing refers to it

    def insert(self, data: object) -> None:
        """Copies and routes any table that `gqe.sql` takes. It never waits for another rank."""
        table = table_of(data)
        _library.run("insert", self._handle, table._handle)

    def finish(self) -> None:
        """Says that this rank has no more rows, which `extract` also does."""
        _library.run("insert", self._handle, 0)

    def extract(self, rows: int | None = None) -> Iterator[tuple[int, Table]]:
        """Gives each of this rank's partitions once it is whole, and ends when no other rank needs this one.

        With `rows`, a partition need not fit in memory: it comes in pieces of at least so many rows, and then its rest.
        """
        self.finish()
        while True:
            table, said = _library.run("extract", self._handle, rows or _library.ALL_ROWS)
            if said is None:
                return
            yield said["partition"], Table(table)

    def close(self) -> None:
        self._handle.free()

    def __enter__(self) -> Shuffle:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Rank:
    """One participant: a device, and the budgets that its shuffles share. Without `listen` it is the only one.

    `listen` is HOST:PORT, where port 0 takes a free one. Ranks on other hosts are accepted only with a `secret` that all share.
    """

    def __init__(
        self,
        *,
        device: Device | None = None,
        gpu_memory: Size | None = None,
        host_memory: Size | None = None,
        spill_limit: Size | None = None,
        spill_dir: Path | None = None,
        threads: int | None = None,
        listen: str | None = None,
        secret: str | None = None,
    ) -> None:
        budgets = dict(gpu_memory=gpu_memory, host_memory=host_memory, spill_limit=spill_limit, spill_dir=spill_dir)
        options = _library.as_json(device=device, threads=threads, listen=listen, secret=secret, **budgets)
        self._handle, said = _library.run("rank", options)
        self._handle.free_at_exit()
        self.address: str | None = said.get("address")
        self.device: str = said["device"]

    def join(self, addresses: Sequence[str]) -> None:
        """Takes this rank's place among all ranks' addresses, before any shuffle. It does not wait for the others."""
        _library.run("join", self._handle, json.dumps(list(addresses)).encode())

    def by_hash(self, like: object, keys: str | Sequence[str], *, partitions: int) -> Shuffle:
        """Starts a shuffle of rows with the columns of `like`, whose own are not inserted. Equal keys meet, nulls too."""
        return self._start(like, partitions=partitions, keys=[{"name": name} for name in _names(keys)])

    def by_range(
        self,
        sample: object,
        keys: str | Sequence[str],
        *,
        partitions: int,
        descending: bool | Sequence[bool] = False,
        nulls_last: bool = False,
    ) -> Shuffle:
        """Starts a shuffle into ranges of an order, which are not sorted within. It waits for the other ranks.

        The ranges divide all ranks' samples evenly. A sample may be all of a rank's rows, and is not inserted.
        """
        names = _names(keys)
        down = [descending] * len(names) if isinstance(descending, bool) else descending
        order = [{"name": n, "descending": d, "nulls_first": not nulls_last} for n, d in zip(names, down, strict=True)]
        return self._start(sample, partitions=partitions, keys=order, by_range=True)

    def _start(self, like: object, **routing: object) -> Shuffle:
        table = table_of(like)
        handle, _ = _library.run("shuffle", self._handle, _library.as_json(**routing), table._handle)
        return Shuffle(handle, self)

    def close(self) -> None:
        """Closes the rank's shuffles, and frees its memory."""
        self._handle.close()

    def __enter__(self) -> Rank:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _names(keys: str | Sequence[str]) -> list[str]:
    return [keys] if isinstance(keys, str) else list(keys)
