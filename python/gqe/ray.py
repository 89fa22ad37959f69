"""A cluster of gqe's ranks as Ray actors, one for each GPU. Ray places them, and replaces any that is lost.

with gqe.ray.Engine() as engine:
    frame = lazy_frame.collect(engine=engine)
"""

from __future__ import annotations

import collections
import contextlib
import ctypes
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

import gqe
from gqe import _library
from gqe._arrow import Table, table_of
from gqe._connection import Connection
from gqe._engine import Path, Size

__all__ = ["Engine"]

_T = TypeVar("_T")
_SET_PARENT_DEATH_SIGNAL = 1


@dataclass
class _Setup:
    flags: list[str]
    environment: dict[str, str]  # the secrets, which a command line would show to other users
    loopback: bool


class _Roll:
    """Where each rank was last seen, so that one which starts finds the others."""

    def __init__(self) -> None:
        self._addresses: dict[int, str] = {}

    def enter(self, number: int, address: str) -> list[str]:
        self._addresses[number] = address
        return list(self._addresses.values())


class _Rank:
    """Runs `gqe worker`. Each of the two ends when the other does, so Ray's care for the actor covers the rank."""

    def __init__(self, number: int, setup: _Setup, roll: Any) -> None:  # noqa: ANN401
        host = "127.0.0.1" if setup.loopback else ray.util.get_node_ip_address()
        with socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as free:
            self._address = (f"[{host}]" if ":" in host else host) + f":{free.getsockname()[1]}"
        joins = [f"--join={address}" for address in ray.get(roll.enter.remote(number, self._address))]
        prctl = ctypes.CDLL(None).prctl
        self._worker = subprocess.Popen(
            [_library.command(), "worker", f"--listen={self._address}", *joins, *setup.flags],
            env=os.environ | setup.environment,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL),
        )
        self._joined = threading.Event()
        self._said: collections.deque[str] = collections.deque(maxlen=5)
        watcher = threading.Thread(target=self._watch, daemon=True)
        watcher.start()
        while not self._joined.wait(0.05):
            if not watcher.is_alive():
                raise gqe.ResourceError(f"rank {number} did not start: {''.join(self._said).strip()}")

    def _watch(self) -> None:
        for line in self._worker.stderr or ():
            entry = {}
            with contextlib.suppress(ValueError):
                entry = dict(json.loads(line)) if line.startswith("{") else {}
            if entry.get("msg") == "joined":
                self._joined.set()
            elif entry.get("level") != "INFO":
                self._said.append(line)
                sys.stderr.write(line)
        if self._joined.is_set():
            os._exit(1)

    def describe(self) -> dict[str, Any]:
        return {"address": self._address, "pid": self._worker.pid, "node": ray.get_runtime_context().get_node_id()}


class Engine(gqe.Engine):
    """A `gqe.Engine` over the Ray cluster that `ray.init` reached. Budgets and threads are each rank's.

    `ranks` is by default the cluster's GPUs; with `device="cpu"`, or if it has none, its nodes. Queries read only the files under
    `allow_dirs`, which every node must see at the same paths. On one node, ranks listen on loopback. Between nodes they need
    `tls_cert` and `tls_key`, valid for the nodes' addresses, or else `insecure=True`. Either way a random secret admits only this
    engine. `timeout` is how many seconds to wait for ranks to start, or to be replaced.
    """

    def __init__(
        self,
        *,
        ranks: int | None = None,
        device: gqe._engine.Device = "auto",
        gpu_memory: Size | None = None,
        host_memory: Size | None = None,
        spill_limit: Size | None = None,
        spill_dir: Path | None = None,
        threads: int | None = None,
        cache: bool = False,
        allow_dirs: Sequence[Path] = ("/",),
        tls_cert: Path | None = None,
        tls_key: Path | None = None,
        tls_ca: Path | None = None,
        insecure: bool = False,
        timeout: float = 120,
        raise_on_fail: bool = False,
    ) -> None:
        if not ray.is_initialized():
            raise gqe.ResourceError("Ray is not running; call ray.init first")
        nodes = sum(node["Alive"] for node in ray.nodes())  # type: ignore[no-untyped-call, unused-ignore]
        gpus = 0 if device == "cpu" else int(ray.cluster_resources().get("GPU", 0))
        ranks = gpus or nodes if ranks is None else ranks
        if ranks < 1 or (gpus or device == "gpu") and ranks > gpus:
            raise gqe.ResourceError(f"cannot start {ranks} ranks, since each needs a GPU and Ray has {gpus}")
        if nodes > 1 and not tls_cert and not insecure:
            raise gqe.QueryError("rows would cross the network unencrypted; give tls_cert and tls_key, or insecure=True")
        values = dict(device=device if gpus else "cpu", threads=threads, cache="on" if cache else "off", spill_dir=spill_dir)
        values.update(gpu_memory=gpu_memory, host_memory=host_memory, spill_limit=spill_limit)
        values.update(tls_cert=tls_cert, tls_key=tls_key, tls_ca=tls_ca, insecure=insecure)
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items() if value is not None]
        flags += [f"--allow-dir={folder}" for folder in ([allow_dirs] if isinstance(allow_dirs, str) else allow_dirs)]
        setup = _Setup(flags, {"GQE_TOKEN": secrets.token_hex(), "GQE_CLUSTER_SECRET": secrets.token_hex()}, nodes == 1)

        self._scheme = "grpc+tls://" if tls_cert else "grpc://"
        self._client: dict[str, Any] = {"token": setup.environment["GQE_TOKEN"], "tls_ca": tls_ca or tls_cert}
        self._timeout = timeout
        self._tables: dict[str, Table] = {}
        self._mending = threading.Lock()
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
        self._roll = _actor(_Roll).options(num_cpus=0, scheduling_strategy=here).remote()
        rank = _actor(_Rank).options(
            num_cpus=0, num_gpus=1 if gpus else 0, max_restarts=-1, max_task_retries=-1, scheduling_strategy="SPREAD"
        )
        self._ranks = [rank.remote(number, setup, self._roll) for number in range(ranks)]
        try:
            super().__init__(connect=self._scheme + self.ranks()[0]["address"], raise_on_fail=raise_on_fail, **self._client)
        except BaseException:
            self._stop()
            raise

    def ranks(self) -> list[dict[str, Any]]:
        """Waits until every rank runs, and gives each one's "address", "pid" and Ray "node"."""
        try:
            return list(ray.get([rank.describe.remote() for rank in self._ranks], timeout=self._timeout))
        except ray.exceptions.GetTimeoutError:
            raise gqe.ResourceError(f"not every rank started within {self._timeout} s; are the GPUs free?") from None
        except ray.exceptions.RayActorError as error:
            raise gqe.ResourceError(str(error).strip().rpartition("ResourceError: ")[2]) from error

    def register(self, name: str, data: object) -> None:
        """Sends a table to one rank. The engine keeps it too, to send again if that rank is lost."""
        table = table_of(data)
        self._attempt(lambda: self._connection.register(name, table))
        self._tables[name.lower()] = table

    def unregister(self, name: str) -> None:
        self._tables.pop(name.lower(), None)
        self._attempt(lambda: self._connection.drop(name))

    def _attempt(self, work: Callable[[], _T]) -> _T:
        """The cluster itself survives the loss of any rank but the one that this engine talks to."""
        deadline = None
        while True:
            try:
                return super()._attempt(work)
            except gqe.TransientError:
                deadline = deadline or time.monotonic() + self._timeout
                if time.monotonic() > deadline:
                    raise
            time.sleep(0.1)
            with self._mending, contextlib.suppress(gqe.TransientError):
                self._reconnect()

    def _reconnect(self) -> None:
        answered, _ = ray.wait([rank.describe.remote() for rank in self._ranks], timeout=self._timeout)
        for answer in answered:
            connection = Connection(connect=self._scheme + ray.get(answer)["address"], **self._client)
            for name, table in list(self._tables.items()):
                connection.register(name, table)
            self._connection.become(connection)

    def _stop(self) -> None:
        if ray.is_initialized():
            for actor in (*self._ranks, self._roll):
                ray.kill(actor)

    def close(self) -> None:
        """Ends the ranks."""
        super().close()
        self._stop()


def _actor(cls: type) -> Any:  # noqa: ANN401
    return ray.remote(cls)
