package functions

import (
	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

const (
	// longestSeries bounds the time that one row takes, since it cannot be interrupted.
	longestSeries = 100_000_000
	badSeries     = "a series has more than 100,000,000 elements, or a step that goes both forward and back"
)

// A stepping goes from start to just before stop. Each step adds so many months to a TIMESTAMP, and then an amount.
type stepping struct {
	start, months int64
	stop, amount  wide.Int
}

func (s stepping) direction() int {
	if s.months != 0 {
		return wide.From(s.months).Cmp(wide.Int{})
	}
	return s.amount.Cmp(wide.Int{})
}

func (s stepping) isValid() bool {
	if s.months != 0 || s.amount == (wide.Int{}) {
		return s.amount.Cmp(wide.Int{})*s.direction() >= 0
	}
	steps, _ := s.stop.Sub(wide.From(s.start)).QuoRem(s.amount)
	return !wide.From(longestSeries).Less(steps)
}

func (s stepping) values(yield func(int64) bool) {
	direction := s.direction()
	for v := wide.From(s.start); direction != 0 && s.stop.Cmp(v) == direction && yield(v.Int64()); v = v.Add(s.amount) {
		if s.months != 0 {
			day := calendar.FloorDiv(v.Int64(), calendar.Day)
			v = v.Add(wide.From(calendar.AddMonths(int32(day), s.months) - day).Mul(wide.From(calendar.Day)))
		}
	}
}

var makeSeries = kernel("make_series", "list_series.cuh", Str, []Class{Int, Wide, Int, Wide}, func(c *Call) (err error) {
	for i, start := range c.Args[0].Ints {
		s := stepping{start: start, stop: c.Args[1].Wides[i], months: c.Args[2].Ints[i], amount: c.Args[3].Wides[i]}
		if !s.isValid() {
			return rowError(errRow, badSeries, nil)
		}
		size := 0
		for v := range s.values {
			size += packed.IntSize(v)
		}
		c.Out.Strs[i], err = c.build(size, func(b []byte) []byte {
			for v := range s.values {
				b = packed.AppendInt(b, v)
			}
			return b
		})
		if err != nil {
			return err
		}
	}
	return nil
}).tries(badSeries)

// series is a list of values of type t.
func series(t plan.Type, start, stop, months, amount *plan.Expr, includesStop bool) *plan.Expr {
	if includesStop {
		backward := test(plan.OpOr, versusZero(plan.OpLt, months), versusZero(plan.OpLt, amount))
		stop = plan.Call(plan.OpAdd, hugeint, stop, when(backward, num(-1), num(1)))
	}
	return makeSeries.of(plan.ListOf(t), start, stop, months, amount)
}

// countTo is the list from 1 to n.
func countTo(n *plan.Expr) *plan.Expr {
	return series(bigint, num(1), plus(n, num(1)), num(0), num(1), false)
}

func init() {
	lists.declare("range", "The values from a start, or 0, to just before a stop, in steps.", seriesOverloads(false)...)
	lists.declare("generate_series", "The same as `range`, but with the stop included.", seriesOverloads(true)...)
}

func seriesOverloads(includesStop bool) []overload {
	numbers := func(e *plan.Expr) *plan.Expr {
		args := []*plan.Expr{num(0), e.Args[0], num(1)}
		if len(e.Args) > 1 {
			copy(args, e.Args)
		}
		return series(bigint, args[0], args[1], num(0), args[2], includesStop)
	}
	moments := func(t plan.Type, start, stop, step *plan.Expr) *plan.Expr {
		f := fieldsOf(step)
		list := series(t, start, stop, f.months, intervalFields{num(0), f.days, f.micros}.length(), includesStop)
		mixed := versusZero(plan.OpLt, plan.Call(plan.OpMul, hugeint, f.days, f.micros))
		return when(mixed, failure(list.Type, badSeries), list)
	}
	// Days and months follow the zone's clocks, and shorter steps do not.
	instants := func(e *plan.Expr, z timeZone) *plan.Expr {
		start, stop, step := e.Args[0], e.Args[1], e.Args[2]
		even := moments(timestampTZ, start, stop, step)
		if z.isUTC() {
			return even
		}
		f := fieldsOf(step)
		isEven := plan.And(versusZero(plan.OpEq, f.months), versusZero(plan.OpEq, f.days))
		first := z.wall(start)
		return when(isEven, even, mapList(moments(timestamp, first, z.wall(stop), step), func(wall *plan.Expr) *plan.Expr {
			// The clocks may show the start twice.
			return when(test(plan.OpEq, wall, first), start, z.instant(wall))
		}))
	}
	const n, wall, instant = plan.Int64, plan.Timestamp, plan.TimestampTZ
	return []overload{
		takes(n).gives(listOf(n)).expands(numbers), takes(n, n).gives(listOf(n)).expands(numbers), takes(n, n, n).gives(listOf(n)).expands(numbers),
		takes(wall, wall, plan.Interval).gives(listOf(wall)).expands(func(e *plan.Expr) *plan.Expr {
			return moments(timestamp, e.Args[0], e.Args[1], e.Args[2])
		}),
		takes(instant, instant, plan.Interval).gives(listOf(instant)).zoned(instants),
	}
}
