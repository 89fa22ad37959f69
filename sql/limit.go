package sql

import (
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// mostRows is more than any query gives, and low enough that a count and an offset add up without overflow.
const mostRows = 1 << 61

var (
	bigint = plan.Of(plan.Int64)
	double = plan.Of(plan.Float64)
)

// sortAndLimit sorts input by keys, if there are any, and applies q's LIMIT and OFFSET.
func (b *binder) sortAndLimit(input plan.Node, keys []plan.SortKey, q *syntax.Query, outer scope) plan.Node {
	limitType := bigint
	if q.Percent {
		limitType = double
	}
	limit, offset := b.limitTerm(q.Limit, limitType, outer.inner("LIMIT")), b.limitTerm(q.Offset, bigint, outer.inner("OFFSET"))
	if q.Percent || varies(limit) || varies(offset) {
		return b.limitByNumbering(&plan.Window{Input: input, Order: keys}, limit, offset, q.Percent)
	}
	if len(keys) > 0 {
		input = &plan.Sort{Input: input, Keys: keys}
	}
	if count, skipped := b.rowCount(limit, "LIMIT"), b.rowCount(offset, "OFFSET"); count >= 0 || skipped > 0 {
		return &plan.Limit{Input: input, Count: count, Offset: max(skipped, 0)}
	}
	return input
}

// limitTerm binds LIMIT or OFFSET, which is NULL if it is absent.
func (b *binder) limitTerm(e syntax.Expr, t plan.Type, s scope) *plan.Expr {
	if e == nil {
		return plan.NullOf(t)
	}
	count := cast(b.expr(e, s), t, e.Pos())
	b.expect(count, 0)
	return count.At(e.Pos())
}

// rowCount computes LIMIT or OFFSET. It is negative for NULL.
func (b *binder) rowCount(e *plan.Expr, name clause) int64 {
	v := b.constant(e, name, e.Pos)
	if v.Null {
		return -1
	}
	if v.Int.Int64() < 0 {
		fail(e.Pos, "%s cannot be negative", name)
	}
	return min(v.Int.Int64(), mostRows)
}

// limitByNumbering is a limit that is not known until the query runs.
func (b *binder) limitByNumbering(w *plan.Window, limit, offset *plan.Expr, percent bool) plan.Node {
	zero, pos := plan.IntLit(0), limit.Pos
	number := relational.RowNumber(b.out, w)
	offset = failingIf(call(plan.OpLt, pos, offset, zero), "OFFSET cannot be negative", offset, offset.Pos)
	limit = failingIf(call(plan.OpLt, pos, limit, zero), "LIMIT cannot be negative", limit, pos)
	if percent {
		limit = failingIf(call(plan.OpGt, pos, limit, plan.IntLit(100)), "LIMIT cannot be more than 100%", limit, pos)
		limit = call(plan.OpMul, pos, call(plan.OpDiv, pos, limit, plan.IntLit(100)), relational.RowCount(b.out, w))
	}
	place := call(plan.OpSub, pos, number, call(plan.OpCoalesce, pos, offset, zero))
	within := call(plan.OpCoalesce, pos, call(plan.OpLe, pos, place, limit), plan.BoolLit(true))
	kept := &plan.Filter{Input: w, Cond: plan.And(call(plan.OpGt, pos, place, zero), within)}
	return relational.Keep(&plan.Sort{Input: kept, Keys: []plan.SortKey{{Expr: number}}}, w.Input.Columns())
}

// failingIf is value, but fails the query in a row where bad is true.
func failingIf(bad *plan.Expr, message string, value *plan.Expr, pos fault.Pos) *plan.Expr {
	return plan.Call(plan.OpCase, value.Type, bad, plan.Call(plan.OpFail, value.Type, plan.StringLit(message)).At(pos), value)
}
