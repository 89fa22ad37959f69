"""The nodes that put frames under or beside each other."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from ... import _plan as p
from ..._plan import relations
from ..context import Context
from ..errors import Unsupported
from ..frame import Frame
from ..functions.selection import gathered
from ..query import Node, Query, plan_node
from ..value import Value
from .asof import require_sorted


def stacked(frames: Sequence[Frame], *, ordered: bool) -> Frame:
    """The rows of each frame in turn."""
    first = frames[0]
    for frame in frames:
        if [(name, v.dtype) for name, v in frame.columns.items()] != [(name, v.dtype) for name, v in first.columns.items()]:
            raise Unsupported("a concatenation of frames whose schemas differ")
    if len(frames) == 1:
        return first
    union = relations.Union(
        [p.Column() for _ in first.columns], [(f.in_order() if ordered else f.relation, f.exprs) for f in frames]
    )
    return Frame.of(union, first.holding(union.columns), ordered=ordered)


@plan_node("Union")
def _concat(query: Query, node: Node) -> Frame:
    out = stacked([query.frame(source) for source in node.inputs], ordered=node.maintain_order)
    return out if node.slice is None else out.slice(*node.slice)


@plan_node("MergeSorted")
def _merge_sorted(query: Query, node: Node) -> Frame:
    sides = [query.frame(node.input_left), query.frame(node.input_right)]
    if len(node.key) != 1 or sides[0].columns[node.key[0]].dtype.is_nested():
        raise Unsupported("merge_sorted by several keys, or by a nested one")
    for side in sides:
        require_sorted(query, side.rows, side.columns[node.key[0]])
    both = stacked(sides, ordered=True)
    return Frame.of(both.relation.sorted((*both.columns[node.key[0]].sort_keys(), *both.order)), both.columns, ordered=True)


@plan_node("HConcat")
def _concat_horizontally(query: Query, node: Node) -> Frame:
    _, strict, broadcast = node.options
    frames = [query.frame(source) for source in node.inputs]
    if not all(frame.columns for frame in frames):
        raise Unsupported("a horizontal concatenation of a frame with no columns")
    context, one = Context(query, query.current, {}, frames[0].rows), p.integer(1)
    counts = [frame.rows.count() for frame in frames]
    binding = [p.call("nullif", count, one) for count in counts] if broadcast else counts
    height = p.coalesce(p.call("greatest", *binding), one)
    if strict:
        uneven = p.or_(*(p.call("<>", count, height) for count in binding))
        context.forbid(uneven, pl.exceptions.ShapeError, "cannot concat dataframes with different heights in 'strict' mode")
    rows, place, _ = context.generate(height)
    columns: dict[str, Value] = {}
    for frame, count in zip(frames, counts, strict=True):
        own = p.when(p.eq(count, one), p.integer(0), place) if broadcast else place
        columns |= frame.holding([frame.rows.at(own, rows, expr) for expr in frame.exprs])
    return Frame.over(rows, columns, ordered=True)


@plan_node("Gather")
def _gather(query: Query, node: Node) -> Frame:
    frame, places = query.frame(node.input), query.frame(node.idxs)
    (index,) = places.columns.values()
    outside = None if node.null_on_oob else pl.exceptions.OutOfBoundsError
    context = Context(query, query.current, {}, places.rows)
    exprs = gathered(context, frame.rows, frame.exprs, Value(index.expr, index.dtype, places.rows), outside)
    return Frame.over(places.rows, frame.holding(exprs), ordered=True)
