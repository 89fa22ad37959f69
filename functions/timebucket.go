package functions

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/plan"
)

// Buckets start, as in TimescaleDB, on Monday 2000-01-03; or on the first of that month, if they are of months.
const bucketOrigin = 10959 * calendar.Day

func init() {
	kinds := []plan.Kind{plan.Date, plan.Timestamp, plan.TimestampTZ, plan.Time}
	dates.declare("time_bucket", "The start of the bucket of a width that a moment is in. A third argument shifts the buckets, "+
		"names a moment at which one starts, or names their zone, which is otherwise UTC.").
		also(takes(plan.Interval, anyKind).expands(inBuckets).over(kinds...)...).
		also(takes(plan.Interval, anyKind, plan.Interval).expands(inBuckets).over(kinds...)...).
		also(takes(plan.Interval, anyKind, anyKind).expands(inBuckets).over(kinds...)...).
		also(takes(plan.Interval, plan.TimestampTZ, plan.String).gives(plan.TimestampTZ).binds(checksZone(2)).expands(inZonedBuckets))
}

func inBuckets(e *plan.Expr) *plan.Expr {
	plain := func(x *plan.Expr) *plan.Expr {
		if x.Type == date {
			return midnightOf(x)
		}
		return retype(x, timestamp)
	}
	width, moment, origin := fieldsOf(e.Args[0]), plain(e.Args[1]), retype(num(bucketOrigin), timestamp)
	var start *plan.Expr
	switch {
	case len(e.Args) == 2:
		start = bucketStart(width, moment, origin)
	case e.Args[2].Type == interval:
		shift, add := fieldsOf(e.Args[2]), intervalFields.addTo
		if e.Type == timestampTZ {
			add = func(f intervalFields, x *plan.Expr) *plan.Expr { return utc.wall(utc.add(utc.instant(x), f)) }
		}
		start = add(shift, bucketStart(width, add(shift.negated(), moment), origin))
	default:
		start = bucketStart(width, moment, plain(e.Args[2]))
	}
	if e.Type == timestampTZ {
		return retype(start, timestampTZ)
	}
	return plan.Cast(start, e.Type)
}

// inZonedBuckets follows the clocks for days and months. Buckets of hours keep their length instead.
func inZonedBuckets(e *plan.Expr) *plan.Expr {
	width, instant, z := fieldsOf(e.Args[0]), e.Args[1], zoneNamed(e.Args[2])
	origin := retype(num(bucketOrigin), timestamp)
	even := bucketStart(width, retype(instant, timestamp), retype(z.instant(origin), timestamp))
	return ifNonzero(width.micros, retype(even, timestampTZ), z.instant(bucketStart(width, z.wall(instant), origin)))
}

// ifNonzero picks by whether a number is not 0, at once if it is a constant.
func ifNonzero(number, nonzero, otherwise *plan.Expr) *plan.Expr {
	switch {
	case isZero(number):
		return otherwise
	case isLiteral(number):
		return nonzero
	}
	return when(versusZero(plan.OpNe, number), nonzero, otherwise)
}

func bucketStart(width intervalFields, moment, origin *plan.Expr) *plan.Expr {
	refuse := func(why string) *plan.Expr {
		return plan.Call(plan.OpFail, timestamp, plan.StringLit("the width of time_bucket "+why))
	}
	floor := func(x, from, size *plan.Expr) *plan.Expr {
		return plus(from, times(downward(minus(x, from), size), size))
	}
	unlessBackward := func(size, start *plan.Expr) *plan.Expr {
		return when(versusZero(plan.OpLe, size), refuse("must be above zero"), start)
	}
	micros := plus(times(width.days, num(calendar.Day)), width.micros)
	month := retype(floor(monthNumber(moment), monthNumber(origin), width.months), integer)
	byMonths := when(versusZero(plan.OpNe, micros), refuse("cannot mix months with days or time"), midnightOf(monthStart.of(bigint, month)))
	return ifNonzero(width.months, unlessBackward(width.months, byMonths), unlessBackward(micros, retype(floor(moment, origin, micros), timestamp)))
}
