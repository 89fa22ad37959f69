package sql

import (
	"cmp"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// windowing collects a block's window calls, which come after its grouping and HAVING.
type windowing struct {
	relational.Windows
	inside     bool // a call's arguments or window are being bound
	qualifying bool
}

// window binds a call that has an OVER.
func (b *binder) window(e *syntax.Call, s scope) *plan.Expr {
	if s.groups == nil || !s.clause.seesGroups() || s.clause == inHaving && !s.groups.windows.qualifying {
		fail(e.Pos(), "a window function is not allowed in %s%s", s.clause, windowAdvice[s.clause])
	}
	w := &s.groups.windows
	if w.inside {
		fail(e.Pos(), "a window function is not allowed inside another; compute it in a subquery")
	}
	w.inside = true
	defer func() { w.inside = false }()

	lifted := func(e syntax.Expr) *plan.Expr { return s.groups.lift(b.expr(e, s), e.Pos()) }
	partition := mapped(e.Over.Partition, lifted)
	order := mapped(e.Over.OrderBy, func(term syntax.OrderTerm) plan.SortKey { return b.sortKey(lifted(term.Expr), term) })
	c := plan.WindowCall{Agg: b.combiningCall(e, lifted), IgnoreNulls: e.IgnoreNulls, Frame: functions.DefaultFrame}
	if f := e.Over.Frame; f != nil {
		bound := func(written syntax.Bound) plan.Bound {
			if written.Offset == nil && written.Side != "" {
				return plan.Bound{}
			}
			out := plan.Bound{Kind: boundKinds[written.Side]}
			if written.Offset != nil {
				out.Offset = b.folded(lifted(written.Offset)).At(written.Offset.Pos())
			}
			return out
		}
		c.Frame = plan.Frame{Unit: frameUnits[f.Unit], Start: bound(f.Start), End: bound(f.End), Exclude: exclusions[f.Exclude]}
	}
	return must(w.Add(b.out, partition, order, c)).At(e.Pos())
}

var (
	windowAdvice = map[clause]string{inWhere: "; use QUALIFY", inHaving: "; use QUALIFY", inAggregate: "; compute it in a subquery"}
	frameUnits   = map[string]plan.FrameUnit{"ROWS": plan.FrameRows, "GROUPS": plan.FrameGroups, "RANGE": plan.FrameRange}
	boundKinds   = map[string]plan.BoundKind{"PRECEDING": plan.Preceding, "": plan.CurrentRow, "FOLLOWING": plan.Following}
	exclusions   = map[string]plan.Exclusion{"CURRENT ROW": plan.ExcludeCurrentRow, "GROUP": plan.ExcludeGroup, "TIES": plan.ExcludeTies}
)

// combiningCall binds the parts of an aggregate's or window function's call, each with bind. It leaves the call untyped.
func (b *binder) combiningCall(e *syntax.Call, bind func(syntax.Expr) *plan.Expr) plan.Agg {
	a := plan.Agg{Func: e.Name, Args: mapped(e.Args, bind), Distinct: e.Distinct, Pos: e.Pos()}
	for i := 1; i < len(a.Args); i++ { // fractions, counts and separators must be literals
		a.Args[i] = b.folded(a.Args[i])
	}
	if e.Filter != nil {
		a.Filter = cast(bind(e.Filter), plan.Of(plan.Bool), e.Filter.Pos())
	}
	for _, term := range e.OrderBy {
		key := bind(term.Expr)
		if e.Distinct && !slices.ContainsFunc(a.Args, key.Equal) {
			// No two subqueries are equal once bound, and some functions of lists hold one.
			text := syntax.Spell(term.Expr)
			i := slices.IndexFunc(e.Args, func(arg syntax.Expr) bool { return syntax.Spell(arg) == text })
			if i < 0 {
				fail(term.Expr.Pos(), "with DISTINCT, a call can be ordered only by its arguments")
			}
			key = a.Args[i]
		}
		a.OrderBy = append(a.OrderBy, b.sortKey(key, term))
	}
	if others, ordered := withinGroup[e.Name]; ordered && len(e.OrderBy) == 1 && len(a.Args) == others {
		a.Args = append([]*plan.Expr{bind(e.OrderBy[0].Expr)}, mapped(a.Args, b.folded)...)
	}
	return a
}

// withinGroup counts the arguments of the aggregates whose values may be given by their ORDER BY instead.
var withinGroup = map[string]int{"mode": 0, "quantile_cont": 1, "quantile_disc": 1}

// qualify binds QUALIFY, which is nil if absent. It must come after all else that may have a window function.
func (b *binder) qualify(sel *syntax.Select, having *plan.Expr, s scope) *plan.Expr {
	w := &s.groups.windows
	if having != nil && w.ReadBy(having) {
		fail(cmp.Or(having.Pos, sel.Pos()), "a window function is not allowed in HAVING; use QUALIFY")
	}
	if sel.Qualify == nil {
		return nil
	}
	if w.qualifying = true; sel.Grouped {
		s = s.in(inHaving) // where an alias hides a column that is not grouped
	}
	cond := s.groups.lift(b.condition(sel.Qualify, s), sel.Qualify.Pos())
	if w.Empty() {
		fail(sel.Qualify.Pos(), "QUALIFY needs a window function, in it or in SELECT; use WHERE or HAVING")
	}
	return cond
}

// finish computes the calls over input, and keeps the rows that qualify.
func (w *windowing) finish(input plan.Node, qualify *plan.Expr) plan.Node {
	if qualify == nil {
		return w.Over(input)
	}
	return &plan.Filter{Input: w.Over(input), Cond: qualify}
}
