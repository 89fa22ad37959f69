"""Arrow data on its way into and out of the library, by the PyCapsule interface."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterable, Mapping
from ctypes import c_char_p, c_void_p, py_object
from typing import Any

import polars as pl

from gqe import _errors, _library

_NAME = b"arrow_array_stream"


class _Stream(ctypes.Structure):
    _fields_ = (("calls", c_void_p * 3), ("release", ctypes.CFUNCTYPE(None, c_void_p)), ("private", c_void_p))


# A copy, since others set the types of the shared one.
_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))


class Table:
    """Rows in Arrow's layout. Polars, pyarrow and others take it without a copy, as often as they like."""

    def __init__(self, handle: _library.Handle) -> None:
        self._handle = handle

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # A capsule needs a destructor in C, since one in Python loses any exception that is on its way. This borrows Polars'.
        capsule = pl.Series().__arrow_c_stream__()
        address = _pointer(capsule, _NAME)
        _Stream.from_address(address).release(address)
        _library.finish(_library.library().gqe_table_export, self._handle, address)
        return capsule

    def to_polars(self) -> pl.DataFrame:
        return pl.DataFrame(self)

    def __repr__(self) -> str:
        return repr(self.to_polars())


def _read(streams: Iterable[tuple[str | None, Any]]) -> Table:
    loaded = _library.library()
    handle = loaded.gqe_table()
    for name, data in streams:
        capsule = data.__arrow_c_stream__()
        column = None if name is None else _library.c_text(name)
        _library.finish(loaded.gqe_table_read, handle, column, _pointer(capsule, _NAME), _library.SLICE_MS)
    return Table(handle)


def from_columns(columns: Iterable[tuple[str, pl.Series]]) -> Table:
    named = list(columns)
    for name, column in named:
        if column.dtype == pl.Object:  # which would arrive as addresses
            raise _errors.UnsupportedError(f"column {name!r} holds Python objects; cast or drop it")
    return _read(named)


def table_of(data: object) -> Table:
    """Shares the buffers of a Polars, pandas or pyarrow table, or of anything else with `__arrow_c_stream__`."""
    if isinstance(data, Table):
        return data
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    elif isinstance(data, pl.Series):
        data = data.to_frame()
    elif isinstance(data, Mapping):
        data = pl.DataFrame(data)
    elif (pandas := sys.modules.get("pandas")) and isinstance(data, pandas.DataFrame):
        data = pl.from_pandas(data)  # pandas' own stream needs pyarrow, and adds the index as a column
    if isinstance(data, pl.DataFrame) and data.width:
        return from_columns((column.name, column) for column in data.get_columns())
    if not hasattr(data, "__arrow_c_stream__"):
        raise TypeError(f"a {type(data).__name__} is not a table; pass a Polars or pandas DataFrame, or Arrow data")
    return _read([(None, data)])
