"""Translates Polars' optimised plans to gqe's, with exactly Polars' meaning or not at all.

`nodes/` has a handler for each kind of plan node, which gives a `Frame`. `functions/` has one for each expression, which gives a
`Value`; `registry.py` says how to write one, and `rows.py` what it can compute across rows. `dtypes.py` says how values are held.
"""

from __future__ import annotations

import importlib
import json
import os
import pkgutil
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from .. import _plan as p
from .._plan.relations import Union
from . import border, errors, functions, nodes, reveal
from .dtypes import DType, physical
from .errors import Unsupported
from .hidden import Hidden
from .query import Query

__all__ = ["Translation", "Unsupported", "caution", "flags", "split", "translate"]

# Polars raises the major number when a node changes its meaning, and the minor one when it only adds a node.
_IR_VERSIONS = (14, 16)
# A release may change what a function gives and keep the plan's version, as 2.2 did to `str.find`.
_NEWEST_CHECKED = (2, 2)
# Simplifying turns the first or last of a sort into these, which Polars does not show.
_SIMPLIFIED = re.compile("row_encode|propagate_nulls|total order")

for _package in (functions, nodes):
    for _module in pkgutil.iter_modules(_package.__path__):
        importlib.import_module(f"{_package.__name__}.{_module.name}")


@dataclass(frozen=True)
class Translation:
    """A Substrait plan, the tables to register while it runs, and the schema of Polars' result."""

    plan: bytes
    tables: Mapping[str, pl.DataFrame]
    schema: Mapping[str, DType]
    sink: Mapping[str, Any] | None = None  # where the rows go, as Polars describes a sink that was made with lazy=True

    def restore(self, result: pl.DataFrame) -> pl.DataFrame:
        """Gives gqe's result, or any batch of it, Polars' names and dtypes."""
        if not self.schema:
            return result.drop(result.columns)
        if result.dtypes == list(self.schema.values()):
            result = result.clone()
            result.columns = list(self.schema)
            return result
        columns = zip(result.get_columns(), self.schema.items(), strict=True)
        try:
            return pl.DataFrame({name: border.restore(column, dtype) for column, (name, dtype) in columns})
        except pl.exceptions.PolarsError as cause:
            raise Unsupported(f"a result that cannot be given Polars' dtypes ({cause})") from None

    def exception(self, message: str) -> Exception:
        """What to raise for gqe's error: one of Polars' exceptions, or Unsupported if Polars should run the query instead."""
        return errors.exception(message)


def caution() -> str | None:
    """What to tell the user of a Polars that came after this gqe."""
    if Query.version <= _NEWEST_CHECKED:
        return None
    checked = ".".join(map(str, _NEWEST_CHECKED))
    return f"gqe gives the results of Polars {checked}, even where Polars {pl.__version__} has changed them; upgrade gqe"


def flags(optimizations: pl.QueryOptFlags) -> pl.QueryOptFlags:
    """The optimisations without those that gqe makes itself. Polars' search for unobserved order drops too much."""
    chosen = optimizations._pyoptflags.copy()
    for name in ("check_order_observe", "comm_subexpr_elim", "join_order", "row_estimate"):
        if hasattr(chosen, name):
            setattr(chosen, name, False)
    return pl.QueryOptFlags._from_pyoptflags(chosen)


def translate(query: pl.LazyFrame, optimizations: pl.QueryOptFlags) -> Translation:
    """Raises Unsupported, or the error that Polars finds in the query as it plans it."""
    optimizations = flags(optimizations)
    try:
        return _translate_whole(query, optimizations)
    except Unsupported as why:
        if not _SIMPLIFIED.search(str(why)) or not optimizations.simplify_expression:
            raise
    return _translate_whole(query, optimizations.update(simplify_expression=False))


def _translate_whole(query: pl.LazyFrame, optimizations: pl.QueryOptFlags, *, revealed: bool = False) -> Translation:
    traverser = query._ldf.with_optimizations(optimizations._pyoptflags).visit()
    hidden, sink = Hidden(query, optimizations), _file_sink(traverser)
    try:
        return replace(_translate(traverser, traverser.get_inputs()[0] if sink else traverser.get_node(), hidden), sink=sink)
    except Unsupported as why:
        if revealed or not reveal.helps(why):
            raise
        if not hidden.is_small:
            raise Unsupported(f"{why}, which gqe can find only in a query over files or small frames") from None
        try:
            return _translate_whole(reveal.revealed(query), optimizations, revealed=True)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, RecursionError):
            raise why from None


def _file_sink(traverser: Any) -> Mapping[str, Any] | None:  # noqa: ANN401
    try:
        root = traverser.view_current_node()
    except NotImplementedError:
        return None
    except ValueError as cause:
        raise Unsupported(f"a step that Polars cannot describe ({cause})") from None
    sink = json.loads(root.payload) if type(root).__name__ == "Sink" else {}
    return sink if "File" in sink else None


def split(traverser: Any, query: pl.LazyFrame) -> list[tuple[int, Translation]]:  # noqa: ANN401
    """The largest parts of a plan that gqe can run, by their nodes. Those that only pass on data in memory are left out."""
    root, hidden = traverser.get_node(), Hidden(query, flags(pl.QueryOptFlags()))
    parts, seen, stack = [], set(), [root]
    while stack:
        if (node := stack.pop()) in seen or not _does_work(traverser, node):
            continue
        seen.add(node)
        try:
            parts.append((node, _translate(traverser, node, hidden)))
        except Unsupported:
            traverser.set_node(node)
            stack.extend(traverser.get_inputs())
    traverser.set_node(root)
    return parts


def _does_work(traverser: Any, node: int) -> bool:  # noqa: ANN401
    traverser.set_node(node)
    try:
        name = type(traverser.view_current_node()).__name__
    except NotImplementedError:
        return True
    if name in ("DataFrameScan", "SimpleProjection", "Cache"):
        return any(_does_work(traverser, source) for source in traverser.get_inputs())
    return True


def _translate(traverser: Any, node: int, hidden: Hidden) -> Translation:  # noqa: ANN401
    if (version := traverser.version())[0] not in _IR_VERSIONS:
        raise Unsupported(f"Polars {pl.__version__} has plans of version {version}, which gqe does not know; try 1.44 or 2.2")
    query = Query(traverser, hidden)
    try:
        frame = query.frame(node)
        schema = {name: value.dtype for name, value in frame.columns.items()}
        relation, exprs = frame.in_order(), frame.exprs or [p.TRUE]
        if query.checks:
            blanks = [p.null(physical(dtype)) for dtype in schema.values()] or [p.TRUE]
            relation = Union([p.Column() for _ in exprs], [*((check, blanks) for check in query.checks), (relation, exprs)])
            exprs = list(relation.columns)
        names = [f"c{i}" for i in range(len(exprs))]
        plan = p.write(relation, exprs, names)
    except (RecursionError, p.TooLarge):
        raise Unsupported("a plan this large") from None
    if os.environ.get("POLARS_PUSHDOWN_OPT_MAINTAIN_ERRORS") == "1" and errors.can_raise(plan):
        raise Unsupported("errors in rows that a later filter drops, which POLARS_PUSHDOWN_OPT_MAINTAIN_ERRORS asks for")
    return Translation(plan, query.tables, schema)
