"""join_asof. Both sides are sorted together, and each left row looks to the nearest right row behind or ahead of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from ... import _plan as p
from ..._plan import relations
from ..dtypes import physical
from ..errors import Unsupported
from ..frame import Frame
from ..query import Query
from ..rows import Rows
from ..value import Value


def require_sorted(query: Query, rows: Rows, key: Value, error: type[Exception] = Unsupported) -> None:
    """Polars merges its inputs as if they were sorted, with any NULLs first. Only it can tell what comes of others."""
    before = rows.window("lag", key.expr)
    query.forbid(rows.relation, p.call("<", key.expr, before), error, "the key of an as-of join or a merge is not sorted")
    odd = p.and_(p.is_null(key.expr), p.not_null(before))
    if key.dtype.is_float():
        odd = p.or_(odd, p.call("isnan", key.expr))
    query.forbid(rows.relation, odd, Unsupported, "the key of an as-of join or a merge has NaN, or nulls after other values")


def nearest_rows(
    query: Query, left: Frame, left_key: Value, right: Frame, right_key: Value, options: Sequence[Any]
) -> tuple[Frame, dict[str, Value]]:
    """Gives the left frame, and over it the right columns of each row's match."""
    strategy, tolerance, tolerance_text, left_by, right_by, allow_equal, check = options
    dtype = left_key.dtype
    if not (dtype.is_integer() or dtype.is_float() or dtype.is_temporal() or dtype == pl.String and strategy != "nearest"):
        raise Unsupported(f"an as-of join on {dtype}")
    if tolerance_text is not None and tolerance is None or not isinstance(tolerance, int | float | None):
        raise Unsupported(f"the tolerance {tolerance_text or tolerance!r} of an as-of join")
    by = [[frame.columns[name] for name in names or ()] for frame, names in ((left, left_by), (right, right_by))]
    if [value.dtype for value in by[0]] != [value.dtype for value in by[1]] or dtype != right_key.dtype:
        raise Unsupported("an as-of join of different dtypes")
    left_groups, right_groups = (tuple(value.expr for value in side) for side in by)
    error = pl.exceptions.InvalidOperationError if check and not left_by else Unsupported
    require_sorted(query, replace(left.rows, keys=left_groups), left_key, error)
    require_sorted(query, replace(right.rows, keys=right_groups), right_key, error)

    blanks = [p.null(physical(value.dtype)) for value in left.columns.values()]
    inputs = [
        p.resolve(left.relation, [p.TRUE, left.rows.place(), left_key.expr, *left_groups, *left.exprs]),
        p.resolve(right.relation, [p.FALSE, right.rows.place(), right_key.expr, *right_groups, *blanks]),
    ]
    offered = p.and_(*map(p.not_null, (right_key.expr, *right_groups)))
    inputs[1] = relations.Filter(inputs[1][0], offered), inputs[1][1]
    union = relations.Union([p.Column() for _ in inputs[0][1]], inputs)
    is_left, place, key, *rest = union.columns
    rows = Rows(union, tuple(rest[: len(left_groups)]), ())
    number = p.retype(key, p.BIGINT) if dtype == pl.Date else p.cast(key, p.HUGEINT) if dtype.is_integer() else key

    def seek(*, ahead: bool, equal: bool, earliest: bool) -> tuple[p.Expr, p.Expr]:
        """The place of the nearest right row, and its distance."""
        order = [p.SortKey(key, ahead, nulls_first=True), p.SortKey(is_left, not equal), p.SortKey(place, earliest)]
        found, at = (rows.window("last", e, span=p.RUNNING, order_by=order, filter=p.not_(is_left)) for e in (place, number))
        return found, p.call("-", at, number) if ahead else p.call("-", number, at)

    match, distance = seek(ahead=strategy == "forward", equal=allow_equal, earliest=strategy == "forward")
    if strategy == "nearest":
        later, further = seek(ahead=True, equal=False, earliest=False)
        is_nearer = p.or_(p.is_null(match), p.call("<=", further, distance))
        match, distance = p.when(is_nearer, later, match), p.when(is_nearer, further, distance)
    if tolerance is not None:
        if dtype == pl.String or tolerance < 0:
            raise Unsupported("an as-of join with that tolerance")
        most = p.literal(float(tolerance), physical(dtype)) if dtype.is_float() else p.literal(int(tolerance), p.HUGEINT)
        match = p.when(p.call("<=", distance, most), match)
    matched, (match,) = replace(rows, keys=(), order=(p.SortKey(place),)).keep(is_left).settle([match])
    candidates = p.Groups(right.relation, (right.rows.place(),))
    found = [p.lookup([match], candidates, expr) for expr in right.exprs]
    return Frame(matched.relation, left.holding(rest[len(left_groups) :]), matched.order, True), right.holding(found)
