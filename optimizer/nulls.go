package optimizer

import (
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
)

// results lists the arguments that a CASE may give.
func results(e *plan.Expr) []*plan.Expr {
	out := []*plan.Expr{e.Args[len(e.Args)-1]}
	for i := 1; i < len(e.Args); i += 2 {
		out = append(out, e.Args[i])
	}
	return out
}

// isArithmetic reports whether e is an operator that only fails or gives a number.
func isArithmetic(e *plan.Expr) bool { return e.Is(plan.OpAdd) || e.Is(plan.OpSub) || e.Is(plan.OpMul) }

// nullWith reports whether e must be NULL when all of cols are.
func nullWith(e *plan.Expr, cols []plan.Column) bool {
	null := func(a *plan.Expr) bool { return nullWith(a, cols) }
	switch {
	case isColumn(e):
		return has(cols, e.Column)
	case isLiteral(e):
		return e.Value.Null
	case e.Kind == plan.ExprSubquery, e.Is(plan.OpIsNull), e.Is(plan.OpSame), e.Is(plan.OpFail), e.Is(plan.OpRandom):
		return false
	case e.Is(plan.OpAnd), e.Is(plan.OpOr), e.Is(plan.OpCoalesce):
		return all(e.Args, null)
	case e.Is(plan.OpCase):
		return all(results(e), null)
	case e.Is(plan.OpIn), e.Is(plan.OpTry), e.Is(functions.MapElements), e.Is(functions.UnlessInfinite):
		return null(e.Args[0])
	case e.Kind == plan.ExprCast, e.Kind == plan.ExprKernel, isComparison(e), isArithmetic(e),
		e.Is(functions.Retype), e.Is(plan.OpNot), e.Is(plan.OpDiv), e.Is(plan.OpQuo), e.Is(plan.OpRem):
		return slices.ContainsFunc(e.Args, null)
	}
	expanded := functions.Expand(e)
	return !expanded.Is(e.Name) && null(expanded)
}

// rejectsNulls reports whether cond cannot be true when all of cols are NULL.
func rejectsNulls(cond *plan.Expr, cols []plan.Column) bool {
	rejects := func(a *plan.Expr) bool { return rejectsNulls(a, cols) }
	switch {
	case cond == nil:
		return false
	case cond.Is(plan.OpAnd):
		return slices.ContainsFunc(cond.Args, rejects)
	case cond.Is(plan.OpOr):
		return all(cond.Args, rejects)
	case cond.IsNotNull():
		return nullWith(cond.Args[0].Args[0], cols)
	}
	return nullWith(cond, cols)
}

// neverNull reports whether e is known to have a value for every row of n.
func (o *optimizer) neverNull(n plan.Node, e *plan.Expr) bool {
	never := func(a *plan.Expr) bool { return o.neverNull(n, a) }
	switch {
	case isLiteral(e):
		return !e.Value.Null
	case isColumn(e):
		i := indexOf(n.Columns(), e.Column)
		return i >= 0 && o.columnNeverNull(n, i, e)
	case e.Is(plan.OpIsNull), e.Is(plan.OpSame):
		return true
	case e.Is(plan.OpCoalesce):
		return slices.ContainsFunc(e.Args, never)
	case e.Is(plan.OpCase):
		return all(results(e), never)
	case e.Kind == plan.ExprCast && e.Type.Kind == plan.Time: // an infinite timestamp has no time of day
	case e.Kind == plan.ExprCast, isArithmetic(e), isComparison(e), e.Is(plan.OpNot):
		return all(e.Args, never)
	}
	return false
}

// columnNeverNull is neverNull for e, which is column i of n.
func (o *optimizer) columnNeverNull(n plan.Node, i int, e *plan.Expr) bool {
	switch n := n.(type) {
	case *plan.Scan:
		return o.stats(n, i).NoNulls
	case *plan.Series:
		return true
	case *plan.Values:
		return all(n.Rows, func(row []plan.Value) bool { return !row[i].Null })
	case *plan.CTERef:
		return o.neverNull(n.CTE.Root, plan.Ref(plan.Column{ID: n.From[i], Type: e.Type}))
	case *plan.Filter:
		return rejectsNulls(n.Cond, []plan.Column{{ID: e.Column}}) || o.columnNeverNull(n.Input, i, e)
	case *plan.Sort, *plan.Limit:
		return o.columnNeverNull(*n.Inputs()[0], i, e)
	case *plan.Repeat:
		return e.Column == n.Copy.ID || o.columnNeverNull(n.Input, i, e)
	case *plan.Window:
		if call := i - len(n.Input.Columns()); call >= 0 {
			return n.Calls[call].Func == plan.AggCount || n.Calls[call].Func == plan.AggDenseRank
		}
		return o.columnNeverNull(n.Input, i, e)
	case *plan.Project:
		return o.neverNull(n.Input, n.Values[i])
	case *plan.UnionAll:
		return all(n.Arms, func(arm plan.Node) bool { return o.neverNull(arm, plan.Ref(arm.Columns()[i])) })
	case *plan.Aggregate:
		if i < len(n.Keys) {
			return o.neverNull(n.Input, n.Keys[i])
		}
		return n.Aggs[i-len(n.Keys)].Func == plan.AggCount
	case *plan.Join:
		left, right := padsWithNulls(n.Kind)
		return n.Kind == plan.MarkJoin && e.Column == n.Mark.ID || !left && o.neverNull(n.Left, e) || !right && o.neverNull(n.Right, e)
	}
	return false
}
