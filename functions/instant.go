package functions

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/plan"
)

// This file makes instants, and does their arithmetic, in which a day is as long as the zone's clocks make it.

func init() {
	const instant = plan.TimestampTZ
	now := func() *plan.Expr { return plan.Call(clockNow, timestampTZ) }
	zones.declare(clockNow+", current_timestamp, get_current_timestamp, transaction_timestamp", "When the statement started.",
		takes().gives(instant).expands(func(*plan.Expr) *plan.Expr {
			return plan.Call(plan.OpFail, timestampTZ, plan.StringLit("now() has no value outside a statement"))
		}))
	nowAs := func(k plan.Kind) overload {
		return takes().gives(k).becomes(func(e *plan.Expr) *plan.Expr { return plan.Cast(now(), e.Type) })
	}
	zones.declare("current_date, today", "The day on which the statement started, in the session's zone.", nowAs(plan.Date))
	zones.declare("current_localtimestamp, localtimestamp", "`now()` on the clocks of the session's zone.", nowAs(plan.Timestamp))
	zones.declare("current_localtime, localtime, current_time, get_current_time", "The time of day of `localtimestamp`.", nowAs(plan.Time))
	zones.declare("ago", "`now()` less an interval.", takes(plan.Interval).gives(instant).binds(func(e *plan.Expr) (*plan.Expr, error) {
		return Bind(plan.OpSub, []*plan.Expr{now(), e.Args[0]}, 0)
	}))

	zones.declare("to_timestamp", "The instant so many seconds after 1970.",
		takes(plan.Float64).gives(instant).expands(func(e *plan.Expr) *plan.Expr {
			return wholeTo(timestampTZ, roundHalfEven.of(double, times(e.Args[0], float(1e6))))
		}))
	const n = plan.Int64
	zones.declare("make_timestamptz", "As `make_timestamp`, in a zone or the session's. A field that is too large carries into the next.",
		takes(n).gives(instant).expands(retyped),
		takes(n, n, n, n, n, plan.Float64).gives(instant).zoned(makeInstant),
		takes(n, n, n, n, n, plan.Float64, plan.String).gives(instant).binds(checksZone(6)).expands(func(e *plan.Expr) *plan.Expr {
			return makeInstant(e, zoneNamed(e.Args[6]))
		}))

	sum := takes(instant, plan.Interval).gives(instant).zoned(func(e *plan.Expr, z timeZone) *plan.Expr {
		return z.add(e.Args[0], fieldsOf(e.Args[1]))
	})
	extend(plan.OpAdd, sum, sum.swapped())
	extend(plan.OpSub, sum.zoned(func(e *plan.Expr, z timeZone) *plan.Expr { return z.add(e.Args[0], fieldsOf(e.Args[1]).negated()) }),
		takes(instant, instant).gives(plan.Interval).zoned(func(e *plan.Expr, z timeZone) *plan.Expr {
			return signedSpan(e.Args[0], e.Args[1], func(from, to *plan.Expr) intervalFields {
				days := z.wholeDays(from, to)
				return intervalFields{num(0), days, minus(to, z.addDays(from, days))}
			})
		}))
}

// onWall is the overload for instants of a function of one moment.
func onWall(result plan.Kind, expand expansion) overload {
	return takes(plan.TimestampTZ).gives(result).zoned(func(e *plan.Expr, z timeZone) *plan.Expr {
		return expand(plan.Call(e.Name, e.Type, z.wall(e.Args[0])))
	})
}

func makeInstant(e *plan.Expr, z timeZone) *plan.Expr {
	year := plus(e.Args[0], oneIf(versusZero(plan.OpLt, e.Args[0]))) // here -1 and 0 are both 1 BC
	months := retype(plus(times(year, num(12)), minus(e.Args[1], num(1))), integer)
	days := plus(monthStart.of(bigint, months), minus(e.Args[2], num(1)))
	clock, _ := clockOf(e.Args[3:6])
	return z.instant(plan.Call(plan.OpAdd, timestamp, midnightOf(days), clock))
}

func later(instant, micros *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpAdd, timestampTZ, instant, micros)
}

// add takes the fields in DuckDB's order, in which the time comes first if any field is negative.
func (z timeZone) add(instant *plan.Expr, f intervalFields) *plan.Expr {
	if isZero(f.micros) {
		return z.addDays(z.addMonths(instant, f.months), f.days)
	}
	if isZero(f.months) && isZero(f.days) {
		return later(instant, f.micros)
	}
	backward := test(plan.OpOr, versusZero(plan.OpLt, f.months), versusZero(plan.OpLt, f.days), versusZero(plan.OpLt, f.micros))
	first := times(f.micros, oneIf(backward))
	return later(z.addDays(z.addMonths(later(instant, first), f.months), f.days), minus(f.micros, first))
}

func (z timeZone) addMonths(instant, months *plan.Expr) *plan.Expr {
	if isZero(months) {
		return instant
	}
	moved := z.instant(intervalFields{months, num(0), num(0)}.addTo(z.wall(instant)))
	return when(versusZero(plan.OpEq, months), instant, moved)
}

// addDays keeps the time of day as ICU does: it adds days of 24 hours, and then makes up for a change of offset.
func (z timeZone) addDays(instant, days *plan.Expr) *plan.Expr {
	if isZero(days) {
		return instant
	}
	plain := later(instant, times(days, num(calendar.Day)))
	if z.isUTC() {
		return plain
	}
	table, position := z.in(z.table())
	return later(plain, times(clockChange.of(bigint, table, position, instant, plain), num(calendar.Second)))
}

// wholeDays is how many days can be added to one instant without passing another.
func (z timeZone) wholeDays(from, to *plan.Expr) *plan.Expr {
	if z.isUTC() {
		return quo(minus(to, from), num(calendar.Day))
	}
	guess := nearest(minus(to, from), num(calendar.Day))
	return notPast(guess, z.addDays(from, guess), to)
}

// notPast is a count of units, or one nearer to 0 if adding so many reached beyond the goal.
func notPast(count, reached, goal *plan.Expr) *plan.Expr {
	over := plan.And(versusZero(plan.OpGt, count), test(plan.OpGt, reached, goal))
	under := plan.And(versusZero(plan.OpLt, count), test(plan.OpLt, reached, goal))
	return plus(minus(count, oneIf(over)), oneIf(under))
}

// signedSpan is the interval from start to end, given a way to measure from the earlier of two moments to the later.
func signedSpan(end, start *plan.Expr, measure func(from, to *plan.Expr) intervalFields) *plan.Expr {
	from, to, sign := inOrder(start, end)
	return measure(from, to).each(func(field *plan.Expr) *plan.Expr { return times(field, sign) }).interval()
}

// inOrder sorts two moments. The sign is -1 if that swaps them, and NULL if either is.
func inOrder(a, b *plan.Expr) (first, last, sign *plan.Expr) {
	swap := test(plan.OpGt, a, b)
	return when(swap, b, a), when(swap, a, b), minus(num(1), times(oneIf(swap), num(2)))
}
