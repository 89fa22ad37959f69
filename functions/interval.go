package functions

import (
	"strings"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

const intervals topic = "Intervals"

// Functions that the engine adds to plans, since an interval's bits do not order it.
const (
	intervalLength   = "interval_length"
	intervalRank     = "interval_rank"
	intervalFromRank = "interval_from_rank"
)

var (
	monthsOfInterval = map1("interval_months", "interval.cuh", func(v wide.Int) int64 { return int64(int32(v.Lo)) })
	daysOfInterval   = map1("interval_days", "interval.cuh", func(v wide.Int) int64 { return int64(v.Lo) >> 32 })
	microsOfInterval = map1("interval_micros", "interval.cuh", func(v wide.Int) int64 { return v.Hi })
	makeInterval     = map3("make_interval", "interval.cuh", func(months, days, micros int64) wide.Int {
		return plan.IntervalValue(int32(months), int32(days), micros).Int
	})
)

// intervalFields are an interval's three integers.
type intervalFields struct{ months, days, micros *plan.Expr }

func fieldsOf(span *plan.Expr) intervalFields {
	if isLiteral(span) {
		months, days, micros := span.Value.Interval()
		return intervalFields{num(int64(months)), num(int64(days)), num(micros)}
	}
	return intervalFields{monthsOfInterval.of(integer, span), daysOfInterval.of(integer, span), microsOfInterval.of(bigint, span)}
}

// interval fails if a field is too large.
func (f intervalFields) interval() *plan.Expr {
	return makeInterval.of(interval, retype(f.months, integer), retype(f.days, integer), retype(f.micros, bigint))
}

func (f intervalFields) each(change func(*plan.Expr) *plan.Expr) intervalFields {
	return intervalFields{change(f.months), change(f.days), change(f.micros)}
}

func (f intervalFields) negated() intervalFields {
	return f.each(func(field *plan.Expr) *plan.Expr {
		if v, ok := intLiteral(field); ok && (v == 0 || v != -v) {
			return num(-v)
		}
		return minus(num(0), field)
	})
}

func (f intervalFields) plus(g intervalFields) intervalFields {
	return intervalFields{plus(f.months, g.months), plus(f.days, g.days), plus(f.micros, g.micros)}
}

// length is in microseconds.
func (f intervalFields) length() *plan.Expr {
	days := plus(times(f.months, num(calendar.DaysPerMonth)), f.days)
	return plus(plan.Call(plan.OpMul, hugeint, days, num(calendar.Day)), f.micros)
}

// seconds counts a whole year as 365.25 days.
func (f intervalFields) seconds() *plan.Expr {
	const day = secondsPerDay
	days := plus(times(rem(f.months, num(12)), num(calendar.DaysPerMonth)), f.days)
	whole := plus(times(quo(f.months, num(12)), num(365*day+day/4)), times(days, num(day)))
	return plus(plan.Cast(whole, double), ratio(plan.Cast(f.micros, double), float(1e6)))
}

func isZero(e *plan.Expr) bool { return isLiteral(e) && !isNonzeroLiteral(e) }

// addTo adds the months, then the days, then the time.
func (f intervalFields) addTo(moment *plan.Expr) *plan.Expr {
	start := moment
	if !isZero(f.months) || !isZero(f.days) || moment.Type == date {
		days := dayOf(moment)
		if !isZero(f.months) {
			days = addMonths.of(bigint, days, f.months)
		}
		start = midnightOf(plus(days, f.days))
		if moment.Type == timestamp {
			start = plan.Call(plan.OpAdd, timestamp, start, timeOf(moment))
		}
	}
	if isZero(f.micros) {
		return start
	}
	return plan.Call(plan.OpAdd, timestamp, start, f.micros)
}

// scaled multiplies by a double. As in PostgreSQL, what is left of a month becomes days, and of a day, time.
// It rounds where DuckDB does.
func (f intervalFields) scaled(by *plan.Expr) *plan.Expr {
	g := f.each(func(field *plan.Expr) *plan.Expr { return times(plan.Cast(field, double), by) })
	whole := func(x *plan.Expr) *plan.Expr { return roundToZero.of(double, x) }
	productPlus := func(field, x *plan.Expr) *plan.Expr { return applied(multiplyAdd, plan.Cast(field, double), by, x) }
	sixPlaces := func(x *plan.Expr) *plan.Expr {
		return ratio(roundHalfEven.of(double, times(x, float(1e6))), float(1e6))
	}
	day := float(float64(calendar.Day / calendar.Second))
	extraDays := sixPlaces(times(minus(g.months, whole(g.months)), float(calendar.DaysPerMonth)))
	partOfDay := productPlus(f.days, minus(float(0), whole(g.days)))
	seconds := sixPlaces(times(minus(plus(partOfDay, extraDays), whole(extraDays)), day))
	carry := whole(ratio(seconds, day))
	return intervalFields{
		months: whole(g.months),
		days:   plus(plus(whole(g.days), carry), whole(extraDays)),
		micros: roundHalfEven.of(double, productPlus(f.micros, times(minus(seconds, times(carry, day)), float(1e6)))),
	}.each(func(x *plan.Expr) *plan.Expr { return wholeTo(bigint, x) }).interval()
}

// swapped is o with its two arguments in the other order.
func (o overload) swapped() overload {
	return takes(o.params[1], o.params[0]).gives(o.result).becomes(func(e *plan.Expr) *plan.Expr {
		return plan.Call(e.Name, e.Type, e.Args[1], e.Args[0])
	})
}

// The overloads that time adds to the arithmetic operators.
var (
	momentPlusInterval = takes(anyKind, plan.Interval).gives(plan.Timestamp).expands(func(e *plan.Expr) *plan.Expr {
		return fieldsOf(e.Args[1]).addTo(e.Args[0])
	}).over(momentKinds...)
	timeSums = append([]overload{
		takes(plan.Date, plan.Int32).gives(plan.Date).is(plan.OpAdd),
		takes(plan.Int32, plan.Date).gives(plan.Date).is(plan.OpAdd),
		takes(plan.Interval, plan.Interval).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
			return fieldsOf(e.Args[0]).plus(fieldsOf(e.Args[1])).interval()
		}),
		momentPlusInterval[0].swapped(), momentPlusInterval[1].swapped(),
	}, momentPlusInterval...)
	timeDifferences = append([]overload{
		takes(plan.Date, plan.Int32).gives(plan.Date).is(plan.OpSub),
		takes(plan.Date, plan.Date).gives(plan.Int64).is(plan.OpSub),
		takes(plan.Timestamp, plan.Timestamp).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
			micros := minus(e.Args[0], e.Args[1])
			return intervalFields{num(0), quo(micros, num(calendar.Day)), rem(micros, num(calendar.Day))}.interval()
		}),
		takes(plan.Interval).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr { return fieldsOf(e.Args[0]).negated().interval() }),
		takes(plan.Interval, plan.Interval).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
			return fieldsOf(e.Args[0]).plus(fieldsOf(e.Args[1]).negated()).interval()
		}),
	}, takes(anyKind, plan.Interval).gives(plan.Timestamp).expands(func(e *plan.Expr) *plan.Expr {
		return fieldsOf(e.Args[1]).negated().addTo(e.Args[0])
	}).over(momentKinds...)...)

	intervalTimesInteger = takes(plan.Interval, plan.Int64).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
		return fieldsOf(e.Args[0]).each(func(field *plan.Expr) *plan.Expr { return times(field, e.Args[1]) }).interval()
	})
	intervalTimesDouble = takes(plan.Interval, plan.Float64).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
		return fieldsOf(e.Args[0]).scaled(e.Args[1])
	})
	intervalProducts = []overload{intervalTimesInteger, intervalTimesInteger.swapped(), intervalTimesDouble, intervalTimesDouble.swapped()}
	intervalQuotient = takes(plan.Interval, plan.Float64).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
		return unlessByZero(e, fieldsOf(e.Args[0]).scaled(ratio(float(1), e.Args[1])))
	})
)

func init() {
	for _, unit := range calendar.Units {
		declareConstructor(unit)
	}
	span := takes(plan.Interval).gives(plan.Int128)
	intervals.declare(intervalLength, "Microseconds, with 30 days to a month: what intervals compare by. DuckDB has no such function.",
		span.expands(func(e *plan.Expr) *plan.Expr { return fieldsOf(e.Args[0]).length() }))
	intervals.declare(intervalRank, "A number that orders intervals and keeps their fields, for min and max. DuckDB has no such function.",
		span.expands(rankOfInterval))
	intervals.declare(intervalFromRank, "Undoes `interval_rank`.", takes(plan.Int128).gives(plan.Interval).expands(intervalOfRank))
}

// declareConstructor declares to_days or one of its kin.
func declareConstructor(unit calendar.Unit) {
	plural := unit.Words[1]
	o := takes(plan.Int64).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
		return intervalFields{num(unit.Months), num(unit.Days), num(unit.Micros)}.
			each(func(size *plan.Expr) *plan.Expr { return times(e.Args[0], size) }).interval()
	})
	if unit.Micros == calendar.Second || unit.Micros == calendar.Millisecond {
		o = takes(plan.Float64).gives(plan.Interval).expands(func(e *plan.Expr) *plan.Expr {
			return intervalFields{num(0), num(0), plan.Cast(times(e.Args[0], float(float64(unit.Micros))), bigint)}.interval()
		})
	}
	intervals.declare("to_"+plural, "So many "+plural+", as `INTERVAL (n) "+strings.ToUpper(unit.Words[0])+"` gives.", o)
}

// A rank's digits, from the top, are the length, the months and the days. The last two are made positive.
// That leaves room for under three million years of months; more is an overflow.
const (
	rankMonths = 1 << 26
	rankDays   = 1 << 32
)

func rankOfInterval(e *plan.Expr) *plan.Expr {
	f := fieldsOf(e.Args[0])
	months := plus(f.months, num(rankMonths/2))
	failure := plan.Call(plan.OpFail, bigint, plan.StringLit("overflow: an interval has too many months for min or max"))
	months = when(test(plan.OpNe, floorMod(months, rankMonths), months), failure, months)
	return plus(times(plus(times(f.length(), num(rankMonths)), months), num(rankDays)), plus(f.days, num(rankDays/2)))
}

func intervalOfRank(e *plan.Expr) *plan.Expr {
	split := func(x *plan.Expr, base int64) (rest, digit *plan.Expr) {
		rest = downward(x, num(base))
		return rest, retype(minus(minus(x, times(rest, num(base))), num(base/2)), integer)
	}
	rest, days := split(e.Args[0], rankDays)
	length, months := split(rest, rankMonths)
	return intervalFields{months, days, minus(length, intervalFields{months, days, num(0)}.length())}.interval()
}
