"""Loads libgqe, and turns its jobs and handles into calls and objects. cmd/libgqe/gqe.h has the contracts."""

from __future__ import annotations

import atexit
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


class Handle(c_uint64):
    """Owns one of the library's objects, or none.

    Ctrl-C can be raised after any call, so the library writes into a Handle and no bare number is ever on its way.
    """

    def free(self) -> None:
        if self:
            _load()[0].gqe_free(self)

    def free_at_exit(self) -> None:
        for number, other in list(_lasting.items()):
            if other() is None:
                _lasting.pop(number, None)
        _lasting[self.value] = weakref.ref(self)  # with no callback, which could lose a Ctrl-C

    def close(self) -> None:
        """Frees an engine, a rank or a loan, however long that takes, and raises if it leaked memory."""
        try:
            run("close", self)
        finally:
            self.free()

    def __reduce__(self) -> NoReturn:
        raise TypeError("gqe's engines and tables belong to one process; make them where they are used")


_lasting: dict[int, weakref.ref[Handle]] = {}


@atexit.register
def _free_the_lasting() -> None:
    for number in sorted(_lasting, reverse=True):
        Handle(number).free()


class _Library(ctypes.CDLL):
    _func_restype_ = Handle


_TEXT = ctypes.POINTER(c_void_p)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "wait": (c_int, c_uint64, c_int64, ctypes.POINTER(Handle), _TEXT),
    "free": (None, c_uint64),
    "free_text": (None, c_void_p),
    "table": (Handle,),
    "table_read": (c_int, c_uint64, c_char_p, c_void_p, c_int64, _TEXT),
    "table_export": (c_int, c_uint64, c_void_p, _TEXT),
    "open": (Handle, c_char_p),
    "close": (Handle, c_uint64),
    "register": (Handle, c_uint64, c_char_p, c_uint64),
    "lend": (Handle, c_uint64, c_char_p, c_uint64),
    "register_files": (Handle, c_uint64, c_char_p, c_char_p),
    "query": (Handle, c_uint64, c_int, c_char_p, c_int64, c_uint64),
    "fetch": (Handle, c_uint64, c_int64),
    "rank": (Handle, c_char_p),
    "join": (Handle, c_uint64, c_char_p),
    "shuffle": (Handle, c_uint64, c_char_p, c_uint64),
    "insert": (Handle, c_uint64, c_uint64),
    "extract": (Handle, c_uint64, c_int64),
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
    return _Library(str(file), handle=handle)


@functools.cache
def _load() -> tuple[ctypes.CDLL, int]:
    try:
        loaded = _open(path())
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(loaded, "gqe_" + name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as error:
        raise _errors.ResourceError(f"cannot load gqe's library: {error}; install gqe with pip, or set GQE_LIBRARY") from None
    # This is `free` with no bytecode: a Ctrl-C that is raised within a finalizer is lost.
    Handle.__del__ = property(functools.partial(functools.partial, loaded.gqe_free))  # type: ignore[attr-defined]
    return loaded, os.getpid()


def library() -> ctypes.CDLL:
    loaded, process = _load()
    if process != os.getpid():  # Go's threads were not copied, so a call would hang
        raise _errors.ResourceError(
            'gqe cannot run in a process forked after its first use; start processes with multiprocessing.get_context("spawn")'
        )
    return loaded


def heed_stop() -> None:
    if (stopped := stop.get()) and stopped.is_set():
        raise CancelledError


def finish(step: Callable[..., int], *arguments: object) -> Any:  # noqa: ANN401
    """Repeats a call until it is no longer pending, and gives what it said."""
    text, said = c_void_p(), None
    while (status := step(*arguments, text)) == _PENDING:
        heed_stop()
    if text:
        said = json.loads(ctypes.string_at(text))
        library().gqe_free_text(text)
    if status == _FAILED:
        raise _errors.from_json(said or {})
    return said


def run(name: str, *arguments: object, into: Handle | None = None) -> tuple[Handle, Any]:
    """Runs one of the library's jobs, and gives what it made and said. Any exception meanwhile, such as Ctrl-C, stops it.

    A traceback keeps its frames' handles alive, so what must be freed promptly goes `into` one that the caller already guards.
    """
    loaded, job, made = library(), Handle(), Handle() if into is None else into
    try:
        job = getattr(loaded, "gqe_" + name)(*arguments)
        return made, finish(loaded.gqe_wait, job, SLICE_MS, made)
    except BaseException:
        job.free()
        made.free()
        raise


def as_json(**options: object) -> bytes:
    """Options for the library, which takes budgets as text."""
    given = {name: str(value) if name in _AS_TEXT else value for name, value in options.items() if value is not None}
    return json.dumps(given).encode()


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise _errors.QueryError(f"the name {text!r} has a NUL character, which Arrow cannot carry")
    return text.encode()
