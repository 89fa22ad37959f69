"""Loads libgqe, and turns its jobs and handles into calls and objects. cmd/libgqe/gqe.h has the contracts."""

from __future__ import annotations

import contextvars
import ctypes
import functools
import json
import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import CancelledError
from ctypes import c_char_p, c_int, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NoReturn

from gqe import _errors

# Python sees Ctrl-C only between calls, so none waits longer than this.
SLICE_MS = 50
ALL_ROWS = 2**63 - 1

_PENDING, _FAILED = 1, 2
_AS_TEXT = ("gpu_memory", "host_memory", "spill_limit", "spill_dir", "tls_ca", "rank_program")


class _Outcome(ctypes.Structure):
    _fields_ = (("made", c_uint64), ("text", c_void_p))


_OUT = ctypes.POINTER(_Outcome)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "wait": (c_int, c_uint64, c_int64, _OUT),
    "free": (None, c_uint64),
    "free_text": (None, c_void_p),
    "table": (c_uint64,),
    "table_read": (c_int, c_uint64, c_char_p, c_void_p, c_int64, _OUT),
    "table_export": (c_int, c_uint64, c_void_p, _OUT),
    "open": (c_uint64, c_char_p),
    "close": (c_uint64, c_uint64),
    "register": (c_uint64, c_uint64, c_char_p, c_uint64),
    "register_files": (c_uint64, c_uint64, c_char_p, c_char_p),
    "query": (c_uint64, c_uint64, c_int, c_char_p, c_int64, c_uint64),
    "fetch": (c_uint64, c_uint64, c_int64),
    "rank": (c_uint64, c_char_p),
    "join": (c_uint64, c_uint64, c_char_p),
    "shuffle": (c_uint64, c_uint64, c_char_p, c_uint64),
    "insert": (c_uint64, c_uint64, c_uint64),
    "extract": (c_uint64, c_uint64, c_int64),
}

# What stands for Ctrl-C on a thread of gqe's own.
stop: contextvars.ContextVar[threading.Event | None] = contextvars.ContextVar("stop", default=None)


def path() -> Path:
    return Path(os.environ.get("GQE_LIBRARY") or Path(__file__).with_name("libgqe.so")).absolute()


def command() -> Path:
    """The gqe command, which runs the same library."""
    return path().with_name("gqe")


def _open(file: Path) -> ctypes.CDLL:
    """ctypes binds every symbol at once, but NVML's exist only where there is a driver, and once gqe has loaded it."""
    system = ctypes.CDLL(None)
    system.dlopen.restype, system.dlerror.restype = c_void_p, c_char_p
    if not (handle := system.dlopen(os.fsencode(file), os.RTLD_LAZY)):
        raise OSError(os.fsdecode(system.dlerror()))
    return ctypes.CDLL(str(file), handle=handle)


@functools.cache
def _load() -> tuple[ctypes.CDLL, int]:
    try:
        loaded = _open(path())
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(loaded, "gqe_" + name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as error:
        raise _errors.ResourceError(f"cannot load gqe's library: {error}; install gqe with pip, or set GQE_LIBRARY") from None
    return loaded, os.getpid()


def library() -> ctypes.CDLL:
    loaded, process = _load()
    if process != os.getpid():  # Go's threads were not copied, so a call would hang
        raise _errors.ResourceError(
            'gqe cannot run in a process forked after its first use; start processes with multiprocessing.get_context("spawn")'
        )
    return loaded


def _free(number: int) -> None:
    loaded, process = _load()
    if process == os.getpid():
        loaded.gqe_free(number)


class Handle:
    """Owns one of the library's objects. ctypes passes it as its number."""

    def __init__(self, number: int) -> None:
        self._as_parameter_ = number
        self.free = weakref.finalize(self, _free, number)

    def close(self) -> None:
        """Frees an engine or a rank, and raises if it leaked memory."""
        if self.free.alive:
            try:
                run("close", self)
            finally:
                self.free()

    def __reduce__(self) -> NoReturn:
        raise TypeError("gqe's engines and tables belong to one process; make them where they are used")


def heed_stop() -> None:
    if (stopped := stop.get()) and stopped.is_set():
        raise CancelledError


def finish(step: Callable[..., int], *arguments: object) -> tuple[Handle, Any]:
    """Repeats a call until it is no longer pending, and gives what it made and what it said."""
    outcome = _Outcome()
    while (status := step(*arguments, outcome)) == _PENDING:
        heed_stop()
    made, said = Handle(outcome.made) if outcome.made else _NOTHING, None
    if outcome.text:
        said = json.loads(ctypes.string_at(outcome.text))
        library().gqe_free_text(outcome.text)
    if status == _FAILED:
        raise _errors.from_json(said or {})
    return made, said


def run(name: str, *arguments: object) -> tuple[Handle, Any]:
    """Runs one of the library's jobs. An exception meanwhile, such as KeyboardInterrupt, stops it."""
    loaded = library()
    job = getattr(loaded, "gqe_" + name)(*arguments)
    try:
        return finish(loaded.gqe_wait, job, SLICE_MS)
    except BaseException:
        loaded.gqe_free(job)
        raise


def as_json(**options: object) -> bytes:
    """Options for the library, which takes budgets as text."""
    given = {name: str(value) if name in _AS_TEXT else value for name, value in options.items() if value is not None}
    return json.dumps(given).encode()


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise _errors.QueryError(f"the name {text!r} has a NUL character, which Arrow cannot carry")
    return text.encode()


_NOTHING = Handle(0)
_NOTHING.free.detach()
