"""`group_by_dynamic`. Windows are numbered from each group's origin, and a row is copied for each one that has it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import polars as pl

from ... import _plan as p
from ..errors import Unsupported, fail
from ..formulas import ONE, ZERO, above, at_least, minus, plus, ratio
from ..frame import Frame
from ..operands import double
from ..query import Node, Query, plan_node
from ..rows import Rows
from ..ticks import Clock, Period, floored
from ..timeline import Timeline, open_ends
from ..value import Value
from .rolling import key_order, keys_of, of_group

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_PER_MONTH = 365.2425 / 12


@dataclass(frozen=True)
class _Grid:
    clock: Clock
    every: Period
    period: Period
    closed: str
    # Whether windows before the origin are used, as far back as the first that does not start after the first row.
    reaches_back: bool

    def even(self, rows: Rows, t: p.Expr, origin: p.Expr, earliest: p.Expr) -> tuple[Rows, p.Expr]:
        """Gives a row for each window that a row is in, and the window's start, if windows are of one length and distance."""
        every, period = (each.ticks(self.clock.per_second) for each in (self.every, self.period))
        left, right = open_ends(self.closed)
        last = floored(minus(minus(t, left), origin), every)
        lowest = p.call("least", floored(minus(minus(earliest, left), origin), every), ZERO) if self.reaches_back else ZERO
        if every == period and left != right:
            return rows if self.reaches_back else rows.keep(at_least(last, ZERO)), self.clock.add(origin, self.every, last)
        first = p.call("greatest", floored(plus(minus(plus(t, right), origin), p.integer(every - 1 - period)), every), lowest)
        rows, copy, (first, origin) = rows.repeat(plus(minus(last, first), ONE), [first, origin])
        return rows, self.clock.add(origin, self.every, plus(first, copy))

    def uneven(self, rows: Rows, t: p.Expr, origin: p.Expr, earliest: p.Expr) -> tuple[Rows, p.Expr]:
        """The same by the calendar. The windows that mean lengths suggest are tried, and their neighbours."""
        every, period = self._mean(self.every), self._mean(self.period)
        error = self.clock.per_day * (4 if self.every.months or self.period.months else 1 / 8)
        if self.every.months:  # where Polars adds months a step at a time, a day that some month lacks stays lost
            late = above(p.call("day", self.clock.date(self.clock.wall(origin))), p.integer(28))
            origin = p.when(late, fail(Unsupported, "monthly windows that start after the 28th", p.BIGINT), origin)
        last = p.cast(p.call("floor", ratio(plus(p.cast(minus(t, origin), p.DOUBLE), double(error)), double(every))), p.BIGINT)
        tries = p.integer(math.ceil((period + 3 * error) / every) + 1)
        rows, copy, (last, t, origin, earliest) = rows.repeat(tries, [last, t, origin, earliest])
        number = minus(last, copy)
        start = self.clock.add(origin, self.every, number)
        left, right = open_ends(self.closed)
        used = at_least(number, ZERO)
        if self.reaches_back:
            used = p.or_(used, above(plus(self.clock.add(origin, self.every, plus(number, ONE)), left), earliest))
        return rows.keep(
            p.and_(at_least(t, plus(start, left)), at_least(self.clock.add(start, self.period), plus(t, right)), used)
        ), start

    def _mean(self, period: Period) -> float:
        return period._replace(months=0).ticks(self.clock.per_second) + period.months * _DAYS_PER_MONTH * self.clock.per_day


def _origin(line: Timeline, options: Node, earliest: p.Expr) -> p.Expr:
    clock, offset = line.clock, line.period(options.offset)
    if options.start_by == "data_point":
        return earliest
    if options.start_by == "window_bound":
        return clock.add(clock.truncate(earliest, line.length(options.every)), offset)
    monday = clock.truncate(earliest, Period(weeks=1))
    return clock.add(clock.add(monday, Period(days=_WEEKDAYS.index(options.start_by))), offset)


@plan_node("GroupBy.dynamic")
def _dynamic(query: Query, node: Node) -> Frame:
    frame, context = query.context(node.input)
    options, keys = node.options.dynamic, keys_of(context, node)
    index = frame.columns[options.index_column]
    if index.dtype.is_unsigned_integer():
        raise Unsupported(f"an index of {index.dtype}")
    if index.dtype == pl.Date and options.include_boundaries and query.schema()["_lower_boundary"] == pl.Date:
        raise Unsupported("the boundaries of dates, which this Polars gives in another dtype than it plans")
    rows, columns = frame.rows.settle([key.expr for key in keys.values()])
    keys = {name: replace(key, expr=column) for (name, key), column in zip(keys.items(), columns, strict=True)}
    rows = replace(rows, keys=tuple(columns))
    line = Timeline.of(replace(index, rows=rows)).checked(rows, pl.exceptions.ComputeError if keys else Unsupported)

    grid = _Grid(
        line.clock,
        line.length(options.every),
        line.length(options.period),
        options.closed_window,
        options.start_by != "data_point",
    )
    earliest = rows.window("first_value", line.ticks)
    place = grid.even if line.clock.is_constant(grid.every) and line.clock.is_constant(grid.period) else grid.uneven
    rows, start = place(rows, line.ticks, _origin(line, options, earliest), earliest)
    rows, (start_column,) = replace(rows, keys=()).settle([start])

    inner = context.over(replace(rows, keys=(*columns, start_column)))
    values = {e.output_name: of_group(inner.evaluate(e.node)) for e in node.aggs}
    values[options.index_column] = Value(inner.rows.agg("min", index.expr), index.dtype)
    relation, (*columns, start), exprs = p.summarize(inner.rows.groups, [value.expr for value in values.values()])
    out = {
        name: Value(expr, value.dtype)
        for (name, value), expr in zip([*keys.items(), *values.items()], [*columns, *exprs], strict=True)
    }
    bounds = {"left": start, "right": line.clock.add(start, grid.period)}
    if options.label in bounds:
        out[options.index_column] = line.value(bounds[options.label], index.dtype)
    if options.include_boundaries:
        for name, bound in zip(("_lower_boundary", "_upper_boundary"), bounds.values(), strict=True):
            out[name] = line.value(bound, query.schema()[name])
    order = (*key_order({name: out[name] for name in keys}), p.SortKey(start))
    result = Frame.over(Rows(relation, (), order), out, ordered=True)
    return result if node.options.slice is None else result.slice(*node.options.slice)
