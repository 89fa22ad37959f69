"""Expressions that depend on other rows: windows, lookups and aggregates.

They nest freely in other expressions and in each other. Each becomes a relation only when an expression is resolved, so that
all those that can share a sort, a join or a grouping do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .expressions import TRUE, Column, Expr, SortKey, and_, coalesce, integer, same
from .relations import Aggregate, Combination, Extend, Join, Relation, Window, extend, one_row, operands, rekeyed, rewritten

Change = Callable[[Expr], Expr]


class Groups(NamedTuple):
    """A relation's rows, divided by keys. With no keys there is one group, even if there are no rows."""

    relation: Relation
    keys: tuple[Expr, ...] = ()


class _Over(NamedTuple):
    partition: tuple[Expr, ...]
    keys: tuple[SortKey, ...]
    ties: tuple[SortKey, ...]

    def parts(self) -> list[Expr]:
        return [*self.partition, *(key.expr for key in self.keys + self.ties)]

    def changed(self, change: Change) -> _Over:
        return _Over(tuple(map(change, self.partition)), rekeyed(self.keys, change), rekeyed(self.ties, change))


class _Match(NamedTuple):
    own: tuple[Expr, ...]
    other: Groups
    grouped: bool

    def parts(self) -> list[Expr]:
        return list(self.own)

    def changed(self, change: Change) -> _Match:
        return self._replace(own=tuple(map(change, self.own)))


def window(call: Combination, partition: Sequence[Expr] = (), keys: Sequence[SortKey] = (), ties: Sequence[SortKey] = ()) -> Expr:
    """A window call, over the rows of whichever relation resolves it."""
    return Expr("deferred", (_Over(tuple(partition), tuple(keys), tuple(ties)), call))


def lookup(own: Sequence[Expr], other: Groups, value: Expr) -> Expr:
    """`value` in the other relation's row whose keys are the same as `own`, or NULL. No two rows there may match."""
    return Expr("deferred", (_Match(tuple(own), other, False), value))


def measure(groups: Groups, call: Combination) -> Expr:
    """An aggregate: a value for each group. `summarize` computes it, and `spread` gives it to the group's rows."""
    return Expr("measure", (groups, call))


def spread(expr: Expr, groups: Groups) -> Expr:
    """Gives each row of `groups` the aggregates of its group. One over other rows is found by the places of its keys."""

    def change(e: Expr) -> Expr:
        source, call = e.head
        if source != groups:
            return _from_elsewhere(e, groups.keys)
        return (
            window(call._replace(order=()), groups.keys, ties=call.order)
            if call.order and not call.distinct
            else window(call, groups.keys)
        )

    return _replaced(expr, "measure", change, {})


def _from_elsewhere(aggregate: Expr, keys: Sequence[Expr]) -> Expr:
    source, call = aggregate.head
    found = Expr("deferred", (_Match(tuple(keys), source, True), aggregate))
    return coalesce(found, integer(0)) if call.name == "count" else found


def summarize(groups: Groups, exprs: Sequence[Expr]) -> tuple[Relation, list[Column], list[Expr]]:
    """Gives a relation with a row for each group, its keys, and over it the expressions of aggregates and constants."""
    keys = [Column() for _ in groups.keys]
    calls: dict[Combination, Column] = {}

    def change(e: Expr) -> Expr:
        source, call = e.head
        return calls.setdefault(call, Column()) if source == groups else _from_elsewhere(e, keys)

    done: dict[int, Expr] = {}
    exprs = [_replaced(e, "measure", change, done) for e in exprs]
    if not keys and not calls:
        relation = one_row()
    else:
        inputs = [*groups.keys, *(e for c in calls for e in operands(c))]
        rows, resolved = resolve(groups.relation, inputs)
        plain = dict(zip(inputs, resolved, strict=True)).__getitem__
        ready = {column: rewritten(c, plain) for c, column in calls.items()}
        ready = {column: c._replace(order=rows.unsorted(c.order)) for column, c in ready.items()}
        relation = Aggregate(rows, dict(zip(keys, resolved, strict=False)), ready)
    relation, exprs = resolve(relation, exprs)
    return relation, keys, exprs


def project(relation: Relation, exprs: Sequence[Expr]) -> tuple[Relation, list[Column]]:
    """A relation with only these expressions, as new columns. It can be joined to any other."""
    relation, exprs = resolve(relation, exprs)
    columns = {Column(): e for e in exprs}
    return Extend(relation, columns, hides=True), list(columns)


def resolve(relation: Relation, exprs: Sequence[Expr]) -> tuple[Relation, list[Expr]]:
    """Adds to a relation the windows and joins that the expressions need, and gives them in terms of its columns."""
    exprs = list(exprs)
    while any(e.deferred for e in exprs):
        batches: dict[_Over | _Match, dict[Expr, None]] = {}
        _find_ready(exprs, batches, set())
        columns: dict[Expr, Expr] = {}
        # Windows that need no sort go first, while the rows are still in order.
        for batch in sorted(batches, key=lambda b: isinstance(b, _Match) or bool(b.partition or b.keys)):
            wanted = [node.head[1] for node in batches[batch]]
            relation, added = (
                _add_window(relation, batch, wanted) if isinstance(batch, _Over) else _add_join(relation, batch, wanted)
            )
            columns.update(zip(batches[batch], added, strict=True))
        exprs = _substituted(exprs, columns)
    return relation, exprs


def _find_ready(exprs: Iterable[Expr], batches: dict[_Over | _Match, dict[Expr, None]], seen: set[int]) -> None:
    for e in exprs:
        if not e.deferred or id(e) in seen:
            continue
        seen.add(id(e))
        if e.kind != "deferred":
            _find_ready(e.args, batches, seen)
            continue
        batch, wanted = e.head
        parts = batch.parts() + (operands(wanted) if isinstance(batch, _Over) else [])
        if any(part.deferred for part in parts):
            _find_ready(parts, batches, seen)
        else:
            batches.setdefault(batch, {})[e] = None


def _substituted(exprs: list[Expr], columns: dict[Expr, Expr]) -> list[Expr]:
    done: dict[int, Expr] = {}

    def within(e: Expr) -> Expr:
        return _replaced(e, "deferred", change, done)

    def change(e: Expr) -> Expr:
        if e in columns:
            return columns[e]
        batch, wanted = e.head
        return Expr("deferred", (batch.changed(within), rewritten(wanted, within) if isinstance(batch, _Over) else wanted))

    return [within(e) for e in exprs]


def _replaced(e: Expr, kind: str, change: Change, done: dict[int, Expr]) -> Expr:
    """Changes the outermost nodes of a kind. A part that is shared stays so."""
    if not (e.measured if kind == "measure" else e.deferred):
        return e
    if id(e) not in done:
        done[id(e)] = (
            change(e) if e.kind == kind else Expr(e.kind, e.head, tuple(_replaced(a, kind, change, done) for a in e.args))
        )
    return done[id(e)]


def _add_window(relation: Relation, over: _Over, calls: list[Combination]) -> tuple[Relation, list[Column]]:
    ties = relation.unsorted(over.ties)
    by_field = list(dict.fromkeys([*(key.expr for key in ties), *(e for c in calls for e in operands(c._replace(args=())))]))
    relation, fields = extend(relation, by_field)
    field = dict(zip(by_field, fields, strict=True)).__getitem__
    added = {Column(): rewritten(c._replace(args=()), field)._replace(args=c.args) for c in calls}
    return Window(relation, over.partition, over.keys, rekeyed(ties, field), added), list(added)


def _add_join(relation: Relation, match: _Match, values: list[Expr]) -> tuple[Relation, list[Column]]:
    other, keys = match.other.relation, list(match.other.keys)
    if match.grouped:
        other, grouped_by, values = summarize(match.other, values)
        keys = list(grouped_by)
    other, columns = project(other, [*keys, *values])
    if match.grouped and not keys:
        return Join("one_row", relation, other, TRUE), columns
    return Join("lookup", relation, other, and_(*map(same, match.own, columns))), columns[len(keys) :]
