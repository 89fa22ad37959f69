"""One engine in the library, with no knowledge of Polars' plans."""

from __future__ import annotations

import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from gqe import _errors, _library
from gqe._arrow import Table, table_of

_SQL, _SUBSTRAIT = 0, 1


class Query:
    """One query, which waits while its rows are not fetched. `stats` is None until they all have been.

    It starts in a step of its own, so that whoever must close it has it by then, wherever Ctrl-C strikes.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._handle = _library.Handle()
        self._loans: list[_library.Handle] = []
        self.stats: dict[str, Any] | None = None

    def lend(self, tables: Mapping[str, object]) -> None:
        """Registers tables until `take_back` or `close`."""
        for name, data in tables.items():
            table, loan = table_of(data), _library.Handle()
            self._loans.append(loan)
            _library.run("lend", self._connection._handle, _library.c_text(name), table._handle, into=loan)
            loan.free_at_exit()  # for a server's sake

    def take_back(self) -> None:
        """A query that has started keeps the tables that it was planned with."""
        for loan in self._loans:
            loan.close()

    def sql(self, text: str, arguments: Table | None = None) -> Query:
        return self._start(_SQL, text.encode(), arguments)

    def substrait(self, plan: Mapping[str, Any] | str | bytes) -> Query:
        if isinstance(plan, Mapping):
            plan = json.dumps(plan, separators=(",", ":"), check_circular=False)
        return self._start(_SUBSTRAIT, plan.encode() if isinstance(plan, str) else plan, None)

    def _start(self, language: int, text: bytes, arguments: Table | None) -> Query:
        self._engine = self._connection._handle  # which closes when nothing refers to it
        _library.run("query", self._engine, language, text, len(text), arguments._handle if arguments else 0, into=self._handle)
        return self

    def fetch(self, rows: int = _library.ALL_ROWS) -> Table:
        """At least so many rows, or all that are left."""
        table, said = _library.run("fetch", self._handle, rows)
        if "stats" in said:
            self.stats = said["stats"]
            self._handle.free()
            self.take_back()
        for notice in said.get("notices", ()):
            warnings.warn("gqe: " + notice, RuntimeWarning, stacklevel=2)
        return Table(table)

    def close(self) -> None:
        """Any thread may call this. It never waits long, and if it is cut short, calling it again does the rest."""
        for handle in (self._handle, *self._loans):
            handle.free()

    def __enter__(self) -> Query:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Connection:
    """Takes the options of engineOptions in cmd/libgqe."""

    def __init__(self, **options: object) -> None:
        self._handle, _ = _library.run("open", _library.as_json(**options))
        self._handle.free_at_exit()
        self._closed = False
        if options.get("connect"):  # so that a wrong address or secret is not taken for a query that gqe cannot run
            self._perform("select 1")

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
        self._perform('drop table if exists "' + name.replace('"', '""') + '"')

    def _perform(self, statement: str) -> None:
        with Query(self) as query:
            query.sql(statement).fetch()

    def close(self) -> None:
        """Stops the running queries and frees everything. Closing twice is harmless."""
        self._closed = True
        self._handle.close()
