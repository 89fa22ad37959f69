package functions

import (
	"fmt"

	"github.com/gqe/gqe/functions/calendar"
	"github.com/gqe/gqe/functions/clocktext"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file has the calendar of ticks: moments that a client counts in a BIGINT, in its own unit and by its own zone's
// rules. A TIMESTAMP has no nanoseconds, and keeps two of its integers for infinity.

const ticks topic = "Ticks"

// wholeUnits has kernels with the commonest divisors built in, since dividing by a variable is slow.
var wholeUnits = map[int64]*Kernel{
	1e3:     floorKernel(1e3, func(v int64) int64 { return calendar.FloorDiv(v, 1e3) }),
	1e6:     floorKernel(1e6, func(v int64) int64 { return calendar.FloorDiv(v, 1e6) }),
	1e9:     floorKernel(1e9, func(v int64) int64 { return calendar.FloorDiv(v, 1e9) }),
	86400e3: floorKernel(86400e3, func(v int64) int64 { return calendar.FloorDiv(v, 86400e3) }),
	86400e6: dayOfTimestamp,
	86400e9: floorKernel(86400e9, func(v int64) int64 { return calendar.FloorDiv(v, 86400e9) }),
}

func floorKernel(by int64, divide func(int64) int64) *Kernel {
	return map1(fmt.Sprint("floor_by_", by), "calendar.cuh", divide).calls(fmt.Sprintf("gqe::floor_by<%dll>", by)).rising(divide)
}

// wholeOf divides by a positive constant, and rounds down.
func wholeOf(x *plan.Expr, unit int64) *plan.Expr {
	if unit == 1 {
		return retype(x, bigint)
	}
	if k := wholeUnits[unit]; k != nil {
		return k.of(bigint, x)
	}
	return floorDiv(x, unit)
}

// A tickClock is a unit, and a zone's rules.
type tickClock struct {
	perSecond int64
	spans     *plan.Expr
}

// onClock is an overload whose first arguments are ticks, how many of them make a second, and a zone's rules.
func onClock(expand func(t *plan.Expr, c tickClock, more []*plan.Expr) *plan.Expr, more ...plan.Kind) overload {
	return takes(append([]plan.Kind{plan.Int64, plan.Int64, plan.Blob}, more...)...).gives(plan.Int64).binds(checksUnit(1, 1e9)).
		expands(func(e *plan.Expr) *plan.Expr {
			return expand(e.Args[0], tickClock{e.Args[1].Value.Int.Int64(), e.Args[2]}, e.Args[3:])
		})
}

// checksUnit is the binding of a call whose argument number i is a constant from 1 to most.
func checksUnit(i int, most int64) func(*plan.Expr) (*plan.Expr, error) {
	return func(e *plan.Expr) (*plan.Expr, error) {
		unit := e.Args[i]
		for unit.Kind == plan.ExprCast && unit.Args[0].Type.IsInteger() {
			unit = unit.Args[0]
		}
		v, ok := intLiteral(unit)
		if !ok || v < 1 || v > most {
			return nil, fault.New(fault.Query, "argument %d of %s must be a constant from 1 to %d", i+1, e.Name, most)
		}
		e.Args[i] = num(v)
		return e, nil
	}
}

func (c tickClock) perDay() int64 { return c.perSecond * secondsPerDay }

func (c tickClock) second(t *plan.Expr) *plan.Expr { return wholeOf(t, c.perSecond) }

// day fails outside the range of a DATE.
func (c tickClock) day(t *plan.Expr) *plan.Expr { return retype(wholeOf(t, c.perDay()), date) }

// moveWall changes what the clocks show by a function, in the rows where a count is not zero.
func (c tickClock) moveWall(t, count *plan.Expr, move func(wall *plan.Expr) *plan.Expr) *plan.Expr {
	if isZero(count) {
		return t
	}
	moved := c.instantLike(move(c.wall(t)), t)
	if isLiteral(count) {
		return moved
	}
	return when(versusZero(plan.OpEq, count), t, unlessNull(moved, count))
}

func (c tickClock) shift(t, months, weeks, days *plan.Expr) *plan.Expr {
	later := func(wall, days *plan.Expr) *plan.Expr { return plus(wall, times(days, num(c.perDay()))) }
	t = c.moveWall(t, months, func(wall *plan.Expr) *plan.Expr {
		return later(wall, minus(addMonths.of(bigint, c.day(wall), retype(months, integer)), retype(c.day(wall), bigint)))
	})
	t = c.moveWall(t, weeks, func(wall *plan.Expr) *plan.Expr { return later(wall, times(weeks, num(7))) })
	return c.moveWall(t, days, func(wall *plan.Expr) *plan.Expr { return later(wall, days) })
}

func (c tickClock) truncate(t, months, weeks, length *plan.Expr) *plan.Expr {
	down := func(x, origin, step *plan.Expr) *plan.Expr {
		if n, ok := intLiteral(step); ok && n > 0 {
			return plus(times(wholeOf(minus(x, origin), n), step), origin)
		}
		positive := when(versusZero(plan.OpGt, step), step, num(1))
		return minus(x, floorModulo.of(bigint, minus(x, origin), positive))
	}
	t = c.moveWall(t, months, func(wall *plan.Expr) *plan.Expr {
		month := down(monthNumber(c.day(wall)), num(1970*12), retype(months, integer))
		return times(monthStart.of(bigint, month), num(c.perDay()))
	})
	t = c.moveWall(t, weeks, func(wall *plan.Expr) *plan.Expr {
		const firstMonday = 4
		return times(down(wholeOf(wall, c.perDay()), num(firstMonday), times(weeks, num(7))), num(c.perDay()))
	})
	return c.moveWall(t, length, func(wall *plan.Expr) *plan.Expr { return down(wall, num(0), length) })
}

func init() {
	const n = plan.Int64
	ofUnit := func(result plan.Kind, expand func(x *plan.Expr, unit int64) *plan.Expr) overload {
		return takes(n, n).gives(result).binds(checksUnit(1, 1<<62)).expands(func(e *plan.Expr) *plan.Expr {
			return expand(e.Args[0], e.Args[1].Value.Int.Int64())
		})
	}
	ticks.declare("ticks_whole", "The whole units of a constant size in some ticks, rounded down.", ofUnit(n, wholeOf))
	ticks.declare("ticks_within", "The ticks that `ticks_whole` leaves over, which are never negative.", ofUnit(n, func(x *plan.Expr, unit int64) *plan.Expr {
		if unit == calendar.Day {
			return timeOfTimestamp.of(bigint, x)
		}
		return floorMod(x, unit)
	}))
	ticks.declare("ticks_date", "The date, given the ticks in a day. It is NULL outside the years -262143 to 262142.",
		ofUnit(plan.Date, func(x *plan.Expr, unit int64) *plan.Expr {
			days := wholeOf(x, unit)
			inside := plan.And(test(plan.OpGe, days, num(clocktext.FirstDay)), test(plan.OpLe, days, num(clocktext.LastDay)))
			return when(inside, retype(days, date), plan.NullOf(date))
		}))
	ticks.declare("ticks_shift", "Moves the clocks by months, then weeks, then days. A month that is too short gives its last day.",
		onClock(func(t *plan.Expr, c tickClock, by []*plan.Expr) *plan.Expr { return c.shift(t, by[0], by[1], by[2]) }, n, n, n))
	ticks.declare("ticks_truncate", "Takes the clocks back to a multiple of some months, of weeks and of ticks, leaving out those that are 0. "+
		"They count from 1970, and weeks from its first Monday.",
		onClock(func(t *plan.Expr, c tickClock, by []*plan.Expr) *plan.Expr { return c.truncate(t, by[0], by[1], by[2]) }, n, n, n))
}
