package functions

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/plan"
)

// This file converts between times of any type and counts of small units.

func init() {
	counts := func(scale func(x, micros *plan.Expr) *plan.Expr) []overload {
		return takes(anyKind).gives(plan.Int64).expands(func(e *plan.Expr) *plan.Expr {
			return retype(scale(e.Args[0], microsOf(e.Args[0])), bigint)
		}).over(plan.Date, plan.Timestamp, plan.TimestampTZ, plan.Time, plan.Interval)
	}
	fromMillis := takes(plan.Int64).gives(plan.Timestamp).expands(func(e *plan.Expr) *plan.Expr {
		return plan.Call(plan.OpMul, timestamp, e.Args[0], num(calendar.Millisecond))
	})
	dates.declare("epoch_us", "Microseconds since 1970, since midnight, or in an interval.",
		counts(func(_, micros *plan.Expr) *plan.Expr { return micros })...)
	dates.declare("epoch_ns", "As `epoch_us`, in nanoseconds.",
		counts(func(_, micros *plan.Expr) *plan.Expr { return times(micros, num(1000)) })...)
	dates.declare("epoch_ms", "As `epoch_us`, in milliseconds; or the timestamp that many after 1970.", counts(millisOf)...).also(fromMillis)
	dates.declare("make_timestamp_ms", "The timestamp so many milliseconds after 1970.", fromMillis)
	dates.declare("make_timestamp_ns", "The timestamp so many nanoseconds after 1970, to the microsecond.",
		takes(plan.Int64).gives(plan.Timestamp).expands(func(e *plan.Expr) *plan.Expr {
			return retype(floorDiv(e.Args[0], 1000), timestamp)
		}))

	nanos := takes(anyKind).gives(plan.Int64)
	ofMoment := func(e *plan.Expr) *plan.Expr { return times(plan.Call("microsecond", bigint, e.Args[0]), num(1000)) }
	dates.declare("nanosecond", "The seconds, as nanoseconds.", onWall(plan.Int64, ofMoment)).
		also(nanos.expands(ofMoment).over(plan.Date, plan.Timestamp, plan.Time, plan.Interval)...)

	always := func(answer bool) []overload {
		return takes(anyKind).gives(plan.Bool).expands(func(e *plan.Expr) *plan.Expr {
			return unlessNull(plan.BoolLit(answer), e.Args[0])
		}).over(plan.Date, plan.Timestamp, plan.TimestampTZ)
	}
	extend("isfinite", always(true)...)
	extend("isinf", always(false)...)
}

func microsOf(x *plan.Expr) *plan.Expr {
	switch x.Type {
	case interval:
		return fieldsOf(x).length()
	case date:
		return plan.Call(plan.OpMul, hugeint, x, num(calendar.Day))
	}
	return retype(x, bigint)
}

// millisOf rounds a timestamp but cuts a time or an interval short, as DuckDB does.
func millisOf(x, micros *plan.Expr) *plan.Expr {
	switch x.Type {
	case date:
		return times(x, num(calendar.Day/calendar.Millisecond))
	case timeOfDay:
		return quo(micros, num(calendar.Millisecond))
	case interval:
		f := fieldsOf(x)
		days := plus(times(f.months, num(calendar.DaysPerMonth)), f.days)
		return plus(times(days, num(calendar.Day/calendar.Millisecond)), quo(f.micros, num(calendar.Millisecond)))
	}
	return nearest(micros, num(calendar.Millisecond))
}
