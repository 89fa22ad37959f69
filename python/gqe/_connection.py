"""One engine in the library, with no knowledge of Polars' plans."""

from __future__ import annotations

import contextlib
import contextvars
import json
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from typing import Any

from gqe import _errors, _library
from gqe._arrow import Table, table_of

_SQL, _SUBSTRAIT = 0, 1


class Query:
    """A running query. It waits while its rows are not fetched. `stats` is None until they all have been."""

    def __init__(self, handle: _library.Handle, engine: _library.Handle) -> None:
        self._handle, self._engine = handle, engine  # which closes when nothing refers to it
        self.stats: dict[str, Any] | None = None

    def fetch(self, rows: int = _library.ALL_ROWS) -> Table:
        """At least so many rows, or all that are left."""
        try:
            table, said = _library.run("fetch", self._handle, rows)
        except BaseException:
            self.close()
            raise
        if "stats" in said:
            self.stats = said["stats"]
            self.close()
        for notice in said.get("notices", ()):
            warnings.warn("gqe: " + notice, RuntimeWarning, stacklevel=2)
        return Table(table)

    def close(self) -> None:
        self._handle.free()


class Connection:
    """Takes the options of engineOptions in cmd/libgqe."""

    def __init__(self, **options: object) -> None:
        self._handle, _ = _library.run("open", _library.as_json(**options))
        self._closed = False
        if options.get("connect"):  # so that a wrong address or secret is not taken for a query that gqe cannot run
            self.sql("select 1").fetch()

    def check(self) -> None:
        """Raises if the engine is closed, or is a parent process's."""
        _library.library()
        if self._closed:
            raise _errors.QueryError("the engine is closed")

    def become(self, other: Connection) -> None:
        """Sends what follows to another engine."""
        self._handle = other._handle

    def register(self, name: str, data: object) -> None:
        table = table_of(data)
        _library.run("register", self._handle, _library.c_text(name), table._handle)

    def register_files(self, name: str, paths: Sequence[str]) -> None:
        _library.run("register_files", self._handle, _library.c_text(name), json.dumps(paths).encode())

    def drop(self, name: str) -> None:
        self.sql('drop table if exists "' + name.replace('"', '""') + '"').fetch()

    @contextlib.contextmanager
    def holding(self, tables: Mapping[str, object]) -> Iterator[None]:
        """Registers tables for the length of a block."""
        with contextlib.ExitStack() as held:
            for name, data in tables.items():
                table = table_of(data)
                held.callback(self._forget, name)
                self.register(name, table)
            yield

    def _forget(self, name: str) -> None:
        with contextlib.suppress(_errors.Error):  # a closed or lost engine holds nothing, and this must not hide why it failed
            try:
                self.drop(name)
            except CancelledError:  # the table must go all the same, but need not delay the caller
                threading.Thread(target=contextvars.Context().run, args=(self._forget, name), name="gqe", daemon=True).start()
                raise

    def sql(self, text: str, arguments: Table | None = None) -> Query:
        return self._start(_SQL, text.encode(), arguments)

    def substrait(self, plan: Mapping[str, Any] | str | bytes) -> Query:
        if isinstance(plan, Mapping):
            plan = json.dumps(plan, separators=(",", ":"), check_circular=False)
        return self._start(_SUBSTRAIT, plan.encode() if isinstance(plan, str) else plan, None)

    def _start(self, language: int, text: bytes, arguments: Table | None) -> Query:
        handle, _ = _library.run("query", self._handle, language, text, len(text), arguments._handle if arguments else 0)
        return Query(handle, self._handle)

    def close(self) -> None:
        """Stops the running queries and frees everything. Closing twice is harmless."""
        self._closed = True
        self._handle.close()
