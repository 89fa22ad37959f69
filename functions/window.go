package functions

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

const windows topic = "Window functions"

func init() {
	number, share := takes().gives(plan.Int64), takes().gives(plan.Float64)
	unframed := func(names, doc string, o overload, compute func(rows) *plan.Expr) *function {
		f := windows.declare(names, doc, o).follows(func(r rows) *plan.Expr { return compute(r.sorted(r.OrderBy)) })
		f.checkWindow = ownOrderIsWhole
		return f
	}
	unframed("row_number", "The row's number in its partition, from 1.", number, rowNumber)
	unframed("rank", "The `row_number` of the row's first peer.", number, func(r rows) *plan.Expr { return plus(rowsAhead(r), num(1)) })
	unframed("dense_rank, rank_dense", "The number of the row's set of peers, from 1.", number,
		func(r rows) *plan.Expr { return r.within(upToRow).add(plan.AggDenseRank, bigint) })
	unframed("percent_rank", "(`rank` - 1) / (rows in the partition - 1).", share, percentRank)
	unframed("cume_dist", "The share of the partition's rows that are before the row, or its peers.", share,
		func(r rows) *plan.Expr { return fractionOf(r.within(DefaultFrame).count(), r.count()) })
	unframed("ntile", "The row's part, from 1, when the partition is cut into so many nearly equal ones.",
		takes(plan.Int64).gives(plan.Int64), ntile)

	one := takes(anyKind)
	shifts := []overload{takes(anyKind, plan.Int64), takes(anyKind, plan.Int64, anyKind).binds(bindDefault)}
	unframed("lag", "The value so many rows earlier, or 1 if not given. Where there is no such row, the third argument or NULL.", one, shifted(-1)).
		also(shifts...)
	unframed("lead", "As `lag`, but later.", one, shifted(1)).also(shifts...)

	windows.declare("first_value", "The value in the frame's first row.", one).follows(atEnd(0))
	windows.declare("last_value", "The value in the frame's last row.", one).follows(atEnd(-1))
	windows.declare("nth_value", "The value in the frame's row of that number, from 1.", takes(anyKind, plan.Int64)).follows(func(r rows) *plan.Expr {
		n := r.Args[1]
		return r.skippingNulls().pick(r.Args[0], provided(versusZero(plan.OpGt, n), minus(n, num(1))), r.OrderBy)
	})
	fills := windows.declare("fill", "The value, or in place of a NULL one on the line through the nearest two, by the one ORDER BY term.")
	fills.also(one.over(numberKinds...)...).also(one.over(plan.Date, plan.Timestamp, plan.TimestampTZ, plan.Time)...).follows(fill)
	fills.checkWindow = checkFill
}

// ownOrderIsWhole refuses to rank rows within a moving frame.
func ownOrderIsWhole(c plan.WindowCall, order []plan.SortKey) error {
	if c.OrderBy != nil && plainest(c.Frame, len(order) > 0) != (plan.Frame{}) {
		return fault.New(fault.Unsupported, "%s with an ORDER BY of its own is not supported, unless the frame is the whole partition", c.Func)
	}
	return nil
}

func rowNumber(r rows) *plan.Expr { return r.within(upToRow).count() }

// rowsAhead counts the rows before the first peer.
func rowsAhead(r rows) *plan.Expr {
	return minus(r.count(), r.within(plan.Frame{Unit: plan.FrameRange, Start: here}).count())
}

func fractionOf(part, whole *plan.Expr) *plan.Expr {
	return ratio(plan.Cast(part, double), plan.Cast(whole, double))
}

func percentRank(r rows) *plan.Expr {
	others := minus(r.count(), num(1))
	return when(versusZero(plan.OpGt, others), fractionOf(rowsAhead(r), others), float(0))
}

// ntile gives the rows that are left over to the first parts.
func ntile(r rows) *plan.Expr {
	parts := failing(versusZero(plan.OpLe, r.Args[0]), "the argument of ntile must be above zero", r.Args[0])
	size, larger, place := quo(r.count(), parts), rem(r.count(), parts), r.place()
	inLarger := test(plan.OpLt, place, times(larger, plus(size, num(1))))
	return plus(when(inLarger, quo(place, plus(size, num(1))), quo(minus(place, larger), size)), num(1))
}

func bindDefault(e *plan.Expr) (_ *plan.Expr, err error) {
	e.Args[2], err = BindCast(e.Args[2], e.Type, e.Args[2].Pos)
	return e, err
}

func (r rows) skippingNulls() rows {
	if r.IgnoreNulls {
		return r.having(r.Args[0])
	}
	return r
}

func atEnd(n int64) func(rows) *plan.Expr {
	return func(r rows) *plan.Expr { return r.skippingNulls().pick(r.Args[0], num(n), r.OrderBy) }
}

// shifted looks later in the partition if direction is 1, and earlier if it is -1.
func shifted(direction int64) func(rows) *plan.Expr {
	return func(r rows) *plan.Expr {
		value, steps := r.Args[0], num(1)
		if len(r.Args) > 1 {
			steps = r.Args[1]
		}
		r = r.skippingNulls()
		// look takes a number of steps above zero.
		look := func(direction int64, steps *plan.Expr) *plan.Expr {
			side, n := r.within(afterRow), minus(steps, num(1))
			if direction < 0 {
				side, n = r.within(beforeRow), minus(num(0), steps)
			}
			if len(r.Args) < 3 {
				return side.nth(value, n)
			}
			return when(test(plan.OpGt, steps, side.count()), r.Args[2], side.nth(value, n))
		}
		if n, constant := intLiteral(steps); constant && n > 0 {
			return look(direction, steps)
		}
		ahead, back := versusZero(plan.OpGt, steps), versusZero(plan.OpLt, steps)
		return plan.Call(plan.OpCase, value.Type, ahead, look(direction, provided(ahead, steps)),
			back, look(-direction, provided(back, minus(num(0), steps))), versusZero(plan.OpEq, steps), value, plan.NullOf(value.Type))
	}
}

func checkFill(c plan.WindowCall, order []plan.SortKey) error {
	if c.OrderBy != nil {
		order = c.OrderBy
	}
	if len(order) != 1 || order[0].Expr.Type.HeldAsBytes() {
		return fault.New(fault.Query, "fill needs exactly one ORDER BY term, which is a number, date or time")
	}
	return nil
}

func fill(r rows) *plan.Expr {
	r = r.sorted(r.OrderBy)
	value, key := r.Args[0], onLine(r.order[0].Expr)
	usable := plan.Call("isfinite", boolean, key)
	if moment := r.order[0].Expr; isMoment(moment.Type) {
		usable = plan.Call("isfinite", boolean, moment)
	}
	known := r.having(value).where(usable)
	// The line goes through the known rows on either side, or else the two that are nearest.
	before, count := known.within(upToRow).count(), known.count()
	second := plan.Call("least", bigint, plan.Call("greatest", bigint, before, num(1)), minus(count, num(1)))
	first := plan.Call("greatest", bigint, minus(second, num(1)), num(0))
	x0, x1, y0, y1 := known.nth(key, first), known.nth(key, second), known.nth(value, first), known.nth(value, second)
	along := when(test(plan.OpEq, x0, x1), float(0), ratio(minus(key, x0), minus(x1, x0)))
	return plan.Call(plan.OpCoalesce, value.Type, value, provided(usable, blend(y0, y1, along)))
}
