package functions

import (
	"time"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

const dates topic = "Dates and timestamps"

var (
	yearOfDate = kernel("year", "calendar.cuh", Int, []Class{Int}, func(c *Call) error {
		for i, days := range c.Args[0].Ints {
			year, _, _ := calendar.Civil(int32(days))
			c.Out.Ints[i] = int64(year)
		}
		return nil
	}).rising(func(days int64) int64 {
		year, _, _ := calendar.Civil(int32(days))
		return int64(year)
	})
	monthOfDate = map1("month", "calendar.cuh", func(days int64) int64 {
		_, month, _ := calendar.Civil(int32(days))
		return int64(month)
	}).between(1, 12)
	dayOfMonth = map1("day", "calendar.cuh", func(days int64) int64 {
		_, _, day := calendar.Civil(int32(days))
		return int64(day)
	}).between(1, 31)

	monthStart = map1("month_start", "calendar.cuh", calendar.MonthStart).rising(calendar.MonthStart)
	addMonths  = map2("add_months", "calendar.cuh", func(days, months int64) int64 { return calendar.AddMonths(int32(days), months) }).
			bounded(func(r []wide.Range) wide.Range {
			return wide.Between(calendar.AddMonths(int32(r[0].Lo.Int64()), r[1].Lo.Int64()),
				calendar.AddMonths(int32(r[0].Hi.Int64()), r[1].Hi.Int64()))
		})
	makeDate = try3("make_date", "calendar.cuh", "date out of range: the year, month and day name no date",
		func(_ *Call, year, month, day int64) (int64, error) { return check(calendar.Date(year, month, day)) })

	// A day's length is built into these two, since dividing by a variable is slow on a GPU.
	dayOfTimestamp  = map1("day_of", "calendar.cuh", wholeDays).rising(wholeDays)
	timeOfTimestamp = map1("time_of", "calendar.cuh", func(t int64) int64 { return calendar.FloorMod(t, calendar.Day) }).
			between(0, calendar.Day-1)

	// These take a positive constant.
	floorDivide = map2("floor_div", "calendar.cuh", calendar.FloorDiv).bounded(func(r []wide.Range) wide.Range {
		by := max(r[1].Lo.Int64(), 1)
		bound := wide.Between(calendar.FloorDiv(r[0].Lo.Int64(), by), calendar.FloorDiv(r[0].Hi.Int64(), by))
		if r[1].Size() > 1 {
			bound = bound.Union(wide.Between(-1, 0))
		}
		return bound
	})
	floorModulo = map2("floor_mod", "calendar.cuh", calendar.FloorMod).bounded(func(r []wide.Range) wide.Range {
		return wide.Between(0, max(r[1].Hi.Int64()-1, 0))
	})
)

func wholeDays(micros int64) int64 { return calendar.FloorDiv(micros, calendar.Day) }

// rising bounds a kernel of one Int by f, its function, which never falls.
func (k *Kernel) rising(f func(int64) int64) *Kernel {
	return k.bounded(func(r []wide.Range) wide.Range { return wide.Between(f(r[0].Lo.Int64()), f(r[0].Hi.Int64())) })
}

func floorDiv(x *plan.Expr, by int64) *plan.Expr { return floorDivide.of(bigint, x, num(by)) }
func floorMod(x *plan.Expr, by int64) *plan.Expr { return floorModulo.of(bigint, x, num(by)) }

// A moment is a DATE or a TIMESTAMP. These take either.

func dayOf(moment *plan.Expr) *plan.Expr {
	if moment.Type == date {
		return moment
	}
	return dayOfTimestamp.of(date, moment)
}

// timeOf is the microseconds since midnight. It takes a TIME too.
func timeOf(moment *plan.Expr) *plan.Expr {
	switch moment.Type {
	case date:
		return times(moment, num(0)) // not a constant, since it may be NULL
	case timeOfDay:
		return moment
	}
	return timeOfTimestamp.of(bigint, moment)
}

func yearOf(moment *plan.Expr) *plan.Expr  { return yearOfDate.of(bigint, dayOf(moment)) }
func monthOf(moment *plan.Expr) *plan.Expr { return monthOfDate.of(bigint, dayOf(moment)) }

func dayInMonth(moment *plan.Expr) *plan.Expr { return dayOfMonth.of(bigint, dayOf(moment)) }

// monthLength is the days in a month that is counted as by monthNumber.
func monthLength(month *plan.Expr) *plan.Expr {
	return minus(monthStart.of(bigint, plus(month, num(1))), monthStart.of(bigint, month))
}

// monthNumber counts months from January of the year 0.
func monthNumber(moment *plan.Expr) *plan.Expr {
	return plus(times(yearOf(moment), num(12)), minus(monthOf(moment), num(1)))
}

// weekdayOf counts from 0 on the given day of the week.
func weekdayOf(moment *plan.Expr, first time.Weekday) *plan.Expr {
	return floorMod(plus(dayOf(moment), num(int64(time.Thursday-first))), 7) // day 0 was a Thursday
}

// midnightOf is the start of a day, given its number.
func midnightOf(days *plan.Expr) *plan.Expr {
	return plan.Call(plan.OpMul, timestamp, days, num(calendar.Day))
}

func init() {
	ofMoment := func(result plan.Kind, expand expansion) []overload {
		return append(takes(anyKind).gives(result).expands(expand).over(momentKinds...), onWall(result, expand))
	}
	dates.declare("make_date", "The date of a year, month and day, which may be in a struct; or a number of days after 1970-01-01.",
		takes(plan.Int64, plan.Int64, plan.Int64).gives(plan.Date).runs(makeDate),
		takes(plan.Int32).gives(plan.Date).expands(retyped),
		takes(plan.Struct).gives(plan.Date).binds(bindDateOfStruct))
	dates.declare("make_timestamp", "The timestamp of a year, month, day, hour, minute and second, or of microseconds after 1970.",
		takes(plan.Int64, plan.Int64, plan.Int64, plan.Int64, plan.Int64, plan.Float64).gives(plan.Timestamp).expands(makeTimestamp),
		takes(plan.Int64).gives(plan.Timestamp).expands(retyped))
	dates.declare("last_day", "The last day of the month.", ofMoment(plan.Date, func(e *plan.Expr) *plan.Expr {
		return plan.Call(plan.OpSub, date, monthStart.of(bigint, plus(monthNumber(e.Args[0]), num(1))), num(1))
	})...)
	dates.declare("days_in_month", "How many days the month has.", ofMoment(plan.Int64, func(e *plan.Expr) *plan.Expr {
		return monthLength(monthNumber(e.Args[0]))
	})...)
	dates.declare("dayname", "The day of the week, in English.", ofMoment(plan.String, func(e *plan.Expr) *plan.Expr {
		return nameOf(weekdayOf(e.Args[0], time.Sunday), time.Sunday, time.Saturday)
	})...)
	dates.declare("monthname", "The month, in English.", ofMoment(plan.String, func(e *plan.Expr) *plan.Expr {
		return nameOf(monthOf(e.Args[0]), time.January, time.December)
	})...)
}

func bindDateOfStruct(e *plan.Expr) (*plan.Expr, error) {
	fields := make([]*plan.Expr, 3)
	for i, name := range []string{"year", "month", "day"} {
		var err error
		if fields[i], err = Bind("struct_extract", []*plan.Expr{e.Args[0], plan.StringLit(name)}, 0); err != nil {
			return nil, err
		}
	}
	return Bind(e.Name, fields, 0)
}

func retyped(e *plan.Expr) *plan.Expr { return retype(e.Args[0], e.Type) }

func nameOf[T interface {
	~int
	String() string
}](number *plan.Expr, first, last T) *plan.Expr {
	var args []*plan.Expr
	for n := first; n <= last; n++ {
		args = append(args, test(plan.OpEq, number, num(int64(n))), plan.StringLit(n.String()))
	}
	return plan.Call(plan.OpCase, varchar, append(args, plan.NullOf(varchar))...)
}

func makeTimestamp(e *plan.Expr) *plan.Expr {
	clock, wrong := clockOf(e.Args[3:])
	moment := plan.Call(plan.OpAdd, timestamp, midnightOf(makeDate.of(date, e.Args[:3]...)), clock)
	return unlessWrongClock(wrong, moment, moment)
}
