"""One engine in the library, with no knowledge of Polars' plans."""

from __future__ import annotations

import contextlib
import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gqe import _errors, _library
from gqe._arrow import Table, table_of

_SQL, _SUBSTRAIT = 0, 1
_ALL = 2**63 - 1


class Query:
    """A running query. It waits while its rows are not fetched. `stats` is None until they all have been."""

    def __init__(self, handle: _library.Handle, connection: Connection) -> None:
        self._handle, self._connection = handle, connection  # which closes when nothing refers to it
        self.stats: dict[str, Any] | None = None
        self.fetched = 0

    def fetch(self, rows: int = _ALL) -> Table:
        """At least so many rows, or all that are left."""
        try:
            table, said = _library.run("fetch", self._handle, rows)
        except BaseException:
            self.close()
            raise
        self.fetched += said["rows"]
        if "stats" in said:
            self.stats = said["stats"]
            self.close()
        for notice in said.get("notices", ()):
            warnings.warn("gqe: " + notice, RuntimeWarning, stacklevel=2)
        return Table(table)

    def close(self) -> None:
        self._handle.free()


class Connection:
    """Takes the options of engineOptions in cmd/libgqe, with budgets as text."""

    def __init__(self, **options: object) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        self._handle, _ = _library.run("open", json.dumps(given).encode())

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
            self.drop(name)

    def sql(self, text: str, arguments: Table | None = None) -> Query:
        return self._start(_SQL, text.encode(), arguments)

    def substrait(self, plan: Mapping[str, Any] | str | bytes) -> Query:
        if isinstance(plan, Mapping):
            plan = json.dumps(plan, separators=(",", ":"), check_circular=False)
        return self._start(_SUBSTRAIT, plan.encode() if isinstance(plan, str) else plan, None)

    def _start(self, language: int, text: bytes, arguments: Table | None) -> Query:
        handle, _ = _library.run("query", self._handle, language, text, len(text), arguments._handle if arguments else 0)
        return Query(handle, self)

    def close(self) -> None:
        """Stops the running queries and frees everything. Closing twice is harmless."""
        if self._handle.free.alive:
            try:
                _library.run("close", self._handle)
            finally:
                self._handle.free()
