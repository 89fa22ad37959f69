package functions

import (
	"github.com/gqe/gqe/functions/clocktext"
	"github.com/gqe/gqe/functions/zone"
	"github.com/gqe/gqe/plan"
)

// This file writes and reads ticks as text.

const beyondCalendar = "cannot format a datetime outside the years -262143 to 262142"

var (
	writeMoment = kernel("write_moment", "clock_write.cuh", Str, []Class{Int, Int, Str, Str}, func(c *Call) (err error) {
		var text []byte
		for i, second := range c.Args[0].Ints {
			var ok bool
			if text, ok = clocktext.Append(text[:0], c.Args[3].Strs[i], second, c.Args[1].Ints[i], zone.Spans(c.Args[2].Strs[i])); !ok {
				return rowError(errRow, beyondCalendar, nil)
			}
			if c.Out.Strs[i], err = c.keep(text); err != nil {
				return err
			}
		}
		return nil
	}).tries(beyondCalendar)
	readMoment = kernel("read_moment", "clock_read.cuh", Int, []Class{Str, Str, Int, Int}, func(c *Call) error {
		for i, text := range c.Args[0].Strs {
			second, nanos, ok := clocktext.Read(text, c.Args[1].Strs[i], clocktext.Mode(c.Args[2].Ints[i]))
			t, fits := clocktext.Ticks(second, nanos, c.Args[3].Ints[i])
			if c.Out.Ints[i] = t; !ok || !fits {
				c.Out.Ints[i] = unparsed
			}
		}
		return nil
	})
	readPeriod = map2("read_period", "clock_read.cuh", func(text string, part int64) int64 {
		if v, ok := clocktext.PeriodPart(text, part); ok {
			return v
		}
		return unparsed
	})
)

func ifParsed(v *plan.Expr) *plan.Expr {
	return when(test(plan.OpNe, v, num(unparsed)), v, plan.NullOf(bigint))
}

func init() {
	const n, text = plan.Int64, plan.String
	ticks.declare("ticks_format", "Text by a format of Rust's chrono, in which directives such as `%F` must be spelled out.",
		onClock(func(t *plan.Expr, c tickClock, format []*plan.Expr) *plan.Expr {
			return writeMoment.of(varchar, c.second(t), times(floorMod(t, c.perSecond), num(1e9/c.perSecond)), c.spans, format[0])
		}, text).gives(text))
	ticks.declare("ticks_parse", "Reads a text by the first that fits of such formats with `%|` between them, given a mode and the ticks in a second; "+
		"or NULL. The mode is 0 for a date, 1 for a time, 2 for both, and 3 for both and an offset. "+
		"Add 4 to let fields of full width stand without a whole date, and 8 to search within the text.",
		takes(text, text, n, n).gives(n).binds(checksUnit(3, 1e9)).expands(func(e *plan.Expr) *plan.Expr {
			return ifParsed(readMoment.of(bigint, e.Args...))
		}))
	ticks.declare("ticks_period", "The months (0), weeks (1), days (2) or nanoseconds (3) of a period such as `-1y2d3h`; NULL for other text.",
		takes(text, n).gives(n).expands(func(e *plan.Expr) *plan.Expr { return ifParsed(readPeriod.of(bigint, e.Args...)) }))
}
