"""One translation: the walk over Polars' plan, and the in-memory tables that it finds."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from typing import Any, TypeVar

import polars as pl

from .. import _plan as p
from .._plan import relations
from . import border, reveal
from .context import Context
from .dtypes import DType, member_names, physical
from .errors import Unsupported, fail
from .frame import Frame
from .hidden import Hidden
from .rows import Rows
from .value import Value, constant, held

# One of Polars' plan nodes. Their classes are private, and differ between versions.
Node = Any
NodeHandler = Callable[["Query", Node], Frame]
_H = TypeVar("_H", bound=NodeHandler)

# Polars adds it to keep the height of a frame that may have no columns. A Frame always has rows of its own.
HEIGHT_COLUMN = "__POLARS_INTERNAL_HEIGHT_COLUMN"

_NODES: dict[str, NodeHandler] = {}
_VERSION = (int(pl.__version__.split(".")[0]), int(pl.__version__.split(".")[1]))


def plan_node(*names: str) -> Callable[[_H], _H]:
    """Registers the handler of plan nodes, by their classes.

    A MapFunction goes by its function, such as "MapFunction.explode". A GroupBy with such options is "GroupBy.rolling" or
    "GroupBy.dynamic", whose handler also applies `options.slice`.
    """

    def add(handler: _H) -> _H:
        _NODES.update(dict.fromkeys(names, handler))
        return handler

    return add


def _name(node: Node) -> str:
    match name := type(node).__name__:
        case "MapFunction":
            return f"{name}.{node.function[0]}"
        case "GroupBy" if node.options.rolling is not None:
            return "GroupBy.rolling"
        case "GroupBy" if node.options.dynamic is not None:
            return "GroupBy.dynamic"
    return name


class Query:
    version = _VERSION
    # Polars 1.44 plans with the decimal's own precision after arithmetic with an integer, but computes and gives 38 digits.
    understates_decimals = False

    def __init__(self, traverser: Any, hidden: Hidden) -> None:  # noqa: ANN401
        self._traverser = traverser
        self._open: list[int] = []
        self.hidden = hidden
        self.tables: dict[str, pl.DataFrame] = {}
        self.checks: list[p.Relation] = []  # each gives no rows, or fails
        self.caches: dict[int, Frame] = {}

    @property
    def current(self) -> int:
        """The node that is being translated."""
        return self._open[-1]

    def schema(self, node: int | None = None) -> dict[str, DType]:
        """The columns that Polars expects of a node, by default the current one."""
        self._traverser.set_node(self.current if node is None else node)
        schema: dict[str, DType] = self._traverser.get_schema()
        schema.pop(HEIGHT_COLUMN, None)
        return schema

    def view(self, node: int) -> Node:
        self._traverser.set_node(node)
        try:
            return self._traverser.view_current_node()
        except NotImplementedError as cause:
            raise Unsupported(f"a step that Polars does not show to engines ({str(cause)[:60]})") from None

    def frame(self, node: int) -> Frame:
        """Translates a node. Its handler may give further columns, and in any order."""
        viewed = self.view(node)
        name = _name(viewed)
        if name not in _NODES:
            raise Unsupported(f"the step {name}")
        self._open.append(node)
        frame = _NODES[name](self, viewed)
        self._open.pop()
        schema = self.schema(node)
        for column, dtype in schema.items():
            found = frame.columns[column].dtype if column in frame.columns else None
            if isinstance(dtype, pl.Decimal) and dtype != found == pl.Decimal(38, dtype.scale):
                self.understates_decimals = True
            elif found != dtype:
                raise Unsupported(f"the column {column!r} of the step {name}, which Polars expects to be {dtype}")
        return Frame(frame.relation, {column: frame.columns[column] for column in schema}, frame.order, frame.ordered)

    def context(self, node: int, frame: Frame | None = None) -> tuple[Frame, Context]:
        """A node's frame, and the context of expressions over it."""
        frame = frame or self.frame(node)
        return frame, Context(self, node, frame.columns, frame.rows)

    def expression(self, node: int) -> Any:  # noqa: ANN401
        try:
            return self._traverser.view_expression(node)
        except NotImplementedError as cause:
            raise Unsupported(f"{reveal.HIDDEN} ({cause})") from None
        except (ValueError, OverflowError, pl.exceptions.PanicException) as cause:
            raise Unsupported(f"a literal that Python cannot hold ({cause})") from None

    def dtype(self, node: int, source: int) -> DType:
        self._traverser.set_node(source)
        try:
            dtype = self._traverser.get_dtype(node)
        except pl.exceptions.PolarsError as cause:
            raise Unsupported(f"its dtype is not known ({cause})") from None
        physical(dtype)
        return dtype

    def literal(self, e: Any, context: Context) -> Value:  # noqa: ANN401
        if type(e.value).__name__ == "PySeries":
            return self.series(pl.Series._from_pyseries(e.value), context)
        if isinstance(e.value, tuple):
            low, high = e.value
            rows, place, _ = context.generate(p.integer(high - low))
            return Value(p.cast(p.call("+", place, p.integer(low)), physical(e.dtype)), e.dtype, rows)
        if nanoseconds := self.hidden.nanoseconds(e.value, e.dtype):
            return Value(p.integer(held(e.value, e.dtype) + nanoseconds), e.dtype)
        return constant(e.value, e.dtype)

    def sole(self, e: Any) -> Value | None:  # noqa: ANN401
        """The constant in a literal Series of one list, such as `series.implode()`, if Python can hold it."""
        if type(e).__name__ != "Literal" or type(e.value).__name__ != "PySeries" or e.value.len() != 1:
            return None
        if not isinstance(e.dtype, pl.List) or e.dtype.inner.is_nested() or e.dtype.inner.is_temporal():
            return None
        return constant(e.value.to_list()[0], e.dtype)

    def column(self, series: pl.Series) -> Value:
        """A Series, in rows of its own that have no groups."""
        frame = self.table(pl.DataFrame({"series": series}))
        (value,) = frame.columns.values()
        return Value(value.expr, value.dtype, frame.rows)

    def series(self, series: pl.Series, context: Context) -> Value:
        """A Series, which every group has the whole of."""
        value = self.column(series)
        if not context.rows.keys:
            return value
        assert value.rows is not None
        groups, _ = context.each_group()
        product = relations.Join("inner", groups.relation, value.rows.relation, p.TRUE)
        return Value(value.expr, value.dtype, Rows(product, groups.keys, value.rows.order))

    def table(self, data: pl.DataFrame) -> Frame:
        """Data in memory. Its columns are numbered, since gqe's names ignore case."""
        table = f"polars_frame_{uuid.uuid4().hex}"  # a server has other clients
        exported, fields, values = [], {}, {}
        for i, series in enumerate(data.get_columns()):
            column, dtype, type_ = p.Column(), series.dtype, physical(series.dtype)  # refused before it is exported
            values[series.name] = Value(column, dtype)
            exported.append(border.export(series).alias(f"c{i}"))
            fields[column] = ((f"c{i}", *member_names(exported[i].dtype)), type_)
        self.tables[table] = pl.DataFrame(exported or [pl.Series("c0", dtype=pl.Boolean).clear(data.height)])
        return Frame.of(relations.Read({"namedTable": {"names": [table]}}, fields), values, ordered=True)

    def forbid(self, relation: p.Relation, condition: p.Expr, error: type[Exception], message: str) -> None:
        """Makes the query raise the error if any row meets the condition, whether or not the result needs that row."""
        relation, (condition,) = p.resolve(relation, [condition])
        self.checks.append(relations.Filter(relation, p.when(condition, fail(error, message, p.BOOLEAN), p.FALSE)))
