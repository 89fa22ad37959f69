"""Joins on keys, on inequalities and on any condition."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from ... import _plan as p
from ..._plan import relations
from ..context import Context
from ..dtypes import DType
from ..errors import Unsupported
from ..frame import Frame
from ..query import Node, Query, plan_node
from ..rows import Rows
from ..value import Value
from .asof import nearest_rows

_KINDS = {"Inner": "inner", "Cross": "inner", "IEJoin": "inner", "Left": "left", "Right": "right"}
_KINDS |= {"Full": "full", "Semi": "semi", "Anti": "anti"}
_INEQUALITIES = {"Operator.Lt": "<", "Operator.LtEq": "<=", "Operator.Gt": ">", "Operator.GtEq": ">="}


class _Side(NamedTuple):
    """An input in columns of its own. `place` rises with its order."""

    frame: Frame
    keys: list[Value]
    key_names: list[str]
    place: p.Expr


def _side(query: Query, node: int, on: Sequence[Node]) -> _Side:
    frame, context = query.context(node)
    _, keys = context.align([context.evaluate(e.node) for e in on], frame.rows)
    frame, (place, *columns) = frame.apart([frame.rows.place(), *(frame.rows.spread(key.expr) for key in keys)])
    keys = [Value(column, key.dtype) for column, key in zip(columns, keys, strict=True)]
    return _Side(frame, keys, [e.output_name for e in on], place)


@plan_node("Join")
def _join(query: Query, node: Node) -> Frame:
    how, nulls_equal, bounds, suffix, coalesce, maintain_order = node.options
    name, *details = (how,) if isinstance(how, str) else how
    left, right = _side(query, node.input_left, node.left_on), _side(query, node.input_right, node.right_on)
    for a, b in zip(left.keys, right.keys, strict=True):
        if a.dtype != b.dtype and not (_is_exact(a.dtype) and _is_exact(b.dtype)):
            raise Unsupported(f"a join of {a.dtype} with {b.dtype}")
    if name == "AsOf":
        merged = [own for own, other in zip(right.key_names, left.key_names, strict=True) if coalesce and own == other]
        frame, found = nearest_rows(query, left.frame, left.keys[0], right.frame, right.keys[0], details)
        columns = _beside(frame.columns, found, suffix, [*merged, *(details[4] or ())])
        out = Frame.over(frame.rows, columns, ordered=True)
    elif name in _KINDS:
        columns = _columns(_KINDS[name], left, right, suffix, coalesce)
        condition = _condition(left, right, details, nulls_equal)
        if getattr(node, "predicate", None) is not None:
            condition = p.and_(condition, _predicate(query, node.predicate, columns))
        if name != "Cross" and not details:
            _validate(query, left, right, nulls_equal)
        out = _in_order(_joined(_KINDS[name], left, right, condition), columns, left, right, maintain_order, name)
    else:
        raise Unsupported(f"the join {name}")
    return out if bounds is None else out.slice(*bounds)


def _is_exact(dtype: DType) -> bool:
    return bool(dtype.is_integer() or dtype.is_decimal())


def _joined(kind: str, left: _Side, right: _Side, condition: p.Expr) -> p.Relation:
    if kind == "right":
        kind, left, right = "left", right, left
    return relations.Join(kind, left.frame.relation, right.frame.relation, condition)  # type: ignore[arg-type]


def _condition(left: _Side, right: _Side, details: Sequence[object], nulls_equal: bool) -> p.Expr:
    pairs = list(zip(left.keys, right.keys, strict=True))
    operators = [_INEQUALITIES[str(op)] for op in details if str(op) in _INEQUALITIES]
    if not operators:
        return p.and_(*((p.same if nulls_equal else p.eq)(a.expr, b.expr) for a, b in pairs))
    if any(a.dtype.is_nested() for a, _ in pairs):
        raise Unsupported("a join on an inequality of nested values")
    return p.and_(*(p.call(op, a.expr, b.expr) for op, (a, b) in zip(operators, pairs, strict=True)))


def _predicate(query: Query, predicate: Node, columns: Mapping[str, Value]) -> p.Expr:
    """A condition on the columns of both sides, under the names that they have in the result."""
    pairs = Rows(relations.one_row(), (), ())
    value = Context(query, query.current, columns, pairs, confined=True).evaluate(predicate.node)
    if value.rows not in (None, pairs) or value.expr.deferred or value.expr.measured:
        raise Unsupported("a join's condition that reads other rows")
    return value.expr


def _beside(left: Mapping[str, Value], right: Mapping[str, Value], suffix: str, dropped: Sequence[str]) -> dict[str, Value]:
    return {**left, **{name + suffix if name in left else name: value for name, value in right.items() if name not in dropped}}


def _columns(kind: str, left: _Side, right: _Side, suffix: str, coalesce: bool) -> dict[str, Value]:
    own, others = dict(left.frame.columns), right.frame.columns
    if not coalesce:
        return _beside(own, others, suffix, ())
    if kind == "right":
        return _beside({name: value for name, value in own.items() if name not in left.key_names}, others, suffix, ())
    if kind == "full":
        for name, other in zip(left.key_names, right.key_names, strict=True):
            own[name] = replace(own[name], expr=p.coalesce(own[name].expr, others[other].expr))
    return _beside(own, others, suffix, right.key_names)


def _in_order(relation: p.Relation, columns: Mapping[str, Value], left: _Side, right: _Side, order: str, how: str) -> Frame:
    places = [left.place, right.place][:: -1 if order.startswith("right") else 1]
    if how in ("Semi", "Anti"):
        columns, places = left.frame.columns, [left.place]
    if order == "none":
        return Frame.of(relation, columns, ordered=False)
    return Frame.over(Rows(relation, (), tuple(map(p.SortKey, places))), columns, ordered=True)


def _validate(query: Query, left: _Side, right: _Side, nulls_equal: bool) -> None:
    validations = query.hidden.validations([*left.key_names, *right.key_names])
    error: type[Exception] = Unsupported
    message = "repeated keys, in one of several joins on the same columns that differ in `validate`"
    if len(validations) == 1:
        error, message = pl.exceptions.ComputeError, f"join keys did not fulfill {min(validations)} validation"
    for side, place in ((left, 0), (right, -1)):
        if any(validation[place] == "1" for validation in validations):
            rows = replace(side.frame.rows, keys=tuple(key.expr for key in side.keys))
            counted = None if nulls_equal else p.and_(*map(p.not_null, rows.keys))
            relation, _, (count,) = p.summarize(rows.groups, [rows.agg("count", filter=counted)])
            query.forbid(relation, p.call(">", count, p.integer(1)), error, message)
