package functions

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

var timeOfDay = plan.Of(plan.Time)

var (
	formatTime = try1("format_time", "format_time.cuh", "", func(c *Call, v int64) (string, error) {
		return spelled(c, timeOfDay, plan.IntValue(v))
	})
	parseTime = parser("parse_time", "parse_time.cuh", "a TIME, written HH:MM:SS", spell.ParseTime)
)

func init() {
	declareCast(plan.Time, plan.String, func(e *plan.Expr) *plan.Expr { return formatTime.of(varchar, e.Args[0]) })
	declareCast(plan.String, plan.Time, func(e *plan.Expr) *plan.Expr { return parseTime.of(timeOfDay, e.Args[0]) })
	declareCast(plan.Timestamp, plan.Time, func(e *plan.Expr) *plan.Expr { return wrapped(e.Args[0]) })

	dates.declare("make_time", "The time of an hour, minute and second.",
		takes(plan.Int64, plan.Int64, plan.Float64).gives(plan.Time).expands(func(e *plan.Expr) *plan.Expr {
			clock, wrong := clockOf(e.Args)
			return unlessWrongClock(wrong, retype(clock, timeOfDay), clock)
		}))

	// Only an interval's time counts, since whole days go right round the clock.
	moved := func(by func(a, b *plan.Expr) *plan.Expr) overload {
		return takes(plan.Time, plan.Interval).gives(plan.Time).expands(func(e *plan.Expr) *plan.Expr {
			return wrapped(by(e.Args[0], rem(fieldsOf(e.Args[1]).micros, num(calendar.Day))))
		})
	}
	onDate := takes(plan.Date, plan.Time).gives(plan.Timestamp).expands(func(e *plan.Expr) *plan.Expr {
		return plan.Call(plan.OpAdd, timestamp, midnightOf(e.Args[0]), e.Args[1])
	})
	extend(plan.OpAdd, moved(plus), moved(plus).swapped(), onDate, onDate.swapped())
	extend(plan.OpSub, moved(minus))
}

// wrapped is the time of day so many microseconds after some midnight.
func wrapped(micros *plan.Expr) *plan.Expr { return timeOfTimestamp.of(timeOfDay, micros) }

// clockOf is the microseconds in an hour, a minute and a second, and whether those name no time of day.
func clockOf(fields []*plan.Expr) (clock, wrong *plan.Expr) {
	hour, minute := fields[0], fields[1]
	micros := wholeTo(bigint, roundHalfAway.of(double, times(fields[2], float(1e6))))
	clock = plus(plus(times(hour, num(calendar.Hour)), times(minute, num(calendar.Minute))), micros)
	outside := func(x *plan.Expr, most int64) *plan.Expr {
		return test(plan.OpOr, versusZero(plan.OpLt, x), test(plan.OpGt, x, num(most)))
	}
	return clock, test(plan.OpOr, outside(hour, 24), outside(minute, 59), outside(micros, 61*calendar.Second-1), outside(clock, calendar.Day))
}

// unlessWrongClock is a value, or a failure if its clock is wrong and the witness is not NULL.
func unlessWrongClock(wrong, value, witness *plan.Expr) *plan.Expr {
	failure := plan.Call(plan.OpFail, value.Type, plan.StringLit("time out of range: the hour, minute and second name no time of day"))
	return when(plan.And(wrong, not(isNull(witness))), failure, value)
}
